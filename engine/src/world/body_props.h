/// A body's properties: the part of an orr_body_def that is not motion. The struct has no padding, so that two can be
/// compared as bytes. A new member must also be saved, in a new section (save/sections.h), and be hashed
/// (save/hash.c). The points, holes, shapes and centre of mass are in the body's geometry.
#ifndef ORRERY_WORLD_BODY_PROPS_H
#define ORRERY_WORLD_BODY_PROPS_H

#include <orrery/orrery.h>

// clang-format off
#define ORR_BODY_PROPS(X) \
    X(orr_pos, goal) \
    X(orr_vec2, size) \
    X(orr_vec2, force) \
    X(orr_vec2, one_way) \
    X(uint32_t, point_count) \
    X(uint32_t, category) \
    X(uint32_t, mask) \
    X(uint32_t, goal_ticks) \
    X(float, radius) \
    X(float, length) \
    X(float, mass) \
    X(float, restitution) \
    X(float, friction) \
    X(float, rolling_resistance) \
    X(float, torque) \
    X(float, gravity_scale) \
    X(float, max_speed) \
    X(float, drag) \
    X(float, spin_drag) \
    X(float, ground_friction) \
    X(float, surface_speed) \
    X(float, attraction) \
    X(float, inertia) \
    X(int32_t, group) \
    X(uint16_t, loop) \
    X(uint16_t, fixed_rotation) \
    X(uint16_t, sensor)
// clang-format on

// These macros take that list, to declare a field or to copy it between `props` and a def.
#define ORR_PROP_FIELD(type, name) type name;
#define ORR_PROP_FROM_DEF(type, name) props.name = def->name;
#define ORR_PROP_TO_DEF(type, name) def.name = props.name;

typedef struct orr_body_props {
    ORR_BODY_PROPS(ORR_PROP_FIELD)
    uint8_t shape, type;
} orr_body_props;

static inline orr_body_props orr_props_from_def(const orr_body_def *def) {
    orr_body_props props = {.shape = (uint8_t)def->shape, .type = (uint8_t)def->type};
    ORR_BODY_PROPS(ORR_PROP_FROM_DEF)
    return props;
}

static inline orr_body_def orr_def_from_props(orr_body_props props) {
    orr_body_def def = {.shape = props.shape, .type = props.type, .density = 1.0f};
    ORR_BODY_PROPS(ORR_PROP_TO_DEF)
    return def;
}

#endif
