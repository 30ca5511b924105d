/// Checks a polygon as a drawing program writes it, holes and all, and cuts it into convex pieces.
#ifndef ORRERY_GEOMETRY_OUTLINE_H
#define ORRERY_GEOMETRY_OUTLINE_H

#include "geometry/pieces.h"

typedef struct orr_polygon {
    const orr_vec2 *points;
    uint32_t point_count;
    const orr_hole *holes;
    uint32_t hole_count;
} orr_polygon;

typedef struct orr_decomposition {
    const char *field, *reason; ///< Why the polygon is refused, as in orr_refusal; or NULL, and then the rest holds.
    orr_pieces pieces;          ///< They are in the scratch memory.
    double area;                ///< Of the points as they were given, less the holes.
    double perimeter;           ///< Of the outline and the holes, without spikes and bridges.
} orr_decomposition;

/// Returns the size of the scratch memory that orr_decompose needs: none if the numbers of points are wrong.
size_t orr_decompose_bytes(const orr_polygon *polygon);

/// `scratch` is aligned for a uint64_t.
orr_decomposition orr_decompose(const orr_polygon *polygon, void *scratch);

#endif
