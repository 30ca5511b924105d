// Adding and changing links.
#include "simulation/edits/links.h"

#include "simulation/fields/link_fields.h"

#include <float.h>

// ---- What `link` and `set` share

static bool check_ends(const orr_link_def *def, const cJSON *json, sim_error *error) {
    if (def->b == 0 && proto_json_given(json, "at_b")) {
        return FAIL(error, BAD_VALUE, "at_b",
                    "at_b is a point on the body b, and this link has an anchor in its place");
    }
    return def->b == 0 || !proto_json_given(json, "anchor") ||
           FAIL(error, BAD_VALUE, "anchor", "this link joins two bodies, so it has no anchor; add another link");
}

// A speed alone would quietly do nothing.
static bool check_motor(const orr_link_def *def, const cJSON *json, sim_error *error) {
    const bool speed_alone = proto_json_given(json, "motor_speed") && !proto_json_given(json, "max_motor_force");
    return !speed_alone || def->motor_speed == 0 || def->max_motor_force > 0 ||
           FAIL(error, MISSING_FIELD, "max_motor_force", "a motor needs the field \"max_motor_force\": its strength");
}

static bool check_link(const orr_link_def *def, const cJSON *json, sim_error *error) {
    return proto_fields_suit(sim_link_fields, json, def->kind, sim_link_kind_names, error) &&
           check_ends(def, json, error) && check_motor(def, json, error);
}

// ---- link

// Fills in what `json` leaves unsaid of a joint, so that it holds its bodies as they stand.
static bool pin_joint(proto_call *self, orr_link_def *def, const cJSON *json) {
    static const char *const rivals[] = {"anchor", "at_a", "at_b"};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (!proto_needs_at_most_one(json, rivals[i], "at", self->error)) return false;
    }
    const bool has_point = def->b == 0 || proto_json_given(json, "at");
    const orr_pos point = has_point ? def->anchor : sim_body_spec_of(self->world, def->b).def.pos;
    orr_link_def pinned = *def;
    if (!sim_engine_agreed(self->world, orr_link_pin(self->world->state.engine, &pinned, point), self->error))
        return false;

    if (!proto_json_given(json, "at_a") && !proto_json_given(json, "at_b")) {
        def->at_a = pinned.at_a;
        def->at_b = pinned.at_b;
    }
    if (!proto_json_given(json, "angle")) def->angle = pinned.angle;
    if (!proto_json_given(json, "axis") && def->kind == ORR_WHEEL) def->axis = (orr_vec2){0, 1};
    def->length = 0;
    return true;
}

bool proto_call_create_link(proto_call *self, const sim_link_spec *spec, const char *key) {
    proto_world *world = self->world;
    orr_link_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_link_add(world->state.engine, &spec->def, &id));
    return sim_edit_took(world, status, self->error) && proto_call_added(self, LINK, id, &spec->metadata, 0, key);
}

// What a new link may take from how its bodies stand.
static const sim_field joint_pose_fields[] = {
    {MEMBER(orr_link_def, at_a), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(orr_link_def, at_b), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(orr_link_def, angle), FIELD_FLOAT, .min = -FLT_MAX, .max = FLT_MAX},
    {0},
};
static const sim_field length_pose_fields[] = {{MEMBER(orr_link_def, length), FIELD_FLOAT, .max = FLT_MAX}, {0}};

static bool create_as_posed(proto_call *self, sim_link_spec *spec, const char *key) {
    orr_link_def *def = &spec->def;
    const sim_field *posed = link_is_joint(def)         ? joint_pose_fields
                             : def->length == ORR_UNSET ? length_pose_fields
                                                        : NULL;
    if (!posed || !self->resolved) return proto_call_create_link(self, spec, key);
    if (!proto_notes_recall(&self->reader, posed, def, sizeof *def) || !proto_call_create_link(self, spec, key))
        return false;
    const sim_link_spec made = sim_link_spec_of(self->world, orr_world_progress(self->world->state.engine).last_link);
    proto_notes_note(self->resolved, posed, link_is_joint(def) ? def : &made.def);
    return true;
}

bool proto_call_add_link(proto_call *self, sim_link_spec *spec, const cJSON *json, const char *key) {
    orr_link_def *def = &spec->def;
    if (!proto_json_given(json, "a"))
        return FAIL(self->error, MISSING_FIELD, "a", "a link needs the field \"a\": a body");
    if (!proto_needs_one_of(json, "a link", "b", "anchor", self->error)) return false;
    if (def->a == def->b) {
        return FAIL(self->error, BAD_VALUE, "b", "a body cannot be linked to itself; give another body, or an anchor");
    }
    const bool springy = proto_json_given(json, "frequency") || proto_json_given(json, "damping");
    if (springy && !proto_json_given(json, "kind")) def->kind = ORR_SPRING;
    return check_link(def, json, self->error) && (!link_is_joint(def) || pin_joint(self, def, json)) &&
           create_as_posed(self, spec, key);
}

typedef struct link_args {
    sim_link_spec link;
    const cJSON *links;
} link_args;

static void prepare_link(void *args) {
    ((link_args *)args)->link.def = orr_link_def_default();
}

static bool add_entry(proto_call *self, const cJSON *entry) {
    sim_link_spec spec = {.def = orr_link_def_default()};
    return proto_fields_read(&self->reader, sim_link_entry_fields, entry, "a link", &spec) &&
           proto_call_add_link(self, &spec, entry, NULL);
}

static void count_links(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    const cJSON *list = ((const link_args *)self->args)->links;
    counts[LINK] = list ? (uint64_t)cJSON_GetArraySize(list) : 1;
}

static bool run_link(proto_call *self) {
    link_args *args = self->args;
    if (args->links) return proto_call_add_list(self, LINK, args->links, sim_link_fields, add_entry);
    return proto_call_has_room(self, LINK, 1) && proto_call_add_link(self, &args->link, self->json, "link");
}

// ---- set

bool proto_call_set_link(proto_call *self, orr_link_id id) {
    proto_world *world = self->world;
    const sim_link_spec before = sim_link_spec_of(world, id);
    sim_link_spec spec = before;
    if (!proto_fields_overlay(&self->reader, sim_link_edit_fields, self->json, &spec)) return false;
    if (!check_link(&spec.def, self->json, self->error)) return false;

    // A name is no part of the physics: setting it alone wakes nothing, and leaves the hash as it is.
    const sim_link_spec unnamed = {.def = spec.def, .metadata = before.metadata};
    if (!sim_fields_same(sim_link_edit_fields, &unnamed, &before, spec.def.kind)) {
        orr_status status;
        ORR_WITH_ROOM(status, world->state.engine, orr_link_set(world->state.engine, id, &spec.def));
        if (!sim_edit_took(world, status, self->error)) return false;
    }
    proto_publisher_note(world, LINK, id, CHANGE_PROPERTIES);
    return sim_edit_set_traits(world, LINK, id, &spec.metadata, self->error);
}

// clang-format off
const proto_command proto_link_commands[] = {
    {.name = "link", .summary = "Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint.",
     .reply = "link: its id; or links: their ids", .example = "{'cmd':'link','a':'ball','anchor':[0,8],'kind':'rope'}",
     .reply_type = "link?: number; links?: number[]",
     .flags = WRITES, .args_size = sizeof(link_args), .prepare = prepare_link, .creates = count_links, .run = run_link,
     FIELDS({GROUP(sim_link_fields, offsetof(link_args, link))},
            {MEMBER(link_args, links), FIELD_LIST, .fields = sim_link_entry_fields,
             .doc = "In place of the other fields: a list of such objects, added all or none."})},
    {0},
};
// clang-format on
