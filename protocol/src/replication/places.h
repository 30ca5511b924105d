/// A world's places say where its bodies were when its lean subscribers were last told. From them, each region works
/// out which bodies have entered it, so no subscriber needs a list of its own.
#ifndef ORRERY_PROTOCOL_REPLICATION_PLACES_H
#define ORRERY_PROTOCOL_REPLICATION_PLACES_H

#include "replication/baseline.h"
#include "replication/quantise.h"

/// An extent is the `pos` of a body that moves, or a box round a static one. It is empty if `min` is above `max`.
typedef struct extent {
    orr_pos min, max;
} extent;

typedef struct body_place {
    orr_body_id id;
    extent now;
    extent ever; ///< Only a subscriber whose region overlaps this can know of the body.
} body_place;

/// A move is what has become of a body that has moved or differs.
typedef struct body_move {
    body_place place;
    extent before;
    const difference *difference; ///< It is NULL if the body has only moved.
} body_move;

typedef ARRAY_OF(body_place) body_place_array;

/// It begins zeroed. All its lists are in id order, and count against the budget as a baseline does.
typedef struct proto_places {
    uint64_t generation; ///< The engine's, as of the last update.
    body_place_array bodies, spare;
    ARRAY_OF(body_move) moves; ///< Those of the last update. They point into its differences.
} proto_places;

/// Starts afresh, for when a subscriber is sent all the bodies. @return False if memory ran out, as does the next.
bool proto_places_restart(proto_places *self, const sim_world *world);

/// Finds the moves since the last call. The differences must be in order, with those of bodies first.
bool proto_places_update(proto_places *self, const sim_world *world, const difference *differences, size_t count);

/// Tells whether a body may have moved since the last call.
bool proto_places_are_behind(const proto_places *self, const sim_world *world);

/// Leaves it zeroed.
void proto_places_free(proto_places *self, const sim_world *world);

static inline bool region_overlaps(const region *area, extent box) {
    return box.max.x >= area->min.x && box.min.x <= area->max.x && box.max.y >= area->min.y && box.min.y <= area->max.y;
}

#endif
