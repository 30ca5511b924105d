#include "scene/scene_defaults.h"

const orr_settings proto_scene_default_settings = {
    .gravity = {0.0f, -9.81f},
    .bounce_threshold = ORR_UNSET,
    .rate = 60.0,
    .substeps = 4,
    .iterations = 16,
    .sleep = true,
};

const sim_rules_settings proto_scene_default_rules_settings = {.rules_budget = 1000000, .rules_memory = 32 << 20};

const sim_body_spec proto_scene_default_body = {
    .def = {.shape = ORR_CIRCLE,
            .type = ORR_DYNAMIC,
            .radius = ORR_UNSET,
            .size = {1.0f, 1.0f},
            .length = 1.0f,
            .density = 1.0f,
            .restitution = ORR_UNSET,
            .friction = ORR_UNSET,
            .rolling_resistance = ORR_UNSET,
            .gravity_scale = 1.0f,
            .max_speed = ORR_UNSET,
            .drag = ORR_UNSET,
            .spin_drag = ORR_UNSET,
            .category = 1,
            .mask = UINT32_MAX},
};

const sim_link_spec proto_scene_default_link = {
    .def = {.kind = ORR_ROD,
            .length = ORR_UNSET,
            .frequency = 2.0f,
            .damping = 0.5f,
            .break_force = ORR_UNSET,
            .axis = {1.0f, 0.0f},
            .ratio = 1.0f},
};

const sim_grab_spec proto_scene_default_grab = {.def = {.frequency = 8.0f, .max_force = ORR_UNSET}};

static const float round_radius = 0.5f;      ///< This is the radius of a circle or capsule, in m.
static const float mass_with_no_area = 1.0f; ///< This is for a particle, segment or chain, in kg.
static const float unset_friction = 0.4f;
static const float unset_rolling_resistance = 0.05f;

/// A value stays unset for as long as that means the same on both sides, since it is part of the hash.
static void keep_meaning(float *value, float meant, float taken_for) {
    if (*value == ORR_UNSET && meant != taken_for) *value = meant;
}

void proto_scene_body_to_engine(orr_body_def *def, bool has_mass) {
    const orr_shape shape = def->shape;
    if (def->radius == ORR_UNSET) def->radius = shape == ORR_CIRCLE || shape == ORR_CAPSULE ? round_radius : 0.0f;
    const bool is_line = shape == ORR_SEGMENT || shape == ORR_CHAIN;

    const bool is_massless = has_mass && def->mass == 0.0f;
    if ((is_line || shape == ORR_PARTICLE) && !has_mass) def->mass = mass_with_no_area;
    if (def->type != ORR_DYNAMIC || is_line || is_massless) return;
    keep_meaning(&def->friction, unset_friction, ORR_FRICTION_DEFAULT);
    keep_meaning(&def->rolling_resistance, unset_rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT);
}

void proto_scene_body_from_engine(orr_body_def *def) {
    if (def->type != ORR_DYNAMIC) return;
    keep_meaning(&def->friction, ORR_FRICTION_DEFAULT, unset_friction);
    keep_meaning(&def->rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT, unset_rolling_resistance);
}
