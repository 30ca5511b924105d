#include "parallel.h"

#include "hosting.h"

#include <assert.h>
#include <stdatomic.h>

enum { RANGES_PER_THREAD = 8 }; // Worlds differ in cost, so a thread that is early takes more ranges.

typedef struct shared_loop {
    py_task *task;
    void *job;
    size_t count, range;
    atomic_size_t next;
} shared_loop;

static void *take_ranges(void *context) {
    shared_loop *self = context;
    const py_settings outer = py_enter();
    for (size_t first; (first = atomic_fetch_add(&self->next, self->range)) < self->count;)
        self->task(self->job, first, self->count - first < self->range ? self->count : first + self->range);
    py_leave(&outer);
    return NULL;
}

// If a thread cannot be started, the others take its share.
void py_parallel_for(size_t count, size_t threads, py_task *task, void *job) {
    assert(threads <= PY_THREADS_MAX);
    if (threads > count) threads = count;
    shared_loop self = {task, job, count, threads > 1 ? count / (threads * RANGES_PER_THREAD) + 1 : count, 0};
    pthread_t helpers[PY_THREADS_MAX];
    size_t started = 0;
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, take_ranges, &self) == 0) started++;
    take_ranges(&self);
    while (started > 0) pthread_join(helpers[--started], NULL);
}
