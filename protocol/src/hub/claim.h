/// A claim is the exclusive use of a world. A command, a tick or a slice of a step claims its world, and ends with
/// proto_world_settle.
///
/// The holder of a claim may give up the hub's lock and go on using the world. Anyone else may use only its name, its
/// summary, its queues and its counts of sessions, and may leave requests for the next proto_world_settle.
#ifndef ORRERY_PROTOCOL_HUB_CLAIM_H
#define ORRERY_PROTOCOL_HUB_CLAIM_H

#include "hub/queue.h"

#include <stdbool.h>
#include <stdint.h>

struct proto_world;

/// A summary is what can be said of a world even while it is claimed.
typedef struct world_summary {
    uint64_t tick;
    double time;
    uint64_t bodies;
    bool asleep, paused;
} world_summary;

typedef struct claim_state {
    bool held;
    bool for_command;        ///< Whether a client's command holds it.
    bool settle_again;       ///< Whether a request came that the holder's proto_world_settle may have missed.
    uint64_t since_ns;       ///< When it was taken.
    uint64_t ticks_first_ns; ///< Until this time, ticks that are overdue go before commands.
    world_summary summary;   ///< It is valid while it is held.
    proto_queue inbox;       ///< The sessions that wait for the world.
    proto_queue_link place;  ///< The world's place among those that wait to be settled or recovered.
} claim_state;

/// The world must be unclaimed.
void proto_world_claim(struct proto_world *world);

/// Tells whether the claim has been held for so long that the host has gone on without its holder.
bool proto_world_claim_is_long(const struct proto_world *world);

/// Shows others the world as its holder has left it so far.
void proto_world_update_summary(struct proto_world *world);

world_summary proto_world_summary_of(const struct proto_world *world);

/// Tells whether a command that needs the world has to wait in its inbox.
bool proto_world_is_taken(const struct proto_world *world);

/// Tells whether the world is temporary and unused, so that the next proto_world_settle destroys it.
bool proto_world_is_abandoned(const struct proto_world *world);

/// Leaves a world to be settled by the holder of its claim, or else by proto_hub_work.
void proto_world_queue_settle(struct proto_world *world);

#endif
