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

// Refuses a goal that is given to a link with no strength to reach it, since it would quietly do nothing.
static bool check_strength(bool has_goal, bool has_strength, const char *owner, const char *field, sim_error *error) {
    return !has_goal || has_strength ||
           FAIL(error, MISSING_FIELD, field, "%s needs the field \"%s\": its strength", owner, field);
}

static bool check_goals(const orr_link_def *def, sim_values values, sim_error *error) {
    const orr_link_def *given = &((const sim_link_spec *)values.data)->def;
    const bool has_vel = def->vel.x != 0 || def->vel.y != 0;
    return check_strength(GIVEN(values, given->motor_speed) && def->motor_speed != 0,
                          GIVEN(values, given->max_motor_force) || def->max_motor_force > 0, "a motor",
                          "max_motor_force", error) &&
           check_strength(GIVEN(values, given->vel) && has_vel, GIVEN(values, given->max_force) || def->max_force > 0,
                          "a motor with a vel", "max_force", error) &&
           check_strength(GIVEN(values, given->spin) && def->spin != 0,
                          GIVEN(values, given->max_torque) || def->max_torque > 0, "a motor with a spin", "max_torque",
                          error) &&
           check_strength(GIVEN(values, given->target) && given->target != 0, def->sprung || def->kind == ORR_WHEEL,
                          "a spring towards a target", "frequency", error);
}

// A spring has a frequency or a stiffness, whichever was given last. What is not in use goes back to its default, so
// that the fields which `get` gives say all that the link is.
static bool derive_spring(orr_link_def *def, sim_values values, sim_error *error) {
    const orr_link_def *given = &((const sim_link_spec *)values.data)->def;
    const orr_link_def usual = orr_link_def_default();
    const bool has_frequency = GIVEN(values, given->frequency) && given->frequency != ORR_UNSET;
    const bool has_stiffness = GIVEN(values, given->stiffness) && given->stiffness > 0;
    if (!sim_needs_at_most_one(has_frequency, "frequency", has_stiffness, "stiffness", error)) return false;
    const bool cleared =
        !has_frequency && !has_stiffness && (GIVEN(values, given->frequency) || GIVEN(values, given->stiffness));
    if (has_frequency || cleared) def->stiffness = 0;
    if (has_stiffness) def->frequency = usual.frequency;
    if (!sim_link_is_of(def, LINKS_WITH_OPTIONAL_SPRING)) {
        return def->frequency != ORR_UNSET ||
               FAIL(error, BAD_VALUE, "frequency", "a %s always has a spring", sim_link_kind_names[def->kind]);
    }
    def->sprung = !cleared && (def->sprung || has_frequency || has_stiffness || GIVEN(values, given->damping));
    if (cleared) {
        def->frequency = usual.frequency;
        def->damping = usual.damping;
        def->target = usual.target;
    }
    return true;
}

static void derive_motor_axis(orr_link_def *def, sim_values values) {
    const orr_link_def *given = &((const sim_link_spec *)values.data)->def;
    if (def->kind != ORR_MOTOR || !GIVEN(values, given->axis)) return;
    if (!def->along_axis && !GIVEN(values, given->axis.x)) def->axis.x = 0;
    def->along_axis = def->axis.x != 0 || def->axis.y != 0;
    if (!def->along_axis) def->axis = orr_link_def_default().axis;
}

bool sim_derive_link(orr_link_def *def, sim_values values, sim_error *error) {
    if (!sim_fields_suit(sim_link_fields, values, def->kind, sim_link_kind_names, error)) return false;
    derive_motor_axis(def, values);
    return derive_spring(def, values, error);
}

static bool settle_link(orr_link_def *def, sim_values values, sim_error *error) {
    return sim_derive_link(def, values, error) && check_ends(def, values, error) && check_goals(def, values, error);
}

// ---- link

// A motor has no pivot, so it acts on the body that it moves.
static orr_pos default_point(const sim_world *world, const orr_link_def *def) {
    const orr_body_def b = def->b != 0 ? sim_body_spec_of(world, def->b).def : (orr_body_def){.type = ORR_STATIC};
    if (def->kind == ORR_MOTOR && b.type != ORR_DYNAMIC) return sim_body_spec_of(world, def->a).def.pos;
    return def->b != 0 ? b.pos : def->anchor;
}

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
    const orr_pos point = has_at ? given->at : default_point(world, def);
    orr_link_def pinned = *def;
    if (!sim_engine_agreed(world, orr_link_pin(world->state.engine, &pinned, point), error)) return false;

    if (!has_at_a && !has_at_b) {
        def->at_a = sim_resolve_vec2(values, &given->def.at_a, pinned.at_a);
        def->at_b = sim_resolve_vec2(values, &given->def.at_b, pinned.at_b);
    }
    if (def->kind != ORR_MOTOR && !GIVEN(values, given->def.angle))
        def->angle = sim_resolve_float(values, &given->def.angle, pinned.angle);
    if (!GIVEN(values, given->def.axis) && def->kind == ORR_WHEEL) def->axis = (orr_vec2){0, 1};
    return true;
}

static bool create_link(sim_world *world, const sim_link_spec *spec, sim_error *error) {
    orr_link_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_link_add(world->state.engine, &spec->def, &id));
    return sim_engine_edited(world, status, error) && sim_note_added(world, LINK, id, &spec->metadata, 0, error);
}

static bool needs(bool is_given, const char *owner, const char *field, const char *what, sim_error *error) {
    return is_given || FAIL(error, MISSING_FIELD, field, "%s needs the field \"%s\": %s", owner, field, what);
}

static bool check_subjects(sim_values values, sim_error *error) {
    const sim_link_spec *given = values.data;
    const orr_link_kind kind = given->def.kind;
    if (kind == ORR_GEAR) {
        return needs(GIVEN(values, given->link_a), "a gear", "link_a", "a hinge or slider", error) &&
               needs(GIVEN(values, given->link_b), "a gear", "link_b", "a hinge or slider", error);
    }
    if (GIVEN(values, given->link_a)) // It is a gear's field, which tells more than that `a` is missing.
        return sim_fields_suit(sim_link_fields, values, kind, sim_link_kind_names, error);
    const bool has_b = GIVEN(values, given->b);
    const bool has_anchor = GIVEN(values, given->def.anchor);
    if (!needs(GIVEN(values, given->a), "a link", "a", "a body", error)) return false;
    if (kind == ORR_PULLEY &&
        !(needs(has_b, "a pulley", "b", "a body", error) &&
          needs(GIVEN(values, given->def.over_a), "a pulley", "over_a", "the point that a hangs from", error) &&
          needs(GIVEN(values, given->def.over_b), "a pulley", "over_b", "the point that b hangs from", error))) {
        return false;
    }
    const bool acts_on_world = kind == ORR_MOTOR && !has_b; // It is the same wherever its anchor is.
    if (!acts_on_world && !sim_needs_one_of("a link", has_b, "b", has_anchor, "anchor", error)) return false;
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
    if (!sim_check_capacity(world, LINK, 1, error) || !check_subjects(values, error)) return false;
    sim_link_spec spec = *given;
    orr_link_def *def = &spec.def;
    def->a = spec.a.id;
    def->b = spec.b.id;
    def->link_a = spec.link_a.id;
    def->link_b = spec.link_b.id;
    const bool springy =
        GIVEN(values, given->def.frequency) || GIVEN(values, given->def.stiffness) || GIVEN(values, given->def.damping);
    if (springy && !GIVEN(values, given->def.kind)) def->kind = ORR_SPRING;
    if (!sim_link_is_of(def, LINKS_WITH_LENGTH)) def->length = 0;
    if (!settle_link(def, values, error) ||
        (sim_link_is_of(def, LINKS_PINNED) && !pin_joint(world, def, values, error)) ||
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
    if (!settle_link(&spec.def, values, error)) return false;

    // A name is no part of the physics: setting it alone wakes nothing, and leaves the hash as it is.
    const sim_link_spec unnamed = {.def = spec.def, .metadata = before.metadata};
    if (!sim_links_same(sim_link_edit_fields, &unnamed, &before)) {
        orr_status status;
        ORR_WITH_ROOM(status, world->state.engine, orr_link_set(world->state.engine, id, &spec.def));
        if (!sim_engine_edited(world, status, error)) return false;
    }
    NOTIFY(entity_changed, world, LINK, id, CHANGE_PROPERTIES);
    return sim_set_metadata(world, LINK, id, &spec.metadata, error);
}
