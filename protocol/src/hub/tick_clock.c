#include "hub/tick_clock.h"

#include "hub/hub.h"

#include <math.h>

#define NS_PER_SECOND 1e9
#define COST_SMOOTHING 0.1
#define CATCH_UP_SECONDS_MAX 0.25

// ---- The heap of deadlines. The hub keeps room in it for every world.

static deadline *at(const deadline_heap *heap, size_t place) {
    return &heap->items[place - 1];
}

static void put(deadline_heap *heap, size_t place, deadline entry) {
    *at(heap, place) = entry;
    entry.world->clock.place = place;
}

static void sift(deadline_heap *heap, size_t place, deadline entry) {
    for (; place > 1 && at(heap, place / 2)->due_ns > entry.due_ns; place /= 2) put(heap, place, *at(heap, place / 2));
    for (size_t child; (child = 2 * place) <= heap->count; place = child) {
        child += child < heap->count && at(heap, child + 1)->due_ns < at(heap, child)->due_ns;
        if (at(heap, child)->due_ns >= entry.due_ns) break;
        put(heap, place, *at(heap, child));
    }
    put(heap, place, entry);
}

static void set_deadline(proto_world *world, uint64_t due_ns) {
    deadline_heap *heap = &world->hub->deadlines;
    sift(heap, world->clock.place != 0 ? world->clock.place : ++heap->count, (deadline){due_ns, world});
}

void proto_clock_cancel(proto_world *world) {
    deadline_heap *heap = &world->hub->deadlines;
    if (world->clock.place == 0) return;
    const deadline last = *at(heap, heap->count--);
    if (last.world != world) sift(heap, world->clock.place, last);
    world->clock.place = 0;
}

// ---- One world's clock

static uint64_t time_of_tick(const tick_clock *self, uint64_t ticks_ahead) {
    const double since_origin_ns = ceil((double)(self->ticks + ticks_ahead) * NS_PER_SECOND / self->rate);
    return since_origin_ns < 0x1p62 ? self->origin_ns + (uint64_t)since_origin_ns : PROTO_NEVER;
}

static uint64_t ticks_due(const tick_clock *self, uint64_t now_ns) {
    // The estimate may round either way; time_of_tick has the last word.
    const uint64_t estimate = (uint64_t)((double)(now_ns - self->origin_ns) * self->rate / NS_PER_SECOND);
    uint64_t due = estimate > self->ticks ? estimate - self->ticks - 1 : 0;
    while (time_of_tick(self, due + 1) <= now_ns) due++;
    return due;
}

void proto_clock_catch_up(proto_world *world) {
    tick_clock *self = &world->clock;
    if (self->idle) self->ticks += proto_world_idle(world, 1 / self->rate, ticks_due(self, world->hub->now_ns));
}

uint64_t proto_clock_uncounted_ticks(const proto_world *world) {
    if (!world->clock.idle || !proto_world_is_idle(world)) return 0;
    const uint64_t due = ticks_due(&world->clock, world->hub->now_ns);
    const uint64_t quiet = sim_schedule_next_tick(world) - proto_world_tick(world);
    return due < quiet ? due : quiet;
}

bool proto_clock_is_behind(const proto_world *world) {
    return world->clock.place != 0 && at(&world->hub->deadlines, world->clock.place)->due_ns <= world->hub->now_ns;
}

void proto_clock_plan(proto_world *world) {
    tick_clock *self = &world->clock;
    const double rate =
        world->registered && proto_world_is_running(world) ? orr_world_settings(world->state.engine).rate : 0;
    if (rate != self->rate) {
        self->rate = rate;
        self->origin_ns = world->hub->now_ns;
        self->ticks = 0;
    }
    self->idle = rate > 0 && proto_world_is_idle(world);
    if (rate == 0 || (self->idle && sim_schedule_next_tick(world) == UINT64_MAX)) {
        proto_clock_cancel(world);
    } else {
        set_deadline(world,
                     time_of_tick(self, self->idle ? sim_schedule_next_tick(world) - proto_world_tick(world) + 1 : 1));
    }
}

static void drop_excess_time(proto_world *world, uint64_t now_ns) {
    tick_clock *self = &world->clock;
    const uint64_t most = 1 + (uint64_t)(CATCH_UP_SECONDS_MAX * self->rate);
    const uint64_t due = ticks_due(self, now_ns);
    if (due <= most) return;
    self->ticks += due - most;
    world->hub->metrics.dropped_seconds += (double)(due - most) / self->rate;
}

static void stop_for_memory(proto_world *world) {
    proto_log_note_command(world, "{\"cmd\":\"configure\",\"paused\":true}");
    proto_world_set_paused(world, true);
    hub_notice(world, PROTO_WORLD_OUT_OF_MEMORY);
}

static void count_tick(proto_world *world, bool advanced) {
    if (!advanced) stop_for_memory(world);
    world->clock.ticks++;
}

static void note_tick_cost(proto_world *world, uint64_t cost_ns, uint64_t ticks) {
    tick_clock *self = &world->clock;
    const double seconds = (double)cost_ns / NS_PER_SECOND / (double)ticks;
    proto_histogram_add(&world->hub->metrics.tick_cost, seconds, ticks);
    self->tick_cost += (seconds - self->tick_cost) * (self->tick_cost > 0 ? COST_SMOOTHING : 1);
}

static void on_landed(proto_world *world, bool advanced) {
    count_tick(world, advanced);
    note_tick_cost(world, world->async_tick.tick.cost_ns, 1);
    proto_world_settle(world);
}

// @return False if a tick has gone to the crew, and has taken the claim with it.
static bool run_due_ticks(proto_world *world, uint64_t *ticks) {
    tick_clock *self = &world->clock;
    const uint64_t now_ns = world->hub->now_ns;
    proto_clock_catch_up(world);
    drop_excess_time(world, now_ns);
    for (uint64_t cost = 0; cost < WORLD_SLICE_COST && self->rate > 0 && time_of_tick(self, 1) <= now_ns;) {
        proto_histogram_add(&world->hub->metrics.tick_lateness,
                            (double)(now_ns - time_of_tick(self, 1)) / NS_PER_SECOND, 1);
        // A command that was waiting for this tick may pause the world or change its rate.
        sim_schedule_run_due(world);
        const double dt = 1 / orr_world_settings(world->state.engine).rate;
        if (!world->paused && proto_async_tick_is_possible(world)) {
            self->idle = false;
            proto_async_tick_start(world, dt, on_landed);
            return false;
        }
        count_tick(world, world->paused || proto_world_advance(world, dt));
        ++*ticks;
        cost += proto_world_tick_cost(world);
        proto_publisher_tell_news(world);
        proto_clock_plan(world);
        if (proto_world_claim_is_long(world)) break;
    }
    return true;
}

bool proto_hub_tick(proto_hub *hub) {
    if (proto_hub_deadline(hub) > hub->now_ns) return false;
    proto_world *world = at(&hub->deadlines, 1)->world;
    if (world->claim.held) {
        proto_clock_cancel(world); // It gets its deadline back when it is settled.
        return true;
    }
    const uint64_t since_ns = hub->now_ns;
    uint64_t ticks = 0;
    proto_world_claim(world);
    if (!run_due_ticks(world, &ticks) || !proto_world_settle(world)) return true;
    hub->timed = world;
    hub->timed_ticks = ticks;
    hub->timed_since_ns = since_ns;
    // One that is still behind goes after the others that are due, so that a heavy world cannot starve light ones.
    const size_t place = world->clock.place;
    if (place != 0 && at(&hub->deadlines, place)->due_ns < hub->now_ns) set_deadline(world, hub->now_ns);
    return true;
}

uint64_t proto_hub_deadline(const proto_hub *hub) {
    return hub->deadlines.count > 0 ? at(&hub->deadlines, 1)->due_ns : PROTO_NEVER;
}

void proto_hub_set_time(proto_hub *hub, uint64_t now_ns) {
    if (now_ns <= hub->now_ns) return;
    if (hub->timed && hub->timed_ticks > 0 && !hub->timed->claim.held) {
        note_tick_cost(hub->timed, now_ns - hub->timed_since_ns, hub->timed_ticks);
    }
    hub->timed = NULL;
    hub->now_ns = now_ns;
}
