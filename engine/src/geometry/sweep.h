/// Finds the pieces of a geometry that a ray or a swept circle hits. All is in the geometry's frame.
#ifndef ORRERY_GEOMETRY_SWEEP_H
#define ORRERY_GEOMETRY_SWEEP_H

#include "geometry/distance.h"

#define ORR_SWEEP_HAIR 1e-9 ///< m. This is more than rounding can move a point.

typedef struct orr_sweep {
    const orr_geometry *geometry;
    orr_pos from, move;
    double radius;
    bool (*wants)(const void *context, uint32_t shape); ///< Whether a shape counts; or NULL, if all do.
    const void *context;
} orr_sweep;

typedef struct orr_sweep_hit {
    double fraction;
    orr_pos normal;
    const orr_piece *piece;
} orr_sweep_hit;

/// Shrinks a circle that overlaps the geometry until it is a hair off it. Then it can slide along the surface and over
/// the cuts between pieces, but can go no deeper.
/// @return False if the geometry contains `from`.
bool orr_begin_sweep(orr_sweep *sweep);

/// Finds another piece that is hit by the fraction `limit`, in no particular order. `*cursor` starts at 0.
bool orr_next_sweep_hit(const orr_sweep *sweep, double limit, uint32_t *cursor, orr_sweep_hit *hit);

#endif
