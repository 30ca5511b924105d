/// Shares a range of indices among threads. They last for one call, so an idle process has none, and may fork.
#ifndef ORRERY_PYTHON_PARALLEL_H
#define ORRERY_PYTHON_PARALLEL_H

#include <stddef.h>

enum { PY_THREADS_MAX = 256 };

typedef void py_task(void *job, size_t first, size_t end);

/// Calls the task for ranges that together cover 0 to `count` once, on up to so many threads, counting the caller's.
/// Each thread is between py_enter and py_leave meanwhile.
void py_parallel_for(size_t count, size_t threads, py_task *task, void *job);

#endif
