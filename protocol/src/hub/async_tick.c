#include "hub/async_tick.h"

#include "hub/hub.h"

void proto_hub_set_tick_pool(proto_hub *hub, proto_tick_pool tick_pool) {
    hub->tick_pool = tick_pool;
}

bool proto_async_tick_is_possible(const proto_world *world) {
    return world->hub->tick_pool.start &&
           (!orr_world_asleep(world->sim.state.engine) || sim_rules_handle(&world->sim.state.rules, ON_TICK));
}

void proto_async_tick_start(proto_world *world, double dt, void (*finished)(proto_world *world, bool advanced)) {
    async_tick *self = &world->async_tick;
    hub_unlock(world->hub);
    self->report = sim_begin_tick(&world->sim, dt);
    hub_lock(world->hub);
    self->tick.large = proto_world_tick_cost(world) >= WORLD_SLICE_COST / 4;
    self->world = world;
    self->finished = finished;
    proto_clock_cancel(world);
    orr_world_set_workers(world->sim.state.engine, world->hub->tick_pool.workers);
    world->hub->tick_pool.start(world->hub->tick_pool.context, &self->tick);
}

void proto_tick_run(proto_tick *tick) {
    async_tick *self = (async_tick *)tick;
    self->advanced = sim_step(&self->world->sim, self->report.dt);
}

void proto_tick_finish(proto_tick *tick) {
    async_tick *self = (async_tick *)tick;
    proto_world *world = self->world;
    orr_world_set_workers(world->sim.state.engine, (orr_workers){0});
    hub_unlock(world->hub);
    sim_end_tick(&world->sim, &self->report, self->advanced);
    hub_lock(world->hub);
    self->finished(world, self->advanced);
}
