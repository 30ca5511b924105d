/// Threads that share the passes of one large world's step. A team serves one caller at a time: any other does all its
/// parts alone.
#ifndef ORRERY_SERVER_PARALLEL_FOR_H
#define ORRERY_SERVER_PARALLEL_FOR_H

#include <orrery/orrery.h>

enum { THREADS_MAX = 256 };

/// Starts a team of `count` threads, of which the caller of `run` is one. @return False, having said why.
bool parallel_for_start(orr_workers *workers, uint32_t count);

/// Nobody may be using it.
void parallel_for_stop(orr_workers *workers);

#endif
