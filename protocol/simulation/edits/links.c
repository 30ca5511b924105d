// These edits add and change links.
#include "simulation/edits/handlers.h"

// ---- What `link` and `set` share. Each takes the link as it is to be, and the values that were laid over it.

static bool check_ends(const orr_link_def *def, sim_values values, sim_error *error) {
    const sim_link_spec *given = values.data;
    if (def->b == 0 && GIVEN(values, given->def.at_b)) {
        return FAIL(error, BAD_VALUE, "at_b",
                    "at_b is a point on the body b, and this link has an anchor in its place");
    }
    return def->b == 0 || !GIVEN(values, given->def.anchor) ||
           FAIL(error, BAD_VALUE, "anchor", "this link joins two bodies, so it has no anchor; add another link");
}

// A speed alone would quietly do nothing.
static bool check_motor(const orr_link_def *def, sim_values values, sim_error *error) {
    const sim_link_spec *given = values.data;
    const bool speed_alone = GIVEN(values, given->def.motor_speed) && !GIVEN(values, given->def.max_motor_force);
    return !speed_alone || def->motor_speed == 0 || def->max_motor_force > 0 ||
           FAIL(error, MISSING_FIELD, "max_motor_force", "a motor needs the field \"max_motor_force\": its strength");
}

static bool check_link(const orr_link_def *def, sim_values values, sim_error *error) {
    return sim_fields_suit(sim_link_fields, values, def->kind, sim_link_kind_names, error) &&
           check_ends(def, values, error) && check_motor(def, values, error);
}

// ---- link

// Fills in what the values leave unsaid of a joint, so that it holds its bodies as they stand.
static bool pin_joint(const sim_world *world, orr_link_def *def, sim_values values, sim_error *error) {
    sim_link_spec *given = values.data;
    const bool has_at = GIVEN(values, given->at);
    const bool has_at_a = GIVEN(values, given->def.at_a);
    const bool has_at_b = GIVEN(values, given->def.at_b);
    if (!sim_needs_at_most_one(GIVEN(values, given->def.anchor), "anchor", has_at, "at", error) ||
        !sim_needs_at_most_one(has_at_a, "at_a", has_at, "at", error) ||
        !sim_needs_at_most_one(has_at_b, "at_b", has_at, "at", error)) {
        return false;
    }
    if (has_at) def->anchor = given->at;
    const orr_pos point = def->b == 0 || has_at ? def->anchor : sim_body_spec_of(world, def->b).def.pos;
    orr_link_def pinned = *def;
    if (!sim_engine_agreed(world, orr_link_pin(world->state.engine, &pinned, point), error)) return false;

    if (!has_at_a && !has_at_b) {
        def->at_a = sim_resolve_vec2(values, &given->def.at_a, pinned.at_a);
        def->at_b = sim_resolve_vec2(values, &given->def.at_b, pinned.at_b);
    }
    if (!GIVEN(values, given->def.angle)) def->angle = sim_resolve_float(values, &given->def.angle, pinned.angle);
    if (!GIVEN(values, given->def.axis) && def->kind == ORR_WHEEL) def->axis = (orr_vec2){0, 1};
    def->length = 0;
    return true;
}

static bool create_link(sim_world *world, const sim_link_spec *spec, sim_error *error) {
    orr_link_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_link_add(world->state.engine, &spec->def, &id));
    return sim_engine_edited(world, status, error) && sim_note_added(world, LINK, id, &spec->metadata, 0, error);
}

static bool check_bodies(sim_values values, sim_error *error) {
    const sim_link_spec *given = values.data;
    if (!GIVEN(values, given->a)) return FAIL(error, MISSING_FIELD, "a", "a link needs the field \"a\": a body");
    if (!sim_needs_one_of("a link", GIVEN(values, given->b), "b", GIVEN(values, given->def.anchor), "anchor", error))
        return false;
    return given->a.id != given->b.id ||
           FAIL(error, BAD_VALUE, "b", "a body cannot be linked to itself; give another body, or an anchor");
}

static void prepare_link(void *args) {
    ((sim_link_spec *)args)->def = orr_link_def_default();
}

static void count_link(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    (void)values;
    counts[LINK] = 1;
}

static bool apply_link(sim_world *world, sim_values values, sim_error *error) {
    sim_link_spec *given = values.data;
    if (!sim_check_capacity(world, LINK, 1, error) || !check_bodies(values, error)) return false;
    sim_link_spec spec = *given;
    orr_link_def *def = &spec.def;
    def->a = spec.a.id;
    def->b = spec.b.id;
    const bool springy = GIVEN(values, given->def.frequency) || GIVEN(values, given->def.damping);
    if (springy && !GIVEN(values, given->def.kind)) def->kind = ORR_SPRING;
    if (!check_link(def, values, error) || (sim_link_is_joint(def) && !pin_joint(world, def, values, error)) ||
        !create_link(world, &spec, error)) {
        return false;
    }
    if (def->length == ORR_UNSET) { // The engine has measured it.
        const orr_link_id id = orr_world_progress(world->state.engine).last_link;
        sim_resolve_float(values, &given->def.length, sim_link_spec_of(world, id).def.length);
    }
    return true;
}

const sim_edit_type sim_link = {"link",
                                sim_link_fields,
                                sizeof(sim_link_spec),
                                .prepare = prepare_link,
                                .creates = count_link,
                                .apply = apply_link};

// ---- set

bool sim_set_link(sim_world *world, orr_link_id id, sim_values values, sim_error *error) {
    const sim_link_spec before = sim_link_spec_of(world, id);
    sim_link_spec spec = before;
    sim_values_overlay(values, sizeof spec, &spec);
    if (!check_link(&spec.def, values, error)) return false;

    // A name is no part of the physics: setting it alone wakes nothing, and leaves the hash as it is.
    const sim_link_spec unnamed = {.def = spec.def, .metadata = before.metadata};
    if (!sim_fields_same(sim_link_edit_fields, &unnamed, &before, spec.def.kind)) {
        orr_status status;
        ORR_WITH_ROOM(status, world->state.engine, orr_link_set(world->state.engine, id, &spec.def));
        if (!sim_engine_edited(world, status, error)) return false;
    }
    NOTIFY(entity_changed, world, LINK, id, CHANGE_PROPERTIES);
    return sim_set_metadata(world, LINK, id, &spec.metadata, error);
}
