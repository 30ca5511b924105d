// Marks the edges in the middle of a flat surface of one body, such as the tops of a row of tiles. Whatever is in front
// of such an edge can touch the piece nowhere else, so the narrow phase needs no search for a normal, and no look at
// seams.
#include "core/constants.h"
#include "geometry/shape_def.h"

#define IN_LINE 1e-5 ///< m.

enum { NEIGHBOURS_MAX = 16 }; ///< No more pieces are looked at, so that a heap of them on one spot costs no more.

/// Returns whether a piece has an edge in line with `edge` that covers it from `low` to `high`.
static bool has_edge_at(const orr_geometry *geometry, const orr_piece *piece, const orr_vertex *edge, double low,
                        double high) {
    const orr_vertex *vertices = geometry->vertices + piece->first;
    for (const orr_vertex *other = vertices; piece->count > 1 && other < vertices + piece->count; other++) {
        const orr_pos start = pos_sub(other->at, edge->at);
        const orr_pos end = pos_step(start, other->along, other->length);
        if (fabs(pos_cross(edge->along, start)) <= IN_LINE && fabs(pos_cross(edge->along, end)) <= IN_LINE &&
            pos_dot(edge->along, start) <= low && pos_dot(edge->along, end) >= high)
            return true;
    }
    return false;
}

/// Returns whether another piece carries an edge on past its start or its end.
static bool is_carried_on(const orr_geometry *geometry, const orr_piece *piece, const orr_vertex *edge, bool past_end) {
    const double slop = (double)ORR_SLOP;
    const double at = past_end ? edge->length : 0.0;
    const orr_aabb aabb = aabb_around(pos_step(edge->at, edge->along, at), ORR_SLOP);
    const orr_piece *other;
    for (uint32_t cursor = 0, seen = 0;
         seen < NEIGHBOURS_MAX && (other = orr_next_piece(geometry, aabb, &cursor)) != NULL; seen++) {
        if (other->radius == piece->radius &&
            has_edge_at(geometry, other, edge, past_end ? at + slop : -4.0 * slop, past_end ? at + 4.0 * slop : -slop))
            return true;
    }
    return false;
}

void orr_mark_flat_edges(const orr_geometry *geometry, orr_piece *pieces) {
    const orr_shape_summary summary = geometry->summary;
    if (geometry->dynamic || geometry->piece_count < 3 || (summary.own & (ORR_OWN_FILTER | ORR_OWN_ONE_WAY))) return;
    for (orr_piece *piece = pieces; piece < pieces + geometry->piece_count; piece++) {
        for (uint32_t i = 0; piece->count > 1 && i < minu(piece->count, 8 * sizeof piece->flat_edges); i++) {
            const orr_vertex *edge = &geometry->vertices[piece->first + i];
            if (is_carried_on(geometry, piece, edge, false) && is_carried_on(geometry, piece, edge, true))
                piece->flat_edges |= (uint16_t)(1u << i);
        }
    }
}
