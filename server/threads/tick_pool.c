// A small world's tick takes less time than waking a thread does, and its snapshot is cheapest to make on the core that
// ran it. So the loop runs brief ticks itself, and calls for help only when they pile up. It never runs a lengthy one.
#include "threads/tick_pool.h"

#include "threads/parallel_for.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <stdlib.h>

enum {
    BRIEF_NS = 250 * 1000,   // The most that a brief tick takes, and that a thread works before it hands ticks back.
    BACKLOG_NS = 500 * 1000, // One more thread is called for each such stretch of brief ticks that wait.
};

typedef struct tick_queue {
    proto_tick *first, *last;
} tick_queue;

struct crew {
    proto_hub *hub;
    loop_lock *loop_lock;
    orr_workers team;
    uv_async_t bell;
    size_t away; ///< Ticks that are started and not finished.
    uint32_t thread_count;
    uv_thread_t threads[THREADS_MAX];

    uv_mutex_t lock; ///< Over all that follows.
    uv_cond_t called;
    tick_queue brief, lengthy, done;
    uint64_t backlog_ns;    ///< What the brief ticks that wait took the last time.
    uint32_t lengthy_count; ///< Of those that wait or run.
    uint32_t awake;         ///< Threads that work, or have been called to.
    uint32_t calls;         ///< That no thread has answered yet.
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

// ---- On any thread. The lock is held except while a tick runs.

static void run_unlocked(crew *self, proto_tick *tick) {
    uv_mutex_unlock(&self->lock);
    const uint64_t start_ns = uv_hrtime();
    proto_tick_run(tick);
    tick->cost_ns = uv_hrtime() - start_ns;
    uv_mutex_lock(&self->lock);
}

/// @return NULL if no brief tick waits.
static proto_tick *run_brief(crew *self) {
    proto_tick *tick = dequeue(&self->brief);
    if (!tick) return NULL;
    self->backlog_ns -= tick->cost_ns;
    run_unlocked(self, tick);
    return tick;
}

// ---- On the crew's threads

static void run_lengthy(crew *self) {
    proto_tick *tick = dequeue(&self->lengthy);
    run_unlocked(self, tick);
    self->lengthy_count--;
    enqueue(&self->done, tick);
}

static void run_batch(crew *self) {
    for (uint64_t spent_ns = 0; self->brief.first && spent_ns < BRIEF_NS;) {
        proto_tick *tick = run_brief(self);
        spent_ns += tick->cost_ns;
        enqueue(&self->done, tick);
    }
}

static void hand_back(crew *self) {
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->bell);
    uv_mutex_lock(&self->lock);
}

static void work(void *context) {
    crew *self = context;
    uv_mutex_lock(&self->lock);
    for (;;) {
        while (self->calls == 0 && !self->stopping) uv_cond_wait(&self->called, &self->lock);
        if (self->stopping) break;
        self->calls--;
        while (self->lengthy.first || self->brief.first) {
            if (self->lengthy.first) {
                run_lengthy(self);
            } else {
                run_batch(self);
            }
            hand_back(self);
        }
        self->awake--;
    }
    uv_mutex_unlock(&self->lock);
}

// ---- On the loop

// The loop counts as one of those that run brief ticks, so that they never take its core from it.
static uint64_t threads_wanted(const crew *self) {
    const uint64_t helpers = self->backlog_ns / BACKLOG_NS;
    return self->lengthy_count + (helpers < self->thread_count ? helpers : self->thread_count - 1);
}

static void start_tick(void *context, proto_tick *tick) {
    crew *self = context;
    self->away++;
    uv_mutex_lock(&self->lock);
    if (tick->large || tick->cost_ns > BRIEF_NS) {
        enqueue(&self->lengthy, tick);
        self->lengthy_count++;
    } else {
        enqueue(&self->brief, tick);
        self->backlog_ns += tick->cost_ns;
    }
    const bool needs_another = self->awake < self->thread_count && self->awake < threads_wanted(self);
    self->awake += needs_another;
    self->calls += needs_another;
    uv_mutex_unlock(&self->lock);
    if (needs_another) uv_cond_signal(&self->called);
}

// A tick that was brief the last time may be long this time, so the loop's lock is released for it.
bool crew_finish_one(crew *self) {
    if (self->away == 0) return false;
    loop_lock_release(self->loop_lock);
    uv_mutex_lock(&self->lock);
    proto_tick *tick = self->done.first ? dequeue(&self->done) : run_brief(self);
    uv_mutex_unlock(&self->lock);
    loop_lock_acquire(self->loop_lock);
    if (!tick) return false;
    self->away--;
    proto_tick_finish(tick);
    return true;
}

static int prepare(crew *self, uv_loop_t *loop) {
    int status = uv_mutex_init(&self->lock);
    if (status == 0) status = uv_cond_init(&self->called);
    if (status == 0) status = uv_async_init(loop, &self->bell, NULL); // It only ends the loop's wait.
    self->bell.data = self;
    if (status == 0) uv_unref((uv_handle_t *)&self->bell);
    return status;
}

static bool start_threads(crew *self, uint32_t count) {
    for (; self->thread_count < count; self->thread_count++) {
        const int status = uv_thread_create(&self->threads[self->thread_count], work, self);
        if (status == 0) continue;
        log_line("cannot start %u threads: %s; lower --threads", count, uv_strerror(status));
        return false;
    }
    return true;
}

crew *crew_start(proto_hub *hub, uv_loop_t *loop, loop_lock *lock, uint32_t threads) {
    crew *self = calloc(1, sizeof *self);
    const int status = self ? prepare(self, loop) : UV_ENOMEM;
    if (status != 0) {
        log_line("cannot start threads: %s", uv_strerror(status));
        free(self);
        return NULL;
    }
    self->hub = hub;
    self->loop_lock = lock;
    if (!start_threads(self, threads) || !team_start(&self->team, threads)) {
        crew_stop(self);
        return NULL;
    }
    proto_hub_set_tick_pool(hub, (proto_tick_pool){start_tick, self, self->team});
    return self;
}

static void on_bell_closed(uv_handle_t *bell) {
    free(bell->data);
}

void crew_stop(crew *self) {
    assert(self->away == 0);
    proto_hub_set_tick_pool(self->hub, (proto_tick_pool){0});
    uv_mutex_lock(&self->lock);
    self->stopping = true;
    uv_cond_broadcast(&self->called);
    uv_mutex_unlock(&self->lock);
    for (uint32_t i = 0; i < self->thread_count; i++) uv_thread_join(&self->threads[i]);
    if (self->team.run) team_stop(&self->team);
    uv_cond_destroy(&self->called);
    uv_mutex_destroy(&self->lock);
    uv_close((uv_handle_t *)&self->bell, on_bell_closed);
}
