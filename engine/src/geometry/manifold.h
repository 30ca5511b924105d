/// Where two convex parts touch or soon may: up to two points with one normal.
#ifndef ORRERY_GEOMETRY_MANIFOLD_H
#define ORRERY_GEOMETRY_MANIFOLD_H

#include "geometry/distance.h"

/// A convex part of a body. Both parts of a pair are given in one frame.
typedef struct orr_convex {
    const orr_vertex *vertices;
    uint32_t count;
    double radius;
    orr_pos expected; ///< Its move in this tick, if nothing stops it.
} orr_convex;

typedef struct orr_approach {
    orr_pos move;    ///< Of b against a in this tick, at their present velocities.
    orr_pos load;    ///< The acceleration of b against a.
    double margin;   ///< Points this near are contacts even if nothing is expected to move.
    double clipping; ///< Corners that overlap by no more than this may pass each other.
    double creeping; ///< A `move` shorter than this has no direction to speak of.
} orr_approach;

typedef struct orr_manifold {
    orr_pos normal; ///< From a to b.
    uint32_t count;
    struct {
        orr_pos on_a, on_b;
        uint32_t id; ///< Below 64, rising, and the same from tick to tick while the same edges meet.
    } points[2];
} orr_manifold;

void orr_find_manifold(const orr_convex *a, const orr_convex *b, const orr_approach *approach, orr_manifold *manifold);

#endif
