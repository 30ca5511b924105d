/// A parallel-for pool, whose threads share the passes of one large world's step. It serves one caller at a time, and
/// any other caller runs all its own parts serially.
#ifndef ORRERY_SERVER_PARALLEL_FOR_H
#define ORRERY_SERVER_PARALLEL_FOR_H

#include "threads/threads.h"

#include <orrery/orrery.h>

/// Starts a pool of `count` threads, counting the caller of `workers->run` as one. @return False after printing the
/// error.
bool parallel_for_start(orr_workers *workers, uint32_t count);

/// Stops the threads and frees the pool. No step may be using it.
void parallel_for_stop(orr_workers *workers);

#endif
