#include "hub/claim.h"

#include "hub/hub.h"
#include "hub/orphans.h"
#include "hub/recovery.h"

#include <assert.h>

static world_summary summarise(const world *home) {
    const orr_world *engine = home->state.engine;
    const orr_progress progress = orr_world_progress(engine);
    const uint64_t idled = pace_uncounted_ticks(home);
    return (world_summary){
        .tick = progress.tick + idled,
        .time = idled > 0 ? progress.time + (double)idled / home->pace.rate : progress.time,
        .bodies = orr_world_counts(engine).bodies,
        .asleep = orr_world_asleep(engine),
        .paused = home->paused,
    };
}

void world_update_summary(world *home) {
    home->claim.summary = summarise(home);
}

world_summary world_summary_of(const world *home) {
    return home->claim.held ? home->claim.summary : summarise(home);
}

void world_claim(world *home) {
    claim_state *self = &home->claim;
    assert(!self->held);
    waiting_leave(&self->place);
    world_update_summary(home);
    self->held = true;
    self->for_command = false;
    self->since_ns = home->hub->now_ns;
    home->hub->claims++;
}

bool world_claim_is_long(const world *home) {
    return home->hub->now_ns != home->claim.since_ns;
}

bool world_is_taken(const world *home) {
    const claim_state *self = &home->claim;
    return self->held || self->place.line || (home->hub->now_ns < self->ticks_first_ns && pace_is_behind(home));
}

bool world_is_abandoned(const world *home) {
    return home->temporary && home->users == 0 && watch_subscriber_count(home) == 0 && !home->step;
}

// After a long command, ticks get as much time as it took, so that no run of such commands can stop a world.
static void release(world *home) {
    claim_state *self = &home->claim;
    proto_hub *hub = home->hub;
    if (self->for_command) self->ticks_first_ns = hub->now_ns + (hub->now_ns - self->since_ns);
    self->held = false;
    hub->claims--;
    if (!home->step) pace_plan(home);
    if (self->settle_again) waiting_join(&hub->unsettled, &self->place);
    waiting_move_all(&self->inbox, &hub->ready);
}

bool world_settle(world *home) {
    assert(home->claim.held);
    home->claim.settle_again = false;
    if (home->stored) recovery_run(home);
    world_update_summary(home);
    watch_sweep(home);
    if (!home->listed || world_is_abandoned(home) || expiry_ends(home)) {
        hub_destroy_world(home);
        return false;
    }
    if (!home->step) { // A step is one act, and its end settles the world again.
        if (home->has_orphans) orphans_remove(home);
        watch_tell_news(home);
    }
    watch_catch_up(home);
    chronicle_meet_requests(home);
    hub_unlock(home->hub);
    orr_world_trim(home->state.engine);
    hub_lock(home->hub);
    release(home);
    return true;
}

void world_queue_settle(world *home) {
    if (home->claim.held) {
        home->claim.settle_again = true;
    } else if (home->claim.place.line != &home->hub->unsettled) {
        waiting_join(&home->hub->unsettled, &home->claim.place);
    }
}

void world_settle_soon(world *home) {
    (home->hub->host.unlock ? world_queue_settle : world_settle_if_free)(home);
}

void world_settle_if_free(world *home) {
    if (home->claim.held) {
        world_queue_settle(home);
    } else {
        world_claim(home);
        world_settle(home);
    }
}
