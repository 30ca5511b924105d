#include "world/input_checks.h"
#include "geometry/shape_def.h"
#include "world/world.h"

typedef struct range {
    size_t offset;
    float low, high;
    bool optional;
    const char *field, *reason;
} range;

#define REQUIRED(type, member, name, low, high, reason)                                                                \
    { offsetof(type, member), (float)(low), (float)(high), false, name, reason }
#define OPTIONAL(type, member, low, high, reason)                                                                      \
    { offsetof(type, member), (float)(low), (float)(high), true, #member, reason }
#define WITHIN(type, member, name, most, reason) REQUIRED(type, member, name, -(most), most, reason)

static const range settings_ranges[] = {
    WITHIN(orr_settings, gravity.x, "gravity", ORR_ACCEL_MAX, "must be within 1e6 m/s2"),
    WITHIN(orr_settings, gravity.y, "gravity", ORR_ACCEL_MAX, "must be within 1e6 m/s2"),
    REQUIRED(orr_settings, air_drag, "air_drag", 0, ORR_DRAG_MAX, "must be from 0 to 1e6 per second"),
    OPTIONAL(orr_settings, bounce_threshold, 0, ORR_SPEED_MAX, "must be from 0 to 10 km/s"),
    {0},
};

// A body and a shape of a compound both have these fields.
#define SHAPE_RANGES(type)                                                                                             \
    OPTIONAL(type, radius, 0, ORR_RADIUS_MAX, "must be at most 10 km, and not negative"),                              \
        OPTIONAL(type, restitution, 0, 1, "must be from 0 to 1"),                                                      \
        OPTIONAL(type, friction, 0, ORR_FRICTION_MAX, "must be from 0 to 1,000"),                                      \
        OPTIONAL(type, rolling_resistance, 0, ORR_FRICTION_MAX, "must be from 0 to 1,000"),                            \
        WITHIN(type, one_way.x, "one_way", ORR_DIRECTION_MAX, "must be a direction, within 1e6"),                      \
        WITHIN(type, one_way.y, "one_way", ORR_DIRECTION_MAX, "must be a direction, within 1e6"),                      \
        WITHIN(type, surface_speed, "surface_speed", ORR_SPEED_MAX, "must be within 10 km/s")

static const char density_reason[] = "must be above 0 and at most 1e15 kg/m2";
static const char offset_reason[] = "must be within 100 km of the body's origin on each axis";

static const range shape_ranges[] = {
    SHAPE_RANGES(orr_shape_def),
    WITHIN(orr_shape_def, pos.x, "pos", ORR_COORD_MAX, offset_reason),
    WITHIN(orr_shape_def, pos.y, "pos", ORR_COORD_MAX, offset_reason),
    WITHIN(orr_shape_def, angle, "angle", ORR_ANGLE_MAX, "must be within 1e6 radians"),
    REQUIRED(orr_shape_def, density, "density", ORR_POSITIVE_MIN, ORR_DENSITY_MAX, density_reason),
    {0},
};

static const range body_ranges[] = {
    SHAPE_RANGES(orr_body_def),
    WITHIN(orr_body_def, force.x, "force", ORR_FORCE_MAX, "must be within 1e15 N"),
    WITHIN(orr_body_def, force.y, "force", ORR_FORCE_MAX, "must be within 1e15 N"),
    WITHIN(orr_body_def, torque, "torque", ORR_FORCE_MAX, "must be within 1e15 N m"),
    WITHIN(orr_body_def, gravity_scale, "gravity_scale", ORR_GRAVITY_SCALE_MAX, "must be within 1,000"),
    OPTIONAL(orr_body_def, max_speed, 0, ORR_SPEED_MAX, "must be from 0 to 10 km/s"),
    OPTIONAL(orr_body_def, drag, 0, ORR_DRAG_MAX, "must be from 0 to 1e6 per second"),
    OPTIONAL(orr_body_def, spin_drag, 0, ORR_DRAG_MAX, "must be from 0 to 1e6 per second"),
    REQUIRED(orr_body_def, ground_friction, "ground_friction", 0, ORR_ACCEL_MAX, "must be from 0 to 1e6 m/s2"),
    WITHIN(orr_body_def, attraction, "attraction", ORR_ATTRACTION_MAX, "must be within 1e15 m3/s2"),
    {0},
};

static const range character_ranges[] = {
    REQUIRED(orr_character_def, max_slope, "max_slope", 0, ORR_SLOPE_MAX, "must be from 0 to 1.5 radians"),
    REQUIRED(orr_character_def, step, "step", 0, ORR_STEP_MAX, "must be from 0 to 10 km"),
    REQUIRED(orr_character_def, accel, "accel", 0, ORR_ACCEL_MAX, "must be from 0 to 1e6 m/s2"),
    REQUIRED(orr_character_def, air_accel, "air_accel", 0, ORR_ACCEL_MAX, "must be from 0 to 1e6 m/s2"),
    WITHIN(orr_character_def, speed, "speed", ORR_SPEED_MAX, "must be within 10 km/s"),
    {0},
};

static const range link_ranges[] = {
    OPTIONAL(orr_link_def, length, 0, ORR_REACH_MAX, "must be from 0 to 300 km"),
    REQUIRED(orr_link_def, compliance, "compliance", 0, ORR_COMPLIANCE_MAX, "must be from 0 to 1e6 m/N"),
    REQUIRED(orr_link_def, frequency, "frequency", ORR_POSITIVE_MIN, ORR_FREQUENCY_MAX,
             "must be above 0 and at most 1e6 Hz"),
    REQUIRED(orr_link_def, damping, "damping", 0, ORR_DAMPING_MAX, "must be from 0 to 1,000"),
    OPTIONAL(orr_link_def, break_force, ORR_POSITIVE_MIN, ORR_BREAK_FORCE_MAX, "must be above 0 N"),
    WITHIN(orr_link_def, at_a.x, "at_a", ORR_REACH_MAX, "must be within 300 km"),
    WITHIN(orr_link_def, at_a.y, "at_a", ORR_REACH_MAX, "must be within 300 km"),
    WITHIN(orr_link_def, at_b.x, "at_b", ORR_REACH_MAX, "must be within 300 km"),
    WITHIN(orr_link_def, at_b.y, "at_b", ORR_REACH_MAX, "must be within 300 km"),
    WITHIN(orr_link_def, angle, "angle", ORR_ANGLE_MAX, "must be within 1e6 radians"),
    WITHIN(orr_link_def, axis.x, "axis", ORR_DIRECTION_MAX, "must be a direction, within 1e6"),
    WITHIN(orr_link_def, axis.y, "axis", ORR_DIRECTION_MAX, "must be a direction, within 1e6"),
    WITHIN(orr_link_def, lower, "lower", ORR_REACH_MAX, "must be within 300,000"),
    WITHIN(orr_link_def, upper, "upper", ORR_REACH_MAX, "must be within 300,000"),
    WITHIN(orr_link_def, motor_speed, "motor_speed", ORR_SPEED_MAX, "must be within 10,000"),
    REQUIRED(orr_link_def, max_motor_force, "max_motor_force", 0, ORR_FORCE_MAX, "must be from 0 to 1e15"),
    REQUIRED(orr_link_def, area, "area", 0, ORR_AREA_MAX, "must be from 0 to 4e10 m2"),
    {0},
};

/// The fields of springs on joints, and of gears, pulleys and motors.
static const range joint_ranges[] = {
    WITHIN(orr_link_def, target, "target", ORR_REACH_MAX, "must be within 300,000"),
    REQUIRED(orr_link_def, stiffness, "stiffness", 0, ORR_STIFFNESS_MAX, "must be from 0 to 1e15"),
    WITHIN(orr_link_def, ratio, "ratio", ORR_RATIO_MAX, "must be within 1e6"),
    WITHIN(orr_link_def, vel.x, "vel", ORR_SPEED_MAX, "must be within 10 km/s"),
    WITHIN(orr_link_def, vel.y, "vel", ORR_SPEED_MAX, "must be within 10 km/s"),
    WITHIN(orr_link_def, spin, "spin", ORR_SPIN_MAX, "must be within 10,000 rad/s"),
    REQUIRED(orr_link_def, max_force, "max_force", 0, ORR_FORCE_MAX, "must be from 0 to 1e15 N"),
    REQUIRED(orr_link_def, max_torque, "max_torque", 0, ORR_FORCE_MAX, "must be from 0 to 1e15 N m"),
    {0},
};

static const range grab_ranges[] = {
    WITHIN(orr_grab_def, local.x, "local", ORR_REACH_MAX, "must be within 300 km"),
    WITHIN(orr_grab_def, local.y, "local", ORR_REACH_MAX, "must be within 300 km"),
    REQUIRED(orr_grab_def, frequency, "frequency", ORR_POSITIVE_MIN, ORR_FREQUENCY_MAX,
             "must be above 0 and at most 1e6 Hz"),
    OPTIONAL(orr_grab_def, max_force, 0, ORR_FORCE_MAX, "must be from 0 to 1e15 N"),
    {0},
};

// Comparisons are written so that NaN fails them.
static bool is_within(float value, float low, float high) {
    return value >= low && value <= high;
}

bool orr_float_in_range(double value, double low, double high) {
    return is_within((float)value, (float)low, (float)high);
}

// Rounding each axis to a float, and then the squares and their sum, adds less than 3e-7 of the square.
bool orr_vel_in_range(orr_vec2 vel) {
    return vec_dot(vel, vel) <= ORR_SPEED_MAX * ORR_SPEED_MAX * (1.0f + 4e-7f);
}

static float field_of(const void *def, const range *row) {
    return *(const float *)((const char *)def + row->offset);
}

// Inlined and unrolled, this loop reads no table. A restore runs it for every link.
static inline void clear_negative_zeros(void *def, const range *ranges) {
#pragma GCC unroll 20
    for (const range *row = ranges; row->field; row++)
        *(float *)((char *)def + row->offset) = field_of(def, row) + 0.0f;
}

static orr_status check_ranges(orr_world *world, const void *def, const range *ranges) {
    if (!def) return orr_refuse(world, "def", "must not be NULL");
    for (const range *row = ranges; row->field; row++) {
        const float value = field_of(def, row);
        if (is_within(value, row->low, row->high)) continue;
        if (!(row->optional && value == ORR_UNSET)) return orr_refuse(world, row->field, row->reason);
    }
    return ORR_OK;
}

orr_status orr_check_new_id(orr_world *world, const uint64_t *id, uint64_t last) {
    if (!id) return orr_refuse(world, "id", "must not be NULL");
    return last < ORR_COUNT_MAX ? ORR_OK : orr_refuse(world, "id", "would be above 2^53: the world has none left");
}

orr_status orr_check_pos(orr_world *world, const char *field, orr_pos pos) {
    if (fabs(pos.x) <= ORR_COORD_MAX && fabs(pos.y) <= ORR_COORD_MAX) return ORR_OK;
    return orr_refuse(world, field, "must be within 100 km of the origin on each axis");
}

orr_status orr_check_vel(orr_world *world, const char *field, orr_vec2 vel) {
    if (orr_vel_in_range(vel)) return ORR_OK;
    return orr_refuse(world, field, "must not give a speed above 10 km/s");
}

orr_status orr_check_settings(orr_world *world, const orr_settings *settings) {
    ORR_TRY(check_ranges(world, settings, settings_ranges));
    if (!(settings->rate >= 1.0 && settings->rate <= ORR_RATE_MAX))
        return orr_refuse(world, "rate", "must be from 1 to 10,000");
    if (settings->substeps < 1 || settings->substeps > ORR_PASSES_MAX)
        return orr_refuse(world, "substeps", "must be from 1 to 256");
    if (settings->iterations < 1 || settings->iterations > ORR_PASSES_MAX) {
        return orr_refuse(world, "iterations", "must be from 1 to 256");
    }
    const orr_bounds *bounds = &settings->bounds;
    if (!bounds->enabled) return ORR_OK;
    ORR_TRY(orr_check_pos(world, "bounds", bounds->min));
    ORR_TRY(orr_check_pos(world, "bounds", bounds->max));
    if (bounds->open > 15) return orr_refuse(world, "bounds", "has an open wall that does not exist");
    if (bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y) return ORR_OK;
    return orr_refuse(world, "bounds", "must have min below max on both axes");
}

orr_status orr_check_motion(orr_world *world, const orr_body_def *def) {
    ORR_TRY(orr_check_pos(world, "pos", def->pos));
    ORR_TRY(orr_check_vel(world, "vel", def->vel));
    if (!(fabsf(def->angle) <= (float)ORR_ANGLE_MAX)) return orr_refuse(world, "angle", "must be within 1e6 radians");
    return fabsf(def->spin) <= ORR_SPIN_MAX ? ORR_OK : orr_refuse(world, "spin", "must be within 10,000 rad/s");
}

static bool is_length(float length) {
    return orr_float_in_range(length, ORR_SIZE_MIN, ORR_SIZE_MAX);
}

static orr_status check_dimensions(orr_world *world, const orr_shape_def *def) {
    const bool needs_radius = def->shape == ORR_CIRCLE || def->shape == ORR_CAPSULE;
    if (needs_radius && !(def->radius >= ORR_RADIUS_MIN && def->radius <= ORR_RADIUS_MAX))
        return orr_refuse(world, "radius", "must be from 1 mm to 10 km");
    if (def->shape == ORR_BOX && !(is_length(def->size.x) && is_length(def->size.y)))
        return orr_refuse(world, "size", "must be from 1 mm to 200 km each way");
    if (def->shape == ORR_CAPSULE && !is_length(def->length))
        return orr_refuse(world, "length", "must be from 1 mm to 200 km");
    if (def->hole_count > 0 && def->shape != ORR_POLYGON) return orr_refuse(world, "holes", "are only for a polygon");
    return ORR_OK;
}

static bool is_offset(orr_vec2 point) {
    return fabsf(point.x) <= (float)ORR_COORD_MAX && fabsf(point.y) <= (float)ORR_COORD_MAX;
}

static orr_status check_offsets(orr_world *world, const char *field, const orr_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_offset(points[i])) return orr_refuse(world, field, "must be within 100 km of pos");
    }
    return ORR_OK;
}

static const char *count_error(const orr_shape_def *def) {
    const uint32_t count = def->points ? def->point_count : 0;
    if (def->shape == ORR_SEGMENT) return count == 2 ? NULL : "must be two points for a segment";
    if (def->shape == ORR_POLYGON)
        return count >= 3 && count <= ORR_POLYGON_MAX ? NULL : "must be 3 to 4,096 points for a polygon";
    if (count < 2 || count > ORR_CHAIN_MAX) return "must be 2 to 65,535 points for a chain";
    return def->loop && count < 3 ? "must be at least 3 points for a loop" : NULL;
}

/// Adds the number of a shape's points, with those of its holes, to `total`.
static orr_status check_points(orr_world *world, const orr_shape_def *def, uint64_t *total) {
    if (!orr_shape_has_points(def->shape)) return ORR_OK;
    const char *error = count_error(def);
    if (error) return orr_refuse(world, "points", error);
    ORR_TRY(check_offsets(world, "points", def->points, def->point_count));
    uint64_t count = def->point_count;
    for (uint32_t i = 0; i < def->hole_count; i++) {
        if (!def->holes || !def->holes[i].points || def->holes[i].point_count < 3)
            return orr_refuse(world, "holes", "must each have at least 3 points");
        count += def->holes[i].point_count;
        if (count > ORR_POLYGON_MAX) return orr_refuse(world, "holes", "must not take a polygon above 4,096 points");
        ORR_TRY(check_offsets(world, "holes", def->holes[i].points, def->holes[i].point_count));
    }
    *total += count;
    return ORR_OK;
}

static orr_status check_entry(orr_world *world, const orr_shape_def *def, orr_body_type type, uint64_t *points) {
    if ((unsigned)def->shape > ORR_CHAIN || def->shape == ORR_PARTICLE)
        return orr_refuse(world, "shape", "must be a circle, box, polygon, capsule, segment or chain");
    if (type == ORR_DYNAMIC && (def->shape == ORR_SEGMENT || def->shape == ORR_CHAIN))
        return orr_refuse(world, "shape", "can be a segment or a chain only on a static or kinematic body");
    if (def->own & ~(uint32_t)ORR_OWN_ALL) return orr_refuse(world, "own", "has a bit that stands for no field");
    ORR_TRY(check_dimensions(world, def));
    ORR_TRY(check_ranges(world, def, shape_ranges));
    return check_points(world, def, points);
}

orr_status orr_check_shapes(orr_world *world, const orr_body_def *def) {
    uint64_t points = 0;
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        if (def->shape != ORR_COMPOUND) return check_points(world, &shape, &points);
        if (check_entry(world, &shape, def->type, &points) != ORR_OK) {
            world->refusal.shape = (int32_t)i;
            return ORR_BAD_VALUE;
        }
        if (points > ORR_BODY_POINTS_MAX)
            return orr_refuse(world, "shapes", "must have at most 2,097,152 points in all");
    }
    return ORR_OK;
}

static orr_status check_shape(orr_world *world, const orr_body_def *def) {
    if ((unsigned)def->shape > ORR_COMPOUND) return orr_refuse(world, "shape", "is not a shape");
    if ((unsigned)def->type > ORR_KINEMATIC) return orr_refuse(world, "type", "is not a type of body");
    if (def->type == ORR_DYNAMIC && (def->shape == ORR_SEGMENT || def->shape == ORR_CHAIN)) {
        return orr_refuse(world, "type", "must be static or kinematic for a segment or a chain");
    }
    if (def->shape != ORR_COMPOUND) {
        if (def->shape_count > 0) return orr_refuse(world, "shapes", "are only for a compound");
        const orr_shape_def shape = orr_shape_at(def, 0);
        return check_dimensions(world, &shape);
    }
    if (def->hole_count > 0) return orr_refuse(world, "holes", "are only for a polygon");
    if (def->radius > 0.0f) return orr_refuse(world, "radius", "is not for a compound: each of its shapes has one");
    if (!def->shapes || def->shape_count == 0) return orr_refuse(world, "shapes", "must hold at least one shape");
    if (def->type != ORR_STATIC && def->shape_count > ORR_MOVING_SHAPES_MAX)
        return orr_refuse(world, "shapes", "must be at most 1,024 on a dynamic or kinematic body");
    return def->shape_count <= ORR_SHAPES_MAX ? ORR_OK : orr_refuse(world, "shapes", "must be at most 65,535");
}

static orr_status check_mass(orr_world *world, const orr_body_def *def) {
    const bool uses_density = def->mass == 0.0f || def->shape == ORR_COMPOUND;
    if (uses_density && !orr_float_in_range(def->density, ORR_POSITIVE_MIN, ORR_DENSITY_MAX))
        return orr_refuse(world, "density", density_reason);
    if (def->mass != 0.0f && !is_within(def->mass, ORR_MASS_MIN, ORR_MASS_MAX))
        return orr_refuse(world, "mass", "must be from 1e-6 to 1e9 kg");
    if (def->inertia != 0.0f && !is_within(def->inertia, ORR_INERTIA_MIN, ORR_INERTIA_MAX))
        return orr_refuse(world, "inertia", "must be from 1e-13 to 1e20 kg m2");
    if (def->shape == ORR_PARTICLE && (def->inertia != 0.0f || def->has_center_of_mass)) {
        return orr_refuse(world, def->has_center_of_mass ? "center_of_mass" : "inertia",
                          "is not for a particle, which does not turn");
    }
    if (def->has_center_of_mass && !is_offset(def->center_of_mass))
        return orr_refuse(world, "center_of_mass", offset_reason);
    return ORR_OK;
}

orr_status orr_check_character(orr_world *world, const orr_body_def *def, orr_character_def *clean) {
    if (def->type != ORR_DYNAMIC) return orr_refuse(world, "character", "is only for a dynamic body");
    if (def->shape != ORR_BOX && def->shape != ORR_CAPSULE)
        return orr_refuse(world, "character", "is only for a body whose one shape is a box or a capsule");
    ORR_TRY(check_ranges(world, clean, character_ranges));
    clear_negative_zeros(clean, character_ranges);
    clean->vel = vec_add(clean->vel, (orr_vec2){0});
    return orr_check_vel(world, "vel", clean->vel);
}

static orr_character_def with_defaults(orr_character_def def) {
    if (def.max_slope == ORR_UNSET) def.max_slope = 0.8f;
    if (def.step == ORR_UNSET) def.step = 0.3f;
    if (def.accel == ORR_UNSET) def.accel = 60.0f;
    if (def.air_accel == ORR_UNSET) def.air_accel = 20.0f;
    return def;
}

orr_status orr_check_body(orr_world *world, const orr_body_def *def, orr_body_def *clean) {
    if (!def) return orr_refuse(world, "def", "must not be NULL");
    ORR_TRY(check_shape(world, def));
    ORR_TRY(orr_check_motion(world, def));
    ORR_TRY(check_mass(world, def));
    ORR_TRY(check_ranges(world, def, body_ranges));
    const bool travels = def->type == ORR_KINEMATIC && def->goal_ticks > 0;
    if (travels) ORR_TRY(orr_check_pos(world, "goal", def->goal));

    *clean = *def;
    if (def->radius == ORR_UNSET) clean->radius = orr_default_radius(def->shape);
    clear_negative_zeros(clean, body_ranges);
    if (def->shape != ORR_BOX) clean->size = (orr_vec2){1.0f, 1.0f};
    if (def->shape != ORR_CAPSULE) clean->length = 1.0f;
    clean->inertia += 0.0f;
    clean->center_of_mass = def->has_center_of_mass ? vec_add(def->center_of_mass, (orr_vec2){0}) : (orr_vec2){0};
    clean->loop = def->shape == ORR_CHAIN && def->loop;
    clean->goal = travels ? pos_add(def->goal, (orr_pos){0}) : (orr_pos){0};
    clean->goal_ticks = travels ? def->goal_ticks : 0;
    if (!def->character.enabled) return ORR_OK;
    clean->character = with_defaults(def->character);
    return orr_check_character(world, def, &clean->character);
}

static orr_status check_joint(orr_world *world, const orr_link_def *def) {
    const bool moves = def->kind == ORR_HINGE || def->kind == ORR_SLIDER || def->kind == ORR_WHEEL;
    if (def->limited && !moves) return orr_refuse(world, "limited", "is only for a hinge, slider or wheel");
    if (def->max_motor_force > 0.0f && !moves)
        return orr_refuse(world, "max_motor_force", "is only for a hinge, slider or wheel");
    if (def->area > 0.0f && def->kind > ORR_SPRING)
        return orr_refuse(world, "area", "is only for a rod, rope or spring");
    if (vec_length(def->axis) < 1e-6f) return orr_refuse(world, "axis", "must have a direction");
    if (def->limited && def->lower > def->upper) return orr_refuse(world, "lower", "must not be above the upper limit");
    return ORR_OK;
}

static bool has_spring(const orr_link_def *def) {
    return def->sprung || def->kind == ORR_SPRING || def->kind == ORR_WHEEL;
}

static orr_status check_spring(orr_world *world, const orr_link_def *def) {
    if (def->sprung && def->kind != ORR_HINGE && def->kind != ORR_SLIDER && def->kind != ORR_WELD)
        return orr_refuse(world, "sprung", "is only for a hinge, slider or weld");
    if (def->stiffness > 0.0f && !has_spring(def))
        return orr_refuse(world, "stiffness", "is only for a spring, a wheel or a sprung joint");
    if (def->target != 0.0f && (def->kind < ORR_HINGE || def->kind > ORR_WHEEL))
        return orr_refuse(world, "target", "is only for a hinge, slider, weld or wheel");
    if (!(fabs(def->travel) <= ORR_TRAVEL_MAX)) return orr_refuse(world, "travel", "must be within 1e12 radians");
    return ORR_OK;
}

static orr_status check_transmission(orr_world *world, const orr_link_def *def) {
    if (def->kind != ORR_MOTOR && (def->max_force > 0.0f || def->max_torque > 0.0f))
        return orr_refuse(world, def->max_force > 0.0f ? "max_force" : "max_torque", "is only for a motor");
    if (def->kind == ORR_GEAR) {
        if (fabsf(def->ratio) < (float)ORR_RATIO_MIN)
            return orr_refuse(world, "ratio", "must be from 1e-6 to 1e6, either way");
        if (def->link_a == 0 || def->link_b == 0)
            return orr_refuse(world, def->link_a == 0 ? "link_a" : "link_b", "must be a hinge or a slider");
        if (def->link_a == def->link_b) return orr_refuse(world, "link_b", "must differ from link_a");
    }
    if (def->kind != ORR_PULLEY) return ORR_OK;
    if (def->ratio < (float)ORR_RATIO_MIN) return orr_refuse(world, "ratio", "must be from 1e-6 to 1e6");
    if (def->b == 0) return orr_refuse(world, "b", "must be a body: a pulley has one at each end");
    ORR_TRY(orr_check_pos(world, "over_a", def->over_a));
    return orr_check_pos(world, "over_b", def->over_b);
}

orr_link_def orr_tidy_link(const orr_link_def *def) {
    orr_link_def clean = *def;
    clear_negative_zeros(&clean, link_ranges);
    clean.anchor = def->b == 0 ? pos_add(def->anchor, (orr_pos){0}) : (orr_pos){0};
    if (def->b == 0) clean.at_b = (orr_vec2){0};
    if (!def->limited) clean.lower = clean.upper = 0.0f;
    clear_negative_zeros(&clean, joint_ranges);
    clean.travel = 0.0;
    if (def->kind != ORR_GEAR) clean.link_a = clean.link_b = 0;
    if (def->kind == ORR_GEAR) {
        clean.anchor = (orr_pos){0};
        clean.at_a = clean.at_b = (orr_vec2){0};
    }
    if (def->kind != ORR_GEAR && def->kind != ORR_PULLEY) clean.ratio = 1.0f;
    clean.over_a = def->kind == ORR_PULLEY ? pos_add(def->over_a, (orr_pos){0}) : (orr_pos){0};
    clean.over_b = def->kind == ORR_PULLEY ? pos_add(def->over_b, (orr_pos){0}) : (orr_pos){0};
    if (def->kind == ORR_MOTOR) return clean;
    clean.vel = (orr_vec2){0};
    clean.spin = 0.0f;
    clean.along_axis = false;
    return clean;
}

orr_status orr_check_link(orr_world *world, const orr_link_def *def) {
    ORR_TRY(check_ranges(world, def, link_ranges));
    if ((unsigned)def->kind > ORR_MOTOR) return orr_refuse(world, "kind", "is not a kind of link");
    ORR_TRY(check_ranges(world, def, joint_ranges));
    ORR_TRY(check_spring(world, def));
    ORR_TRY(check_transmission(world, def));
    if (def->kind == ORR_GEAR) return check_joint(world, def);
    if (def->a == def->b && def->a != 0)
        return orr_refuse(world, "b", "must differ from a: a body cannot be linked to itself");
    if (def->b == 0) ORR_TRY(orr_check_pos(world, "anchor", def->anchor));
    return check_joint(world, def);
}

orr_status orr_check_grab(orr_world *world, const orr_grab_def *def) {
    ORR_TRY(check_ranges(world, def, grab_ranges));
    return orr_check_pos(world, "to", def->to);
}

orr_status orr_check_progress(orr_world *world, orr_progress progress, orr_progress before) {
    const uint64_t most = ORR_COUNT_MAX;
    if (!(progress.time >= 0.0 && progress.time <= ORR_TIME_MAX))
        return orr_refuse(world, "time", "must be from 0 to 1e18 s");
    if (progress.tick > most) return orr_refuse(world, "tick", "must be at most 2^53");
    if (progress.last_body < before.last_body || progress.last_link < before.last_link ||
        progress.last_grab < before.last_grab) {
        return orr_refuse(world, "id", "must be above every id that the world has given out");
    }
    if (progress.last_body > most || progress.last_link > most || progress.last_grab > most) {
        return orr_refuse(world, "id", "must be at most 2^53");
    }
    return ORR_OK;
}

orr_settings orr_tidy_settings(orr_settings settings) {
    if (!settings.bounds.enabled) settings.bounds = (orr_bounds){0};
    settings.bounds.min = pos_add(settings.bounds.min, (orr_pos){0});
    settings.bounds.max = pos_add(settings.bounds.max, (orr_pos){0});
    settings.gravity = vec_add(settings.gravity, (orr_vec2){0});
    settings.air_drag += 0.0f;
    settings.bounce_threshold += 0.0f;
    return settings;
}
