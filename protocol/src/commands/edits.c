// These commands edit bodies, links and grabs. Each is one of the simulation's edits, and at most adds a reply.
#include "commands/commands.h"

// ---- add and link, which take one entity or a list of them

typedef struct add_args {
    sim_body_spec body;
    const cJSON *bodies;
} add_args;

typedef struct link_args {
    sim_link_spec link;
    const cJSON *links;
} link_args;

// Each entry has a reader of its own, so that a long list holds the shapes and points of only one at a time.
static bool add_entry(proto_call *self, sim_entity_kind kind, const cJSON *entry, size_t index) {
    sim_edit_buffer buffer;
    sim_edit edit = sim_edit_new(self->command->edit, &buffer);
    edit.place = (sim_place){self->batch_index, index};
    const sim_field *fields = kind == BODY ? sim_body_entry_fields : sim_link_entry_fields;
    proto_reader reader = {.error = self->error};
    const bool read = proto_fields_read(&reader, fields, entry, kind == BODY ? "a body" : "a link", edit.values);
    if (!read) (void)proto_call_resolve(self, fields, edit.values); // A wrong reference is reported first.
    const bool ok = read && proto_call_apply_edit(self, &edit);
    proto_reader_free(&reader);
    return ok;
}

static bool add_list(proto_call *self, sim_entity_kind kind, const cJSON *list) {
    const char *plural = sim_entity_plurals[kind];
    const sim_field *stray = sim_fields_first_given(self->command->edit->fields, self->values);
    if (stray)
        return FAIL(self->error, BAD_VALUE, stray->name, "with %s, %s goes inside each entry", plural, stray->name);
    if (!sim_check_capacity(&self->world->sim, kind, (size_t)cJSON_GetArraySize(list), self->error)) return false;

    proto_json_begin_list(self->reply, plural);
    size_t index = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next, index++) {
        if (!add_entry(self, kind, entry, index)) {
            sim_error_place(self->error, plural, index);
            return false;
        }
        proto_json_integer(self->reply, NULL, sim_last_id(&self->world->sim, kind));
    }
    proto_json_end_list(self->reply);
    return true;
}

static bool add_one_or_list(proto_call *self, sim_entity_kind kind, const cJSON *list) {
    if (list) return add_list(self, kind, list);
    if (!proto_call_apply(self)) return false;
    proto_json_integer(self->reply, sim_entity_names[kind], sim_last_id(&self->world->sim, kind));
    return true;
}

static bool run_add(proto_call *self) {
    return add_one_or_list(self, BODY, ((const add_args *)self->args)->bodies);
}

static bool run_link(proto_call *self) {
    return add_one_or_list(self, LINK, ((const link_args *)self->args)->links);
}

// ---- drive, grab, rope, cloth and blob

static bool run_drive(proto_call *self) {
    if (!proto_call_apply(self)) return false;
    proto_json_bool(self->reply, "jumped", ((const sim_drive_args *)self->args)->jumped);
    return true;
}

static bool run_grab(proto_call *self) {
    if (!proto_call_apply(self)) return false;
    proto_json_integer(self->reply, "grab", sim_last_id(&self->world->sim, GRAB));
    proto_json_integer(self->reply, "body", ((const sim_grab_args *)self->args)->body.id);
    return true;
}

static void write_ids_after(const proto_call *self, sim_entity_kind kind, uint64_t before) {
    proto_json_begin_list(self->reply, sim_entity_plurals[kind]);
    for (uint64_t id = before + 1, last = sim_last_id(&self->world->sim, kind); id <= last; id++)
        proto_json_integer(self->reply, NULL, id);
    proto_json_end_list(self->reply);
}

static bool run_soft_body(proto_call *self) {
    const orr_progress before = orr_world_progress(self->world->sim.state.engine);
    if (!proto_call_apply(self)) return false;
    write_ids_after(self, BODY, before.last_body);
    write_ids_after(self, LINK, before.last_link);
    return true;
}

#define REPLIES_WITH_IDS .reply = "bodies, links: their ids", .reply_type = "bodies: number[]; links: number[]"

// clang-format off
const proto_command proto_edit_commands[] = {
    {.name = "add", .summary = "Adds a body, or a list of bodies.", .reply = "body: its id; or bodies: their ids",
     .example = "{'cmd':'add','pos':[0,5],'radius':0.5,'restitution':0.6}",
     .reply_type = "body?: number; bodies?: number[]",
     .flags = WRITES, .edit = &sim_add, .args_size = sizeof(add_args), .run = run_add,
     FIELDS({GROUP(sim_body_fields, offsetof(add_args, body))},
            {MEMBER(add_args, bodies), FIELD_LIST, .fields = sim_body_entry_fields,
             .doc = "In place of the other fields: a list of such objects, added all or none."})},

    {.name = "set",
     .summary = "Changes a body, or a link (length, angle, vel, spin, name, and the fields from anchor on), "
                "as if made that way.",
     .example = "{'cmd':'set','body':'ball','vel':[3,null]}",
     .flags = WRITES | TAKES_AT_TICK | BY_AXIS, .edit = &sim_set},

    {.name = "remove", .summary = "Removes a body, with its links and grabs, or a link, with its gears.",
     .example = "{'cmd':'remove','body':'ball'}",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_remove},

    {.name = "push", .summary = "Gives a dynamic body an impulse.",
     .example = "{'cmd':'push','body':'ball','impulse':[2,4]}",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_push},

    {.name = "explode", .summary = "Pushes each dynamic body in range away from a point.",
     .example = "{'cmd':'explode','pos':[1,0],'radius':4,'impulse':5}",
     .flags = WRITES | TAKES_AT_TICK | COSTS_WORLD, .edit = &sim_explode},

    {.name = "force", .summary = "Holds a force or a torque on a dynamic body, each until it is replaced.",
     .example = "{'cmd':'force','body':'ball','force':[0,20]}",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_force},

    {.name = "drive", .summary = "Makes a character walk, jump or drop. One that changes nothing wakes nothing.",
     .reply = "jumped: whether it did", .example = "{'cmd':'drive','body':'ann','speed':6,'jump':9}",
     .reply_type = "jumped?: boolean",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_drive, .run = run_drive},

    {.name = "link", .summary = "Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint.",
     .reply = "link: its id; or links: their ids", .example = "{'cmd':'link','a':'ball','anchor':[0,8],'kind':'rope'}",
     .reply_type = "link?: number; links?: number[]",
     .flags = WRITES, .edit = &sim_link, .args_size = sizeof(link_args), .run = run_link,
     FIELDS({GROUP(sim_link_fields, offsetof(link_args, link))},
            {MEMBER(link_args, links), FIELD_LIST, .fields = sim_link_entry_fields,
             .doc = "In place of the other fields: a list of such objects, added all or none."})},

    {.name = "grab", .summary = "Takes hold of a dynamic body, until it is released or this connection closes.",
     .reply = "grab: its id; body: the one that is held", .example = "{'cmd':'grab','body':'ball','to':[2,4]}",
     .reply_type = "grab: number; body: number",
     .flags = WRITES, .edit = &sim_grab, .run = run_grab},

    {.name = "move", .summary = "Moves a grab's target, or sends a kinematic body somewhere, where it stops.",
     .example = "{'cmd':'move','to':[3,5]}",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_move},

    {.name = "release", .summary = "Ends a grab.", .example = "{'cmd':'release','vel':[4,6]}",
     .flags = WRITES | TAKES_AT_TICK, .edit = &sim_release},

    {.name = "rope", .summary = "Adds a row of beads, joined by links that only pull.", REPLIES_WITH_IDS,
     .example = "{'cmd':'rope','from':[0,8],'to':[4,8],'segments':10,'pin':['from']}",
     .flags = WRITES, .edit = &sim_rope, .run = run_soft_body},

    {.name = "cloth", .summary = "Adds a grid of knots, row by row from the top left, joined by rods.",
     REPLIES_WITH_IDS,
     .example = "{'cmd':'cloth','pos':[0,6],'size':[3,2],'columns':7,'rows':5,'break_force':40}",
     .flags = WRITES, .edit = &sim_cloth, .run = run_soft_body},

    {.name = "blob", .summary = "Adds a ring of beads, counter-clockwise, that keeps its area.", REPLIES_WITH_IDS,
     .example = "{'cmd':'blob','pos':[0,4],'radius':1}",
     .flags = WRITES, .edit = &sim_blob, .run = run_soft_body},
    {0},
};
// clang-format on
