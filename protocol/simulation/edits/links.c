// Adding and changing links.
#include "simulation/edits/links.h"

#include "simulation/fields/link_fields.h"

#include <float.h>

// ---- What `link` and `set` share

static bool check_ends(const orr_link_def *def, const cJSON *json, fault *why) {
    if (def->b == 0 && json_given(json, "at_b")) {
        return FAIL(why, BAD_VALUE, "at_b", "at_b is a point on the body b, and this link has an anchor in its place");
    }
    return def->b == 0 || !json_given(json, "anchor") ||
           FAIL(why, BAD_VALUE, "anchor", "this link joins two bodies, so it has no anchor; add another link");
}

// A speed alone would quietly do nothing.
static bool check_motor(const orr_link_def *def, const cJSON *json, fault *why) {
    const bool speed_alone = json_given(json, "motor_speed") && !json_given(json, "max_motor_force");
    return !speed_alone || def->motor_speed == 0 || def->max_motor_force > 0 ||
           FAIL(why, MISSING_FIELD, "max_motor_force", "a motor needs the field \"max_motor_force\": its strength");
}

static bool check_link(const orr_link_def *def, const cJSON *json, fault *why) {
    return fields_suit(link_fields, json, def->kind, link_kind_names, why) && check_ends(def, json, why) &&
           check_motor(def, json, why);
}

// ---- link

// Fills in what `json` leaves unsaid of a joint, so that it holds its bodies as they stand.
static bool pin_joint(call *self, orr_link_def *def, const cJSON *json) {
    static const char *const rivals[] = {"anchor", "at_a", "at_b"};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (!needs_at_most_one(json, rivals[i], "at", self->why)) return false;
    }
    const bool has_point = def->b == 0 || json_given(json, "at");
    const orr_pos point = has_point ? def->anchor : body_spec_of(self->world, def->b).def.pos;
    orr_link_def pinned = *def;
    if (!engine_agreed(self->world, orr_link_pin(self->world->state.engine, &pinned, point), self->why)) return false;

    if (!json_given(json, "at_a") && !json_given(json, "at_b")) {
        def->at_a = pinned.at_a;
        def->at_b = pinned.at_b;
    }
    if (!json_given(json, "angle")) def->angle = pinned.angle;
    if (!json_given(json, "axis") && def->kind == ORR_WHEEL) def->axis = (orr_vec2){0, 1};
    def->length = 0;
    return true;
}

bool call_create_link(call *self, const link_spec *spec, const char *key) {
    world *home = self->world;
    orr_link_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, home->state.engine, orr_link_add(home->state.engine, &spec->def, &id));
    return edit_took(home, status, self->why) && call_added(self, LINK, id, &spec->traits, 0, key);
}

// What a new link may take from how its bodies stand.
static const field joint_pose_fields[] = {
    {MEMBER(orr_link_def, at_a), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(orr_link_def, at_b), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(orr_link_def, angle), FIELD_FLOAT, .min = -FLT_MAX, .max = FLT_MAX},
    {0},
};
static const field length_pose_fields[] = {{MEMBER(orr_link_def, length), FIELD_FLOAT, .max = FLT_MAX}, {0}};

static bool create_as_posed(call *self, link_spec *spec, const char *key) {
    orr_link_def *def = &spec->def;
    const field *posed = link_is_joint(def) ? joint_pose_fields : def->length == ORR_UNSET ? length_pose_fields : NULL;
    if (!posed || !self->resolved) return call_create_link(self, spec, key);
    if (!resolution_recall(&self->reader, posed, def, sizeof *def) || !call_create_link(self, spec, key)) return false;
    const link_spec made = link_spec_of(self->world, orr_world_progress(self->world->state.engine).last_link);
    resolution_note(self->resolved, posed, link_is_joint(def) ? def : &made.def);
    return true;
}

bool call_add_link(call *self, link_spec *spec, const cJSON *json, const char *key) {
    orr_link_def *def = &spec->def;
    if (!json_given(json, "a")) return FAIL(self->why, MISSING_FIELD, "a", "a link needs the field \"a\": a body");
    if (!needs_one_of(json, "a link", "b", "anchor", self->why)) return false;
    if (def->a == def->b) {
        return FAIL(self->why, BAD_VALUE, "b", "a body cannot be linked to itself; give another body, or an anchor");
    }
    const bool springy = json_given(json, "frequency") || json_given(json, "damping");
    if (springy && !json_given(json, "kind")) def->kind = ORR_SPRING;
    return check_link(def, json, self->why) && (!link_is_joint(def) || pin_joint(self, def, json)) &&
           create_as_posed(self, spec, key);
}

typedef struct link_args {
    link_spec link;
    const cJSON *links;
} link_args;

static void prepare_link(void *args) {
    ((link_args *)args)->link.def = orr_link_def_default();
}

static bool add_entry(call *self, const cJSON *entry) {
    link_spec spec = {.def = orr_link_def_default()};
    return fields_read(&self->reader, link_entry_fields, entry, "a link", &spec) &&
           call_add_link(self, &spec, entry, NULL);
}

static void count_links(const call *self, uint64_t counts[THING_KINDS]) {
    const cJSON *list = ((const link_args *)self->args)->links;
    counts[LINK] = list ? (uint64_t)cJSON_GetArraySize(list) : 1;
}

static bool run_link(call *self) {
    link_args *args = self->args;
    if (args->links) return call_add_list(self, LINK, args->links, link_fields, add_entry);
    return call_has_room(self, LINK, 1) && call_add_link(self, &args->link, self->json, "link");
}

// ---- set

bool call_set_link(call *self, orr_link_id id) {
    world *home = self->world;
    const link_spec before = link_spec_of(home, id);
    link_spec spec = before;
    if (!fields_overlay(&self->reader, link_edit_fields, self->json, &spec)) return false;
    if (!check_link(&spec.def, self->json, self->why)) return false;

    // A name is no part of the physics: setting it alone wakes nothing, and leaves the hash as it is.
    const link_spec unnamed = {.def = spec.def, .traits = before.traits};
    if (!fields_same(link_edit_fields, &unnamed, &before, spec.def.kind)) {
        orr_status status;
        ORR_WITH_ROOM(status, home->state.engine, orr_link_set(home->state.engine, id, &spec.def));
        if (!edit_took(home, status, self->why)) return false;
    }
    watch_note(home, LINK, id, CHANGE_PROPERTIES);
    return edit_set_traits(home, LINK, id, &spec.traits, self->why);
}

// clang-format off
const command link_commands[] = {
    {.name = "link", .summary = "Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint.",
     .reply = "link: its id; or links: their ids", .example = "{'cmd':'link','a':'ball','anchor':[0,8],'kind':'rope'}",
     .reply_type = "link?: number; links?: number[]",
     .flags = WRITES, .args_size = sizeof(link_args), .prepare = prepare_link, .creates = count_links, .run = run_link,
     FIELDS({GROUP(link_fields, offsetof(link_args, link))},
            {MEMBER(link_args, links), FIELD_LIST, .fields = link_entry_fields,
             .doc = "In place of the other fields: a list of such objects, added all or none."})},
    {0},
};
// clang-format on
