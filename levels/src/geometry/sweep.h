/// Finds the border of a union of polygons, whose points are whole numbers. Here y points up.
#ifndef ORRERY_LEVELS_GEOMETRY_SWEEP_H
#define ORRERY_LEVELS_GEOMETRY_SWEEP_H

#include "base/job.h"

/// Coordinates are within this of 0, so that a cross product fits in 64 bits.
#define LEVEL_UNITS_MAX (1 << 29)

typedef struct level_point {
    int32_t x, y;
} level_point;

/// A piece is a polygon or, with no points, the rectangle of its bounds. Pieces may overlap.
typedef struct level_piece {
    level_point min, max;
    const level_point *points; ///< They go counter-clockwise, and are relative to `min`.
    uint32_t point_count;      ///< It is 4 for a rectangle.
} level_piece;

/// A border is a straight part of the union's outline, with the inside on its left.
typedef struct level_border {
    level_point from, to;
    uint32_t line;   ///< Borders that meet and have the same `line` are parts of one edge, but for rounding.
    uint32_t region; ///< Areas that touch only at corners are different regions.
} level_border;

typedef ARRAY_OF(level_border) level_borders;

/// Appends the borders, in no order. @return False if that takes far more work than the pieces have points, or if the
/// job has failed.
bool level_sweep(level_job *job, const level_piece *pieces, size_t count, level_borders *borders);

#endif
