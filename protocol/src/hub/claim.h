/// Exclusive use of a world. A command, a tick or a slice of a step claims its world, and ends with world_settle.
///
/// The holder of a claim may give up the hub's lock and go on using the world. Anyone else may use only its name, its
/// summary, its queues and its counts of sessions, and may leave requests for the next world_settle.
#ifndef ORRERY_PROTOCOL_CLAIM_H
#define ORRERY_PROTOCOL_CLAIM_H

#include "hub/queue.h"

#include <stdbool.h>
#include <stdint.h>

struct world;

/// What can be said of a world even while it is claimed.
typedef struct world_summary {
    uint64_t tick;
    double time;
    uint64_t bodies;
    bool asleep, paused;
} world_summary;

typedef struct claim_state {
    bool held;
    bool for_command;        ///< Whether a client's command holds it.
    bool settle_again;       ///< Whether a request came that the holder's world_settle may have missed.
    uint64_t since_ns;       ///< When it was taken.
    uint64_t ticks_first_ns; ///< Until this time, ticks that are overdue go before commands.
    world_summary summary;   ///< Valid while it is held.
    waiting_line inbox;      ///< The sessions that wait for the world.
    waiting_place place;     ///< The world's place among those that wait to be settled or recovered.
} claim_state;

/// The world must be unclaimed.
void world_claim(struct world *home);

/// Whether the claim has been held for so long that the host has gone on without its holder.
bool world_claim_is_long(const struct world *home);

/// Shows others the world as its holder has left it so far.
void world_update_summary(struct world *home);

world_summary world_summary_of(const struct world *home);

/// Whether a command that needs the world has to wait in its inbox.
bool world_is_taken(const struct world *home);

/// Whether the world is temporary and unused, so that the next world_settle destroys it.
bool world_is_abandoned(const struct world *home);

/// Follows up whatever was done to a claimed world or asked of it, sets its next tick, and gives up the claim.
/// @return False if the world has been destroyed.
bool world_settle(struct world *home);

/// Leaves a world to be settled by the holder of its claim, or else by proto_hub_work.
void world_queue_settle(struct world *home);

/// The same if there is a host, whose lock must not be given up here. With none it is world_settle_if_free.
void world_settle_soon(struct world *home);

/// Settles a world now if it is unclaimed, and so may destroy it.
void world_settle_if_free(struct world *home);

#endif
