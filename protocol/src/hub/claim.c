#include "hub/claim.h"

#include "hub/hub.h"

#include <assert.h>

static world_summary summarise(const proto_world *world) {
    const orr_world *engine = world->sim.state.engine;
    const orr_progress progress = orr_world_progress(engine);
    const uint64_t idled = proto_clock_uncounted_ticks(world);
    return (world_summary){
        .tick = progress.tick + idled,
        .time = idled > 0 ? progress.time + (double)idled / world->clock.rate : progress.time,
        .bodies = orr_world_counts(engine).bodies,
        .asleep = orr_world_asleep(engine),
        .paused = world->sim.options.paused,
    };
}

void proto_world_update_summary(proto_world *world) {
    world->claim.summary = summarise(world);
}

world_summary proto_world_summary_of(const proto_world *world) {
    return world->claim.held ? world->claim.summary : summarise(world);
}

void proto_world_claim(proto_world *world) {
    claim_state *self = &world->claim;
    assert(!self->held);
    proto_queue_leave(&self->place);
    proto_world_update_summary(world);
    self->held = true;
    self->for_command = false;
    self->since_ns = world->hub->now_ns;
    world->hub->claims++;
}

bool proto_world_claim_is_long(const proto_world *world) {
    return world->hub->now_ns != world->claim.since_ns;
}

bool proto_world_is_taken(const proto_world *world) {
    const claim_state *self = &world->claim;
    return self->held || self->place.queue ||
           (world->hub->now_ns < self->ticks_first_ns && proto_clock_is_behind(world));
}

bool proto_world_is_abandoned(const proto_world *world) {
    return world->temporary && world->users == 0 && proto_publisher_subscriber_count(&world->publisher) == 0 &&
           !world->step;
}

void proto_world_queue_settle(proto_world *world) {
    if (world->claim.held) {
        world->claim.settle_again = true;
    } else if (world->claim.place.queue != &world->hub->unsettled) {
        proto_queue_join(&world->hub->unsettled, &world->claim.place);
    }
}
