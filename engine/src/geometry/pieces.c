// Each cut goes if the piece that this makes is convex (Hertel and Mehlhorn 1983). The longest go first, since they
// are the sides of slivers.
#include "geometry/pieces.h"

#include "core/sort.h"
#include "geometry/orientation.h"
#include "geometry/shape.h"

void orr_add_convex_ring(orr_pieces *pieces, orr_vec2 *ring, uint32_t count) {
    const orr_vec2 start = ring[0];
    orr_vec2 before = ring[count - 1];
    uint32_t corners = 0;
    for (uint32_t i = 0; i < count; i++) {
        const orr_vec2 point = ring[i];
        if (orr_orientation(before, point, i + 1 < count ? ring[i + 1] : start) > 0) ring[corners++] = point;
        before = point;
    }
    const uint32_t triangles = corners - 2;
    const uint32_t parts = (triangles - 1) / (ORR_PIECE_VERTICES_MAX - 2) + 1;
    for (uint32_t part = 0; part < parts; part++) {
        const uint32_t first = 1 + triangles * part / parts;
        const uint32_t last = 1 + triangles * (part + 1) / parts;
        pieces->vertices[pieces->vertex_count++] = ring[0];
        for (uint32_t i = first; i <= last; i++) pieces->vertices[pieces->vertex_count++] = ring[i];
        pieces->counts[pieces->piece_count++] = (uint16_t)(last - first + 2);
    }
}

/// Returns whether the corner at the start of a half-edge is convex without that edge.
static bool is_convex_without(const orr_triangulation *mesh, uint32_t edge) {
    const uint32_t arriving = mesh->edges[edge].previous;
    const uint32_t leaving = mesh->edges[edge ^ 1].next;
    return arriving != (leaving ^ 1) && orr_orientation(orr_edge_start(mesh, arriving), orr_edge_start(mesh, edge),
                                                        orr_edge_end(mesh, leaving)) >= 0;
}

static void remove_edge(orr_triangulation *mesh, uint32_t edge) {
    for (uint32_t side = 0; side < 2; side++) {
        const uint16_t arriving = mesh->edges[edge ^ side].previous;
        const uint16_t leaving = mesh->edges[edge ^ side ^ 1].next;
        mesh->edges[arriving].next = leaving;
        mesh->edges[leaving].previous = arriving;
        mesh->edges[edge ^ side].winding = (orr_winding){0};
    }
}

static void remove_cuts(orr_triangulation *mesh, uint64_t *keys) {
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < mesh->edge_count; edge += 2) {
        if (!orr_is_filled(mesh->edges[edge].winding) || !orr_is_filled(mesh->edges[edge ^ 1].winding)) continue;
        const float length = vec_length(vec_sub(orr_edge_end(mesh, edge), orr_edge_start(mesh, edge)));
        uint32_t bits;
        memcpy(&bits, &length, sizeof bits);
        keys[count++] = orr_pair_key(~bits, edge);
    }
    orr_sort(keys, keys + count, count, 32, 64);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t edge = (uint32_t)keys[i];
        if (is_convex_without(mesh, edge) && is_convex_without(mesh, edge ^ 1)) remove_edge(mesh, edge);
    }
}

void orr_merge_triangles(orr_pieces *pieces, orr_triangulation *mesh, uint64_t *keys, orr_vec2 *ring) {
    remove_cuts(mesh, keys);
    for (uint32_t first = 0; first < mesh->edge_count; first++) {
        uint32_t count = 0;
        for (uint32_t edge = first; orr_is_filled(mesh->edges[edge].winding); edge = mesh->edges[edge].next) {
            mesh->edges[edge].winding = (orr_winding){0};
            ring[count++] = orr_edge_start(mesh, edge);
        }
        if (count > 0) orr_add_convex_ring(pieces, ring, count);
    }
}
