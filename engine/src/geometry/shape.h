/// A geometry is a shape in its body's frame, without its radius: convex pieces under a tree of AABBs. A circle is one
/// point.
#ifndef ORRERY_GEOMETRY_SHAPE_H
#define ORRERY_GEOMETRY_SHAPE_H

#include "core/math.h"

/// A vertex, and the edge from it to the next one counter-clockwise.
typedef struct orr_vertex {
    orr_pos at, along;
    double length;
} orr_vertex;

/// A node of the tree, which is stored in depth-first order. A leaf is a convex piece: a point, a segment (two
/// vertices, and so an edge for each side) or a polygon.
typedef struct orr_piece {
    orr_aabb aabb;
    uint32_t after;        ///< The node that follows all of this one's children.
    uint32_t first, count; ///< Its vertices; there are none unless it is a leaf.
} orr_piece;

/// What follows from a geometry and its body's radius. Unless the body is dynamic, its centre is its origin.
typedef struct orr_mass_data {

    orr_pos centre; ///< The centre of mass.

    orr_pos core; ///< The centre of the core circle, which lies wholly inside the shape.
    float core_radius;
    float outer_radius; ///< The radius of a circle about `centre` that holds the shape.
    float unit_inertia; ///< Inertia over mass.
} orr_mass_data;

typedef struct orr_geometry {
    orr_mass_data *mass_data;
    const orr_piece *pieces;
    const orr_vertex *vertices;
    const orr_vec2 *points; ///< The points as the def gave them.
    uint32_t piece_count, vertex_count, point_count;
    orr_vec2 size;
    float length;
    bool loop;
    uint8_t shape; ///< An orr_shape.

    float extent; ///< The distance from the origin to the farthest vertex.
    size_t bytes; ///< The size of the block that this struct begins.
} orr_geometry;

/// All circles and particles share this geometry.
extern const orr_geometry orr_point_geometry;

static inline bool orr_shape_has_geometry(orr_shape shape) {
    return shape != ORR_CIRCLE && shape != ORR_PARTICLE;
}

static inline bool orr_shape_has_points(orr_shape shape) {
    return shape == ORR_POLYGON || shape == ORR_SEGMENT || shape == ORR_CHAIN;
}

static inline orr_pos orr_edge_normal(const orr_vertex *vertex) {
    return (orr_pos){vertex->along.y, -vertex->along.x};
}

/// Brings a geometry's mass data up to date.
void orr_compute_mass_data(const orr_geometry *geometry, float radius, bool dynamic);

/// Storage for a geometry that is one rectangle.
typedef struct orr_rectangle {
    orr_geometry geometry;
    orr_piece piece;
    orr_vertex vertices[4];
} orr_rectangle;

const orr_geometry *orr_make_rectangle(orr_rectangle *storage, orr_pos half_size);

/// Returns why the points of `def` do not make its shape, or NULL if they do.
const char *orr_geometry_error(const orr_body_def *def);

/// Returns the area of a shape, including what its radius adds.
double orr_area_of(const orr_body_def *def);

/// Returns the size of the block that orr_build_geometry needs; 0 for a circle or a particle.
size_t orr_geometry_bytes(const orr_body_def *def);
orr_geometry *orr_build_geometry(void *block, size_t bytes, const orr_body_def *def);

/// Returns whether building `def`, which must be of the same shape, would give `geometry` again.
bool orr_geometry_matches(const orr_geometry *geometry, const orr_body_def *def);

/// Returns the next piece that may overlap `aabb`, or NULL. `*cursor` starts at 0.
static inline const orr_piece *orr_next_piece(const orr_geometry *geometry, orr_aabb aabb, uint32_t *cursor) {
    while (*cursor < geometry->piece_count) {
        const orr_piece *piece = &geometry->pieces[*cursor];
        const bool near = aabb_overlaps(piece->aabb, aabb);
        *cursor = near ? *cursor + 1 : piece->after;
        if (near && piece->count > 0) return piece;
    }
    return NULL;
}

#endif
