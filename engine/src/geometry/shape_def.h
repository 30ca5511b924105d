/// The shapes of a body def, as they are stored and compared. A tidy shape has its radius worked out, its unused fields
/// at their defaults, and no negative zeros.
#ifndef ORRERY_GEOMETRY_SHAPE_DEF_H
#define ORRERY_GEOMETRY_SHAPE_DEF_H

#include "geometry/shape.h"

enum {
    ORR_OWN_FILTER = ORR_OWN_SENSOR | ORR_OWN_CATEGORY | ORR_OWN_MASK | ORR_OWN_GROUP,
    ORR_OWN_MATERIAL = ORR_OWN_RESTITUTION | ORR_OWN_FRICTION | ORR_OWN_ROLLING_RESISTANCE | ORR_OWN_SURFACE_SPEED,
    ORR_OWN_ALL = ORR_OWN_FILTER | ORR_OWN_MATERIAL | ORR_OWN_DENSITY | ORR_OWN_ONE_WAY,
};

static inline uint32_t orr_count_shapes(const orr_body_def *def) {
    return def->shape == ORR_COMPOUND ? def->shape_count : 1;
}

static inline float orr_default_radius(orr_shape shape) {
    return shape == ORR_CIRCLE || shape == ORR_CAPSULE ? 0.5f : 0.0f;
}

/// Returns one of a compound's shapes, or the only shape of another body, tidied. Its points are still the def's.
orr_shape_def orr_shape_at(const orr_body_def *def, uint32_t index);

static inline bool orr_is_sensor_shape(const orr_shape_def *shape, bool body_is_sensor) {
    return shape->own & ORR_OWN_SENSOR ? shape->sensor : body_is_sensor;
}

orr_shape_summary orr_summarise_shapes(const orr_body_def *def);

/// Returns whether a shape adds to its body's mass.
static inline bool orr_shape_has_mass(const orr_shape_def *shape, bool body_is_sensor, orr_shape_summary summary) {
    return !summary.any_solid || !orr_is_sensor_shape(shape, body_is_sensor);
}

/// Returns a hash that is the same for all defs with the same geometry.
uint32_t orr_hash_shapes(const orr_body_def *def);

#endif
