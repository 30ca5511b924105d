// These edits add, change, push and remove bodies.
#include "simulation/edits/handlers.h"
#include "simulation/fields/shapes.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

// ---- What `add` and `set` share. Each takes the body as it is to be, and the values that were laid over it.

static bool is_line(orr_shape shape) {
    return LINES & 1U << shape;
}

static bool has_line(const orr_body_def *def) {
    for (uint32_t i = 0; def->shapes && i < def->shape_count; i++) {
        if (is_line(def->shapes[i].shape)) return true;
    }
    return is_line(def->shape);
}

static bool any_shape_has_density(const orr_body_def *def) {
    for (uint32_t i = 0; i < def->shape_count; i++) {
        if (def->shapes[i].own & ORR_OWN_DENSITY) return true;
    }
    return false;
}

// A compound has no geometry beside its shapes, whatever the body had before it was given them.
static bool derive_compound(orr_body_def *def, sim_values values, sim_error *error) {
    const sim_body_spec *patch = values.data;
    if (!def->shapes) return FAIL(error, MISSING_FIELD, "shapes", "a compound needs the field \"shapes\"");
    if (GIVEN(values, patch->def.radius) && def->radius != 0) {
        return FAIL(error, BAD_VALUE, "radius", "a compound has no radius; give one to each of its shapes");
    }
    const orr_body_def plain = orr_body_def_default();
    def->radius = 0;
    def->size = plain.size;
    def->length = plain.length;
    def->points = NULL;
    def->holes = NULL;
    def->point_count = def->hole_count = 0;
    def->loop = false;
    return true;
}

// A mass of 0 keeps `mass_before`, for when the body is dynamic again.
static bool derive_mass(sim_body_spec *spec, sim_values values, float mass_before, sim_error *error) {
    const sim_body_spec *patch = values.data;
    const bool type_given = GIVEN(values, patch->def.type);
    const bool mass_given = GIVEN(values, patch->def.mass);
    const bool density_given = GIVEN(values, patch->def.density);
    if (spec->def.shape != ORR_COMPOUND && !sim_needs_at_most_one(mass_given, "mass", density_given, "density", error))
        return false;
    if (mass_given && spec->def.mass == 0) {
        if (type_given && spec->def.type == ORR_DYNAMIC) {
            return FAIL(error, BAD_VALUE, "mass", "mass 0 means static; give a dynamic body a mass above 0");
        }
        spec->def.mass = mass_before;
        if (spec->def.type == ORR_DYNAMIC) {
            spec->def.type = ORR_STATIC;
            spec->metadata.massless = !has_line(&spec->def);
        }
    } else if (spec->metadata.massless && !type_given && (mass_given || density_given)) {
        spec->def.type = ORR_DYNAMIC;
        spec->metadata.massless = false;
    }
    if (type_given) spec->metadata.massless = false;
    if (!mass_given && (density_given || any_shape_has_density(&patch->def))) spec->def.mass = 0;
    return true;
}

static bool derive_body(sim_body_spec *spec, sim_values values, float mass_before, sim_error *error) {
    const orr_shape shape = spec->def.shape;
    if (!sim_fields_suit(sim_body_edit_fields, values, shape, sim_shape_names, error) ||
        (shape == ORR_COMPOUND && !derive_compound(&spec->def, values, error)) ||
        !derive_mass(spec, values, mass_before, error)) {
        return false;
    }
    return spec->def.type != ORR_DYNAMIC || !is_line(shape) ||
           FAIL(error, BAD_VALUE, "type", "a %s cannot be dynamic; make it static or kinematic, or use a capsule",
                sim_shape_names[shape]);
}

// A body that becomes a character stands up, unless it is given an angle.
static void derive_upright(const sim_world *world, orr_body_def *def, sim_values values) {
    if (!def->character.enabled || GIVEN(values, ((const sim_body_spec *)values.data)->def.angle)) return;
    const orr_vec2 gravity = orr_world_settings(world->state.engine).gravity;
    const float sign = def->gravity_scale < 0 ? -1.0f : 1.0f;
    def->angle = orr_upright_angle(def->shape, (orr_vec2){sign * gravity.x, sign * gravity.y});
}

// Ties a temporary body to the actor's connection, or frees one that is temporary no longer.
bool sim_derive_owner(const sim_world *world, bool temporary, sim_metadata *metadata, sim_error *error) {
    const uint64_t client = world->transaction.origin.actor.client;
    metadata->owner = temporary ? client : 0;
    return !temporary || client != 0 ||
           FAIL(error, BAD_VALUE, "temporary", "a scene has no connection for a temporary body to go with");
}

// Geometry takes long to build, so what no account of this size could hold is refused first.
static bool fits_account(const sim_world *world, size_t weight, sim_error *error) {
    const sim_budget *account = world->transaction.origin.account;
    return !account || weight <= account->limit || sim_account_refuse(account, error);
}

static bool write_body(sim_world *world, orr_body_id id, const orr_body_def *def, sim_error *error) {
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_body_set(world->state.engine, id, def));
    return sim_engine_edited(world, status, error);
}

// ---- add

static bool create_body(sim_world *world, const sim_body_spec *spec, sim_error *error) {
    sim_metadata metadata = spec->metadata;
    if (spec->temporary && !sim_derive_owner(world, true, &metadata, error)) return false;
    const size_t weight = sim_geometry_weight(&spec->def);
    if (!fits_account(world, weight, error)) return false;
    orr_body_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_body_add(world->state.engine, &spec->def, &id));
    return sim_engine_edited(world, status, error) && sim_note_added(world, BODY, id, &metadata, weight, error);
}

static void prepare_add(void *args) {
    ((sim_body_spec *)args)->def = orr_body_def_default();
}

static void count_body(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    (void)values;
    counts[BODY] = 1;
}

static bool apply_add(sim_world *world, sim_values values, sim_error *error) {
    const sim_body_spec *given = values.data;
    sim_body_spec spec = *given;
    if (!sim_check_capacity(world, BODY, 1, error)) return false;
    if (spec.def.shapes && !GIVEN(values, given->def.shape)) spec.def.shape = ORR_COMPOUND;
    if (!GIVEN(values, given->def.type) && has_line(&spec.def)) spec.def.type = ORR_STATIC;
    derive_upright(world, &spec.def, values);
    return sim_shape_has_points(spec.def.shape, spec.def.points, error) && derive_body(&spec, values, 0, error) &&
           create_body(world, &spec, error);
}

const sim_edit_type sim_add = {
    "add", sim_body_fields, sizeof(sim_body_spec), .prepare = prepare_add, .creates = count_body, .apply = apply_add};

// ---- set

/// The fields that bodies and links share are kept in `body`, whichever the subject is.
typedef struct set_args {
    sim_subject subject;
    sim_body_spec body;
    sim_link_spec link;
} set_args;

static_assert(sizeof(set_args) <= EDIT_BYTES_MAX, "The largest edit fits in a buffer.");

static bool check_is_for_link(void *error, const sim_field *field, sim_values value) {
    (void)value;
    return sim_fields_find(sim_link_edit_fields, field->name, NULL) ||
           FAIL(error, BAD_VALUE, field->name, "a link has no %s; that is for a body", field->name);
}

static bool check_set(sim_values values, sim_error *error) {
    const set_args *args = values.data;
    if (!sim_check_subject("set", values, error)) return false;
    if (GIVEN(values, args->subject.link)) {
        return sim_fields_visit_marked(sim_body_edit_fields, sim_values_of(values, &args->body), MARK_GIVEN,
                                       check_is_for_link, error);
    }
    const sim_field *stray = sim_fields_first_given(sim_link_only_fields, sim_values_of(values, &args->link));
    return !stray || FAIL(error, BAD_VALUE, stray->name, "a body has no %s; that is for a link", stray->name);
}

enum { SETS_MOTION = 1, SETS_PROPERTIES = 2, SETS_METADATA = 4 };

// Classifies a field by where it is kept: from `pos` to `spin`, elsewhere in the def, or beside the def.
static bool classify(void *sets, const sim_field *field, sim_values value) {
    (void)value;
    const size_t at = field->offset;
    const bool motion = at >= offsetof(sim_body_spec, def.pos) && at <= offsetof(sim_body_spec, def.spin);
    *(unsigned *)sets |= motion                                   ? SETS_MOTION
                         : at < offsetof(sim_body_spec, metadata) ? SETS_PROPERTIES
                                                                  : SETS_METADATA;
    return true;
}

static bool release_grabs_on(sim_world *world, orr_body_id body, sim_error *error) {
    const orr_world *engine = world->state.engine;
    for (orr_grab_id id = 0; (id = orr_grab_next(engine, id)) != 0;) {
        orr_grab_def grab;
        orr_grab_get(engine, id, &grab);
        if (grab.body == body && !sim_release_grab(world, id, NULL, error)) return false;
    }
    return true;
}

// A player who gives geometry or data to a body that nobody pays for pays for it from then on.
static void derive_account(const sim_world *world, sim_body_spec *spec, sim_values values) {
    const sim_body_spec *patch = values.data;
    const bool reshaped = GIVEN(values, patch->def.point_count) || GIVEN(values, patch->def.hole_count) ||
                          GIVEN(values, patch->def.shape_count);
    const bool adopted = !spec->metadata.account && (reshaped || GIVEN(values, patch->metadata.data));
    if (adopted) spec->metadata.account = world->transaction.origin.account;
    if (spec->metadata.account && (adopted || reshaped))
        spec->metadata.weight = sim_entity_weight(BODY, sim_geometry_weight(&spec->def));
}

// Lays the values over a body's spec. A velocity may have been given along one axis only.
static bool patch_body(const sim_world *world, sim_body_spec *spec, sim_values values, sim_error *error) {
    const sim_body_spec *patch = values.data;
    const float mass_before = spec->def.mass;
    const bool was_character = spec->def.character.enabled;
    const bool was_locked = spec->metadata.locked;
    if (!spec->def.has_center_of_mass && GIVEN(values, patch->def.has_center_of_mass) &&
        !(GIVEN(values, patch->def.center_of_mass.x) && GIVEN(values, patch->def.center_of_mass.y))) {
        return FAIL(error, BAD_VALUE, "center_of_mass", "center_of_mass is not set yet, so it needs both x and y");
    }
    sim_values_overlay(values, sizeof *spec, spec);
    if (patch->def.shapes) spec->def.shape = ORR_COMPOUND;
    const bool sets_vel = GIVEN(values, patch->def.vel);
    if (sets_vel && !orr_vel_in_range(spec->def.vel)) {
        return FAIL(error, BAD_VALUE, "vel", "vel must be a vector with a length from 0 to %.0f m/s",
                    (double)ORR_SPEED_MAX);
    }
    if (spec->metadata.locked && !was_locked && !sim_may_lock(world, spec->id, error)) return false;
    if (!derive_body(spec, values, mass_before, error)) return false;
    if (!was_character) derive_upright(world, &spec->def, values);
    derive_account(world, spec, values);
    if (sets_vel || spec->def.type != ORR_KINEMATIC) spec->def.goal_ticks = 0;
    return !GIVEN(values, patch->temporary) || sim_derive_owner(world, spec->temporary, &spec->metadata, error);
}

static bool set_body(sim_world *world, orr_body_id id, sim_values values, sim_error *error) {
    const sim_body_spec *patch = values.data;
    sim_body_spec spec = sim_body_spec_of(world, id);
    if (!patch_body(world, &spec, values, error) || !sim_set_metadata(world, BODY, id, &spec.metadata, error))
        return false;

    // Metadata is no part of the physics: setting it alone wakes nothing, and leaves the hash as it is.
    unsigned sets = 0;
    sim_fields_visit_marked(sim_body_edit_fields, values, MARK_GIVEN, classify, &sets);
    if ((sets & (SETS_MOTION | SETS_PROPERTIES)) && !write_body(world, id, &spec.def, error)) return false;
    if (patch->metadata.locked && !release_grabs_on(world, id, error)) return false;

    // The motion of a body that moves shows only in snapshots.
    const bool moves = spec.def.type != ORR_STATIC;
    const unsigned how = (moves && GIVEN(values, patch->def.pos) ? CHANGE_TELEPORTED : 0) |
                         (!moves || sets != SETS_MOTION ? CHANGE_PROPERTIES : 0);
    if (how != 0) {
        NOTIFY(entity_changed, world, BODY, id, how);
    }
    return true;
}

static bool set_link(sim_world *world, sim_values values, sim_error *error) {
    const set_args *args = values.data;
    const sim_body_spec *shared = &args->body;
    sim_link_spec link = args->link;
    uint8_t marks[sizeof link];
    const sim_values patch = {&link, memcpy(marks, sim_values_of(values, &args->link).marks, sizeof marks)};
    if (GIVEN(values, shared->def.length)) GIVE(patch, link.def.length, shared->def.length);
    if (GIVEN(values, shared->def.angle)) GIVE(patch, link.def.angle, shared->def.angle);
    if (GIVEN(values, shared->def.vel.x)) GIVE(patch, link.def.vel.x, shared->def.vel.x);
    if (GIVEN(values, shared->def.vel.y)) GIVE(patch, link.def.vel.y, shared->def.vel.y);
    if (GIVEN(values, shared->def.spin)) GIVE(patch, link.def.spin, shared->def.spin);
    if (GIVEN(values, shared->metadata.name)) GIVE(patch, link.metadata.name, shared->metadata.name);
    return sim_set_link(world, args->subject.link.id, patch, error);
}

static bool apply_set(sim_world *world, sim_values values, sim_error *error) {
    const set_args *args = values.data;
    if (args->subject.body.id == 0) return set_link(world, values, error);
    return set_body(world, args->subject.body.id, sim_values_of(values, &args->body), error);
}

// clang-format off
static const sim_field set_fields[] = {
    {GROUP(sim_subject_fields, offsetof(set_args, subject))},
    {GROUP(sim_body_edit_fields, offsetof(set_args, body))},
    {GROUP(sim_link_only_fields, offsetof(set_args, link))},
    {"shape", 0, FIELD_REFUSED, .doc = "a body keeps its shape; remove it and add another"},
    {"kind", 0, FIELD_REFUSED, .doc = "a link keeps its kind; remove it and add another"},
    {"a", 0, FIELD_REFUSED, .doc = "a link keeps its bodies; remove it and add another"},
    {"b", 0, FIELD_REFUSED, .doc = "a link keeps its bodies; remove it and add another"},
    {"link_a", 0, FIELD_REFUSED, .doc = "a gear keeps its links; remove it and add another"},
    {"link_b", 0, FIELD_REFUSED, .doc = "a gear keeps its links; remove it and add another"},
    {"travel", 0, FIELD_REFUSED, .doc = "it follows from the bodies; move them, or give a target"},
    {"at", 0, FIELD_REFUSED, .doc = "give at_a and at_b, or remove the link and add another"},
    {0},
};
// clang-format on

const sim_edit_type sim_set = {"set", set_fields, sizeof(set_args), .check = check_set, .apply = apply_set};

// ---- force and push

static bool needs_either(const char *owner, bool has_one, const char *first, const char *second, sim_error *error) {
    return has_one ||
           FAIL(error, MISSING_FIELD, first, "%s needs the field \"%s\" or \"%s\", or both", owner, first, second);
}

typedef struct force_args {
    sim_ref body;
    orr_vec2 force;
    float torque;
} force_args;

static bool check_force(sim_values values, sim_error *error) {
    const force_args *args = values.data;
    return needs_either("force", GIVEN(values, args->force) || GIVEN(values, args->torque), "force", "torque", error);
}

static bool apply_force(sim_world *world, sim_values values, sim_error *error) {
    const force_args *args = values.data;
    const orr_body_id id = args->body.id;
    orr_body_def def = sim_body_spec_of(world, id).def;
    if (def.type != ORR_DYNAMIC) {
        return FAIL(error, BAD_VALUE, "body", "body %" PRIu64 " is not dynamic, so no force moves it", id);
    }
    if (GIVEN(values, args->force.x)) def.force.x = args->force.x;
    if (GIVEN(values, args->force.y)) def.force.y = args->force.y;
    if (GIVEN(values, args->torque)) def.torque = args->torque;
    NOTIFY(entity_changed, world, BODY, id, CHANGE_PROPERTIES);
    return write_body(world, id, &def, error);
}

typedef struct push_args {
    sim_ref body;
    orr_vec2 impulse;
    orr_pos at;
    float angular;
} push_args;

static bool check_push(sim_values values, sim_error *error) {
    const push_args *args = values.data;
    return needs_either("push", GIVEN(values, args->impulse) || GIVEN(values, args->angular), "impulse", "angular",
                        error);
}

static bool apply_push(sim_world *world, sim_values values, sim_error *error) {
    const push_args *args = values.data;
    orr_world *engine = world->state.engine;
    const orr_pos *at = GIVEN(values, args->at) ? &args->at : NULL;
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_body_push(engine, args->body.id, args->impulse, at, args->angular));
    return sim_engine_edited(world, status, error);
}

// clang-format off
static const sim_field force_fields[] = {
    {MEMBER(force_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body's id or name."},
    {MEMBER(force_args, force), FIELD_VEC2, FIELD_OPTIONAL, .max = ORR_FORCE_MAX, .unit = "N",
     .default_text = "as it is", .doc = "Acts at the centre."},
    {MEMBER(force_args, torque), FIELD_FLOAT, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX, .unit = "N m",
     .default_text = "as it is", .doc = "Counter-clockwise."},
    {0},
};

static const sim_field push_fields[] = {
    {MEMBER(push_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body's id or name."},
    {MEMBER(push_args, impulse), FIELD_VEC2, .max = ORR_FORCE_MAX, .unit = "N s", .default_text = "[0,0]",
     .doc = "Its velocity changes by this over its mass, and must stay within 10 km/s."},
    {MEMBER(push_args, at), FIELD_POS, .unit = "m", .default_text = "its centre", .doc = "A world point."},
    {MEMBER(push_args, angular), FIELD_FLOAT, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX, .unit = "N m s",
     .default_text = "0", .doc = "Counter-clockwise."},
    {0},
};
// clang-format on

const sim_edit_type sim_force = {"force", force_fields, sizeof(force_args), .check = check_force, .apply = apply_force};
const sim_edit_type sim_push = {"push", push_fields, sizeof(push_args), .check = check_push, .apply = apply_push};

// ---- remove

static bool check_remove(sim_values values, sim_error *error) {
    return sim_check_subject("remove", values, error);
}

static bool apply_remove(sim_world *world, sim_values values, sim_error *error) {
    const sim_subject *subject = values.data;
    if (subject->body.id != 0) return sim_remove_entity(world, BODY, subject->body.id, error);
    return sim_remove_entity(world, LINK, subject->link.id, error);
}

const sim_edit_type sim_remove = {"remove", sim_subject_fields, sizeof(sim_subject), .check = check_remove,
                                  .apply = apply_remove};
