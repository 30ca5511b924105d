/// Checks simple polygons and cuts them into convex pieces.
#ifndef ORRERY_GEOMETRY_DECOMPOSE_H
#define ORRERY_GEOMETRY_DECOMPOSE_H

#include "core/math.h"

/// Returns the signed area, which is positive if the points run counter-clockwise.
double orr_polygon_area(const orr_vec2 *points, uint32_t count);

/// Returns whether any two edges cross or touch, other than neighbours at their shared point.
bool orr_polygon_crosses_itself(const orr_vec2 *points, uint32_t count);

typedef void orr_piece_callback(void *context, const orr_pos *vertices, uint32_t count);

/// Gives `take` at most `count - 2` counter-clockwise convex pieces, with at most `3 * count` vertices in all.
void orr_decompose_polygon(const orr_vec2 *points, uint32_t count, orr_piece_callback *take, void *context);

#endif
