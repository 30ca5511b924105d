/// Merges the filled triangles of a triangulation into convex pieces.
#ifndef ORRERY_GEOMETRY_PIECES_H
#define ORRERY_GEOMETRY_PIECES_H

#include "geometry/triangulation.h"

/// Convex polygons. Each turns left at every vertex.
typedef struct orr_pieces {
    orr_vec2 *vertices; ///< Those of the first piece, then those of the second, and so on.
    uint16_t *counts;   ///< The number of vertices of each piece.
    uint32_t piece_count, vertex_count;
} orr_pieces;

/// Holes run clockwise, so they make the winding negative.
static inline bool orr_is_filled(orr_winding winding) {
    return winding.outline > 0 && winding.holes >= 0;
}

/// Adds a convex ring, as a fan of pieces if it has too many corners for one. It overwrites the ring.
void orr_add_convex_ring(orr_pieces *pieces, orr_vec2 *ring, uint32_t count);

/// Adds the filled faces, and leaves the triangulation in ruins. `keys` has room for a key for each half-edge, and
/// `ring` for each vertex.
void orr_merge_triangles(orr_pieces *pieces, orr_triangulation *mesh, uint64_t *keys, orr_vec2 *ring);

#endif
