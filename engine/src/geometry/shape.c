// Cuts a body's shapes into pieces. That is done twice: once to check and count them, and once to store them.
#include "geometry/shape.h"

#include <assert.h>

#include "geometry/decompose.h"
#include "geometry/distance.h"
#include "geometry/mass.h"
#include "geometry/shape_def.h"

static const orr_vertex origin = {.along = {1.0, 0.0}};
const orr_geometry orr_point_geometry = {.mass_data = &(const orr_mass_data){0},
                                         .pieces = &(const orr_piece){.count = 1, .has_mass = true},
                                         .vertices = &origin,
                                         .nodes = &(const orr_piece_node){.after = 1},
                                         .hulls = &(const orr_quad){0},
                                         .piece_count = 1,
                                         .vertex_count = 1,
                                         .node_count = 1,
                                         .shapes = &(const orr_shape_def){0},
                                         .shape_count = 1,
                                         .density = 1.0f};

typedef struct builder {
    orr_geometry_plan used;
    void *scratch;

    // These are NULL while the pieces are only counted.
    orr_geometry *geometry;
    orr_piece *pieces;
    orr_vertex *vertices;

    // The shape that is being cut.
    orr_piece blank; ///< What all its pieces have in common.
    orr_shape_proxy frame;
} builder;

static orr_pos centroid_of(const orr_vertex *vertices, uint32_t count) {
    orr_pos sum = {0};
    double weights = 0.0;
    for (uint32_t i = 2; i < count; i++) {
        const orr_pos u = pos_sub(vertices[i - 1].at, vertices->at);
        const orr_pos v = pos_sub(vertices[i].at, vertices->at);
        const double weight = fabs(pos_cross(u, v));
        sum = pos_step(sum, pos_add(u, v), weight);
        weights += weight;
    }
    if (weights == 0.0) return pos_scale(pos_add(vertices->at, vertices[count / 2].at), 0.5);
    return pos_step(vertices->at, sum, 1.0 / (3 * weights));
}

/// Takes a convex piece in its shape's frame.
static void add_piece(builder *build, const orr_pos *points, uint32_t count) {
    assert(count > 0 && count <= ORR_PIECE_VERTICES_MAX);
    const orr_geometry_plan before = build->used;
    build->used.pieces++;
    build->used.vertices += count;
    if (!build->geometry) return;

    orr_piece piece = build->blank;
    piece.first = before.vertices;
    piece.count = count;
    orr_vertex *vertices = build->vertices + piece.first;
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos edge = pos_sub(points[(i + 1) % count], points[i]);
        const double length = pos_length(edge);
        const orr_pos along = length > 0.0 ? (orr_pos){edge.x / length, edge.y / length} : origin.along;
        vertices[i] = (orr_vertex){orr_to_world(&build->frame, points[i]), pos_rotate(along, build->frame.rot), length};
    }
    piece.centre = centroid_of(vertices, count);
    piece.aabb = ORR_AABB_EMPTY;
    double depth = count > 2 ? (double)INFINITY : 0.0;
    for (const orr_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        const orr_pos arm = pos_sub(vertex->at, piece.centre);
        depth = mind(depth, pos_dot(arm, orr_edge_normal(vertex)));
        piece.outer_radius = maxf(piece.outer_radius, (float)pos_length(arm) * 1.000001f + piece.radius);
        piece.aabb = aabb_union(piece.aabb, aabb_around(vertex->at, piece.radius));
        build->geometry->extent =
            maxf(build->geometry->extent, (float)pos_length(vertex->at) * 1.000001f + piece.radius);
    }
    piece.inner_radius = (float)maxd(depth, 0.0) + piece.radius;
    build->pieces[before.pieces] = piece;
}

static void add_rectangle(builder *build, orr_pos half) {
    add_piece(build, (orr_pos[]){{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}}, 4);
}

static bool are_apart(orr_vec2 a, orr_vec2 b) {
    return pos_length(pos_sub(pos_of(a), pos_of(b))) >= 0.999e-3;
}

/// Drawing programs repeat points, and end a loop on its first. A point within 1 mm of the last one kept is left out.
static const char *add_edges(builder *build, const orr_shape_def *shape) {
    const orr_vec2 *points = shape->points;
    uint32_t count = shape->point_count;
    while (shape->loop && count > 1 && !are_apart(points[count - 1], points[0])) count--;
    uint32_t edges = 0;
    orr_vec2 last = points[0];
    for (uint32_t i = 1; i < count + shape->loop; i++) {
        const orr_vec2 next = points[i % count];
        if (!are_apart(last, next)) continue;
        add_piece(build, (orr_pos[]){pos_of(last), pos_of(next)}, 2);
        last = next;
        edges++;
    }
    if (shape->loop) return edges >= 3 ? NULL : "must have 3 that are at least 1 mm apart for a loop";
    return edges >= 1 ? NULL : "must have 2 that are at least 1 mm apart";
}

static orr_refusal fault_in(const char *field, const char *reason) {
    return (orr_refusal){reason ? field : NULL, reason, ORR_NO_SHAPE};
}

static orr_refusal add_polygon(builder *build, const orr_shape_def *shape) {
    const orr_decomposition result = orr_decompose(shape, build->scratch);
    if (result.reason) return fault_in(result.field, result.reason);
    const orr_vec2 *next = result.pieces.vertices;
    for (uint32_t piece = 0; piece < result.pieces.piece_count; piece++) {
        orr_pos points[ORR_PIECE_VERTICES_MAX];
        for (uint32_t i = 0; i < result.pieces.counts[piece]; i++) points[i] = pos_of(*next++);
        add_piece(build, points, result.pieces.counts[piece]);
    }
    return fault_in("points", NULL);
}

size_t orr_geometry_scratch_bytes(const orr_body_def *def) {
    size_t most = 0;
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        const size_t bytes = shape.shape == ORR_POLYGON ? orr_decompose_bytes(&shape) : 0;
        if (bytes > most) most = bytes;
    }
    return most;
}

static orr_refusal add_shape(builder *build, const orr_shape_def *shape) {
    const double half = (double)shape->length / 2;
    switch (shape->shape) {
    case ORR_POLYGON: return add_polygon(build, shape);
    case ORR_SEGMENT:
    case ORR_CHAIN: return fault_in("points", add_edges(build, shape));
    case ORR_BOX: add_rectangle(build, pos_scale(pos_of(shape->size), 0.5)); break;
    case ORR_CAPSULE: add_piece(build, (orr_pos[]){{-half, 0.0}, {half, 0.0}}, 2); break;
    default: add_piece(build, &origin.at, 1); break;
    }
    return fault_in("shape", NULL);
}

orr_refusal orr_plan_geometry(const orr_body_def *def, void *scratch, orr_geometry_plan *plan) {
    builder build = {.scratch = scratch};
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        orr_refusal refusal = add_shape(&build, &shape);
        if (def->shape == ORR_COMPOUND) refusal.shape = (int32_t)i;
        if (refusal.field) return refusal;
        if (def->type == ORR_DYNAMIC && build.used.pieces > ORR_DYNAMIC_PIECES_MAX)
            return fault_in("shapes", "must make at most 8,192 convex pieces on a dynamic body");
        if (build.used.pieces > ORR_PIECES_MAX)
            return fault_in("shapes", "must make at most 524,288 convex pieces and edges of chains");
        build.used.points += shape.point_count;
        build.used.holes += shape.hole_count;
        for (uint32_t hole = 0; hole < shape.hole_count; hole++) build.used.points += shape.holes[hole].point_count;
    }
    *plan = build.used;
    return fault_in("shapes", NULL);
}

/// Where the parts of a geometry begin in its block.
typedef struct layout {
    size_t mass_data, pieces, hulls, nodes, vertices, shapes, holes, points, end;
} layout;

static layout lay_out(const orr_body_def *def, orr_geometry_plan plan, const orr_geometry *lender) {
    const size_t alignment = _Alignof(orr_piece);
    const size_t shapes = lender && lender->compound ? 0 : orr_count_shapes(def);
    layout at = {.mass_data = sizeof(orr_geometry)};
    at.pieces = (at.mass_data + sizeof(orr_mass_data) + alignment - 1) / alignment * alignment;
    at.hulls = at.pieces + plan.pieces * sizeof(orr_piece);
    at.nodes = at.hulls + (def->type == ORR_DYNAMIC ? (size_t)plan.pieces + plan.vertices : 0) * sizeof(orr_quad);
    at.vertices = at.nodes + (2 * (size_t)plan.pieces - 1) * sizeof(orr_piece_node);
    at.shapes = at.vertices + plan.vertices * sizeof(orr_vertex);
    at.holes = at.shapes + shapes * sizeof(orr_shape_def);
    at.points = at.holes + (lender ? 0 : plan.holes * sizeof(orr_hole));
    at.end = at.points + (lender ? 0 : plan.points * sizeof(orr_vec2));
    return at;
}

size_t orr_geometry_bytes(const orr_body_def *def, orr_geometry_plan plan, const orr_geometry *lender) {
    return lay_out(def, plan, lender).end;
}

static void *part_of(void *block, size_t offset) {
    return (char *)block + offset;
}

static const orr_vec2 *copy_points(orr_vec2 **next, const orr_vec2 *points, uint32_t count) {
    const orr_vec2 *copy = count > 0 ? *next : NULL;
    for (uint32_t i = 0; i < count; i++) *(*next)++ = vec_add(points[i], (orr_vec2){0});
    return copy;
}

static const orr_shape_def *store_shapes(void *block, layout at, const orr_body_def *def, const orr_geometry *lender) {
    if (lender && lender->compound) return lender->shapes;
    orr_shape_def *shapes = part_of(block, at.shapes);
    orr_hole *holes = part_of(block, at.holes);
    orr_vec2 *points = part_of(block, at.points);
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def given = shapes[i] = orr_shape_at(def, i);
        shapes[i].points = lender ? lender->shapes->points : copy_points(&points, given.points, given.point_count);
        if (given.hole_count > 0) shapes[i].holes = lender ? lender->shapes->holes : holes;
        for (uint32_t hole = 0; !lender && hole < given.hole_count; hole++) {
            const uint32_t count = given.holes[hole].point_count;
            *holes++ = (orr_hole){copy_points(&points, given.holes[hole].points, count), count};
        }
    }
    return shapes;
}

static void write_hulls(const orr_geometry *geometry, orr_quad *next) {
    const orr_pos centre_of_mass = geometry->mass_data->centre;
    for (const orr_piece *piece = geometry->pieces; piece < geometry->pieces + geometry->piece_count; piece++) {
        const orr_vec2 centre = vec_of(pos_sub(piece->centre, centre_of_mass));
        *next++ = (orr_quad){centre.x, centre.y, piece->radius, piece->outer_radius};
        for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
            const orr_vec2 at = vec_of(pos_sub(geometry->vertices[i].at, centre_of_mass));
            const orr_vec2 normal = vec_of(orr_edge_normal(&geometry->vertices[i]));
            *next++ = (orr_quad){at.x, at.y, normal.x, normal.y};
        }
    }
}

orr_geometry *orr_build_geometry(void *block, const orr_body_def *def, orr_geometry_plan plan,
                                 const orr_geometry *lender, void *scratch) {
    const layout at = lay_out(def, plan, lender);
    const bool compound = def->shape == ORR_COMPOUND;
    orr_geometry *geometry = block;
    orr_mass_data *mass_data = part_of(block, at.mass_data);
    orr_piece_node *nodes = part_of(block, at.nodes);
    builder build = {.scratch = scratch,
                     .geometry = geometry,
                     .pieces = part_of(block, at.pieces),
                     .vertices = part_of(block, at.vertices)};
    *geometry = (orr_geometry){.mass_data = mass_data,
                               .pieces = build.pieces,
                               .vertices = build.vertices,
                               .nodes = nodes,
                               .hulls = part_of(block, at.hulls),
                               .piece_count = plan.pieces,
                               .vertex_count = plan.vertices,
                               .node_count = 2 * plan.pieces - 1,
                               .shapes = store_shapes(block, at, def, lender),
                               .shape_count = orr_count_shapes(def),
                               .density = compound ? def->density : 1.0f,
                               .center_of_mass = def->center_of_mass,
                               .compound = compound,
                               .dynamic = def->type == ORR_DYNAMIC,
                               .sensor = compound && def->sensor,
                               .has_center_of_mass = def->has_center_of_mass,
                               .summary = orr_summarise_shapes(def)};
    for (uint32_t i = 0; i < geometry->shape_count; i++) {
        const orr_shape_def *shape = &geometry->shapes[i];
        build.blank = (orr_piece){.radius = shape->radius,
                                  .shape = i,
                                  .has_mass = orr_shape_has_mass(shape, geometry->sensor, geometry->summary)};
        build.frame = (orr_shape_proxy){.pos = pos_of(shape->pos), .rot = orr_make_rot((double)shape->angle)};
        add_shape(&build, shape);
    }
    assert(build.used.pieces == plan.pieces && build.used.vertices == plan.vertices);
    orr_build_piece_tree(nodes, build.pieces, plan.pieces);
    orr_mark_flat_edges(geometry, build.pieces);
    *mass_data = orr_compute_mass_data(geometry, def);
    if (geometry->dynamic) write_hulls(geometry, part_of(block, at.hulls));
    return geometry;
}

const orr_geometry *orr_make_rectangle(orr_rectangle *storage, orr_pos half_size) {
    storage->geometry = orr_point_geometry;
    storage->geometry.pieces = &storage->piece;
    storage->geometry.vertices = storage->vertices;
    storage->geometry.nodes = &storage->node;
    storage->geometry.vertex_count = 4;
    builder build = {.geometry = &storage->geometry,
                     .pieces = &storage->piece,
                     .vertices = storage->vertices,
                     .blank = {.has_mass = true},
                     .frame = {.rot = {1.0, 0.0}}};
    add_rectangle(&build, half_size);
    orr_build_piece_tree(&storage->node, &storage->piece, 1);
    return &storage->geometry;
}
