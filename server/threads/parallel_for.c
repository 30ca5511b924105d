// The passes of a step follow one another within microseconds, which is less than it takes to wake a thread. So a
// helper thread spins for a moment after each pass, and sleeps only once the step is over. Threads take parts from a
// shared counter, so the caller never waits for a helper that is asleep and has taken none.
#include "threads/parallel_for.h"

#include "util/stderr_log.h"

#include <assert.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

enum { SPIN_NS = 200 * 1000, PARTS_SHIFT = 32 };

typedef struct parallel_pool {
    atomic_bool in_use;
    void (*task)(void *job, uint32_t part); ///< A thread may read this and `job` while it has an unfinished part.
    void *job;
    /// The high half is the number of parts, and the low half is the next part to take.
    _Atomic uint64_t parts_state;
    _Atomic uint32_t unfinished;

    uv_mutex_t mutex;
    uv_cond_t has_work;
    _Atomic uint32_t sleepers;
    atomic_bool stopping;
    uint32_t helper_count;
    uv_thread_t helpers[THREADS_MAX];
} parallel_pool;

static bool has_parts(uint64_t parts_state) {
    return (uint32_t)parts_state < parts_state >> PARTS_SHIFT;
}

static void run_parts(parallel_pool *self) {
    for (uint64_t parts_state = self->parts_state; has_parts(parts_state);) {
        if (!atomic_compare_exchange_weak(&self->parts_state, &parts_state, parts_state + 1)) continue;
        self->task(self->job, (uint32_t)parts_state);
        self->unfinished--;
        parts_state = self->parts_state;
    }
}

// ---- Helpers

static bool spin_for_parts(parallel_pool *self) {
    for (const uint64_t until_ns = uv_hrtime() + SPIN_NS; uv_hrtime() < until_ns; sched_yield()) {
        if (has_parts(self->parts_state)) return true;
    }
    return false;
}

// A helper adds itself to `sleepers` before it looks for parts, and `run` publishes the parts before it reads
// `sleepers`. So one of them always sees the other's write, and no wake-up is lost.
static void sleep_until_work(parallel_pool *self) {
    uv_mutex_lock(&self->mutex);
    self->sleepers++;
    if (!has_parts(self->parts_state) && !self->stopping) uv_cond_wait(&self->has_work, &self->mutex);
    self->sleepers--;
    uv_mutex_unlock(&self->mutex);
}

static void run_helper(void *context) {
    parallel_pool *self = context;
    while (!self->stopping) {
        sleep_until_work(self);
        while (spin_for_parts(self)) run_parts(self);
    }
}

static void wake_helpers(parallel_pool *self) {
    uv_mutex_lock(&self->mutex);
    uv_cond_broadcast(&self->has_work);
    uv_mutex_unlock(&self->mutex);
}

// ---- The caller

static void run(void *context, void (*task)(void *job, uint32_t part), void *job, uint32_t parts) {
    parallel_pool *self = context;
    if (atomic_exchange(&self->in_use, true)) {
        for (uint32_t part = 0; part < parts; part++) task(job, part);
        return;
    }
    self->task = task;
    self->job = job;
    self->unfinished = parts;
    self->parts_state = (uint64_t)parts << PARTS_SHIFT;
    if (self->sleepers > 0) wake_helpers(self);
    run_parts(self);
    while (self->unfinished > 0) sched_yield();
    self->in_use = false;
}

bool parallel_for_start(orr_workers *workers, uint32_t count) {
    assert(count <= THREADS_MAX);
    parallel_pool *self = calloc(1, sizeof *self);
    int status = self ? uv_mutex_init(&self->mutex) : UV_ENOMEM;
    if (status == 0) status = uv_cond_init(&self->has_work);
    const bool ready = status == 0;
    while (status == 0 && self->helper_count + 1 < count) {
        status = uv_thread_create(&self->helpers[self->helper_count], run_helper, self);
        if (status == 0) self->helper_count++;
    }
    *workers = ready ? (orr_workers){run, self, count} : (orr_workers){0};
    if (status == 0) return true;
    stderr_log_error("cannot start %u threads: %s; lower --threads", count, uv_strerror(status));
    if (ready) {
        parallel_for_stop(workers);
    } else {
        free(self);
    }
    return false;
}

void parallel_for_stop(orr_workers *workers) {
    parallel_pool *self = workers->context;
    self->stopping = true;
    wake_helpers(self);
    for (uint32_t i = 0; i < self->helper_count; i++) uv_thread_join(&self->helpers[i]);
    uv_cond_destroy(&self->has_work);
    uv_mutex_destroy(&self->mutex);
    free(self);
    *workers = (orr_workers){0};
}
