#include "geometry/shape_def.h"

orr_shape_def orr_shape_def_default(void) {
    return (orr_shape_def){.radius = ORR_UNSET,
                           .size = {1.0f, 1.0f},
                           .length = 1.0f,
                           .density = 1.0f,
                           .restitution = ORR_UNSET,
                           .friction = ORR_UNSET,
                           .rolling_resistance = ORR_UNSET,
                           .category = 1,
                           .mask = UINT32_MAX};
}

static orr_vec2 tidy_vec(orr_vec2 vec) {
    return vec_add(vec, (orr_vec2){0});
}

static orr_shape_def tidy(const orr_shape_def *given) {
    orr_shape_def shape = orr_shape_def_default();
    shape.shape = given->shape;
    shape.pos = tidy_vec(given->pos);
    shape.angle = given->angle + 0.0f;
    shape.radius = given->radius == ORR_UNSET ? orr_default_radius(given->shape) : given->radius + 0.0f;
    if (given->shape == ORR_BOX) shape.size = given->size;
    if (given->shape == ORR_CAPSULE) shape.length = given->length;
    if (orr_shape_has_points(given->shape)) {
        shape.points = given->points;
        shape.point_count = given->point_count;
    }
    shape.loop = given->shape == ORR_CHAIN && given->loop;
    shape.holes = given->hole_count > 0 ? given->holes : NULL;
    shape.hole_count = given->hole_count;

    const uint32_t own = shape.own = given->own;
    if (own & ORR_OWN_DENSITY) shape.density = given->density;
    if (own & ORR_OWN_RESTITUTION) shape.restitution = given->restitution + 0.0f;
    if (own & ORR_OWN_FRICTION) shape.friction = given->friction + 0.0f;
    if (own & ORR_OWN_ROLLING_RESISTANCE) shape.rolling_resistance = given->rolling_resistance + 0.0f;
    if (own & ORR_OWN_SENSOR) shape.sensor = given->sensor;
    if (own & ORR_OWN_CATEGORY) shape.category = given->category;
    if (own & ORR_OWN_MASK) shape.mask = given->mask;
    if (own & ORR_OWN_GROUP) shape.group = given->group;
    if (own & ORR_OWN_ONE_WAY) shape.one_way = tidy_vec(given->one_way);
    if (own & ORR_OWN_SURFACE_SPEED) shape.surface_speed = given->surface_speed + 0.0f;
    return shape;
}

orr_shape_def orr_shape_at(const orr_body_def *def, uint32_t index) {
    if (def->shape == ORR_COMPOUND) return tidy(&def->shapes[index]);
    return tidy(&(orr_shape_def){.shape = def->shape,
                                 .radius = def->radius,
                                 .size = def->size,
                                 .length = def->length,
                                 .points = def->points,
                                 .point_count = def->point_count,
                                 .loop = def->loop,
                                 .holes = def->holes,
                                 .hole_count = def->hole_count});
}

orr_shape_summary orr_summarise_shapes(const orr_body_def *def) {
    orr_shape_summary summary = {0};
    for (uint32_t i = 0; def->shape == ORR_COMPOUND && i < def->shape_count; i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        const bool sensor = orr_is_sensor_shape(&shape, def->sensor);
        const bool inherits = !(shape.own & ORR_OWN_ROLLING_RESISTANCE);
        summary.own |= (uint16_t)shape.own;
        summary.any_sensor |= sensor;
        summary.any_solid |= !sensor;
        summary.one_way_or_conveyor |= !vec_is_zero(shape.one_way) || shape.surface_speed != 0.0f;
        summary.restitution |= shape.restitution > 0.0f;
        summary.rolling_resistance |= shape.rolling_resistance > 0.0f;
        summary.unset_circle |= shape.shape == ORR_CIRCLE && !inherits && shape.rolling_resistance == ORR_UNSET;
        summary.inheriting_circle |= shape.shape == ORR_CIRCLE && inherits;
    }
    return summary;
}

static bool same_vec(orr_vec2 a, orr_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

// In these comparisons `given` has not been checked, so its pointers may be NULL.

static bool same_points(const orr_vec2 *stored, const orr_vec2 *given, uint32_t count) {
    for (uint32_t i = 0; stored != given && i < count; i++) {
        if (!given || !same_vec(stored[i], given[i])) return false;
    }
    return true;
}

static bool same_outline(const orr_shape_def *stored, const orr_shape_def *given) {
    if (stored->point_count != given->point_count || stored->hole_count != given->hole_count) return false;
    for (uint32_t i = 0; stored->holes != given->holes && i < stored->hole_count; i++) {
        const orr_hole *hole = &stored->holes[i];
        if (!given->holes || hole->point_count != given->holes[i].point_count ||
            !same_points(hole->points, given->holes[i].points, hole->point_count)) {
            return false;
        }
    }
    return same_points(stored->points, given->points, stored->point_count);
}

static bool same_shape(const orr_shape_def *a, const orr_shape_def *b) {
    return a->shape == b->shape && same_vec(a->pos, b->pos) && a->angle == b->angle && a->radius == b->radius &&
           same_vec(a->size, b->size) && a->length == b->length && a->loop == b->loop && a->own == b->own &&
           a->density == b->density && a->restitution == b->restitution && a->friction == b->friction &&
           a->rolling_resistance == b->rolling_resistance && a->sensor == b->sensor && a->category == b->category &&
           a->mask == b->mask && a->group == b->group && same_vec(a->one_way, b->one_way) &&
           a->surface_speed == b->surface_speed && same_outline(a, b);
}

static bool same_shapes(const orr_geometry *geometry, const orr_body_def *def) {
    if (geometry->compound != (def->shape == ORR_COMPOUND) || geometry->shape_count != orr_count_shapes(def))
        return false;
    if (geometry->compound && def->shapes == geometry->shapes) return true;
    for (uint32_t i = 0; i < geometry->shape_count; i++) {
        const orr_shape_def given = orr_shape_at(def, i);
        if (!same_shape(&geometry->shapes[i], &given)) return false;
    }
    return true;
}

bool orr_geometry_matches(const orr_geometry *geometry, const orr_body_def *def) {
    if (geometry == &orr_point_geometry || !orr_needs_geometry(def))
        return geometry == &orr_point_geometry && !orr_needs_geometry(def);
    if (geometry->compound && (geometry->density != def->density || geometry->sensor != def->sensor)) return false;
    return geometry->dynamic == (def->type == ORR_DYNAMIC) && geometry->has_center_of_mass == def->has_center_of_mass &&
           same_vec(geometry->center_of_mass, def->center_of_mass) && same_shapes(geometry, def);
}

bool orr_geometry_can_lend(const orr_geometry *geometry, const orr_body_def *def) {
    if (geometry->compound || def->shape == ORR_COMPOUND) return same_shapes(geometry, def);
    const orr_shape_def given = orr_shape_at(def, 0);
    return given.point_count > 0 && same_outline(geometry->shapes, &given);
}

void orr_read_geometry(const orr_geometry *geometry, orr_body_def *def) {
    def->density = geometry->density;
    def->has_center_of_mass = geometry->has_center_of_mass;
    def->center_of_mass = geometry->center_of_mass;
    if (geometry->compound) {
        def->shapes = geometry->shapes;
        def->shape_count = geometry->shape_count;
    } else {
        def->points = geometry->shapes->points;
        def->holes = geometry->shapes->holes;
        def->hole_count = geometry->shapes->hole_count;
    }
}

static uint32_t mix(uint32_t hash, orr_vec2 vec) {
    uint64_t bits;
    vec = tidy_vec(vec);
    memcpy(&bits, &vec, sizeof bits);
    return (uint32_t)((bits ^ bits >> 29 ^ hash) * 0x9E3779B97F4A7C15u >> 32);
}

uint32_t orr_hash_shapes(const orr_body_def *def) {
    uint32_t hash = mix(def->type == ORR_DYNAMIC, def->center_of_mass);
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        hash = mix(mix(mix(hash, shape.pos), shape.size), (orr_vec2){shape.radius, shape.length + shape.angle});
        for (uint32_t point = 0; point < shape.point_count; point++) hash = mix(hash, shape.points[point]);
    }
    return hash;
}
