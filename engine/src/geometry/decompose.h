/// Checks a polygon as a drawing program writes it, holes and all, and cuts it into convex pieces.
#ifndef ORRERY_GEOMETRY_DECOMPOSE_H
#define ORRERY_GEOMETRY_DECOMPOSE_H

#include "geometry/pieces.h"

typedef struct orr_decomposition {
    const char *field, *reason; ///< Why the polygon is refused, as in orr_refusal; or NULL, and then the rest holds.
    orr_pieces pieces;          ///< They are in the scratch memory.
} orr_decomposition;

/// Returns the size of the scratch memory that orr_decompose needs.
size_t orr_decompose_bytes(const orr_shape_def *polygon);

/// The polygon's counts and coordinates must be in range. `scratch` is aligned for a uint64_t.
orr_decomposition orr_decompose(const orr_shape_def *polygon, void *scratch);

#endif
