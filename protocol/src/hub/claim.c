#include "hub/claim.h"

#include "hub/hub.h"
#include "hub/orphans.h"
#include "hub/recovery.h"

#include <assert.h>

static world_summary summarise(const proto_world *world) {
    const orr_world *engine = world->state.engine;
    const orr_progress progress = orr_world_progress(engine);
    const uint64_t idled = proto_clock_uncounted_ticks(world);
    return (world_summary){
        .tick = progress.tick + idled,
        .time = idled > 0 ? progress.time + (double)idled / world->clock.rate : progress.time,
        .bodies = orr_world_counts(engine).bodies,
        .asleep = orr_world_asleep(engine),
        .paused = world->paused,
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
    return self->held || self->place.line ||
           (world->hub->now_ns < self->ticks_first_ns && proto_clock_is_behind(world));
}

bool proto_world_is_abandoned(const proto_world *world) {
    return world->temporary && world->users == 0 && proto_publisher_subscriber_count(world) == 0 && !world->step;
}

// After a long command, ticks get as much time as it took, so that no run of such commands can stop a world.
static void release(proto_world *world) {
    claim_state *self = &world->claim;
    proto_hub *hub = world->hub;
    if (self->for_command) self->ticks_first_ns = hub->now_ns + (hub->now_ns - self->since_ns);
    self->held = false;
    hub->claims--;
    if (!world->step) proto_clock_plan(world);
    if (self->settle_again) proto_queue_join(&hub->unsettled, &self->place);
    proto_queue_move_all(&self->inbox, &hub->ready);
}

bool proto_world_settle(proto_world *world) {
    assert(world->claim.held);
    world->claim.settle_again = false;
    if (world->stored) proto_recovery_run(world);
    proto_world_update_summary(world);
    proto_publisher_sweep(world);
    if (!world->registered || proto_world_is_abandoned(world) || proto_expiry_ends(world)) {
        proto_hub_destroy_world(world);
        return false;
    }
    if (!world->step) { // A step is one act, and its end settles the world again.
        if (world->has_orphans) proto_orphans_remove(world);
        proto_publisher_tell_news(world);
    }
    proto_publisher_catch_up(world);
    proto_log_meet_requests(world);
    hub_unlock(world->hub);
    orr_world_trim(world->state.engine);
    hub_lock(world->hub);
    release(world);
    return true;
}

void proto_world_queue_settle(proto_world *world) {
    if (world->claim.held) {
        world->claim.settle_again = true;
    } else if (world->claim.place.line != &world->hub->unsettled) {
        proto_queue_join(&world->hub->unsettled, &world->claim.place);
    }
}

void proto_world_settle_soon(proto_world *world) {
    (world->hub->host.unlock ? proto_world_queue_settle : proto_world_settle_if_free)(world);
}

void proto_world_settle_if_free(proto_world *world) {
    if (world->claim.held) {
        proto_world_queue_settle(world);
    } else {
        proto_world_claim(world);
        proto_world_settle(world);
    }
}
