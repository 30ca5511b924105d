/// These functions write the `world` and `change` events of lean subscriptions, which docs/lean.md describes.
#ifndef ORRERY_PROTOCOL_REPLICATION_LEAN_EVENTS_H
#define ORRERY_PROTOCOL_REPLICATION_LEAN_EVENTS_H

#include "output/message.h"
#include "replication/places.h"

/// Appends the parts of a `world` event, each a message with one reference, and notes all that they hold in the
/// baseline. @return False if memory ran out.
bool proto_lean_event_world(proto_baseline *baseline, sim_pointer_array *parts);

/// A plan is all that decides the bytes of a lean `change`.
typedef struct change_plan {
    proto_baseline *baseline;
    const difference *differences; ///< They are in order of kind and then id.
    size_t difference_count;
    const proto_places *places; ///< It is read only if the region is given.
    const region *region;
    bool has_snapshots;
} change_plan;

/// Gives a message with one reference, or NULL if there is nothing to tell. @return False if memory ran out.
bool proto_lean_event_change(const change_plan *plan, proto_message **event);

#endif
