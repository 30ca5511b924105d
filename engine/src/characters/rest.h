/// Finds where one convex piece comes to rest when it is lowered onto another. Up is along y.
#ifndef ORRERY_CHARACTERS_REST_H
#define ORRERY_CHARACTERS_REST_H

#include "geometry/manifold.h"

typedef struct orr_rest {
    double lift;    ///< How far the upper piece must be raised to just touch. It is negative if there is a gap.
    orr_pos normal; ///< Out of the lower piece.
    orr_pos point;  ///< On the lower piece.
    uint32_t index; ///< The edge or the vertex of the lower piece that is touched.
    enum {
        ORR_ON_EDGE,    ///< A vertex of the upper piece is on an edge.
        ORR_UNDER_EDGE, ///< An edge of the upper piece is on a vertex.
        ORR_ON_VERTEX,  ///< Two vertices meet, of which at least one is rounded.
    } kind;
} orr_rest;

/// @return False if the upper piece passes by, or overlaps the other sideways by less than `least_overlap`.
bool orr_find_rest(const orr_convex *lower, const orr_convex *upper, double least_overlap, orr_rest *rest);

#endif
