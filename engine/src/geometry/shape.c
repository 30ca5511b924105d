#include "geometry/shape.h"

#include <string.h>

#include "geometry/decompose.h"

static const orr_vertex origin = {.along = {1.0, 0.0}};
static const orr_piece origin_piece = {.after = 1, .count = 1};
static const orr_mass_data origin_mass_data;
const orr_geometry orr_point_geometry = {.mass_data = (orr_mass_data *)&origin_mass_data,
                                         .pieces = &origin_piece,
                                         .vertices = &origin,
                                         .piece_count = 1,
                                         .vertex_count = 1};

typedef struct builder {
    orr_geometry *geometry;
    orr_piece *pieces;
    orr_piece *leaves; ///< The far end of `pieces`: the tree grows over each leaf only after that has been read.
    orr_vertex *vertices;
    uint32_t leaf_count;
} builder;

static uint32_t points_in(const orr_body_def *def) {
    return orr_shape_has_points(def->shape) ? def->point_count : 0;
}

static uint32_t leaves_at_most(const orr_body_def *def) {
    return maxu(points_in(def), 1);
}

static uint32_t vertices_at_most(const orr_body_def *def) {
    return def->shape == ORR_POLYGON ? 3 * def->point_count : maxu(2 * points_in(def), 4);
}

static const char *count_error(const orr_body_def *def) {
    const uint32_t count = def->points ? def->point_count : 0;
    if (def->shape == ORR_SEGMENT) return count == 2 ? NULL : "must be two points for a segment";
    if (def->shape == ORR_POLYGON) {
        return count >= 3 && count <= ORR_POLYGON_MAX ? NULL : "must be 3 to 256 points for a polygon";
    }
    if (count < 2 || count > ORR_CHAIN_MAX) return "must be 2 to 65,535 points for a chain";
    return def->loop && count < 3 ? "must be at least 3 points for a loop" : NULL;
}

const char *orr_geometry_error(const orr_body_def *def) {
    if (!orr_shape_has_points(def->shape)) return NULL;
    const char *error = count_error(def);
    if (error) return error;
    const uint32_t count = def->point_count;
    const bool closed = def->shape == ORR_POLYGON || (def->shape == ORR_CHAIN && def->loop);
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos point = pos_of(def->points[i]);
        if (!(fabs(point.x) <= ORR_COORD_MAX && fabs(point.y) <= ORR_COORD_MAX)) return "must be within 100 km of pos";
    }
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos point = pos_of(def->points[i]);
        if (pos_length(pos_sub(point, pos_of(def->points[(i + 1) % count]))) >= 0.999e-3) continue;
        if (i + 1 < count) return "must each be at least 1 mm from the next";
        if (closed) return "must not end on the first point: the outline closes by itself";
    }
    if (def->shape != ORR_POLYGON) return NULL;
    const bool flat = fabs(orr_polygon_area(def->points, count)) < 1e-7;
    if (flat && count == 3) return "are degenerate: they enclose no area";
    if (!orr_polygon_crosses_itself(def->points, count)) return flat ? "are degenerate: they enclose no area" : NULL;
    return flat ? "make an outline that is degenerate or crosses itself" : "make an outline that crosses itself";
}

size_t orr_geometry_bytes(const orr_body_def *def) {
    if (!orr_shape_has_geometry(def->shape)) return 0;
    return sizeof(orr_geometry) + sizeof(orr_mass_data) + sizeof(orr_piece) * (2 * (size_t)leaves_at_most(def) + 1) +
           sizeof(orr_vertex) * vertices_at_most(def) + sizeof(orr_vec2) * points_in(def);
}

static void add_leaf(void *context, const orr_pos *points, uint32_t count) {
    builder *build = context;
    orr_geometry *geometry = build->geometry;
    orr_piece leaf = {.aabb = ORR_AABB_EMPTY, .first = geometry->vertex_count, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos edge = pos_sub(points[(i + 1) % count], points[i]);
        const double length = pos_length(edge);
        const orr_pos along = length > 0.0 ? (orr_pos){edge.x / length, edge.y / length} : origin.along;
        build->vertices[geometry->vertex_count++] = (orr_vertex){points[i], along, length};
        leaf.aabb = aabb_union(leaf.aabb, aabb_around(points[i], 0.0f));
        geometry->extent = maxf(geometry->extent, (float)pos_length(points[i]) * 1.000001f);
    }
    build->leaves[build->leaf_count++] = leaf;
}

static void add_rectangle(builder *build, orr_pos half) {
    add_leaf(build, (orr_pos[]){{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}}, 4);
}

double orr_area_of(const orr_body_def *def) {
    const double radius = (double)def->radius;
    double area = ORR_PI * radius * radius;
    if (def->shape == ORR_BOX)
        area += (double)def->size.x * (double)def->size.y + 2 * radius * (double)(def->size.x + def->size.y);
    if (def->shape == ORR_CAPSULE) area += 2 * radius * (double)def->length;
    if (def->shape != ORR_POLYGON) return area;
    for (uint32_t i = 0; i < def->point_count; i++) {
        area += radius * pos_length(pos_sub(pos_of(def->points[i]), pos_of(def->points[(i + 1) % def->point_count])));
    }
    return area + fabs(orr_polygon_area(def->points, def->point_count));
}

static void add_edges(builder *build, const orr_vec2 *points, uint32_t count, bool loop) {
    for (uint32_t i = 0; i < (loop ? count : count - 1); i++) {
        add_leaf(build, (orr_pos[]){pos_of(points[i]), pos_of(points[(i + 1) % count])}, 2);
    }
}

// Leaves that follow each other are near each other, so halving the list makes a good tree.
// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count.
static orr_aabb build_tree(builder *build, uint32_t first, uint32_t count) {
    const uint32_t index = build->geometry->piece_count++;
    orr_piece node = {.aabb = ORR_AABB_EMPTY};
    if (count == 1) node = build->leaves[first];
    if (count > 1) {
        const orr_aabb left = build_tree(build, first, count / 2);
        node.aabb = aabb_union(left, build_tree(build, first + count / 2, count - count / 2));
    }
    node.after = build->geometry->piece_count;
    build->pieces[index] = node;
    return node.aabb;
}

orr_geometry *orr_build_geometry(void *block, size_t bytes, const orr_body_def *def) {
    orr_geometry *geometry = block;
    const uint32_t leaves = leaves_at_most(def);
    orr_mass_data *mass_data = (orr_mass_data *)(geometry + 1);
    orr_piece *pieces = (orr_piece *)block + (sizeof *geometry + sizeof *mass_data) / sizeof(orr_piece) + 1;
    orr_vertex *vertices = (orr_vertex *)(pieces + 2 * (size_t)leaves);
    orr_vec2 *points = (orr_vec2 *)(vertices + vertices_at_most(def));
    *geometry = (orr_geometry){.mass_data = mass_data,
                               .pieces = pieces,
                               .vertices = vertices,
                               .point_count = points_in(def),
                               .shape = (uint8_t)def->shape,
                               .bytes = bytes};
    for (uint32_t i = 0; i < geometry->point_count; i++) points[i] = vec_add(def->points[i], (orr_vec2){0});
    if (geometry->point_count > 0) geometry->points = points;
    geometry->loop = def->shape == ORR_CHAIN && def->loop;

    builder build = {geometry, pieces, pieces + leaves, vertices, 0};
    if (def->shape == ORR_BOX) {
        geometry->size = def->size;
        add_rectangle(&build, pos_scale(pos_of(def->size), 0.5));
    } else if (def->shape == ORR_CAPSULE) {
        geometry->length = def->length;
        add_leaf(&build, (orr_pos[]){{(double)-def->length / 2, 0.0}, {(double)def->length / 2, 0.0}}, 2);
    } else if (def->shape == ORR_POLYGON) {
        orr_decompose_polygon(points, def->point_count, add_leaf, &build);
    } else {
        add_edges(&build, points, def->point_count, geometry->loop);
    }
    build_tree(&build, 0, build.leaf_count);
    return geometry;
}

const orr_geometry *orr_make_rectangle(orr_rectangle *storage, orr_pos half_size) {
    storage->geometry = (orr_geometry){.pieces = &storage->piece, .vertices = storage->vertices};
    builder build = {&storage->geometry, &storage->piece, &storage->piece, storage->vertices, 0};
    add_rectangle(&build, half_size);
    build_tree(&build, 0, 1);
    return &storage->geometry;
}

bool orr_geometry_matches(const orr_geometry *geometry, const orr_body_def *def) {
    if (def->shape == ORR_BOX) return geometry->size.x == def->size.x && geometry->size.y == def->size.y;
    if (def->shape == ORR_CAPSULE) return geometry->length == def->length;
    if (!orr_shape_has_points(def->shape)) return true;
    if (!def->points || def->point_count != geometry->point_count) return false;
    if (def->shape == ORR_CHAIN && def->loop != geometry->loop) return false;
    return def->points == geometry->points ||
           memcmp(def->points, geometry->points, def->point_count * sizeof *def->points) == 0;
}
