#include "hub/tick_clock.h"

#include "hub/hub.h"

#include <math.h>

#define CATCH_UP_SECONDS_MAX 0.25

// ---- The heap of deadlines. The hub keeps capacity in it for every world.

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
    const uint64_t quiet = sim_next_due_tick(&world->sim) - proto_world_tick(world);
    return due < quiet ? due : quiet;
}

bool proto_clock_is_behind(const proto_world *world) {
    return world->clock.place != 0 && at(&world->hub->deadlines, world->clock.place)->due_ns <= world->hub->now_ns;
}

// Gives the time of the next tick in which something can happen.
static uint64_t next_work_ns(const proto_world *world) {
    const tick_clock *self = &world->clock;
    if (!self->idle) return proto_clock_next_ns(world);
    const uint64_t due = sim_next_due_tick(&world->sim);
    return due == UINT64_MAX ? PROTO_NEVER : time_of_tick(self, due - proto_world_tick(world) + 1);
}

void proto_clock_plan(proto_world *world) {
    tick_clock *self = &world->clock;
    const double rate =
        world->registered && proto_world_is_running(world) ? orr_world_settings(world->sim.state.engine).rate : 0;
    if (rate != self->rate) {
        self->rate = rate;
        self->origin_ns = world->hub->now_ns;
        self->ticks = 0;
    }
    self->idle = rate > 0 && proto_world_is_idle(world);
    const uint64_t tick_ns = next_work_ns(world);
    const uint64_t seats_ns = proto_seats_deadline(world);
    if (tick_ns == PROTO_NEVER && seats_ns == PROTO_NEVER) {
        proto_clock_cancel(world);
    } else {
        set_deadline(world, tick_ns < seats_ns ? tick_ns : seats_ns);
    }
}

void proto_clock_drop_excess(proto_world *world) {
    tick_clock *self = &world->clock;
    const uint64_t most = 1 + (uint64_t)(CATCH_UP_SECONDS_MAX * self->rate);
    const uint64_t due = ticks_due(self, world->hub->now_ns);
    if (due <= most) return;
    self->ticks += due - most;
    world->hub->runtime.metrics.dropped_seconds += (double)(due - most) / self->rate;
}

uint64_t proto_clock_next_ns(const proto_world *world) {
    return world->clock.rate > 0 ? time_of_tick(&world->clock, 1) : PROTO_NEVER;
}

void proto_clock_yield(proto_world *world) {
    const size_t place = world->clock.place;
    if (place != 0 && at(&world->hub->deadlines, place)->due_ns < world->hub->now_ns)
        set_deadline(world, world->hub->now_ns);
}
