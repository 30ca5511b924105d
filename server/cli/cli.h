/// cli/ is the command line: `main`, the flag parser, one file for each subcommand, and the output formats of `orrery
/// run`.
///
/// These are the subcommands. `argv[0]` is the subcommand's name, `kernel` is as in orr_world_def, and the result is
/// the exit status.
#ifndef ORRERY_SERVER_CLI_H
#define ORRERY_SERVER_CLI_H

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

int serve_main(int argc, char **argv, const char *kernel);
int run_main(int argc, char **argv, const char *kernel);
int replay_main(int argc, char **argv, const char *kernel);
int import_main(int argc, char **argv, const char *kernel);
int send_main(int argc, char **argv, const char *kernel);
int view_main(int argc, char **argv, const char *kernel);

#endif
