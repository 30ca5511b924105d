/// A geometry is all the shapes of a body, in its frame: rounded convex pieces under a tree of AABBs, with their mass
/// data. It never changes once it is built, so bodies can share it.
#ifndef ORRERY_GEOMETRY_SHAPE_H
#define ORRERY_GEOMETRY_SHAPE_H

#include "core/math.h"

enum {
    ORR_PIECE_VERTICES_MAX = 256,
    ORR_FEW_PIECES = 4,            ///< Up to this many pieces are searched with no tree.
    ORR_HULL_CORNERS_MAX = 8,      ///< The kernel takes pieces of up to this many vertices.
    ORR_DYNAMIC_PIECES_MAX = 8192, ///< Of a dynamic body. With the next limit, it lets 32 bits name a pair of pieces.
    ORR_PIECES_MAX = 524288,       ///< Of any other body.
    ORR_BODY_POINTS_MAX = 4 * ORR_PIECES_MAX, ///< The points that all the shapes of a body are given with.
};

/// A vertex, and the edge from it to the next one counter-clockwise.
typedef struct orr_vertex {
    orr_pos at, along;
    double length;
} orr_vertex;

/// A convex piece: all that is within `radius` of a point (one vertex), a segment (two vertices, and so an edge for
/// each side) or a polygon.
typedef struct orr_piece {
    orr_aabb aabb;         ///< It includes the radius, as the two circles below do.
    orr_pos centre;        ///< A point well inside the piece.
    uint32_t first, count; ///< Its vertices.
    float radius;
    float inner_radius;  ///< The radius of a circle about `centre` that lies inside the piece.
    float outer_radius;  ///< The radius of a circle about `centre` that holds the piece.
    uint32_t shape;      ///< The index of its shape, which is 0 unless the body is a compound.
    bool has_mass;       ///< It is false for a sensor on a body that has solid shapes too. Walls do not stop that one.
    uint16_t flat_edges; ///< A bit for each edge in the middle of a flat surface. See flat_edges.c.
} orr_piece;

#define ORR_NO_PIECE UINT32_MAX

/// A node of the tree over the pieces, which is stored in depth-first order.
typedef struct orr_piece_node {
    orr_aabb aabb;
    uint32_t after; ///< The node that follows all of this one's children.
    uint32_t piece; ///< A leaf's piece, or ORR_NO_PIECE.
} orr_piece_node;

/// Only `outer_radius` counts the pieces that have no mass.
typedef struct orr_mass_data {
    orr_pos centre; ///< The centre of mass. Unless the body is dynamic, this is its origin.
    orr_pos core;   ///< The centre of the core circle, which is the largest inner circle of any piece.
    float core_radius;
    float thinnest;     ///< The inner radius of the thinnest piece, but at least a tenth of `least_radius`.
    float least_radius; ///< The inner radius of the thinnest shape. A shape's is that of its fattest piece.
    float outer_radius; ///< The radius of a circle about `centre` that holds the body.
    float unit_inertia; ///< Inertia about `centre` over mass, if the body is dynamic.
} orr_mass_data;

/// What the shapes of a compound have, so that its flags need no look at each. It is all zeros for any other body.
typedef struct orr_shape_summary {
    uint16_t own; ///< The ORR_OWN_ bits that any shape has.
    bool any_sensor, any_solid;
    bool one_way_or_conveyor; ///< These three tell whether a shape has such a value of its own.
    bool restitution, rolling_resistance;
    bool unset_circle;      ///< Whether a circle has ORR_UNSET for its own rolling resistance.
    bool inheriting_circle; ///< Whether a circle has the body's rolling resistance.
} orr_shape_summary;

typedef struct orr_geometry {
    const orr_mass_data *mass_data;
    const orr_piece *pieces; ///< They are in order of shape.
    const orr_vertex *vertices;
    const orr_piece_node *nodes;
    const orr_quad *hulls; ///< The pieces of a dynamic body, as the kernel reads them. See orr_hull_of.
    uint32_t piece_count, vertex_count, node_count;
    float extent; ///< The distance from the origin to the farthest point.

    // What it was built from.
    const orr_shape_def *shapes; ///< They are tidy (shape_def.h). A body that is no compound has one.
    uint32_t shape_count;
    float density; ///< This and `sensor` are the body's if it is a compound, and the defaults if not.
    orr_vec2 center_of_mass;
    bool compound, dynamic, sensor, has_center_of_mass;
    orr_shape_summary summary;

    // These belong to world/geometry_store.c.
    uint32_t references;
    uint32_t place; ///< Where it was put among the recent geometries.
    /// The geometry whose block holds this one's points, holes and list of shapes, or NULL if its own block does. A
    /// host may hold pointers to them, so they stay where they are when, say, the radius changes.
    const struct orr_geometry *lender;
    size_t bytes; ///< The size of the block that this struct begins.
} orr_geometry;

/// Circles and particles share this geometry, which is one point with no radius.
extern const orr_geometry orr_point_geometry;

/// Returns whether a body needs a geometry other than orr_point_geometry.
static inline bool orr_needs_geometry(const orr_body_def *def) {
    return (def->shape != ORR_CIRCLE && def->shape != ORR_PARTICLE) || def->has_center_of_mass;
}

static inline bool orr_shape_has_points(orr_shape shape) {
    return shape == ORR_POLYGON || shape == ORR_SEGMENT || shape == ORR_CHAIN;
}

static inline orr_pos orr_edge_normal(const orr_vertex *vertex) {
    return (orr_pos){vertex->along.y, -vertex->along.x};
}

/// Returns a piece in floats, relative to the centre of mass. The first record is its centre, radius and outer radius,
/// and each of the rest is a vertex and the normal of its edge.
static inline const orr_quad *orr_hull_of(const orr_geometry *geometry, uint32_t piece) {
    return geometry->hulls + geometry->pieces[piece].first + piece;
}

/// Returns the number of vertices of a dynamic body's piece; or 0 if they are too many for the kernel, or too far out
/// for floats.
static inline uint32_t orr_hull_corners(const orr_geometry *geometry, uint32_t piece) {
    const uint32_t count = geometry->pieces[piece].count;
    return count <= ORR_HULL_CORNERS_MAX && geometry->mass_data->outer_radius <= 64.0f ? count : 0;
}

/// `pieces` are those of the geometry, which must have its tree.
void orr_mark_flat_edges(const orr_geometry *geometry, orr_piece *pieces);

/// Storage for a geometry that is one rectangle. It has no mass data.
typedef struct orr_rectangle {
    orr_geometry geometry;
    orr_piece piece;
    orr_piece_node node;
    orr_vertex vertices[4];
} orr_rectangle;

const orr_geometry *orr_make_rectangle(orr_rectangle *storage, orr_pos half_size);

/// How much a geometry holds.
typedef struct orr_geometry_plan {
    uint32_t pieces, vertices, points, holes;
} orr_geometry_plan;

/// Returns how much scratch memory, aligned to 8 bytes, the next three functions need for a def. Its counts of points
/// and holes must be in range.
size_t orr_geometry_scratch_bytes(const orr_body_def *def);

/// Counts what the geometry of `def` holds. Its numbers must be in range.
/// @return Why its points do not make their shapes; or, if they do, a refusal with no `field`.
orr_refusal orr_plan_geometry(const orr_body_def *def, void *scratch, orr_geometry_plan *plan);

/// `lender` is NULL, or a geometry for which orr_geometry_can_lend holds.
size_t orr_geometry_bytes(const orr_body_def *def, orr_geometry_plan plan, const orr_geometry *lender);
orr_geometry *orr_build_geometry(void *block, const orr_body_def *def, orr_geometry_plan plan,
                                 const orr_geometry *lender, void *scratch);

/// Returns whether building `def` would give `geometry` again. Its shapes and points need not have been checked, and
/// are not read if they are the geometry's own.
bool orr_geometry_matches(const orr_geometry *geometry, const orr_body_def *def);

/// Returns whether `def` has the points and holes, or the list of shapes, that `geometry` has.
bool orr_geometry_can_lend(const orr_geometry *geometry, const orr_body_def *def);

/// Writes to a def the fields that only the geometry keeps.
void orr_read_geometry(const orr_geometry *geometry, orr_body_def *def);

/// Builds the tree over `count` pieces, in `2 * count - 1` nodes.
void orr_build_piece_tree(orr_piece_node *nodes, const orr_piece *pieces, uint32_t count);

/// Returns another piece that may overlap `aabb`, in no particular order, or NULL. `*cursor` starts at 0.
static inline const orr_piece *orr_next_piece(const orr_geometry *geometry, orr_aabb aabb, uint32_t *cursor) {
    while (*cursor < geometry->node_count) {
        const orr_piece_node *node = &geometry->nodes[*cursor];
        const bool near = aabb_overlaps(node->aabb, aabb);
        *cursor = near ? *cursor + 1 : node->after;
        if (near && node->piece != ORR_NO_PIECE) return &geometry->pieces[node->piece];
    }
    return NULL;
}

#endif
