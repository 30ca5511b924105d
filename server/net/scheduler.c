#include "net/scheduler.h"

#include "util/stderr_log.h"

#include <protocol/host.h>
#include <time.h>

#define NS_PER_MS UINT64_C(1000000)

// What each kind of work may take of one pass. A single tick or command that is longer loses the loop's lock.
#define TICKS_NS (4 * NS_PER_MS)
#define STEPS_NS (1 * NS_PER_MS)
#define TASKS_NS (2 * NS_PER_MS)

// Waking up costs about as much as a small world's tick, so the loop wakes for ticks at most once in this long.
#define GATHER_NS (NS_PER_MS / 2)

uint64_t scheduler_tell_time(scheduler *self) {
    const uint64_t now_ns = uv_hrtime();
    proto_hub_set_time(self->hub, now_ns - self->start_ns);
    loop_lock_check_in(self->lock);
    return now_ns;
}

static void repeat_for(scheduler *self, bool (*work)(proto_hub *hub), uint64_t budget_ns) {
    const uint64_t until_ns = scheduler_tell_time(self) + budget_ns;
    while (work(self->hub) && scheduler_tell_time(self) < until_ns) continue;
}

static void cancel(scheduler *self, task *cancelled) {
    if (list_alone(&cancelled->link)) return;
    list_remove(&cancelled->link);
    self->ready_count--;
}

// If other passes have run during a turn, a wake may have come that the task has not seen.
static void give_turn(scheduler *self, task *next, uint64_t until_ns) {
    const uint64_t pass = self->passes;
    next->turns++;
    const bool again = next->turn(next, until_ns);
    next->turns--;
    cancel(self, next);
    if (next->ended) {
        scheduler_end(self, next);
    } else if (again || self->passes != pass) {
        scheduler_wake(self, next);
    }
}

// Each task that is ready now gets one turn, and an equal share. Those woken meanwhile wait for the next pass.
static void run_tasks(scheduler *self) {
    const size_t count = self->ready_count;
    const uint64_t pass = self->passes;
    for (size_t i = 0; i < count && self->passes == pass; i++) {
        give_turn(self, OWNER_OF(self->ready.next, task, link), scheduler_tell_time(self) + TASKS_NS / count);
    }
}

static void on_hurry(uv_idle_t *hurry) {
    (void)hurry;
}

static uint64_t time_to_wake(const scheduler *self) {
    const uint64_t deadline_ns = proto_hub_deadline(self->hub);
    if (deadline_ns == PROTO_NEVER || self->ticks_halted) return PROTO_NEVER;
    const uint64_t due_ns = self->start_ns + deadline_ns;
    return due_ns > self->ticked_ns + GATHER_NS ? due_ns : self->ticked_ns + GATHER_NS;
}

// This runs just before the loop polls, after any timer that may have left work.
static void plan_next_pass(uv_prepare_t *planner) {
    scheduler *self = OWNER_OF(planner, scheduler, planner);
    const uint64_t now_ns = scheduler_tell_time(self);
    const uint64_t wake_ns = time_to_wake(self);
    const bool has_work = self->ticks_left || self->ready_count > 0 || proto_hub_busy(self->hub);
    if (has_work || wake_ns <= now_ns || loop_lock_is_awaited(self->lock)) {
        uv_idle_start(&self->hurry, on_hurry);
    } else {
        uv_idle_stop(&self->hurry);
        alarm_set(&self->alarm, wake_ns == PROTO_NEVER ? ALARM_OFF : wake_ns);
    }
}

static void start_ticks(scheduler *self) {
    const uint64_t now_ns = scheduler_tell_time(self);
    if (self->ticks_halted || proto_hub_deadline(self->hub) > now_ns - self->start_ns) return;
    self->ticked_ns = now_ns;
    repeat_for(self, proto_hub_tick, TICKS_NS);
}

/// @return Whether time ran out first.
static bool finish_ticks(scheduler *self) {
    const uint64_t until_ns = scheduler_tell_time(self) + TICKS_NS;
    while (self->crew && crew_finish_one(self->crew)) {
        if (scheduler_tell_time(self) >= until_ns) return true;
    }
    return false;
}

// A world that comes back from the crew does not leave again until the next pass, so its commands get their turn.
void scheduler_pass(scheduler *self) {
    self->passes++;
    start_ticks(self);
    self->ticks_left = finish_ticks(self);
    repeat_for(self, proto_hub_work, STEPS_NS);
    run_tasks(self);
}

bool scheduler_is_quiet(const scheduler *self) {
    return self->ready_count == 0 && proto_hub_is_quiet(self->hub) && !loop_lock_has_absentees(self->lock);
}

// ---- What the hub is lent

static void unlock(void *context) {
    loop_lock_release(((scheduler *)context)->lock);
}

static void lock(void *context) {
    scheduler *self = context;
    if (loop_lock_acquire(self->lock)) scheduler_tell_time(self);
}

static uint64_t cpu_time_ns(void *context) {
    (void)context;
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (uint64_t)spent.tv_sec * 1000 * NS_PER_MS + (uint64_t)spent.tv_nsec;
}

static void notice(void *context, proto_notice what, const char *world) {
    (void)context;
    if (what == PROTO_WORLD_EXPIRED) {
        log_at(LEVEL_INFO, "the idle world \"%s\" is destroyed", world);
    } else {
        log_at(LEVEL_WARN, "the world \"%s\" is paused, because a tick could not get memory; see --max-memory-bytes",
               world);
    }
}

// ---- Its life

bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads) {
    *self = (scheduler){.hub = hub, .lock = loop_lock_create(loop), .start_ns = uv_hrtime()};
    list_init(&self->ready);
    uv_prepare_init(loop, &self->planner);
    uv_idle_init(loop, &self->hurry);
    if (!self->lock || !alarm_open(&self->alarm, loop)) return false;
    uv_prepare_start(&self->planner, plan_next_pass);
    proto_hub_set_host(hub, (proto_host){unlock, lock, cpu_time_ns, notice, self});
    if (threads > 1) self->crew = crew_start(hub, loop, self->lock, threads);
    return threads == 1 || self->crew;
}

void scheduler_close(scheduler *self) {
    if (self->crew) crew_stop(self->crew);
    proto_hub_set_host(self->hub, (proto_host){0});
    if (self->lock) loop_lock_close(self->lock);
    uv_close((uv_handle_t *)&self->planner, NULL);
    alarm_close(&self->alarm);
    uv_close((uv_handle_t *)&self->hurry, NULL);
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
