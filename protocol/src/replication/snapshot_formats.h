/// These functions write one `snapshot` event, as JSON or in binary.
#ifndef ORRERY_PROTOCOL_REPLICATION_SNAPSHOT_FORMATS_H
#define ORRERY_PROTOCOL_REPLICATION_SNAPSHOT_FORMATS_H

#include "replication/publisher.h"

#include <string.h>

/// A plan is all that decides the bytes of a snapshot, beside the world and its quantised state.
typedef struct snapshot_plan {
    snapshot_format format;
    bool delta;                    ///< Whether the subscriber asked for deltas.
    bool full;                     ///< Whether this one lists every body, as the first does all the same.
    bool crossings;                ///< Whether it tells which bodies entered and left the region.
    const quantised_state *before; ///< The state last sent, if the snapshot refers to it.
    const proto_teleports *teleports;
    uint64_t teleports_seen;
} snapshot_plan;

/// These two give a message with one reference, or NULL if memory ran out.
proto_message *proto_snapshot_as_json(const sim_world *world, const quantised_state *now, const snapshot_plan *plan);
proto_message *proto_snapshot_as_binary(const sim_world *world, const quantised_state *now, const snapshot_plan *plan);

static inline bool snapshot_shows_teleport(const snapshot_plan *plan, orr_body_id id) {
    const proto_teleports *all = plan->teleports;
    return plan->teleports_seen < all->count && proto_teleports_since(all, id, plan->teleports_seen);
}

/// Tells whether a walk's present body is in both states, and the same.
static inline bool snapshot_is_at_rest(const quantised_walk *walk) {
    return walk->was && walk->now && memcmp(walk->was->value, walk->now->value, sizeof walk->now->value) == 0;
}

#endif
