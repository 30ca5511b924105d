#include "hub/async_tick.h"

#include "hub/hub.h"

void proto_hub_set_crew(proto_hub *hub, proto_crew crew) {
    hub->crew = crew;
}

bool flight_is_possible(const world *home) {
    return home->hub->crew.start && !orr_world_asleep(home->state.engine);
}

void flight_start(world *home, double dt, void (*landed)(world *home, bool advanced)) {
    flight *self = &home->flight;
    self->report = world_begin_tick(home, dt);
    self->tick.large = world_tick_cost(home) >= WORLD_SLICE_COST / 4;
    self->world = home;
    self->landed = landed;
    pace_cancel(home);
    orr_world_set_workers(home->state.engine, home->hub->crew.workers);
    home->hub->crew.start(home->hub->crew.context, &self->tick);
}

void proto_tick_run(proto_tick *tick) {
    flight *self = (flight *)tick;
    orr_world *engine = self->world->state.engine;
    ORR_WITH_ROOM(self->status, engine, orr_world_step(engine, self->report.dt));
}

void proto_tick_finish(proto_tick *tick) {
    flight *self = (flight *)tick;
    world *home = self->world;
    orr_world_set_workers(home->state.engine, (orr_workers){0});
    if (self->status == ORR_OK) world_end_tick(home, &self->report);
    self->landed(home, self->status == ORR_OK);
}
