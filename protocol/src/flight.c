#include "flight.h"

#include "hub.h"

void proto_hub_set_crew(proto_hub *hub, proto_crew crew) {
    hub->crew = crew;
}

outline flight_outline(const world *home) {
    if (home->flight.away) return home->flight.before;
    const orr_world *engine = home->state.engine;
    return (outline){orr_world_progress(engine), orr_world_counts(engine).bodies, orr_world_asleep(engine)};
}

bool flight_is_possible(const world *home) {
    return home->hub->crew.start && !orr_world_asleep(home->state.engine);
}

void flight_start(world *home, double dt, void (*landed)(world *home, bool advanced)) {
    flight *self = &home->flight;
    self->report = world_begin_tick(home, dt);
    self->before = flight_outline(home);
    self->tick.large = world_tick_cost(home) >= WORLD_SLICE_COST / 4;
    self->world = home;
    self->landed = landed;
    self->away = true;
    pace_cancel(home);
    orr_world_set_workers(home->state.engine, home->hub->crew.workers);
    home->hub->crew.start(home->hub->crew.context, &self->tick);
}

void proto_tick_run(proto_tick *tick) {
    flight *self = (flight *)tick;
    self->status = orr_world_step(self->world->state.engine, self->report.dt);
}

void proto_tick_finish(proto_tick *tick) {
    flight *self = (flight *)tick;
    world *home = self->world;
    // Memory is counted on this thread alone, so a tick that needs more comes back for it.
    if (self->status == ORR_NEEDS_ROOM && orr_world_grow(home->state.engine) == ORR_OK) {
        home->hub->crew.start(home->hub->crew.context, tick);
        return;
    }
    orr_world_set_workers(home->state.engine, (orr_workers){0});
    self->away = false;
    if (self->status == ORR_OK) world_end_tick(home, &self->report);
    waiting_move_all(&home->inbox, &home->hub->ready);
    self->landed(home, self->status == ORR_OK);
}

void flight_await(world *home) {
    flight *self = &home->flight;
    const proto_crew *crew = &home->hub->crew;
    while (self->away) {
        crew->await(crew->context, &self->tick);
        proto_tick_finish(&self->tick);
    }
}
