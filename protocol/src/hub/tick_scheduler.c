// Runs the ticks of running worlds as they come due.
#include "hub/hub.h"
#include "hub/settle.h"

#define COST_SMOOTHING 0.1

static void stop_for_memory(proto_world *world) {
    proto_log_note_pause(&world->log);
    sim_set_paused(&world->sim, true);
    hub_notice(world, PROTO_WORLD_OUT_OF_MEMORY);
}

static void count_tick(proto_world *world, bool advanced) {
    if (!advanced) stop_for_memory(world);
    world->clock.ticks++;
}

static void note_tick_cost(proto_world *world, uint64_t cost_ns, uint64_t ticks) {
    tick_clock *self = &world->clock;
    const double seconds = (double)cost_ns / NS_PER_SECOND / (double)ticks;
    proto_histogram_add(&world->hub->runtime.metrics.tick_cost, seconds, ticks);
    self->tick_cost += (seconds - self->tick_cost) * (self->tick_cost > 0 ? COST_SMOOTHING : 1);
}

static void on_tick_finished(proto_world *world, bool advanced) {
    count_tick(world, advanced);
    note_tick_cost(world, world->async_tick.tick.cost_ns, 1);
    proto_world_settle(world);
}

// @return False if a tick has gone to the pool, and has taken the claim with it.
static bool run_due_ticks(proto_world *world, uint64_t *ticks) {
    tick_clock *self = &world->clock;
    const uint64_t now_ns = world->hub->now_ns;
    if (self->rate == 0) return true;
    proto_clock_catch_up(world);
    proto_clock_drop_excess(world);
    for (uint64_t cost = 0; cost < WORLD_SLICE_COST && proto_clock_next_ns(world) <= now_ns;) {
        proto_histogram_add(&world->hub->runtime.metrics.tick_lateness,
                            (double)(now_ns - proto_clock_next_ns(world)) / NS_PER_SECOND, 1);
        // A command that was waiting for this tick may pause the world or change its rate.
        proto_world_run_due(world);
        const double dt = 1 / orr_world_settings(world->sim.state.engine).rate;
        if (!world->sim.options.paused && proto_async_tick_is_possible(world)) {
            self->idle = false;
            proto_async_tick_start(world, dt, on_tick_finished);
            return false;
        }
        count_tick(world, world->sim.options.paused || proto_world_advance(world, dt));
        ++*ticks;
        cost += proto_world_tick_cost(world);
        proto_publisher_tell_news(&world->publisher);
        proto_clock_plan(world);
        if (proto_world_claim_is_long(world)) break;
    }
    return true;
}

bool proto_hub_tick(proto_hub *hub) {
    if (proto_hub_deadline(hub) > hub->now_ns) return false;
    proto_world *world = hub->deadlines.items[0].world;
    if (world->claim.held || world->step) {
        proto_clock_cancel(world); // It gets its deadline back when it is settled with no step under way.
        return true;
    }
    const uint64_t since_ns = hub->now_ns;
    uint64_t ticks = 0;
    proto_world_claim(world);
    if (!run_due_ticks(world, &ticks) || !proto_world_settle(world)) return true;
    hub->timed = world;
    hub->timed_ticks = ticks;
    hub->timed_since_ns = since_ns;
    proto_clock_yield(world);
    return true;
}

uint64_t proto_hub_deadline(const proto_hub *hub) {
    return hub->deadlines.count > 0 ? hub->deadlines.items[0].due_ns : PROTO_NEVER;
}

void proto_hub_set_time(proto_hub *hub, uint64_t now_ns) {
    if (now_ns <= hub->now_ns) return;
    if (hub->timed && hub->timed_ticks > 0 && !hub->timed->claim.held) {
        note_tick_cost(hub->timed, now_ns - hub->timed_since_ns, hub->timed_ticks);
    }
    hub->timed = NULL;
    hub->now_ns = now_ns;
}
