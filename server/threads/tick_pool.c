// A small world's tick takes less time than waking a thread does, and its snapshot is cheapest to make on the core that
// ran it. So the event loop runs short ticks itself, and wakes workers only when they pile up. It never runs a tick
// that is expected to be long.
#include "threads/tick_pool.h"

#include "threads/parallel_for.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <stdlib.h>

enum {
    // The longest short tick, and the longest that a worker runs before it notifies the loop.
    SHORT_TICK_NS = 250 * 1000,
    BACKLOG_NS = 500 * 1000, // One more worker is woken for each such amount of queued short ticks.
};

typedef struct tick_queue {
    proto_tick *first, *last;
} tick_queue;

struct tick_pool {
    proto_hub *hub;
    loop_lock *loop_lock;
    orr_workers workers;
    uv_async_t async;
    size_t in_flight; ///< The number of ticks that are started and not finished. Only the loop uses it.
    uint32_t thread_count;
    uv_thread_t threads[THREADS_MAX];

    uv_mutex_t mutex; ///< Guards all the members below.
    uv_cond_t wakeup;
    tick_queue short_ticks, long_ticks, done;
    uint64_t backlog_ns;      ///< The total cost of the queued short ticks, when they last ran.
    uint32_t long_count;      ///< The number of long ticks that are queued or running.
    uint32_t awake;           ///< The number of workers that are running or have been signalled.
    uint32_t pending_wakeups; ///< The number of signals that no worker has consumed yet.
    bool stopping;
};

static void enqueue(tick_queue *queue, proto_tick *tick) {
    tick->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = tick;
    queue->last = tick;
}

static proto_tick *dequeue(tick_queue *queue) {
    proto_tick *tick = queue->first;
    if (tick) queue->first = tick->next;
    return tick;
}

// ---- On any thread. The mutex is held except while a tick runs.

static void run_unlocked(tick_pool *self, proto_tick *tick) {
    uv_mutex_unlock(&self->mutex);
    const uint64_t start_ns = uv_hrtime();
    proto_tick_run(tick);
    tick->cost_ns = uv_hrtime() - start_ns;
    uv_mutex_lock(&self->mutex);
}

/// Runs the next short tick. @return That tick, or NULL if none is queued.
static proto_tick *run_short(tick_pool *self) {
    proto_tick *tick = dequeue(&self->short_ticks);
    if (!tick) return NULL;
    self->backlog_ns -= tick->cost_ns;
    run_unlocked(self, tick);
    return tick;
}

// ---- On the worker threads

static void run_long(tick_pool *self) {
    proto_tick *tick = dequeue(&self->long_ticks);
    run_unlocked(self, tick);
    self->long_count--;
    enqueue(&self->done, tick);
}

static void run_batch(tick_pool *self) {
    for (uint64_t spent_ns = 0; self->short_ticks.first && spent_ns < SHORT_TICK_NS;) {
        proto_tick *tick = run_short(self);
        spent_ns += tick->cost_ns;
        enqueue(&self->done, tick);
    }
}

static void notify_loop(tick_pool *self) {
    uv_mutex_unlock(&self->mutex);
    uv_async_send(&self->async);
    uv_mutex_lock(&self->mutex);
}

static void run_worker(void *context) {
    tick_pool *self = context;
    uv_mutex_lock(&self->mutex);
    for (;;) {
        while (self->pending_wakeups == 0 && !self->stopping) uv_cond_wait(&self->wakeup, &self->mutex);
        if (self->stopping) break;
        self->pending_wakeups--;
        while (self->long_ticks.first || self->short_ticks.first) {
            if (self->long_ticks.first) {
                run_long(self);
            } else {
                run_batch(self);
            }
            notify_loop(self);
        }
        self->awake--;
    }
    uv_mutex_unlock(&self->mutex);
}

// ---- On the loop

// The loop counts as one of the threads that run short ticks, so that workers never compete with it for a core.
static uint64_t threads_wanted(const tick_pool *self) {
    const uint64_t helpers = self->backlog_ns / BACKLOG_NS;
    return self->long_count + (helpers < self->thread_count ? helpers : self->thread_count - 1);
}

static void start_tick(void *context, proto_tick *tick) {
    tick_pool *self = context;
    self->in_flight++;
    uv_mutex_lock(&self->mutex);
    if (tick->large || tick->cost_ns > SHORT_TICK_NS) {
        enqueue(&self->long_ticks, tick);
        self->long_count++;
    } else {
        enqueue(&self->short_ticks, tick);
        self->backlog_ns += tick->cost_ns;
    }
    const bool needs_another = self->awake < self->thread_count && self->awake < threads_wanted(self);
    self->awake += needs_another;
    self->pending_wakeups += needs_another;
    uv_mutex_unlock(&self->mutex);
    if (needs_another) uv_cond_signal(&self->wakeup);
}

// A tick that was short the last time may be long this time, so the loop lock is released while it runs.
bool tick_pool_finish_one(tick_pool *self) {
    if (self->in_flight == 0) return false;
    loop_lock_release(self->loop_lock);
    uv_mutex_lock(&self->mutex);
    proto_tick *tick = self->done.first ? dequeue(&self->done) : run_short(self);
    uv_mutex_unlock(&self->mutex);
    loop_lock_acquire(self->loop_lock);
    if (!tick) return false;
    self->in_flight--;
    proto_tick_finish(tick);
    return true;
}

bool tick_pool_has_ready(tick_pool *self) {
    if (self->in_flight == 0) return false;
    uv_mutex_lock(&self->mutex);
    const bool has_ready = self->done.first || self->short_ticks.first;
    uv_mutex_unlock(&self->mutex);
    return has_ready;
}

static int prepare(tick_pool *self, uv_loop_t *loop) {
    int status = uv_mutex_init(&self->mutex);
    if (status == 0) status = uv_cond_init(&self->wakeup);
    // This handle only wakes the loop from its poll.
    if (status == 0) status = uv_async_init(loop, &self->async, NULL);
    self->async.data = self;
    if (status == 0) uv_unref((uv_handle_t *)&self->async);
    return status;
}

static bool start_threads(tick_pool *self, uint32_t count) {
    for (; self->thread_count < count; self->thread_count++) {
        const int status = uv_thread_create(&self->threads[self->thread_count], run_worker, self);
        if (status == 0) continue;
        stderr_log_error("cannot start %u threads: %s; lower --threads", count, uv_strerror(status));
        return false;
    }
    return true;
}

tick_pool *tick_pool_start(proto_hub *hub, uv_loop_t *loop, loop_lock *lock, uint32_t threads) {
    assert(threads >= 1 && threads <= THREADS_MAX);
    tick_pool *self = calloc(1, sizeof *self);
    const int status = self ? prepare(self, loop) : UV_ENOMEM;
    if (status != 0) {
        stderr_log_error("cannot start threads: %s", uv_strerror(status));
        free(self);
        return NULL;
    }
    self->hub = hub;
    self->loop_lock = lock;
    if (!start_threads(self, threads) || !parallel_for_start(&self->workers, threads)) {
        tick_pool_stop(self);
        return NULL;
    }
    proto_hub_set_tick_pool(hub, (proto_tick_pool){start_tick, self, self->workers});
    return self;
}

static void on_async_closed(uv_handle_t *async) {
    free(async->data);
}

void tick_pool_stop(tick_pool *self) {
    assert(self->in_flight == 0);
    proto_hub_set_tick_pool(self->hub, (proto_tick_pool){0});
    uv_mutex_lock(&self->mutex);
    self->stopping = true;
    uv_cond_broadcast(&self->wakeup);
    uv_mutex_unlock(&self->mutex);
    for (uint32_t i = 0; i < self->thread_count; i++) uv_thread_join(&self->threads[i]);
    if (self->workers.run) parallel_for_stop(&self->workers);
    uv_cond_destroy(&self->wakeup);
    uv_mutex_destroy(&self->mutex);
    uv_close((uv_handle_t *)&self->async, on_async_closed);
}
