// Reads a world's entities and settings into their specs.
#include "simulation/fields/entities.h"

#include <math.h>

const sim_field sim_subject_fields[] = {
    {MEMBER(sim_subject, body), FIELD_BODY, .doc = "The body's id or name."},
    {MEMBER(sim_subject, link), FIELD_LINK, .doc = "Or the link's."},
    {0},
};

bool sim_check_subject(const char *owner, sim_values values, sim_error *error) {
    const sim_subject *subject = values.data;
    return sim_needs_one_of(owner, GIVEN(values, subject->body), "body", GIVEN(values, subject->link), "link", error);
}

// ---- Specs

sim_body_spec sim_body_spec_of(const sim_world *world, orr_body_id id) {
    sim_body_spec spec = {.metadata = sim_metadata_of(&world->state.metadata, BODY, id), .id = id};
    orr_body_get(world->state.engine, id, &spec.def, &spec.asleep);
    spec.temporary = spec.metadata.owner != 0;
    if (spec.def.character.enabled) orr_character_ground(world->state.engine, id, &spec.ground);
    return spec;
}

sim_link_spec sim_link_spec_of(const sim_world *world, orr_link_id id) {
    sim_link_spec spec = {.metadata = sim_metadata_of(&world->state.metadata, LINK, id), .id = id};
    orr_link_get(world->state.engine, id, &spec.def, &spec.force, &spec.asleep);
    // JavaScript writes a greater force as an integer beyond 2^53, and could then not give the link back.
    spec.force = fminf(spec.force, (float)ORR_FORCE_MAX);
    spec.a.id = spec.def.a;
    spec.b.id = spec.def.b;
    spec.link_a.id = spec.def.link_a;
    spec.link_b.id = spec.def.link_b;
    if (sim_link_is_of(&spec.def, LINKS_WITH_TRAVEL))
        orr_link_travel(world->state.engine, id, &spec.def.travel, &spec.travel_speed);
    spec.def.travel = fmin(fmax(spec.def.travel, -ORR_TRAVEL_MAX), ORR_TRAVEL_MAX); // `link` takes no more.
    return spec;
}

sim_grab_spec sim_grab_spec_of(const sim_world *world, orr_grab_id id) {
    sim_grab_spec spec = {.id = id, .client = sim_metadata_of(&world->state.metadata, GRAB, id).owner};
    orr_grab_get(world->state.engine, id, &spec.def);
    spec.body.id = spec.def.body;
    return spec;
}

sim_settings sim_settings_of(const sim_world *world) {
    return (sim_settings){orr_world_settings(world->state.engine), world->options, world->state.rules.settings};
}

bool sim_links_same(const sim_field *fields, const sim_link_spec *left, const sim_link_spec *right) {
    return left->def.sprung == right->def.sprung && left->def.along_axis == right->def.along_axis &&
           sim_fields_same(fields, left, right, left->def.kind);
}

// ---- What clients are shown

static float or_else(float value, float fallback) {
    return value == ORR_UNSET ? fallback : value;
}

// These fields are marked FIELD_UNWRITTEN in the table, since only a character shows them.
static bool visit_ground(sim_body_spec *spec, sim_field_visitor *visit, void *context) {
    static const char *const names[] = {"grounded", "ground", "ground_normal"};
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < (spec->ground.grounded ? COUNT_OF(names) : 1); i++) {
        const sim_field *field = sim_fields_find(sim_body_entry_fields, names[i], NULL);
        goes_on = visit(context, field, (sim_values){.data = (char *)spec + field->offset});
    }
    return goes_on;
}

static bool visit_body(sim_body_spec spec, sim_field_visitor *visit, void *context) {
    if (spec.def.type == ORR_DYNAMIC) {
        spec.def.restitution = or_else(spec.def.restitution, 0.0f);
        spec.def.friction = or_else(spec.def.friction, ORR_FRICTION_DEFAULT);
        spec.def.rolling_resistance = or_else(spec.def.rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT);
    }
    return sim_fields_visit_shown(sim_body_entry_fields, &spec, NULL, spec.def.shape, visit, context) &&
           (!spec.def.character.enabled || visit_ground(&spec, visit, context));
}

// A joint's points are always shown, since a joint that is given none takes them from how its bodies stand.
static bool shows_point(const orr_link_def *def, orr_vec2 point) {
    return sim_link_is_of(def, LINKS_PINNED) || point.x != 0 || point.y != 0;
}

// A field that is clear is not shown.
static void clear_unused(orr_link_def *def) {
    const bool lacks_spring = sim_link_is_of(def, LINKS_WITH_OPTIONAL_SPRING) && !def->sprung;
    if (lacks_spring || def->stiffness > 0) def->frequency = ORR_UNSET;
    if (lacks_spring) def->damping = ORR_UNSET;
    if (def->kind == ORR_MOTOR && !def->along_axis) def->axis = (orr_vec2){0};
}

// The fields that only some links show are marked FIELD_UNWRITTEN in the table, and come last.
bool sim_link_visit(sim_link_spec spec, unsigned shows, sim_field_visitor *visit, void *context) {
    orr_link_def *def = &spec.def;
    clear_unused(def);
    if (!sim_link_is_of(def, LINKS_WITH_TRAVEL)) shows = 0;
    const struct {
        bool is_shown;
        sim_field field;
        void *member;
    } extras[] = {
        {shows_point(def, def->at_a), {.name = "at_a", .type = FIELD_VEC2}, &def->at_a},
        {def->b != 0, {.name = "b", .type = FIELD_BODY}, &spec.b},
        {def->b != 0 && shows_point(def, def->at_b), {.name = "at_b", .type = FIELD_VEC2}, &def->at_b},
        {def->b == 0 && def->kind != ORR_GEAR, {.name = "anchor", .type = FIELD_POS}, &def->anchor},
        {def->area > 0, {.name = "area", .type = FIELD_FLOAT}, &def->area},
        {shows & SHOWS_TRAVEL, {.name = "travel", .type = FIELD_DOUBLE}, &def->travel},
        {shows & SHOWS_TRAVEL_SPEED, {.name = "travel_speed", .type = FIELD_FLOAT}, &spec.travel_speed},
    };
    bool goes_on = sim_fields_visit_shown(sim_link_entry_fields, &spec, NULL, def->kind, visit, context);
    for (size_t i = 0; goes_on && i < COUNT_OF(extras); i++) {
        if (extras[i].is_shown) goes_on = visit(context, &extras[i].field, (sim_values){.data = extras[i].member});
    }
    return goes_on;
}

bool sim_entity_visit(const sim_world *world, sim_entity_kind kind, uint64_t id, sim_field_visitor *visit,
                      void *context) {
    sim_screen screen = {visit, context};
    if (world->calls.running) {
        visit = sim_screen_for_rules;
        context = &screen;
    }
    if (kind == BODY) return visit_body(sim_body_spec_of(world, id), visit, context);
    if (kind == LINK)
        return sim_link_visit(sim_link_spec_of(world, id), SHOWS_TRAVEL | SHOWS_TRAVEL_SPEED, visit, context);
    const sim_grab_spec grab = sim_grab_spec_of(world, id);
    return sim_fields_visit_shown(sim_grab_fields, &grab, NULL, 0, visit, context);
}
