#include "net/scheduler.h"

#define NS_PER_MS UINT64_C(1000000)

// What each kind of work may take of one pass. A single tick or command is never cut short.
#define TICKS_NS (4 * NS_PER_MS)
#define STEPS_NS (1 * NS_PER_MS)
#define TASKS_NS (2 * NS_PER_MS)

// Waking up costs about as much as a small world's tick, so the loop wakes for ticks at most once in this long.
#define GATHER_NS (NS_PER_MS / 2)

uint64_t scheduler_tell_time(scheduler *self) {
    const uint64_t now_ns = uv_hrtime();
    proto_hub_set_time(self->hub, now_ns - self->start_ns);
    return now_ns;
}

static void repeat_for(scheduler *self, bool (*work)(proto_hub *hub), uint64_t budget_ns) {
    const uint64_t until_ns = scheduler_tell_time(self) + budget_ns;
    while (work(self->hub) && scheduler_tell_time(self) < until_ns) continue;
}

// Each task that is ready now gets one turn, and an equal share. Those woken meanwhile wait for the next pass.
static void run_tasks(scheduler *self) {
    const size_t count = self->ready_count;
    for (size_t i = 0; i < count; i++) {
        task *next = OWNER_OF(self->ready.next, task, link);
        const bool again = next->turn(next, scheduler_tell_time(self) + TASKS_NS / count);
        scheduler_cancel(self, next);
        if (again) scheduler_wake(self, next);
    }
}

static void on_hurry(uv_idle_t *hurry) {
    (void)hurry;
}

static uint64_t time_to_wake(const scheduler *self) {
    const uint64_t deadline_ns = proto_hub_deadline(self->hub);
    if (deadline_ns == PROTO_NEVER) return PROTO_NEVER;
    const uint64_t due_ns = self->start_ns + deadline_ns;
    return due_ns > self->ticked_ns + GATHER_NS ? due_ns : self->ticked_ns + GATHER_NS;
}

static void plan_next_pass(scheduler *self, bool has_work) {
    const uint64_t now_ns = scheduler_tell_time(self);
    const uint64_t wake_ns = time_to_wake(self);
    if (has_work || self->ready_count > 0 || proto_hub_busy(self->hub) || wake_ns <= now_ns) {
        uv_idle_start(&self->hurry, on_hurry);
    } else {
        uv_idle_stop(&self->hurry);
        alarm_set(&self->alarm, wake_ns == PROTO_NEVER ? ALARM_OFF : wake_ns);
    }
}

static void start_ticks(scheduler *self) {
    const uint64_t now_ns = scheduler_tell_time(self);
    if (proto_hub_deadline(self->hub) > now_ns - self->start_ns) return;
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
static void on_pass(uv_prepare_t *pass) {
    scheduler *self = OWNER_OF(pass, scheduler, pass);
    start_ticks(self);
    const bool ticks_left = finish_ticks(self);
    repeat_for(self, proto_hub_work, STEPS_NS);
    run_tasks(self);
    plan_next_pass(self, ticks_left);
}

bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads) {
    *self = (scheduler){.hub = hub, .start_ns = uv_hrtime()};
    list_init(&self->ready);
    uv_prepare_init(loop, &self->pass);
    uv_idle_init(loop, &self->hurry);
    uv_unref((uv_handle_t *)&self->pass);
    uv_unref((uv_handle_t *)&self->hurry);
    uv_prepare_start(&self->pass, on_pass);
    if (!alarm_open(&self->alarm, loop)) return false;
    if (threads > 1) self->crew = crew_start(hub, loop, threads);
    return threads == 1 || self->crew;
}

void scheduler_close(scheduler *self) {
    if (self->crew) crew_stop(self->crew);
    uv_close((uv_handle_t *)&self->pass, NULL);
    alarm_close(&self->alarm);
    uv_close((uv_handle_t *)&self->hurry, NULL);
}

void scheduler_wake(scheduler *self, task *woken) {
    if (!list_alone(&woken->link)) return;
    list_append(&self->ready, &woken->link);
    self->ready_count++;
}

void scheduler_cancel(scheduler *self, task *cancelled) {
    if (list_alone(&cancelled->link)) return;
    list_remove(&cancelled->link);
    self->ready_count--;
}
