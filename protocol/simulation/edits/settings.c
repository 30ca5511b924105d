// These edits concern a whole world.
#include "simulation/edits/edits.h"

static bool check_configure(sim_values values, sim_error *error) {
    const orr_bounds *bounds = &((const sim_settings *)values.data)->physics.bounds;
    return !bounds->enabled || (bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y) ||
           FAIL(error, BAD_VALUE, "bounds", "bounds must have their min below and to the left of their max");
}

static void configure_rules(sim_world *world, sim_values values, sim_rules_settings settings) {
    const sim_settings *given = values.data;
    if (!GIVEN(values, given->rules)) return;
    NOTIFY(settings_changed, world);
    sim_rules *rules = sim_rules_change(world);
    rules->settings = settings;
    if (GIVEN(values, given->rules.seed)) rules->generator = settings.seed;
}

static bool apply_configure(sim_world *world, sim_values values, sim_error *error) {
    const sim_settings *given = values.data;
    sim_settings settings = sim_settings_of(world);
    sim_values_overlay(values, sizeof settings, &settings);
    sim_options *options = &world->options;
    const bool sets_physics = GIVEN(values, given->physics);
    if (sets_physics || options->paused != settings.options.paused || options->history != settings.options.history ||
        options->grace != settings.options.grace || options->prediction != settings.options.prediction) {
        NOTIFY(settings_changed, world);
    }
    options->paused = settings.options.paused;
    options->history = settings.options.history;
    options->grace = settings.options.grace;
    options->prediction = settings.options.prediction;
    configure_rules(world, values, settings.rules);
    if (!sets_physics) return true;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_configure(world->state.engine, &settings.physics));
    return sim_engine_edited(world, status, error);
}

static const sim_field configure_fields[] = {
    {GROUP(sim_settings_fields, 0)},
    {"capacity", 0, FIELD_REFUSED, .doc = "only create can fix it"},
    {0},
};

const sim_edit_type sim_configure = {"configure", configure_fields, sizeof(sim_settings), .check = check_configure,
                                     .apply = apply_configure};

static bool apply_wake(sim_world *world, sim_values values, sim_error *error) {
    (void)values;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_wake(world->state.engine));
    return sim_engine_edited(world, status, error);
}

const sim_edit_type sim_wake = {"wake", .apply = apply_wake};
