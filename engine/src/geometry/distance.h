/// Distances and swept tests between points, convex parts and whole figures. In doubles, so that a ball 50 km along a
/// segment rests as exactly as one at its end.
#ifndef ORRERY_GEOMETRY_DISTANCE_H
#define ORRERY_GEOMETRY_DISTANCE_H

#include "geometry/shape.h"

/// An outline with its rounding, placed in the world.
typedef struct orr_shape_proxy {
    const orr_geometry *geometry;
    float radius;
    orr_pos pos;
    orr_rot rot;
} orr_shape_proxy;

static inline orr_pos orr_to_local(const orr_shape_proxy *proxy, orr_pos point) {
    return pos_inv_rotate(pos_sub(point, proxy->pos), proxy->rot);
}

static inline orr_pos orr_to_world(const orr_shape_proxy *proxy, orr_pos local) {
    return pos_add(proxy->pos, pos_rotate(local, proxy->rot));
}

/// Where a point meets a part, in the outline's frame.
typedef struct orr_cast_output {
    double distance; ///< From the part; negative inside it.
    double fraction; ///< Of a move.
    orr_pos normal;  ///< Out of the part.
    int vertex;      ///< The corner that is nearest, or -1 for an edge.
} orr_cast_output;

orr_cast_output orr_point_distance(const orr_geometry *geometry, const orr_piece *piece, orr_pos point);

/// Finds where a moving point first comes within `reach` of a part: at fraction 0 if it starts there.
bool orr_cast_at_piece(const orr_geometry *geometry, const orr_piece *piece, orr_pos from, orr_pos move,
                       double touch_distance, orr_cast_output *output);

/// The same for a round part at the origin.
bool orr_cast_at_circle(orr_pos from, orr_pos move, double touch_distance, orr_cast_output *output);

/// A ball that skims along a surface sinks a little into it, and would trip on the first corner of the next tile. If
/// the ball, of radius `reach` and moving by `move`, is only clipping such a corner, this makes the meeting one with
/// the edge that begins there.
void orr_smooth_seam(const orr_geometry *geometry, const orr_piece *piece, orr_pos move, double touch_distance,
                     orr_cast_output *output);

/// Finds the first meeting of a moving ball with a figure. Its normal is in the world's frame.
bool orr_cast_at_proxy(const orr_shape_proxy *proxy, orr_pos from, orr_pos move, float radius, orr_cast_output *output);

/// Whether two figures come within `within` of each other while `a` moves by `move`.
bool orr_proxies_overlap(const orr_shape_proxy *a, orr_pos move, const orr_shape_proxy *b, float within);

orr_aabb orr_proxy_aabb(const orr_shape_proxy *proxy);

#endif
