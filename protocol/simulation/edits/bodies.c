// Adding, changing and removing bodies.
#include "simulation/edits/bodies.h"

#include "auth/acl.h"
#include "simulation/edits/links.h"
#include "simulation/fields/link_fields.h"

#include <inttypes.h>

// ---- What `add` and `set` share

static bool is_line(orr_shape shape) {
    return shape == ORR_SEGMENT || shape == ORR_CHAIN;
}

// `mass_before` is kept through a mass of 0, for when the body is dynamic again.
static bool settle_mass(sim_body_spec *spec, const cJSON *json, float mass_before, sim_error *error) {
    const bool type_given = proto_json_given(json, "type");
    const bool mass_given = proto_json_given(json, "mass");
    const bool density_given = proto_json_given(json, "density");
    if (mass_given && spec->def.mass == 0) {
        if (type_given && spec->def.type == ORR_DYNAMIC) {
            return FAIL(error, BAD_VALUE, "mass", "mass 0 means static; give a dynamic body a mass above 0");
        }
        spec->def.mass = mass_before;
        if (spec->def.type == ORR_DYNAMIC) {
            spec->def.type = ORR_STATIC;
            spec->metadata.massless = !is_line(spec->def.shape);
        }
    } else if (spec->metadata.massless && !type_given && (mass_given || density_given)) {
        spec->def.type = ORR_DYNAMIC;
        spec->metadata.massless = false;
    }
    if (type_given) spec->metadata.massless = false;
    if (density_given) spec->def.mass = 0;
    return true;
}

// Works out what the fields that `json` gave, already stored in `spec`, mean together.
static bool settle_spec(proto_call *self, sim_body_spec *spec, const cJSON *json, float mass_before) {
    const orr_shape shape = spec->def.shape;
    if (!proto_fields_suit(sim_body_edit_fields, json, shape, sim_shape_names, self->error) ||
        !proto_needs_at_most_one(json, "mass", "density", self->error) ||
        !settle_mass(spec, json, mass_before, self->error)) {
        return false;
    }
    return spec->def.type != ORR_DYNAMIC || !is_line(shape) ||
           FAIL(self->error, BAD_VALUE, "type", "a %s cannot be dynamic; make it static or kinematic, or use a capsule",
                sim_shape_names[shape]);
}

// Ties a temporary body to the connection, or frees one that no longer is.
static bool settle_lifetime(proto_call *self, sim_body_spec *spec) {
    if (spec->temporary && self->client == 0) {
        return FAIL(self->error, BAD_VALUE, "temporary", "a scene has no connection for a temporary body to go with");
    }
    spec->metadata.owner = spec->temporary ? self->client : 0;
    return true;
}

// ---- add

typedef struct add_args {
    sim_body_spec body;
    const cJSON *bodies;
} add_args;

static void prepare_add(void *args) {
    ((add_args *)args)->body.def = orr_body_def_default();
}

bool proto_call_create_body(proto_call *self, sim_body_spec *spec, const char *key) {
    proto_world *world = self->world;
    if (spec->temporary && !settle_lifetime(self, spec)) return false;
    orr_body_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_body_add(world->state.engine, &spec->def, &id));
    return sim_edit_took(world, status, self->error) &&
           proto_call_added(self, BODY, id, &spec->metadata, spec->def.point_count, key);
}

bool proto_call_add_body(proto_call *self, sim_body_spec *spec, const cJSON *json, const char *key) {
    if (is_line(spec->def.shape) && !proto_json_given(json, "type")) spec->def.type = ORR_STATIC;
    if ((is_line(spec->def.shape) || spec->def.shape == ORR_POLYGON) && !spec->def.points) {
        return FAIL(self->error, MISSING_FIELD, "points", "a %s needs the field \"points\"",
                    sim_shape_names[spec->def.shape]);
    }
    return settle_spec(self, spec, json, 0) && proto_call_create_body(self, spec, key);
}

static bool add_entry(proto_call *self, const cJSON *entry) {
    sim_body_spec spec = {.def = orr_body_def_default()};
    return proto_fields_read(&self->reader, sim_body_entry_fields, entry, "a body", &spec) &&
           proto_call_add_body(self, &spec, entry, NULL);
}

static void count_bodies(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    const cJSON *list = ((const add_args *)self->args)->bodies;
    counts[BODY] = list ? (uint64_t)cJSON_GetArraySize(list) : 1;
}

static bool run_add(proto_call *self) {
    add_args *args = self->args;
    if (args->bodies) return proto_call_add_list(self, BODY, args->bodies, sim_body_fields, add_entry);
    return proto_call_has_room(self, BODY, 1) && proto_call_add_body(self, &args->body, self->json, "body");
}

// ---- set and force

typedef struct set_args {
    body_or_link subject;
    sim_body_spec body; ///< This and `link` are read for their form alone: the fields are laid over the thing as it is.
    sim_link_spec link;
} set_args;

static bool check_set(proto_call *self) {
    if (!proto_check_body_or_link(self)) return false;
    const bool of_link = proto_call_has(self, "link");
    const sim_field *own = of_link ? sim_link_edit_fields : sim_body_edit_fields;
    const sim_field *others = of_link ? sim_body_edit_fields : sim_link_edit_fields;
    for (const cJSON *member = self->json->child; member; member = member->next) {
        const sim_field *stray = cJSON_IsNull(member) ? NULL : sim_fields_find(others, member->string, NULL);
        if (!stray || sim_fields_find(own, stray->name, NULL)) continue;
        return FAIL(self->error, BAD_VALUE, stray->name, "a %s has no %s; that is for a %s", of_link ? "link" : "body",
                    stray->name, of_link ? "body" : "link");
    }
    return true;
}

enum { SETS_MOTION = 1, SETS_PROPERTIES = 2, SETS_TRAITS = 4 };

// Sorts the fields that are given by where they are kept: `pos` to `spin`, the rest of the def, or beside it.
static unsigned what_is_set(const cJSON *json) {
    unsigned sets = 0;
    for (const cJSON *member = json->child; member; member = member->next) {
        const sim_field *given =
            cJSON_IsNull(member) ? NULL : sim_fields_find(sim_body_edit_fields, member->string, NULL);
        if (!given) continue;
        const size_t at = given->offset;
        const bool motion = at >= offsetof(sim_body_spec, def.pos) && at <= offsetof(sim_body_spec, def.spin);
        sets |= motion ? SETS_MOTION : at < offsetof(sim_body_spec, metadata) ? SETS_PROPERTIES : SETS_TRAITS;
    }
    return sets;
}

static bool release_grabs_on(proto_call *self, orr_body_id body) {
    const orr_world *engine = self->world->state.engine;
    for (orr_grab_id id = 0; (id = orr_grab_next(engine, id)) != 0;) {
        orr_grab_def grab;
        orr_grab_get(engine, id, &grab);
        if (grab.body == body && !sim_edit_release(self->world, id, NULL, self->error)) return false;
    }
    return true;
}

// A player who gives points or data to a body that nobody pays for pays for it from then on.
static void settle_account(const proto_call *self, sim_body_spec *spec) {
    if (!spec->metadata.account && (proto_call_has(self, "points") || proto_call_has(self, "data")))
        spec->metadata.account = self->account;
    if (spec->metadata.account) spec->metadata.weight = sim_entity_weight(BODY, spec->def.point_count);
}

static bool set_body(proto_call *self, orr_body_id id) {
    proto_world *world = self->world;
    sim_body_spec spec = sim_body_spec_of(world, id);
    const float mass_before = spec.def.mass;
    const bool was_locked = spec.metadata.locked;
    if (!proto_fields_overlay(&self->reader, sim_body_edit_fields, self->json, &spec)) return false;
    if (spec.metadata.locked && !was_locked && !proto_acl_check_lock(self, id)) return false;
    if (!settle_spec(self, &spec, self->json, mass_before)) return false;
    settle_account(self, &spec);
    if (proto_call_has(self, "temporary") && !settle_lifetime(self, &spec)) return false;
    if (proto_call_has(self, "vel") || spec.def.type != ORR_KINEMATIC) spec.def.goal_ticks = 0;
    if (!sim_edit_set_traits(world, BODY, id, &spec.metadata, self->error)) return false;

    // Traits are no part of the physics: setting them alone wakes nothing, and leaves the hash as it is.
    const unsigned sets = what_is_set(self->json);
    if (sets & (SETS_MOTION | SETS_PROPERTIES)) {
        orr_status status;
        ORR_WITH_ROOM(status, world->state.engine, orr_body_set(world->state.engine, id, &spec.def));
        if (!sim_edit_took(world, status, self->error)) return false;
    }
    if (proto_call_has(self, "locked") && spec.metadata.locked && !release_grabs_on(self, id)) return false;

    // A moving body's motion shows only in snapshots.
    const bool moves = spec.def.type != ORR_STATIC;
    if (moves && proto_call_has(self, "pos")) proto_publisher_note(world, BODY, id, CHANGE_TELEPORTED);
    if (!moves || sets != SETS_MOTION) proto_publisher_note(world, BODY, id, CHANGE_PROPERTIES);
    return true;
}

static bool run_set(proto_call *self) {
    const body_or_link *subject = &((const set_args *)self->args)->subject;
    return subject->body != 0 ? set_body(self, subject->body) : proto_call_set_link(self, subject->link);
}

typedef struct force_args {
    orr_body_id body;
    orr_vec2 force;
    float torque;
} force_args;

static bool needs_either(proto_call *self, const char *first, const char *second) {
    return proto_call_has(self, first) || proto_call_has(self, second) ||
           FAIL(self->error, MISSING_FIELD, first, "%s needs the field \"%s\" or \"%s\", or both", self->command->name,
                first, second);
}

static bool check_force(proto_call *self) {
    return needs_either(self, "force", "torque");
}

static bool run_force(proto_call *self) {
    const force_args *args = self->args;
    proto_world *world = self->world;
    orr_body_def def = sim_body_spec_of(world, args->body).def;
    if (def.type != ORR_DYNAMIC) {
        return FAIL(self->error, BAD_VALUE, "body", "body %" PRIu64 " is not dynamic, so no force moves it",
                    args->body);
    }
    if (proto_call_has(self, "force")) def.force = args->force;
    if (proto_call_has(self, "torque")) def.torque = args->torque;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_body_set(world->state.engine, args->body, &def));
    proto_publisher_note(world, BODY, args->body, CHANGE_PROPERTIES);
    return sim_edit_took(world, status, self->error);
}

// ---- push and remove

typedef struct push_args {
    orr_body_id body;
    orr_vec2 impulse;
    orr_pos at;
    float angular;
} push_args;

static bool check_push(proto_call *self) {
    return needs_either(self, "impulse", "angular");
}

static bool run_push(proto_call *self) {
    const push_args *args = self->args;
    orr_world *engine = self->world->state.engine;
    const orr_pos *at = proto_call_has(self, "at") ? &args->at : NULL;
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_body_push(engine, args->body, args->impulse, at, args->angular));
    return sim_edit_took(self->world, status, self->error);
}

static bool run_remove(proto_call *self) {
    const body_or_link *args = self->args;
    return sim_edit_remove(self->world, args->body ? BODY : LINK, args->body ? args->body : args->link, self->error);
}

// clang-format off
const proto_command proto_body_commands[] = {
    {.name = "add", .summary = "Adds a body, or a list of bodies.", .reply = "body: its id; or bodies: their ids",
     .example = "{'cmd':'add','pos':[0,5],'radius':0.5,'restitution':0.6}",
     .reply_type = "body?: number; bodies?: number[]",
     .flags = WRITES, .args_size = sizeof(add_args), .prepare = prepare_add, .creates = count_bodies, .run = run_add,
     FIELDS({GROUP(sim_body_fields, offsetof(add_args, body))},
            {MEMBER(add_args, bodies), FIELD_LIST, .fields = sim_body_entry_fields,
             .doc = "In place of the other fields: a list of such objects, added all or none."})},

    {.name = "set",
     .summary = "Changes a body, or a link (length, angle, name, and the fields from anchor on), as if made that way.",
     .example = "{'cmd':'set','body':'ball','vel':[3,null]}",
     .flags = WRITES | TAKES_AT_TICK | BY_AXIS, .args_size = sizeof(set_args), .check = check_set, .run = run_set,
     FIELDS({GROUP(proto_body_or_link_fields, offsetof(set_args, subject))},
            {GROUP(sim_body_edit_fields, offsetof(set_args, body))},
            {GROUP(sim_link_only_fields, offsetof(set_args, link))},
            {"shape", 0, FIELD_REFUSED, .doc = "a body keeps its shape; remove it and add another"},
            {"kind", 0, FIELD_REFUSED, .doc = "a link keeps its kind; remove it and add another"},
            {"a", 0, FIELD_REFUSED, .doc = "a link keeps its bodies; remove it and add another"},
            {"b", 0, FIELD_REFUSED, .doc = "a link keeps its bodies; remove it and add another"},
            {"at", 0, FIELD_REFUSED, .doc = "give at_a and at_b, or remove the link and add another"})},

    {.name = "remove", .summary = "Removes a body, with its links and grabs, or a link.",
     .example = "{'cmd':'remove','body':'ball'}",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(body_or_link), .check = proto_check_body_or_link, .run = run_remove,
     .fields = proto_body_or_link_fields},

    {.name = "push", .summary = "Gives a dynamic body an impulse.",
     .example = "{'cmd':'push','body':'ball','impulse':[2,4]}",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(push_args), .check = check_push, .run = run_push,
     FIELDS({MEMBER(push_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body's id or name."},
            {MEMBER(push_args, impulse), FIELD_VEC2, .max = ORR_FORCE_MAX, .unit = "N s", .default_text = "[0,0]",
             .doc = "Its velocity changes by this over its mass, and must stay within 10 km/s."},
            {MEMBER(push_args, at), FIELD_POS, .unit = "m", .default_text = "its centre", .doc = "A world point."},
            {MEMBER(push_args, angular), FIELD_FLOAT, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX, .unit = "N m s",
             .default_text = "0", .doc = "Counter-clockwise."})},

    {.name = "force", .summary = "Holds a force or a torque on a dynamic body, each until it is replaced.",
     .example = "{'cmd':'force','body':'ball','force':[0,20]}",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(force_args), .check = check_force, .run = run_force,
     FIELDS({MEMBER(force_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body's id or name."},
            {MEMBER(force_args, force), FIELD_VEC2, FIELD_OPTIONAL, .max = ORR_FORCE_MAX, .unit = "N",
             .default_text = "as it is", .doc = "Acts at the centre."},
            {MEMBER(force_args, torque), FIELD_FLOAT, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX, .unit = "N m",
             .default_text = "as it is", .doc = "Counter-clockwise."})},
    {0},
};
// clang-format on
