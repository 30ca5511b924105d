// Passes follow one another within microseconds, which is less than it takes to wake a thread. So a helper spins for a
// moment after each, and sleeps only once the step is over. Parts are claimed, never assigned: the caller does not wait
// for a helper that is asleep or has no core.
#include "threads/parallel_for.h"

#include "util/stderr_log.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

enum { SPIN_NS = 200 * 1000, PARTS_SHIFT = 32 };

typedef struct team {
    atomic_bool taken;
    void (*task)(void *job, uint32_t part); ///< This and `job` may be read by whoever has an unfinished part.
    void *job;
    _Atomic uint64_t offer; ///< The number of parts, shifted above that of the next to be claimed.
    _Atomic uint32_t unfinished;

    uv_mutex_t lock;
    uv_cond_t offered;
    _Atomic uint32_t sleepers;
    atomic_bool stopping;
    uint32_t helper_count;
    uv_thread_t helpers[THREADS_MAX];
} team;

static bool has_parts(uint64_t offer) {
    return (uint32_t)offer < offer >> PARTS_SHIFT;
}

static void do_parts(team *self) {
    for (uint64_t offer = self->offer; has_parts(offer);) {
        if (!atomic_compare_exchange_weak(&self->offer, &offer, offer + 1)) continue;
        self->task(self->job, (uint32_t)offer);
        self->unfinished--;
        offer = self->offer;
    }
}

// ---- Helpers

static bool spin_for_parts(team *self) {
    for (const uint64_t until_ns = uv_hrtime() + SPIN_NS; uv_hrtime() < until_ns; sched_yield()) {
        if (has_parts(self->offer)) return true;
    }
    return false;
}

// It counts itself before it looks, and `run` offers before it counts, so one of them always sees the other.
static void sleep_until_offered(team *self) {
    uv_mutex_lock(&self->lock);
    self->sleepers++;
    if (!has_parts(self->offer) && !self->stopping) uv_cond_wait(&self->offered, &self->lock);
    self->sleepers--;
    uv_mutex_unlock(&self->lock);
}

static void help(void *context) {
    team *self = context;
    while (!self->stopping) {
        sleep_until_offered(self);
        while (spin_for_parts(self)) do_parts(self);
    }
}

static void wake_helpers(team *self) {
    uv_mutex_lock(&self->lock);
    uv_cond_broadcast(&self->offered);
    uv_mutex_unlock(&self->lock);
}

// ---- The caller

static void run(void *context, void (*task)(void *job, uint32_t part), void *job, uint32_t parts) {
    team *self = context;
    if (atomic_exchange(&self->taken, true)) {
        for (uint32_t part = 0; part < parts; part++) task(job, part);
        return;
    }
    self->task = task;
    self->job = job;
    self->unfinished = parts;
    self->offer = (uint64_t)parts << PARTS_SHIFT;
    if (self->sleepers > 0) wake_helpers(self);
    do_parts(self);
    while (self->unfinished > 0) sched_yield();
    self->taken = false;
}

bool team_start(orr_workers *workers, uint32_t count) {
    team *self = calloc(1, sizeof *self);
    int status = self ? uv_mutex_init(&self->lock) : UV_ENOMEM;
    if (status == 0) status = uv_cond_init(&self->offered);
    const bool ready = status == 0;
    while (status == 0 && self->helper_count + 1 < count) {
        status = uv_thread_create(&self->helpers[self->helper_count], help, self);
        if (status == 0) self->helper_count++;
    }
    *workers = ready ? (orr_workers){run, self, count} : (orr_workers){0};
    if (status == 0) return true;
    log_line("cannot start %u threads: %s; lower --threads", count, uv_strerror(status));
    if (ready) {
        team_stop(workers);
    } else {
        free(self);
    }
    return false;
}

void team_stop(orr_workers *workers) {
    team *self = workers->context;
    self->stopping = true;
    wake_helpers(self);
    for (uint32_t i = 0; i < self->helper_count; i++) uv_thread_join(&self->helpers[i]);
    uv_cond_destroy(&self->offered);
    uv_mutex_destroy(&self->lock);
    free(self);
    *workers = (orr_workers){0};
}
