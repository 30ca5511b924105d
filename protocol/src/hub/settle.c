#include "hub/settle.h"

#include "hub/hub.h"
#include "hub/seat_review.h"
#include "hub/session.h"
#include "hub/step_job.h"

#include <assert.h>

void proto_world_destroy(proto_world *world) {
    proto_hub *hub = world->hub;
    if (world->step) proto_step_interrupt(world, "the world was destroyed");
    hub_unlock(hub);
    sim_schedule_fail(&world->sim, (sim_schedule_filter){0}, "the world was destroyed");
    hub_lock(hub);
    proto_publisher_tell_destroyed(&world->publisher);
    proto_clock_cancel(world);
    if (hub->timed == world) hub->timed = NULL;
    if (world->users > 0 || world->owner_count > 0) {
        size_t cursor = 0;
        for (proto_session *each; (each = sim_map_next(&hub->sessions, &cursor));) proto_session_forget(each, world);
    }
    sim_map_remove(&hub->worlds, sim_map_key_of(world->sim.name), world);
    proto_queue_move_all(&world->claim.inbox, &hub->ready);
    proto_world_free(world);
    hub->claims--;
}

static void sweep_subscriptions(proto_world *world) {
    if (world->publisher.leavers == 0) return;
    proto_clock_catch_up(world);
    proto_publisher_sweep(&world->publisher);
}

// This follows the `world` event of a new epoch, so that subscribers hear of those who join again.
static void review_seats(proto_world *world) {
    if (proto_seats_deadline(world) > world->hub->now_ns) return;
    proto_seats_review(world);
    proto_publisher_tell_news(&world->publisher);
}

static void send_skipped_snapshots(proto_world *world) {
    if (!world->publisher.catching_up) return;
    const bool tick_is_coming = world->step || (proto_world_is_running(world) && !proto_world_is_idle(world));
    if (!tick_is_coming) proto_clock_catch_up(world);
    proto_publisher_catch_up(&world->publisher, tick_is_coming);
}

static void meet_log_requests(proto_world *world) {
    if (!world->log.wants_flush && !world->log.wants_checkpoint) return;
    proto_clock_catch_up(world);
    proto_log_meet_requests(&world->log);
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
    sweep_subscriptions(world);
    if (!world->registered || proto_world_is_abandoned(world) || proto_expiry_ends(world)) {
        proto_world_destroy(world);
        return false;
    }
    if (!world->step) { // A step is indivisible, and its end settles the world again.
        if (world->has_orphans) proto_orphans_remove(world);
        proto_publisher_tell_news(&world->publisher);
        review_seats(world);
    }
    send_skipped_snapshots(world);
    meet_log_requests(world);
    hub_unlock(world->hub);
    orr_world_trim(world->sim.state.engine);
    hub_lock(world->hub);
    release(world);
    return true;
}

void proto_world_settle_soon(proto_world *world) {
    (world->hub->runtime.host.unlock ? proto_world_queue_settle : proto_world_settle_if_free)(world);
}

void proto_world_settle_if_free(proto_world *world) {
    if (world->claim.held) {
        proto_world_queue_settle(world);
    } else {
        proto_world_claim(world);
        proto_world_settle(world);
    }
}
