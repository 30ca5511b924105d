#include "hub/async_tick.h"

#include "hub/hub.h"

void proto_hub_set_tick_pool(proto_hub *hub, proto_tick_pool tick_pool) {
    hub->tick_pool = tick_pool;
}

bool proto_async_tick_is_possible(const proto_world *world) {
    return world->hub->tick_pool.start && !orr_world_asleep(world->state.engine);
}

void proto_async_tick_start(proto_world *world, double dt, void (*landed)(proto_world *world, bool advanced)) {
    async_tick *self = &world->async_tick;
    self->report = proto_world_begin_tick(world, dt);
    self->tick.large = proto_world_tick_cost(world) >= WORLD_SLICE_COST / 4;
    self->world = world;
    self->landed = landed;
    proto_clock_cancel(world);
    orr_world_set_workers(world->state.engine, world->hub->tick_pool.workers);
    world->hub->tick_pool.start(world->hub->tick_pool.context, &self->tick);
}

void proto_tick_run(proto_tick *tick) {
    async_tick *self = (async_tick *)tick;
    orr_world *engine = self->world->state.engine;
    ORR_WITH_ROOM(self->status, engine, orr_world_step(engine, self->report.dt));
}

void proto_tick_finish(proto_tick *tick) {
    async_tick *self = (async_tick *)tick;
    proto_world *world = self->world;
    orr_world_set_workers(world->state.engine, (orr_workers){0});
    if (self->status == ORR_OK) proto_world_end_tick(world, &self->report);
    self->landed(world, self->status == ORR_OK);
}
