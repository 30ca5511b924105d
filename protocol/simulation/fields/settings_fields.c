#include "simulation/fields/entities.h"

// clang-format off
const field physics_fields[] = {
    {MEMBER(orr_settings, gravity), FIELD_VEC2, .max = ORR_ACCEL_MAX, .unit = "m/s2", .preset = "[0,-9.81]",
     .doc = "y is up."},
    {MEMBER(orr_settings, bounds), FIELD_OBJECT, FIELD_OPTIONAL, .preset = "none", .doc = "Four solid walls.",
     FIELDS({MEMBER(orr_bounds, min), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The lower left corner."},
            {MEMBER(orr_bounds, max), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The upper right corner."},
            {MEMBER(orr_bounds, open), FIELD_CHOICES, FIELD_OPTIONAL, WORDS("left", "right", "bottom", "top"),
             .preset = "none", .doc = "The walls that are left out."})},
    {MEMBER(orr_settings, air_drag), FIELD_FLOAT, .max = ORR_DRAG_MAX, .unit = "1/s", .preset = "0",
     .doc = "Speeds fall as exp(-air_drag * t)."},
    {MEMBER(orr_settings, rate), FIELD_DOUBLE, .min = 1, .max = ORR_RATE_MAX, .unit = "1/s", .preset = "60",
     .doc = "Ticks a second."},
    {MEMBER(orr_settings, substeps), FIELD_INT, .min = 1, .max = ORR_PASSES_MAX, .preset = "4", .doc = "In a tick."},
    {MEMBER(orr_settings, iterations), FIELD_INT, .min = 1, .max = ORR_PASSES_MAX, .preset = "16",
     .doc = "The most passes over the links in a substep."},
    {MEMBER(orr_settings, bounce_threshold), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_SPEED_MAX, .unit = "m/s",
     .preset = "the speed that gravity adds in 0.02 s", .doc = "Slower contacts do not bounce."},
    {MEMBER(orr_settings, sleep), FIELD_BOOL, .preset = "true", .doc = "Whether bodies that are still for 1 s sleep."},
    {0},
};

const field settings_fields[] = {
    {GROUP(physics_fields, offsetof(world_settings, physics))},
    {MEMBER(world_settings, paused), FIELD_BOOL, .preset = "false", .doc = "Only step moves a paused world."},
    {MEMBER(world_settings, history), FIELD_DOUBLE, .max = 1e6, .unit = "s", .preset = "0",
     .doc = "How far back rewind can go."},
    {0},
};

const field creation_fields[] = {
    {GROUP(settings_fields, 0)},
    {MEMBER(world_settings, capacity), FIELD_OBJECT, FIELD_OPTIONAL, .preset = "it grows as needed",
     .doc = "Takes memory for this much now, and refuses more.",
     FIELDS({MEMBER(world_capacity, bodies), FIELD_COUNT, .preset = "the server's limit", .doc = "The most bodies."},
            {MEMBER(world_capacity, links), FIELD_COUNT, .preset = "the server's limit", .doc = "The most links."})},
    {0},
};
// clang-format on

void settings_write(json_out *out, const world *home) {
    const world_settings settings = world_settings_of(home);
    json_begin_object(out, "settings");
    fields_write(out, creation_fields, &settings, 0);
    if (!settings.physics.bounds.enabled) json_bool(out, "bounds", false);
    json_end_object(out);
}
