#ifndef ORRERY_BENCH_BENCH_H
#define ORRERY_BENCH_BENCH_H

#include <orrery/orrery.h>

/// The thread pool that `--threads` uses. `start` prints the error if it fails.
typedef struct bench_threads {
    bool (*start)(orr_workers *workers, uint32_t count);
    void (*stop)(orr_workers *workers);
    uint32_t count_max;
} bench_threads;

/// Runs `orrery bench`. `argv` holds the words after "bench"; `kernel` is as in orr_world_def. Returns the exit status.
int bench_main(int argc, char **argv, const char *kernel, bench_threads threads);

#endif
