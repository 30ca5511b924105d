/// A constrained Delaunay triangulation, as half-edges. It starts as one triangle round all that a body can reach, and
/// points and then the rings' edges are put in. Half-edges `e` and `e ^ 1` are the two sides of one edge.
#ifndef ORRERY_GEOMETRY_TRIANGULATION_H
#define ORRERY_GEOMETRY_TRIANGULATION_H

#include "core/math.h"

enum { ORR_FRAME_VERTICES = 3 }; ///< The first vertices are those of the outer triangle.

/// How many times the outline, and the holes, go counter-clockwise round a place.
typedef struct orr_winding {
    int16_t outline, holes;
} orr_winding;

typedef struct orr_half_edge {
    uint16_t origin;
    uint16_t next, previous; ///< Counter-clockwise round the face on its left.
    uint16_t ring;           ///< The last ring that was laid along it: 0 for the outline, and then the holes.
    orr_winding step;        ///< The winding on its left less that on its right. Unless this is 0, the edge is fixed.
    orr_winding winding;     ///< Of its face, after orr_find_windings.
    bool marked;             ///< Each pass that sets this clears it.
} orr_half_edge;

/// A part of a ring, between two vertices.
typedef struct orr_constraint {
    uint16_t from, to, ring;
    orr_winding step;
} orr_constraint;

/// The caller gives the arrays. There are fewer than six half-edges for each vertex.
typedef struct orr_triangulation {
    orr_vec2 *points;          ///< For each vertex.
    uint16_t *leaving;         ///< For each vertex, a half-edge that starts there.
    orr_constraint *postponed; ///< Room for one more than twice `detours_left`.
    orr_half_edge *edges;
    uint16_t *suspects, *list; ///< Each has room for all the half-edges.
    uint32_t vertex_count, edge_count, suspect_count;
    uint32_t detours_left; ///< How many more crossings orr_add_constraint may mend.
    uint32_t random;
} orr_triangulation;

static inline orr_vec2 orr_edge_start(const orr_triangulation *mesh, uint32_t edge) {
    return mesh->points[mesh->edges[edge].origin];
}

static inline orr_vec2 orr_edge_end(const orr_triangulation *mesh, uint32_t edge) {
    return orr_edge_start(mesh, edge ^ 1);
}

/// Returns the third corner of the triangle on the left of a half-edge.
static inline orr_vec2 orr_edge_apex(const orr_triangulation *mesh, uint32_t edge) {
    return orr_edge_start(mesh, mesh->edges[edge].previous);
}

static inline bool orr_edge_is_fixed(const orr_triangulation *mesh, uint32_t edge) {
    return mesh->edges[edge].step.outline != 0 || mesh->edges[edge].step.holes != 0;
}

/// Returns the next of a fixed series of numbers below `limit`.
static inline uint32_t orr_mesh_random(orr_triangulation *mesh, uint32_t limit) {
    mesh->random = mesh->random * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)mesh->random * limit >> 32);
}

void orr_begin_triangulation(orr_triangulation *mesh);

/// Returns the vertex at `point`, which is added if it is new. The search starts at the vertex `near`. All points come
/// before the first constraint.
uint32_t orr_add_point(orr_triangulation *mesh, orr_vec2 point, uint32_t near);

/// Fixes edges along a constraint. Where it crosses another, and an end of one is within `snap` of the other, that
/// other makes a detour through the end.
/// @return false if they cross by more, with their rings in `crossing`.
bool orr_add_constraint(orr_triangulation *mesh, orr_constraint constraint, double snap, uint32_t crossing[2]);

void orr_find_windings(orr_triangulation *mesh);

/// Adds a vertex to a fixed edge, at a point that only rounding keeps off it, unless that would fold a triangle over.
void orr_split_fixed_edge(orr_triangulation *mesh, uint32_t edge, orr_vec2 point);

#endif
