/// The walls of a world.
#ifndef ORRERY_GEOMETRY_WALLS_H
#define ORRERY_GEOMETRY_WALLS_H

#include "core/constants.h"
#include "geometry/distance.h"

enum { ORR_WALL_COUNT = 4 }; ///< Wall w has the bit 1 << w in orr_bounds.open.

static inline bool orr_has_wall(const orr_bounds *bounds, uint32_t wall) {
    return bounds->enabled && !(bounds->open >> wall & 1);
}

static inline orr_pos orr_wall_normal(uint32_t wall) {
    const double inward = wall & 1 ? -1.0 : 1.0;
    return wall < 2 ? (orr_pos){inward, 0.0} : (orr_pos){0.0, inward};
}

static inline double orr_height_over_wall(const orr_bounds *bounds, uint32_t wall, orr_pos point) {
    if (wall < 2) return wall == 0 ? point.x - bounds->min.x : bounds->max.x - point.x;
    return wall == 2 ? point.y - bounds->min.y : bounds->max.y - point.y;
}

/// Returns an AABB that touches no wall.
static inline orr_aabb orr_interior_aabb(const orr_bounds *bounds) {
    const double sides[] = {bounds->min.x, -bounds->max.x, bounds->min.y, -bounds->max.y};
    orr_aabb interior;
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        interior[wall / 2 + 2 * (wall & 1)] =
            orr_has_wall(bounds, wall) ? (float)(sides[wall] + 1e-6 * fabs(sides[wall])) : -1e30f;
    }
    return interior;
}

/// Returns the nearest place inside the walls for a dynamic body. It returns the body's own place if that is only as
/// far into a wall as a load can press it, so that a body that is read and added again is exactly where it was.
orr_pos orr_inside_walls(const orr_bounds *bounds, const orr_shape_proxy *proxy);

#endif
