#include "simulation/fields/entities.h"

#define OPTION(member) .name = #member, .offset = offsetof(sim_settings, options.member)
#define RULES(member) .name = #member, .offset = offsetof(sim_settings, rules.member)

// clang-format off
const sim_field sim_physics_fields[] = {
    {MEMBER(orr_settings, gravity), FIELD_VEC2, .max = ORR_ACCEL_MAX, .unit = "m/s2", .default_text = "[0,-9.81]",
     .doc = "y is up."},
    {MEMBER(orr_settings, bounds), FIELD_OBJECT, FIELD_OPTIONAL, .default_text = "none", .doc = "Four solid walls.",
     FIELDS({MEMBER(orr_bounds, min), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The lower left corner."},
            {MEMBER(orr_bounds, max), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The upper right corner."},
            {MEMBER(orr_bounds, open), FIELD_CHOICES, FIELD_OPTIONAL, WORDS("left", "right", "bottom", "top"),
             .default_text = "none", .doc = "The walls that are left out."})},
    {MEMBER(orr_settings, air_drag), FIELD_FLOAT, .max = ORR_DRAG_MAX, .unit = "1/s", .default_text = "0",
     .doc = "Speeds fall as exp(-air_drag * t)."},
    {MEMBER(orr_settings, rate), FIELD_DOUBLE, .min = 1, .max = ORR_RATE_MAX, .unit = "1/s", .default_text = "60",
     .doc = "Ticks a second."},
    {MEMBER(orr_settings, substeps), FIELD_INT, .min = 1, .max = ORR_PASSES_MAX, .default_text = "4",
     .doc = "In a tick."},
    {MEMBER(orr_settings, iterations), FIELD_INT, .min = 1, .max = ORR_PASSES_MAX, .default_text = "16",
     .doc = "The most passes over the links in a substep."},
    {MEMBER(orr_settings, bounce_threshold), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_SPEED_MAX, .unit = "m/s",
     .default_text = "the speed that gravity adds in 0.02 s", .doc = "Slower contacts do not bounce."},
    {MEMBER(orr_settings, sleep), FIELD_BOOL, .default_text = "true",
     .doc = "Whether bodies that are still for 1 s sleep."},
    {0},
};

const sim_field sim_settings_fields[] = {
    {GROUP(sim_physics_fields, offsetof(sim_settings, physics))},
    {OPTION(paused), FIELD_BOOL, FIELD_NOT_FOR_RULES,
     .default_text = "false", .doc = "Only step moves a paused world."},
    {OPTION(history), FIELD_DOUBLE, FIELD_NOT_FOR_RULES, .max = 1e6, .unit = "s", .default_text = "0",
     .doc = "How far back rewind can go."},
    {OPTION(grace), FIELD_DOUBLE, FIELD_NOT_FOR_RULES, .max = 1e6, .unit = "s", .default_text = "10",
     .doc = "How long a player whose connections have all closed stays in the game."},
    {OPTION(prediction), FIELD_BOOL, FIELD_NOT_FOR_RULES, .default_text = "true",
     .doc = "Whether clients may predict. One that does knows the whole world, and the source of its rules."},
    {RULES(seed), FIELD_COUNT, FIELD_NOT_FOR_RULES, .default_text = "0",
     .doc = "Where the rules' math.random starts. Giving it starts that again."},
    {RULES(rules_budget), FIELD_INT, FIELD_NOT_FOR_RULES, .min = 1, .max = 1e8, .default_text = "1000000",
     .doc = "The Lua instructions that the rules may run in a tick, with what they call charged too."},
    {RULES(rules_memory), FIELD_INT, FIELD_NOT_FOR_RULES, .min = 1, .max = 256 << 20, .unit = "bytes",
     .default_text = "33554432", .doc = "What the rules' state, and all that one call of them makes, may take."},
    {0},
};

const sim_field sim_creation_fields[] = {
    {GROUP(sim_settings_fields, 0)},
    {OPTION(capacity), FIELD_OBJECT, FIELD_OPTIONAL | FIELD_NOT_FOR_RULES, .default_text = "it grows as needed",
     .doc = "Takes memory for this much now, and refuses more.",
     FIELDS({MEMBER(sim_capacity, bodies), FIELD_COUNT, .default_text = "the server's limit",
             .doc = "The most bodies."},
            {MEMBER(sim_capacity, links), FIELD_COUNT, .default_text = "the server's limit",
             .doc = "The most links."})},
    {0},
};
// clang-format on
