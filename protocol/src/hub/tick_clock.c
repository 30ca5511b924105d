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
    entry.world->pace.place = place;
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

static void set_deadline(world *home, uint64_t due_ns) {
    deadline_heap *heap = &home->hub->deadlines;
    sift(heap, home->pace.place != 0 ? home->pace.place : ++heap->count, (deadline){due_ns, home});
}

void pace_cancel(world *home) {
    deadline_heap *heap = &home->hub->deadlines;
    if (home->pace.place == 0) return;
    const deadline last = *at(heap, heap->count--);
    if (last.world != home) sift(heap, home->pace.place, last);
    home->pace.place = 0;
}

// ---- One world's clock

static uint64_t time_of_tick(const pace *self, uint64_t ticks_ahead) {
    const double since_origin_ns = ceil((double)(self->ticks + ticks_ahead) * NS_PER_SECOND / self->rate);
    return since_origin_ns < 0x1p62 ? self->origin_ns + (uint64_t)since_origin_ns : PROTO_NEVER;
}

static uint64_t ticks_due(const pace *self, uint64_t now_ns) {
    // The estimate may round either way; time_of_tick has the last word.
    const uint64_t estimate = (uint64_t)((double)(now_ns - self->origin_ns) * self->rate / NS_PER_SECOND);
    uint64_t due = estimate > self->ticks ? estimate - self->ticks - 1 : 0;
    while (time_of_tick(self, due + 1) <= now_ns) due++;
    return due;
}

void pace_catch_up(world *home) {
    pace *self = &home->pace;
    if (self->idle) self->ticks += world_idle(home, 1 / self->rate, ticks_due(self, home->hub->now_ns));
}

uint64_t pace_uncounted_ticks(const world *home) {
    if (!home->pace.idle || !world_is_idle(home)) return 0;
    const uint64_t due = ticks_due(&home->pace, home->hub->now_ns);
    const uint64_t quiet = agenda_next_tick(home) - world_tick(home);
    return due < quiet ? due : quiet;
}

bool pace_is_behind(const world *home) {
    return home->pace.place != 0 && at(&home->hub->deadlines, home->pace.place)->due_ns <= home->hub->now_ns;
}

void pace_plan(world *home) {
    pace *self = &home->pace;
    const double rate = home->listed && world_is_running(home) ? orr_world_settings(home->state.engine).rate : 0;
    if (rate != self->rate) {
        self->rate = rate;
        self->origin_ns = home->hub->now_ns;
        self->ticks = 0;
    }
    self->idle = rate > 0 && world_is_idle(home);
    if (rate == 0 || (self->idle && agenda_next_tick(home) == UINT64_MAX)) {
        pace_cancel(home);
    } else {
        set_deadline(home, time_of_tick(self, self->idle ? agenda_next_tick(home) - world_tick(home) + 1 : 1));
    }
}

static void drop_excess_time(world *home, uint64_t now_ns) {
    pace *self = &home->pace;
    const uint64_t most = 1 + (uint64_t)(CATCH_UP_SECONDS_MAX * self->rate);
    const uint64_t due = ticks_due(self, now_ns);
    if (due <= most) return;
    self->ticks += due - most;
    home->hub->metrics.dropped_seconds += (double)(due - most) / self->rate;
}

static void stop_for_memory(world *home) {
    chronicle_note_command(home, "{\"cmd\":\"configure\",\"paused\":true}");
    world_set_paused(home, true);
    hub_notice(home, PROTO_WORLD_OUT_OF_MEMORY);
}

static void count_tick(world *home, bool advanced) {
    if (!advanced) stop_for_memory(home);
    home->pace.ticks++;
}

static void note_tick_cost(world *home, uint64_t cost_ns, uint64_t ticks) {
    pace *self = &home->pace;
    const double seconds = (double)cost_ns / NS_PER_SECOND / (double)ticks;
    histogram_add(&home->hub->metrics.tick_cost, seconds, ticks);
    self->tick_cost += (seconds - self->tick_cost) * (self->tick_cost > 0 ? COST_SMOOTHING : 1);
}

static void on_landed(world *home, bool advanced) {
    count_tick(home, advanced);
    note_tick_cost(home, home->flight.tick.cost_ns, 1);
    world_settle(home);
}

// @return False if a tick has gone to the crew, and has taken the claim with it.
static bool run_due_ticks(world *home, uint64_t *ticks) {
    pace *self = &home->pace;
    const uint64_t now_ns = home->hub->now_ns;
    pace_catch_up(home);
    drop_excess_time(home, now_ns);
    for (uint64_t cost = 0; cost < WORLD_SLICE_COST && self->rate > 0 && time_of_tick(self, 1) <= now_ns;) {
        histogram_add(&home->hub->metrics.tick_lateness, (double)(now_ns - time_of_tick(self, 1)) / NS_PER_SECOND, 1);
        // A command that was waiting for this tick may pause the world or change its rate.
        agenda_run_due(home);
        const double dt = 1 / orr_world_settings(home->state.engine).rate;
        if (!home->paused && flight_is_possible(home)) {
            self->idle = false;
            flight_start(home, dt, on_landed);
            return false;
        }
        count_tick(home, home->paused || world_advance(home, dt));
        ++*ticks;
        cost += world_tick_cost(home);
        watch_tell_news(home);
        pace_plan(home);
        if (world_claim_is_long(home)) break;
    }
    return true;
}

bool proto_hub_tick(proto_hub *hub) {
    if (proto_hub_deadline(hub) > hub->now_ns) return false;
    world *home = at(&hub->deadlines, 1)->world;
    if (home->claim.held) {
        pace_cancel(home); // It gets its deadline back when it is settled.
        return true;
    }
    const uint64_t since_ns = hub->now_ns;
    uint64_t ticks = 0;
    world_claim(home);
    if (!run_due_ticks(home, &ticks) || !world_settle(home)) return true;
    hub->timed = home;
    hub->timed_ticks = ticks;
    hub->timed_since_ns = since_ns;
    // One that is still behind goes after the others that are due, so that a heavy world cannot starve light ones.
    const size_t place = home->pace.place;
    if (place != 0 && at(&hub->deadlines, place)->due_ns < hub->now_ns) set_deadline(home, hub->now_ns);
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
