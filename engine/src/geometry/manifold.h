/// The contact manifold of two convex pieces that touch or soon may: up to two points with one normal.
#ifndef ORRERY_GEOMETRY_MANIFOLD_H
#define ORRERY_GEOMETRY_MANIFOLD_H

#include "geometry/distance.h"

/// A convex piece of a body. Both pieces of a pair are given in one frame.
typedef struct orr_convex {
    const orr_vertex *vertices;
    uint32_t count;
    double radius;
    orr_pos expected; ///< Its move in this tick, if nothing stops it.
} orr_convex;

typedef struct orr_approach {
    orr_pos move;    ///< The move of b relative to a in this tick, at their present velocities.
    orr_pos load;    ///< The acceleration of b relative to a.
    double margin;   ///< Points this near are contacts even if nothing is expected to move.
    double clipping; ///< Corners that overlap by no more than this may pass each other.
    double creeping; ///< A `move` shorter than this has no direction to speak of.
} orr_approach;

typedef struct orr_manifold {
    orr_pos normal; ///< It points from a to b.
    uint32_t count;
    struct {
        orr_pos on_a, on_b;
        uint32_t id; ///< The feature id. It is below 64, rises from the first point to the second, and stays while the
                     ///< same edges meet.
    } points[2];
} orr_manifold;

void orr_find_manifold(const orr_convex *a, const orr_convex *b, const orr_approach *approach, orr_manifold *manifold);

#endif
