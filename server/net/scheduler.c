#include "net/scheduler.h"

#include "util/stderr_log.h"

#include <assert.h>
#include <protocol/host.h>
#include <time.h>

// The time that each kind of work may take in one iteration. A single tick or command that takes longer loses the loop
// lock.
#define TICKS_NS (4 * NS_PER_MS)
#define STEPS_NS (1 * NS_PER_MS)
#define TASKS_NS (2 * NS_PER_MS)

// Waking up costs about as much as a small world's tick, so the loop wakes for ticks at most once in this long.
#define COALESCE_NS (NS_PER_MS / 2)

uint64_t scheduler_update_time(scheduler *self) {
    const uint64_t now_ns = uv_hrtime();
    proto_hub_set_time(self->hub, now_ns - self->start_ns);
    loop_lock_heartbeat(self->lock);
    return now_ns;
}

static void repeat_for(scheduler *self, bool (*work)(proto_hub *hub), uint64_t budget_ns) {
    const uint64_t until_ns = scheduler_update_time(self) + budget_ns;
    while (work(self->hub) && scheduler_update_time(self) < until_ns) continue;
}

static void cancel(scheduler *self, task *cancelled) {
    if (list_alone(&cancelled->link)) return;
    list_remove(&cancelled->link);
    self->ready_count--;
}

// If another thread has run iterations during the turn, the task may have missed a wake-up, so it gets another turn.
static void give_turn(scheduler *self, task *next, uint64_t until_ns) {
    assert(!list_alone(&self->ready) && !next->ended);
    const uint64_t iteration = self->iterations;
    next->turns++;
    const bool again = next->turn(next, until_ns);
    next->turns--;
    cancel(self, next);
    if (next->ended) {
        scheduler_end(self, next);
    } else if (again || self->iterations != iteration) {
        scheduler_wake(self, next);
    }
}

// Each task that is ready now gets one turn, with an equal share of the time. Tasks that are woken meanwhile wait for
// the next iteration. If another thread has run an iteration, `count` is stale and this one ends.
static void run_tasks(scheduler *self) {
    const size_t count = self->ready_count;
    const uint64_t iteration = self->iterations;
    for (size_t i = 0; i < count && self->iterations == iteration; i++) {
        give_turn(self, CONTAINER_OF(self->ready.next, task, link), scheduler_update_time(self) + TASKS_NS / count);
    }
}

static void on_idle(uv_idle_t *idle) {
    (void)idle;
}

static uint64_t time_to_wake(const scheduler *self) {
    const uint64_t deadline_ns = proto_hub_deadline(self->hub);
    if (deadline_ns == PROTO_NEVER || self->ticks_halted) return PROTO_NEVER;
    const uint64_t due_ns = self->start_ns + deadline_ns;
    return due_ns > self->ticked_ns + COALESCE_NS ? due_ns : self->ticked_ns + COALESCE_NS;
}

// This runs just before the loop polls, after any timer that may have left work. It reads the present
// state, and nothing that the last iteration noted, since that iteration may still be under way on another thread.
static void plan_next_iteration(uv_prepare_t *prepare) {
    scheduler *self = CONTAINER_OF(prepare, scheduler, prepare);
    const uint64_t now_ns = scheduler_update_time(self);
    const uint64_t wake_ns = time_to_wake(self);
    const bool has_work =
        self->ready_count > 0 || proto_hub_busy(self->hub) || (self->tick_pool && tick_pool_has_ready(self->tick_pool));
    if (has_work || wake_ns <= now_ns || loop_lock_has_waiters(self->lock)) {
        uv_idle_start(&self->idle, on_idle);
    } else {
        uv_idle_stop(&self->idle);
        precise_timer_set(&self->tick_timer, wake_ns == PROTO_NEVER ? PRECISE_TIMER_OFF : wake_ns);
    }
}

static void start_ticks(scheduler *self) {
    const uint64_t now_ns = scheduler_update_time(self);
    if (self->ticks_halted || proto_hub_deadline(self->hub) > now_ns - self->start_ns) return;
    self->ticked_ns = now_ns;
    repeat_for(self, proto_hub_tick, TICKS_NS);
}

static void finish_ticks(scheduler *self) {
    if (!self->tick_pool) return;
    const uint64_t until_ns = scheduler_update_time(self) + TICKS_NS;
    while (tick_pool_finish_one(self->tick_pool) && scheduler_update_time(self) < until_ns) continue;
}

// A world whose tick has just finished does not start another until the next iteration, so its commands get their turn.
void scheduler_iterate(scheduler *self) {
    self->iterations++;
    start_ticks(self);
    finish_ticks(self);
    repeat_for(self, proto_hub_work, STEPS_NS);
    run_tasks(self);
}

bool scheduler_is_quiet(const scheduler *self) {
    return self->ready_count == 0 && proto_hub_is_quiet(self->hub) && !loop_lock_has_detached(self->lock);
}

// ---- The hub's callbacks (proto_host)

static void unlock(void *context) {
    loop_lock_release(((scheduler *)context)->lock);
}

static void lock(void *context) {
    scheduler *self = context;
    if (loop_lock_acquire(self->lock)) scheduler_update_time(self);
}

static uint64_t cpu_time_ns(void *context) {
    (void)context;
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (uint64_t)spent.tv_sec * NS_PER_SECOND + (uint64_t)spent.tv_nsec;
}

static void notice(void *context, proto_notice what, const char *world) {
    (void)context;
    if (what == PROTO_WORLD_EXPIRED) {
        stderr_log(LEVEL_INFO, "the idle world \"%s\" is destroyed", world);
    } else {
        stderr_log(LEVEL_WARN,
                   "the world \"%s\" is paused, because a tick could not get memory; see --max-memory-bytes", world);
    }
}

// ---- Starting, closing and tasks

bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads) {
    *self = (scheduler){.hub = hub, .lock = loop_lock_create(loop), .start_ns = uv_hrtime()};
    list_init(&self->ready);
    uv_prepare_init(loop, &self->prepare);
    uv_idle_init(loop, &self->idle);
    if (!self->lock || !precise_timer_open(&self->tick_timer, loop)) return false;
    uv_prepare_start(&self->prepare, plan_next_iteration);
    proto_hub_set_host(hub, (proto_host){unlock, lock, cpu_time_ns, notice, self});
    if (threads > 1) self->tick_pool = tick_pool_start(hub, loop, self->lock, threads);
    return threads == 1 || self->tick_pool;
}

void scheduler_close(scheduler *self) {
    if (self->tick_pool) tick_pool_stop(self->tick_pool);
    proto_hub_set_host(self->hub, (proto_host){0});
    if (self->lock) loop_lock_close(self->lock);
    uv_close((uv_handle_t *)&self->prepare, NULL);
    precise_timer_close(&self->tick_timer);
    uv_close((uv_handle_t *)&self->idle, NULL);
}

void scheduler_wake(scheduler *self, task *woken) {
    if (!list_alone(&woken->link) || woken->ended) return;
    list_append(&self->ready, &woken->link);
    self->ready_count++;
}

void scheduler_end(scheduler *self, task *ended) {
    cancel(self, ended);
    ended->ended = true;
    if (ended->turns == 0) ended->destroy(ended);
}
