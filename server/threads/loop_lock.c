#include "threads/loop_lock.h"

#include "threads/threads.h"
#include "util/list.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

// The standby thread checks the holder this often, and takes over if there has been no heartbeat since the last check.
#define CHECK_NS (4 * NS_PER_MS)
#define FAST_CHECK_NS (1 * NS_PER_MS) // The period while a thread is detached.

// After this many checks during one poll, the standby sleeps until the poll ends.
enum { IDLE_CHECKS_MAX = 25 };

/// The state that each thread has of its own.
typedef struct thread_state {
    unsigned releases; ///< The depth of nested releases.
    bool may_release;  ///< Whether the thread is inside `iterate`.
    bool granted;      ///< Whether the holder has handed this thread the lock.
    list link;         ///< Its place in `waiters`.
} thread_state;

static _Thread_local thread_state this_thread;

struct loop_lock {
    _Atomic(thread_state *) released_by; ///< The thread that has released the lock, or NULL while it is held.
    _Atomic uint64_t heartbeats;
    atomic_bool polling;         ///< Whether the holder is inside uv_run.
    atomic_bool takeover_wanted; ///< Whether the standby is trying to take the lock.
    atomic_bool standby_sleeps;  ///< Whether the standby must be woken when the poll ends.
    atomic_uint detached_count;  ///< The threads that have lost the lock and not yet got it back.
    atomic_uint waiter_count;    ///< The detached threads that have finished their work, and are in `waiters`.

    uv_loop_t *loop;
    uv_async_t async;
    bool (*iterate)(void *context);
    void *context;

    uv_mutex_t mutex; ///< Guards all the members below.
    uv_cond_t standby_wakeup, standby_needed, granted;
    list waiters;
    bool has_standby, finished;
    unsigned idle_count, thread_count;
    uv_thread_t threads[THREADS_MAX]; ///< With all of them detached, further long work stalls the loop.
};

// ---- The holder

void loop_lock_heartbeat(loop_lock *self) {
    const uint64_t count = atomic_load_explicit(&self->heartbeats, memory_order_relaxed);
    atomic_store_explicit(&self->heartbeats, count + 1, memory_order_relaxed);
}

bool loop_lock_has_waiters(const loop_lock *self) {
    return self->waiter_count > 0;
}

bool loop_lock_has_detached(const loop_lock *self) {
    return self->detached_count > 0;
}

// Takes the lock if its holder has released it. The caller holds the mutex.
static bool take_over(loop_lock *self) {
    if (!atomic_exchange(&self->released_by, NULL)) return false;
    self->takeover_wanted = false;
    self->detached_count++;
    return true;
}

// A release may be too short for the standby to catch. So if the standby wants the lock, the holder waits here until
// the standby has taken it or has stopped wanting it.
static void wait_for_takeover(loop_lock *self) {
    uv_mutex_lock(&self->mutex);
    uv_cond_signal(&self->standby_wakeup);
    while (self->takeover_wanted && self->released_by == &this_thread) uv_cond_wait(&self->granted, &self->mutex);
    uv_mutex_unlock(&self->mutex);
}

void loop_lock_release(loop_lock *self) {
    if (!this_thread.may_release || this_thread.releases++ > 0) return;
    atomic_store_explicit(&self->released_by, &this_thread, memory_order_release);
    if (atomic_load_explicit(&self->takeover_wanted, memory_order_relaxed)) wait_for_takeover(self);
}

static void wait_for_grant(loop_lock *self) {
    uv_mutex_lock(&self->mutex);
    list_append(&self->waiters, &this_thread.link);
    self->waiter_count++;
    uv_async_send(&self->async);
    while (!this_thread.granted) uv_cond_wait(&self->granted, &self->mutex);
    this_thread.granted = false;
    uv_mutex_unlock(&self->mutex);
}

bool loop_lock_acquire(loop_lock *self) {
    assert(!this_thread.may_release || this_thread.releases > 0);
    if (!this_thread.may_release || --this_thread.releases > 0) return false;
    thread_state *expected = &this_thread;
    if (atomic_compare_exchange_strong(&self->released_by, &expected, NULL)) return false;
    wait_for_grant(self);
    return true;
}

static void poll_once(loop_lock *self) {
    assert(!self->released_by && this_thread.releases == 0);
    self->polling = true;
    uv_run(self->loop, UV_RUN_ONCE);
    loop_lock_heartbeat(self);
    self->polling = false;
    if (!self->standby_sleeps) return;
    uv_mutex_lock(&self->mutex);
    uv_cond_signal(&self->standby_wakeup);
    uv_mutex_unlock(&self->mutex);
}

// Runs the loop until the lock has been granted to a waiter or the loop has finished. Returns with the mutex held.
static void run_loop(loop_lock *self) {
    bool keeps_running = true;
    do {
        poll_once(self);
        this_thread.may_release = true;
        keeps_running = self->iterate(self->context);
        this_thread.may_release = false;
    } while (keeps_running && self->waiter_count == 0);

    uv_mutex_lock(&self->mutex);
    if (keeps_running) {
        assert(!list_alone(&self->waiters) && self->waiter_count <= self->detached_count);
        thread_state *first = CONTAINER_OF(self->waiters.next, thread_state, link);
        list_remove(&first->link);
        self->waiter_count--;
        self->detached_count--;
        first->granted = true;
        loop_lock_heartbeat(self);
        uv_cond_broadcast(&self->granted);
    } else {
        assert(self->detached_count == 0);
        self->finished = true;
        uv_cond_signal(&self->standby_wakeup);
        uv_cond_broadcast(&self->standby_needed);
    }
}

// ---- The standby. The mutex is held, except while a thread waits or runs the loop.

// The standby sets `standby_sleeps` before it reads `polling`, and poll_once clears `polling` before it reads
// `standby_sleeps`. So one of them always sees the other's write, and no wake-up is lost.
static void sleep_through_poll(loop_lock *self) {
    self->standby_sleeps = true;
    if (self->polling) uv_cond_wait(&self->standby_wakeup, &self->mutex);
    self->standby_sleeps = false;
}

/// Watches the holder until it stalls. @return True once this thread has the lock, or false if the loop has finished.
static bool monitor_holder(loop_lock *self) {
    for (unsigned idle_checks = 0; !self->finished;) {
        const uint64_t seen = self->heartbeats;
        uv_cond_timedwait(&self->standby_wakeup, &self->mutex, self->detached_count > 0 ? FAST_CHECK_NS : CHECK_NS);
        const bool is_stalled = self->heartbeats == seen;
        const bool was_wanted = self->takeover_wanted;
        self->takeover_wanted = is_stalled && !self->polling;
        const bool taken = self->takeover_wanted && take_over(self);
        if (was_wanted || taken) uv_cond_broadcast(&self->granted);
        if (taken) return true;
        idle_checks = is_stalled ? idle_checks + 1 : 0;
        if (idle_checks >= IDLE_CHECKS_MAX && !self->finished) sleep_through_poll(self);
    }
    return false;
}

static void run_thread(void *context);

// Wakes an idle thread to be the standby, or creates one. If neither is possible, there is no standby until a detached
// thread gets the lock back.
static int start_standby(loop_lock *self) {
    if (self->idle_count > 0) {
        uv_cond_signal(&self->standby_needed);
        return 0;
    }
    if (self->thread_count == THREADS_MAX) return UV_EAGAIN;
    const int status = uv_thread_create(&self->threads[self->thread_count], run_thread, self);
    self->thread_count += status == 0;
    return status;
}

static void run_roles(loop_lock *self) {
    while (!self->finished) {
        if (self->has_standby) {
            self->idle_count++;
            uv_cond_wait(&self->standby_needed, &self->mutex);
            self->idle_count--;
            continue;
        }
        self->has_standby = true;
        if (!monitor_holder(self)) return;
        self->has_standby = false;
        start_standby(self);
        uv_mutex_unlock(&self->mutex);
        run_loop(self);
    }
}

static void run_thread(void *context) {
    loop_lock *self = context;
    uv_mutex_lock(&self->mutex);
    run_roles(self);
    uv_mutex_unlock(&self->mutex);
}

// ---- Creating, running and closing

void loop_lock_run(loop_lock *self, bool (*iterate)(void *context), void *context) {
    self->iterate = iterate;
    self->context = context;
    uv_mutex_lock(&self->mutex);
    const int status = start_standby(self);
    uv_mutex_unlock(&self->mutex);
    if (status != 0) stderr_log(LEVEL_WARN, "cannot start a thread, so long work will stall: %s", uv_strerror(status));
    run_loop(self);
    run_roles(self);
    uv_mutex_unlock(&self->mutex);
    for (unsigned i = 0; i < self->thread_count; i++) uv_thread_join(&self->threads[i]);
}

loop_lock *loop_lock_create(uv_loop_t *loop) {
    loop_lock *self = calloc(1, sizeof *self);
    int status = self ? uv_mutex_init(&self->mutex) : UV_ENOMEM;
    if (status == 0) status = uv_cond_init(&self->standby_wakeup);
    if (status == 0) status = uv_cond_init(&self->standby_needed);
    if (status == 0) status = uv_cond_init(&self->granted);
    // This handle only wakes the loop from its poll.
    if (status == 0) status = uv_async_init(loop, &self->async, NULL);
    if (status != 0) {
        stderr_log_error("cannot start the event loop: %s", uv_strerror(status));
        free(self);
        return NULL;
    }
    self->loop = loop;
    self->async.data = self;
    list_init(&self->waiters);
    return self;
}

static void on_async_closed(uv_handle_t *async) {
    free(async->data);
}

void loop_lock_close(loop_lock *self) {
    uv_cond_destroy(&self->granted);
    uv_cond_destroy(&self->standby_needed);
    uv_cond_destroy(&self->standby_wakeup);
    uv_mutex_destroy(&self->mutex);
    uv_close((uv_handle_t *)&self->async, on_async_closed);
}
