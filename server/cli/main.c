#include "bench.h"
#include "cli/cli.h"
#include "threads/parallel_for.h"
#include "util/stderr_log.h"

#include <orrery/orrery.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "Usage: orrery COMMAND [flags]\n\n"
                            "Orrery is a 2D physics server.\n\n"
                            "  serve      serve worlds over TCP, WebSocket and HTTP\n"
                            "  run        run a script or a scene, with no network and no clock\n"
                            "  replay     run a recording again, and find where it differs\n"
                            "  import     write a scene from a Tiled map\n"
                            "  send       send commands to a server, and print the replies\n"
                            "  view       show a scene, or a served world, in a window\n"
                            "  bench      measure the engine's speed and quality\n"
                            "  --version  print the version\n\n"
                            "Each command has its own --help.\n"
                            "ORRERY_KERNEL=scalar picks the portable solver kernel; the results are the same.\n";

static int run_bench(int argc, char **argv, const char *kernel) {
    return bench_main(argc - 1, argv + 1, kernel, (bench_threads){parallel_for_start, parallel_for_stop, THREADS_MAX});
}

static int print_help(int argc, char **argv, const char *kernel) {
    (void)argc, (void)argv, (void)kernel;
    fputs(usage, stdout);
    return STATUS_OK;
}

static int print_version(int argc, char **argv, const char *kernel) {
    (void)argc, (void)argv;
    printf("orrery %s (physics %d, kernel %s)\n", ORRERY_VERSION, ORR_PHYSICS, orr_kernel_name(kernel));
    return STATUS_OK;
}

static const struct {
    const char *name;
    int (*run)(int argc, char **argv, const char *kernel);
} commands[] = {
    {"serve", serve_main},   {"run", run_main},       {"bench", run_bench},
    {"--help", print_help},  {"-h", print_help},      {"--version", print_version},
    {"send", send_main},     {"replay", replay_main}, {"view", view_main},
    {"import", import_main},
};

static int dispatch(int argc, char **argv) {
    const char *kernel = getenv("ORRERY_KERNEL");
    if (kernel && kernel[0] == '\0') kernel = NULL;
    if (!orr_kernel_name(kernel)) {
        stderr_log_error("ORRERY_KERNEL=%s names no kernel that runs here; try scalar or %s", kernel,
                         orr_kernel_name(NULL));
        return STATUS_USAGE;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(argv[0], commands[i].name) == 0) return commands[i].run(argc, argv, kernel);
    }
    stderr_log_error("there is no command \"%s\"; see orrery --help", argv[0]);
    return STATUS_USAGE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return STATUS_USAGE;
    }
    const int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    stderr_log_error("could not write all of the output");
    return STATUS_FAILED;
}
