#include "save/shape_records.h"

#include "save/from_records.h"
#include "world/input_checks.h"

static void transfer_points(orr_stream *stream, const orr_vec2 *points, uint32_t count) {
    if (count > 0) orr_transfer(stream, points, count * sizeof *points);
}

static void transfer_holes(orr_stream *stream, const orr_shape_def *shape) {
    for (uint32_t i = 0; i < shape->hole_count; i++) {
        ORR_TRANSFER(stream, shape->holes[i].point_count);
        transfer_points(stream, shape->holes[i].points, shape->holes[i].point_count);
    }
}

static shapes_record shapes_record_of(const orr_body_props *props, const orr_geometry *geometry) {
    shapes_record record = {.group = props->group,
                            .inertia = props->inertia,
                            .density = geometry->density,
                            .has_center_of_mass = geometry->has_center_of_mass,
                            .center_of_mass = geometry->center_of_mass,
                            .shape_count = geometry->compound ? geometry->shape_count : 0};
    for (const orr_shape_def *shape = geometry->shapes; shape < geometry->shapes + geometry->shape_count; shape++) {
        if (geometry->compound) record.point_count += shape->point_count;
        record.hole_count += shape->hole_count;
        for (uint32_t i = 0; i < shape->hole_count; i++) record.point_count += shape->holes[i].point_count;
    }
    return record;
}

orr_stream orr_transfer_shapes(orr_stream stream, const orr_world *world, uint32_t slot) {
    const orr_geometry *geometry = world->state.geometry[slot];
    const shapes_record head = shapes_record_of(&world->state.props[slot], geometry);
    ORR_TRANSFER(&stream, head);
    if (!geometry->compound) transfer_holes(&stream, geometry->shapes);
    for (uint32_t i = 0; i < head.shape_count; i++) {
        const orr_shape_def *def = &geometry->shapes[i];
        shape_record record;
        RECORDED_SHAPE_PROPERTIES(RECORD_FROM_DEF)
        ORR_TRANSFER(&stream, record);
        transfer_points(&stream, def->points, def->point_count);
        transfer_holes(&stream, def);
    }
    return stream;
}

/// The scratch memory that is left for holes and points.
typedef struct room {
    orr_hole *holes;
    orr_vec2 *points;
    uint64_t hole_count, point_count;
} room;

static orr_status read_points(orr_stream *stream, room *left, uint32_t count, const orr_vec2 **points) {
    REQUIRE(count <= left->point_count && count <= orr_bytes_left(stream) / sizeof **points);
    if (count > 0) orr_read(stream, left->points, count * sizeof **points);
    *points = left->points;
    left->points += count;
    left->point_count -= count;
    return ORR_OK;
}

static orr_status read_holes(orr_stream *stream, room *left, uint32_t count, const orr_hole **holes) {
    REQUIRE(count <= left->hole_count);
    *holes = left->holes;
    for (uint32_t i = 0; i < count; i++) {
        orr_hole *hole = left->holes++;
        hole->point_count = 0;
        ORR_READ(stream, hole->point_count);
        ORR_TRY(read_points(stream, left, hole->point_count, &hole->points));
    }
    left->hole_count -= count;
    return ORR_OK;
}

static orr_status read_shape(orr_stream *stream, room *left, orr_shape_def *shape) {
    shape_record bytes = {0};
    const shape_record *record = &bytes;
    REQUIRE(sizeof bytes <= orr_bytes_left(stream));
    ORR_READ(stream, bytes);
    orr_shape_def def = orr_shape_def_default();
    RECORDED_SHAPE_PROPERTIES(RECORD_TO_DEF)
    REQUIRE(def.point_count == 0 || orr_shape_has_points(def.shape));
    *shape = def;
    ORR_TRY(read_points(stream, left, def.point_count, &shape->points));
    return read_holes(stream, left, def.hole_count, &shape->holes);
}

orr_status orr_read_shapes(orr_world *world, orr_stream *points, orr_stream *shapes, orr_body_def *def) {
    shapes_record head = {.density = def->density};
    if (shapes) {
        ORR_READ(shapes, head);
        REQUIRE(head.shape_count * (uint64_t)sizeof(shape_record) + head.hole_count * (uint64_t)sizeof(uint32_t) +
                    head.point_count * (uint64_t)sizeof(orr_vec2) <=
                orr_bytes_left(shapes));
    }
    REQUIRE(def->point_count <= ORR_CHAIN_MAX && def->point_count * sizeof(orr_vec2) <= orr_bytes_left(points));
    REQUIRE(head.shape_count <= ORR_SHAPES_MAX && head.point_count <= ORR_BODY_POINTS_MAX &&
            head.hole_count <= head.point_count);

    room left = {.hole_count = head.hole_count, .point_count = (uint64_t)def->point_count + head.point_count};
    const uint64_t bytes = head.shape_count * (uint64_t)sizeof(orr_shape_def) + left.hole_count * sizeof(orr_hole) +
                           left.point_count * sizeof(orr_vec2);
    if (!ORR_FITS_SO_FAR(&world->memory, world->scratch.keys, (bytes + 7) / 8)) return ORR_NEEDS_ROOM;
    orr_shape_def *entries = (void *)world->scratch.keys.at;
    left.holes = (void *)(entries + head.shape_count);
    left.points = (void *)(left.holes + head.hole_count);

    def->group = head.group;
    def->inertia = head.inertia;
    def->density = head.density;
    def->has_center_of_mass = head.has_center_of_mass != 0;
    def->center_of_mass = head.center_of_mass;
    def->shapes = entries;
    def->shape_count = head.shape_count;
    def->hole_count = head.shape_count > 0 ? 0 : head.hole_count;
    ORR_TRY(read_points(points, &left, def->point_count, &def->points));
    if (!shapes) return ORR_OK;
    ORR_TRY(read_holes(shapes, &left, def->hole_count, &def->holes));
    for (uint32_t i = 0; i < head.shape_count; i++) ORR_TRY(read_shape(shapes, &left, &entries[i]));
    REQUIRE(left.hole_count == 0 && left.point_count == 0);
    return ORR_OK;
}
