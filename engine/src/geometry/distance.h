/// Distances, shape casts and overlap tests between points, convex pieces and whole shapes. They use doubles, so that
/// a circle 50 km along a segment rests as exactly as one at its end.
#ifndef ORRERY_GEOMETRY_DISTANCE_H
#define ORRERY_GEOMETRY_DISTANCE_H

#include "geometry/shape.h"

/// A geometry that is placed in the world.
typedef struct orr_shape_proxy {
    const orr_geometry *geometry;
    float radius; ///< It adds to that of each piece. It is 0 for any body but a circle or a particle.
    orr_pos pos;
    orr_rot rot;
} orr_shape_proxy;

static inline orr_pos orr_to_local(const orr_shape_proxy *proxy, orr_pos point) {
    return pos_inv_rotate(pos_sub(point, proxy->pos), proxy->rot);
}

static inline orr_pos orr_to_world(const orr_shape_proxy *proxy, orr_pos local) {
    return pos_add(proxy->pos, pos_rotate(local, proxy->rot));
}

/// The result of a distance query or a cast against a piece without its radius, in the geometry's frame.
typedef struct orr_cast_output {
    double distance; ///< The distance from the piece; negative inside it.
    double fraction; ///< The fraction of the move at which the cast hits.
    orr_pos normal;  ///< The direction out of the piece.
    int vertex;      ///< The nearest vertex, or -1 for an edge.
} orr_cast_output;

orr_cast_output orr_point_distance(const orr_geometry *geometry, const orr_piece *piece, orr_pos point);

/// Finds where a moving point first comes within `touch_distance` of a piece: at fraction 0 if it starts there.
bool orr_cast_at_piece(const orr_geometry *geometry, const orr_piece *piece, orr_pos from, orr_pos move,
                       double touch_distance, orr_cast_output *output);

/// Casts in the same way at a piece that is one point at the origin.
bool orr_cast_at_circle(orr_pos from, orr_pos move, double touch_distance, orr_cast_output *output);

/// Finds the first hit of a moving circle on a shape. The normal is in the world's frame.
bool orr_cast_at_proxy(const orr_shape_proxy *proxy, orr_pos from, orr_pos move, float radius, orr_cast_output *output);

/// Returns an AABB, in the frame of `b`, that holds all within `within` of a piece of `a` while `a` moves by `move`.
orr_aabb orr_piece_reach(const orr_shape_proxy *a, const orr_piece *piece, orr_pos move, const orr_shape_proxy *b,
                         float within);

/// Returns whether two pieces come within `within` of each other while `a` moves by `move`.
bool orr_pieces_overlap(const orr_shape_proxy *a, const orr_piece *piece_a, orr_pos move, const orr_shape_proxy *b,
                        const orr_piece *piece_b, float within);

/// Returns whether two shapes come within `within` of each other while `a` moves by `move`.
bool orr_proxies_overlap(const orr_shape_proxy *a, orr_pos move, const orr_shape_proxy *b, float within);

orr_aabb orr_proxy_aabb(const orr_shape_proxy *proxy);

#endif
