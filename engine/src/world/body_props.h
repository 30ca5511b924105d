/// What a body is, apart from how it moves: the rest of an orr_body_def, with no padding, so that two can be compared
/// as bytes. A new member must also be saved, in a new section (sections.h), and be hashed (hash.c).
#ifndef ORRERY_WORLD_BODY_PROPS_H
#define ORRERY_WORLD_BODY_PROPS_H

#include <orrery/orrery.h>

// clang-format off
#define ORR_TRAITS(X) \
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
    X(uint16_t, loop) \
    X(uint16_t, fixed_rotation) \
    X(uint16_t, sensor)
// clang-format on

// For lists like that one: to declare a field, and to copy it between `traits` and a def.
#define ORR_TRAIT_FIELD(type, name) type name;
#define ORR_GET_TRAIT(type, name) traits.name = def->name;
#define ORR_SET_TRAIT(type, name) def.name = traits.name;

typedef struct orr_traits {
    ORR_TRAITS(ORR_TRAIT_FIELD)
    uint8_t shape, type;
} orr_traits;

static inline orr_traits orr_traits_of(const orr_body_def *def) {
    orr_traits traits = {.shape = (uint8_t)def->shape, .type = (uint8_t)def->type};
    ORR_TRAITS(ORR_GET_TRAIT)
    return traits;
}

static inline orr_body_def orr_def_from(orr_traits traits) {
    orr_body_def def = {.shape = traits.shape, .type = traits.type, .density = 1.0f};
    ORR_TRAITS(ORR_SET_TRAIT)
    return def;
}

#endif
