/// Two convex pieces where they stand at some instant, and the manifold between them. This is the narrow phase for one
/// pair at a time: CCD and the pairs that the kernel cannot take go through it.
#ifndef ORRERY_NARROW_PHASE_PLACED_PAIR_H
#define ORRERY_NARROW_PHASE_PLACED_PAIR_H

#include "geometry/manifold.h"
#include "world/feature.h"
#include "world/substep.h"

/// An instant at which bodies can be placed: `time` into the step's substep, or between ticks if `step` is NULL.
typedef struct orr_instant {
    const orr_world *world;
    const orr_step *step;
    float time;
} orr_instant;

static inline orr_instant orr_instant_in(const orr_step *step, float time) {
    return (orr_instant){step->world, step, time};
}

static inline orr_shape_proxy orr_proxy_when(orr_instant instant, uint32_t slot) {
    return instant.step ? orr_proxy_at(instant.step, slot, instant.time) : orr_proxy_of(instant.world, slot);
}

typedef struct orr_neighbour_memo orr_neighbour_memo;

/// Each array has a first and then b. Points are relative to `origin`, which is near the dynamic piece.
typedef struct orr_placed_pair {
    orr_instant instant;
    uint32_t slot[2], feature;
    uint32_t shape[2];
    const orr_piece *piece[2];
    orr_shape_proxy proxy[2];
    orr_neighbour_memo *memo; ///< It is NULL unless the caller sets it.
    orr_pos origin, centre_of_mass[2];
    orr_convex convex[2];
} orr_placed_pair;

void orr_place_pair(orr_instant instant, uint32_t a, uint32_t b, uint32_t feature, orr_placed_pair *pair);

/// Returns the velocity of b's surface less that of a's at a point. The instant must be in a step.
orr_pos orr_relative_vel_at(const orr_placed_pair *pair, orr_pos point);

/// Finds the manifold as if the two pieces were alone. `move` is that of b relative to a.
orr_manifold orr_manifold_of(const orr_placed_pair *pair, orr_pos move);

// ---- Seams. See seams.c.

/// What the neighbours of a piece make of a touch at one of its vertices.
typedef struct orr_seam_verdict {
    enum {
        ORR_NO_SEAM,
        ORR_CARRIED_ON, ///< It is real, and on an edge that a neighbour carries on.
        ORR_LEANING,    ///< It is on a real face of the visitor, but a neighbour is nearer to that, at `clearance`.
        ORR_MOVED,      ///< It is false, and `edge` takes its place.
        ORR_HIDDEN,     ///< It is false, and nothing takes its place.
    } kind;
    uint32_t edge;
    double clearance;
} orr_seam_verdict;

/// Looks at a touch on a vertex of one `side` of a pair, along a normal out of that piece.
orr_seam_verdict orr_look_at_seam(const orr_placed_pair *pair, int side, uint32_t vertex, orr_pos normal);

/// Returns whether a move that takes `time` runs into an edge, at however slight an angle. Only such a touch is checked
/// for a buried edge, which spares the bodies that rest or slide.
static inline bool orr_closes_on(orr_pos move, orr_pos normal, double time) {
    const double least_speed = 0.05;
    const double least_slope = 1e-3;
    const double along = fabs(pos_cross(move, normal));
    const double into = -pos_dot(move, normal);
    return into > least_slope * along && into + along > least_speed * time;
}

/// Returns whether a normal out of one side's piece is that of an edge which a neighbour covers from end to end.
bool orr_is_buried_edge(const orr_placed_pair *pair, int side, orr_pos normal);

/// Where a touch is. It is ORR_NOWHERE, which is false, if the pieces beside it leave nothing to touch.
typedef enum orr_touch_place { ORR_NOWHERE, ORR_OFF_SEAMS, ORR_AT_SEAM } orr_touch_place;

/// Corrects a manifold that is on a seam. Its clearance may become that of a neighbour.
orr_touch_place orr_mend_seams(const orr_placed_pair *pair, orr_pos move, orr_manifold *manifold);

// ---- One-way shapes. See one_way.c.

/// m. A body that is this near to being clear above a one-way surface counts as clear.
#define ORR_ONE_WAY_REACH 4e-3

static inline bool orr_may_be_one_way(const orr_world *world, uint32_t a, uint32_t b) {
    return a != 0 && ((world->state.flags[a] | world->state.flags[b]) & BODY_ONE_WAY_OR_CONVEYOR);
}

/// Returns whether a one-way piece lets the other through.  It reads the normal and the points of the manifold.
bool orr_lets_through(const orr_placed_pair *pair, const orr_manifold *manifold);

// ---- Characters. See character_contacts.c.

/// Changes the manifold of a character as its footing and its treads require. The instant must be in a step.
/// @return Whether it did.
bool orr_adapt_to_character(const orr_placed_pair *pair, orr_manifold *manifold);

/// Returns whether one of two pieces is a character that may walk into the other in this tick, to be lifted out of it.
bool orr_may_walk_into(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature);

#endif
