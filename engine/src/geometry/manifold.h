/// The contact manifold of one pair of convex pieces, in doubles, so that a box 50 km along a slab rests as exactly as
/// one at its end. collide_convex.h has the method.
#ifndef ORRERY_GEOMETRY_MANIFOLD_H
#define ORRERY_GEOMETRY_MANIFOLD_H

#include "geometry/distance.h"

// The kernel has these two structs with a SIMD vector for each number.

/// A vertex, and the normal of the edge from it to the next one counter-clockwise.
#define ORR_CORNER_OF(vector)                                                                                          \
    struct {                                                                                                           \
        vector at, normal;                                                                                             \
    }

/// Where two pieces touch or soon may: a stretch of line with one normal, which may have shrunk to a point.
///
///     normal       It points from a to b. The tangent is the normal turned counter-clockwise.
///     on_a, on_b   The middle of the stretch on each piece, at the height of its deeper end.
///     separation   The separation at each end, in the order of the tangent.
///     clearance    The separation of the whole pieces along the normal, which is at most their distance.
///     overlaps     Whether there is such a stretch. If not, the pieces pass each other by.
///     of_b         Whether the normal turns with b, or else with a.
#define ORR_MANIFOLD_OF(number, vector, truth)                                                                         \
    struct {                                                                                                           \
        vector normal, on_a, on_b;                                                                                     \
        number half_width, separation[2], clearance;                                                                   \
        truth overlaps, of_b;                                                                                          \
    }

typedef ORR_CORNER_OF(orr_pos) orr_corner;
typedef ORR_MANIFOLD_OF(double, orr_pos, int) orr_manifold;

/// A piece that is turned as in the world, and placed relative to some origin.
typedef struct orr_convex {
    uint32_t count;
    double radius;
    orr_pos centre; ///< A point well inside.
    orr_corner corners[ORR_PIECE_VERTICES_MAX];
} orr_convex;

void orr_place_piece(const orr_shape_proxy *proxy, const orr_piece *piece, orr_pos origin, orr_convex *convex);

/// Returns how far along `direction` the lowest point of a piece is.
double orr_lowest_along(const orr_convex *convex, orr_pos direction);

/// `move` is that of b relative to a. Of two edges that are equally good, the one of b is taken if `favours_b`.
orr_manifold orr_find_manifold(const orr_convex *a, const orr_convex *b, orr_pos move, bool favours_b);

/// Finds the manifold along a given normal, which is that of an edge of a or of b.
orr_manifold orr_manifold_along(const orr_convex *a, const orr_convex *b, orr_pos move, orr_pos normal, bool of_b);

static inline double orr_least_separation(const orr_manifold *manifold) {
    return mind(manifold->separation[0], manifold->separation[1]);
}

/// Returns the vector from the middle of a manifold to one of its ends.
static inline orr_pos orr_toward_end(const orr_manifold *manifold, int end) {
    return pos_scale(pos_perp(manifold->normal), end == 0 ? -manifold->half_width : manifold->half_width);
}

#endif
