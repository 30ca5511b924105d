#include "threads/loop_lock.h"

#include "util/list.h"
#include "util/stderr_log.h"

#include <stdatomic.h>
#include <stdlib.h>

#define NS_PER_MS UINT64_C(1000000)

// The standby looks at the holder this often, and takes over if it has not checked in since the last look.
#define LOOK_NS (4 * NS_PER_MS)
#define ALERT_LOOK_NS (1 * NS_PER_MS) // While other work is known to be long.

enum {
    THREADS_MAX = 256,    // With this many away in long work, the next such work keeps the loop.
    QUIET_LOOKS_MAX = 25, // After so many looks at one and the same poll, the standby sleeps until that ends.
};

/// One thread's part in the lock.
typedef struct runner {
    unsigned releases; ///< How deeply they are nested.
    bool may_release;  ///< Whether the thread is in a pass.
    bool granted;      ///< Whether the holder has passed it the lock.
    list returning;
} runner;

static _Thread_local runner this_thread;

struct loop_lock {
    _Atomic(runner *) released_by; ///< NULL while the lock is held.
    _Atomic uint64_t check_ins;
    atomic_bool polling;        ///< Whether the holder is inside uv_run.
    atomic_bool wanted;         ///< Whether the standby is trying to take the lock.
    atomic_bool standby_sleeps; ///< Whether it must be woken when the poll ends.
    atomic_uint absentees, returners;

    uv_loop_t *loop;
    uv_async_t bell;
    bool (*pass)(void *context);
    void *context;

    uv_mutex_t mutex; ///< It guards all that follows.
    uv_cond_t standby_called, post_vacant, granted;
    list returning;
    bool has_standby, finished;
    unsigned idle_count, thread_count;
    uv_thread_t threads[THREADS_MAX];
};

// ---- The holder

void loop_lock_check_in(loop_lock *self) {
    const uint64_t count = atomic_load_explicit(&self->check_ins, memory_order_relaxed);
    atomic_store_explicit(&self->check_ins, count + 1, memory_order_relaxed);
}

bool loop_lock_is_awaited(const loop_lock *self) {
    return self->returners > 0;
}

bool loop_lock_has_absentees(const loop_lock *self) {
    return self->absentees > 0;
}

// The mutex is held.
static bool take(loop_lock *self) {
    if (!atomic_exchange(&self->released_by, NULL)) return false;
    self->wanted = false;
    self->absentees++;
    return true;
}

// A release may be too brief for the standby to catch, so one that is wanted lasts until the standby has been.
static void wait_to_be_relieved(loop_lock *self) {
    uv_mutex_lock(&self->mutex);
    uv_cond_signal(&self->standby_called);
    while (self->wanted && self->released_by == &this_thread) uv_cond_wait(&self->granted, &self->mutex);
    uv_mutex_unlock(&self->mutex);
}

void loop_lock_release(loop_lock *self) {
    if (!this_thread.may_release || this_thread.releases++ > 0) return;
    atomic_store_explicit(&self->released_by, &this_thread, memory_order_release);
    if (atomic_load_explicit(&self->wanted, memory_order_relaxed)) wait_to_be_relieved(self);
}

static void wait_for_grant(loop_lock *self) {
    uv_mutex_lock(&self->mutex);
    list_append(&self->returning, &this_thread.returning);
    self->returners++;
    uv_async_send(&self->bell);
    while (!this_thread.granted) uv_cond_wait(&self->granted, &self->mutex);
    this_thread.granted = false;
    uv_mutex_unlock(&self->mutex);
}

bool loop_lock_acquire(loop_lock *self) {
    if (!this_thread.may_release || --this_thread.releases > 0) return false;
    runner *expected = &this_thread;
    if (atomic_compare_exchange_strong(&self->released_by, &expected, NULL)) return false;
    wait_for_grant(self);
    return true;
}

static void poll_once(loop_lock *self) {
    self->polling = true;
    uv_run(self->loop, UV_RUN_ONCE);
    loop_lock_check_in(self);
    self->polling = false;
    if (!self->standby_sleeps) return;
    uv_mutex_lock(&self->mutex);
    uv_cond_signal(&self->standby_called);
    uv_mutex_unlock(&self->mutex);
}

// Returns, with the mutex held, once the lock has been passed to a thread that is back or the loop is finished.
static void hold(loop_lock *self) {
    bool goes_on = true;
    do {
        poll_once(self);
        this_thread.may_release = true;
        goes_on = self->pass(self->context);
        this_thread.may_release = false;
    } while (goes_on && self->returners == 0);

    uv_mutex_lock(&self->mutex);
    if (goes_on) {
        runner *first = OWNER_OF(self->returning.next, runner, returning);
        list_remove(&first->returning);
        self->returners--;
        self->absentees--;
        first->granted = true;
        loop_lock_check_in(self);
        uv_cond_broadcast(&self->granted);
    } else {
        self->finished = true;
        uv_cond_signal(&self->standby_called);
        uv_cond_broadcast(&self->post_vacant);
    }
}

// ---- The standby. The mutex is held, except while a thread waits or runs the loop.

// It says that it sleeps before it looks at `polling`, and poll_once does the reverse, so one always sees the other.
static void sleep_through_poll(loop_lock *self) {
    self->standby_sleeps = true;
    if (self->polling) uv_cond_wait(&self->standby_called, &self->mutex);
    self->standby_sleeps = false;
}

/// @return Whether it has taken the lock. If not, the loop is finished.
static bool stand_by(loop_lock *self) {
    for (unsigned quiet_looks = 0; !self->finished;) {
        const uint64_t seen = self->check_ins;
        uv_cond_timedwait(&self->standby_called, &self->mutex, self->absentees > 0 ? ALERT_LOOK_NS : LOOK_NS);
        const bool is_still = self->check_ins == seen;
        const bool was_wanted = self->wanted;
        self->wanted = is_still && !self->polling;
        const bool taken = self->wanted && take(self);
        if (was_wanted || taken) uv_cond_broadcast(&self->granted);
        if (taken) return true;
        quiet_looks = is_still ? quiet_looks + 1 : 0;
        if (quiet_looks >= QUIET_LOOKS_MAX && !self->finished) sleep_through_poll(self);
    }
    return false;
}

static void serve(void *context);

// With no thread to spare, the post stays vacant until one comes back.
static int call_standby(loop_lock *self) {
    if (self->idle_count > 0) {
        uv_cond_signal(&self->post_vacant);
        return 0;
    }
    if (self->thread_count == THREADS_MAX) return UV_EAGAIN;
    const int status = uv_thread_create(&self->threads[self->thread_count], serve, self);
    self->thread_count += status == 0;
    return status;
}

static void take_turns(loop_lock *self) {
    while (!self->finished) {
        if (self->has_standby) {
            self->idle_count++;
            uv_cond_wait(&self->post_vacant, &self->mutex);
            self->idle_count--;
            continue;
        }
        self->has_standby = true;
        if (!stand_by(self)) return;
        self->has_standby = false;
        call_standby(self);
        uv_mutex_unlock(&self->mutex);
        hold(self);
    }
}

static void serve(void *context) {
    loop_lock *self = context;
    uv_mutex_lock(&self->mutex);
    take_turns(self);
    uv_mutex_unlock(&self->mutex);
}

// ---- Its life

void loop_lock_run(loop_lock *self, bool (*pass)(void *context), void *context) {
    self->pass = pass;
    self->context = context;
    uv_mutex_lock(&self->mutex);
    const int status = call_standby(self);
    uv_mutex_unlock(&self->mutex);
    if (status != 0) log_at(LEVEL_WARN, "cannot start a thread, so long work will stall: %s", uv_strerror(status));
    hold(self);
    take_turns(self);
    uv_mutex_unlock(&self->mutex);
    for (unsigned i = 0; i < self->thread_count; i++) uv_thread_join(&self->threads[i]);
}

loop_lock *loop_lock_create(uv_loop_t *loop) {
    loop_lock *self = calloc(1, sizeof *self);
    int status = self ? uv_mutex_init(&self->mutex) : UV_ENOMEM;
    if (status == 0) status = uv_cond_init(&self->standby_called);
    if (status == 0) status = uv_cond_init(&self->post_vacant);
    if (status == 0) status = uv_cond_init(&self->granted);
    if (status == 0) status = uv_async_init(loop, &self->bell, NULL); // It only ends the loop's wait.
    if (status != 0) {
        log_line("cannot start the event loop: %s", uv_strerror(status));
        free(self);
        return NULL;
    }
    self->loop = loop;
    self->bell.data = self;
    list_init(&self->returning);
    return self;
}

static void on_bell_closed(uv_handle_t *bell) {
    free(bell->data);
}

void loop_lock_close(loop_lock *self) {
    uv_cond_destroy(&self->granted);
    uv_cond_destroy(&self->post_vacant);
    uv_cond_destroy(&self->standby_called);
    uv_mutex_destroy(&self->mutex);
    uv_close((uv_handle_t *)&self->bell, on_bell_closed);
}
