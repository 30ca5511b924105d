#ifndef ORRERY_BENCH_BENCH_H
#define ORRERY_BENCH_BENCH_H

/// `orrery bench`. `argv` holds the words after "bench"; `kernel` is as in orr_world_def. Returns the exit status.
int bench_main(int argc, char **argv, const char *kernel);

#endif
