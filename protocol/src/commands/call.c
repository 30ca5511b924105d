// Reads and runs one command.
#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "json/request.h"

#include <stdlib.h>
#include <string.h>

/// A call's envelope and arguments are read as one struct.
typedef struct arguments {
    envelope envelope;
    max_align_t own[];
} arguments;

// clang-format off
static const sim_field envelope_fields[] = {
    {MEMBER(envelope, cmd), FIELD_TEXT, FIELD_REQUIRED, .max = 64, .doc = "The command's name."},
    {"id", 0, FIELD_TAG, .doc = "Comes back in the reply."},
    {MEMBER(envelope, world), FIELD_WORLD, FIELD_NOT_FOR_RULES, .default_text = "the connection's current world",
     .doc = "The world it is for."},
    {0},
};

static const sim_field at_tick_field = {MEMBER(envelope, at_tick), FIELD_COUNT, FIELD_NOT_FOR_RULES,
    .default_text = "now", .doc = "Runs it when the world is at this tick, so that the next is the first to show it."};
static const sim_field no_at_tick_field = {"at_tick", 0, FIELD_REFUSED, FIELD_NOT_FOR_RULES,
    .doc = "only set, push, explode, force, drive, move, release, remove, configure and a batch of these can wait "
           "for a tick"};
// clang-format on

// ---- Reading

static const sim_field *own_fields(const proto_command *row) {
    return row->fields || !row->edit ? row->fields : row->edit->fields;
}

const sim_field *proto_command_fields(const proto_command *self, sim_field buffer[4]) {
    buffer[0] = (sim_field){GROUP(own_fields(self), offsetof(arguments, own))};
    buffer[1] = self->flags & TAKES_AT_TICK ? at_tick_field : no_at_tick_field;
    buffer[2] = (sim_field){GROUP(envelope_fields, offsetof(arguments, envelope))};
    buffer[3] = (sim_field){0};
    return buffer;
}

bool proto_command_waits(const proto_command *self, const cJSON *json) {
    return !(self->flags & OWNS_AT_TICK) && proto_json_given(json, "at_tick");
}

static sim_edit edit_of(const proto_call *self) {
    return (sim_edit){self->command->edit, self->values, {self->batch_index, NOWHERE}};
}

static bool read_arguments(proto_call *self) {
    const proto_command *row = self->command;
    const size_t size = sizeof(arguments) + (row->args_size > 0 || !row->edit ? row->args_size : row->edit->size);
    arguments *all = proto_reader_allocate(&self->reader, 2 * size);
    if (!all) return false;
    const sim_values values = {all, (uint8_t *)all + size};
    self->envelope = &all->envelope;
    self->args = all->own;
    self->values = sim_values_of(values, all->own);
    void (*const prepare)(void *args) = row->edit ? row->edit->prepare : row->prepare;
    if (prepare) prepare(self->args);
    sim_field buffer[4];
    return proto_fields_read(&self->reader, proto_command_fields(row, buffer), self->json, row->name, values);
}

static bool check_arguments(proto_call *self) {
    const proto_command *row = self->command;
    if (row->check) return row->check(self);
    return !row->edit || !row->edit->check || row->edit->check(self->values, self->error);
}

bool proto_call_resolve(const proto_call *self, const sim_field *fields, sim_values values) {
    const proto_command *row = self->command;
    if (self->form_only || !self->world || !(row->flags & NEEDS_WORLD) || !values.data) return true;
    return sim_resolve_references(&self->world->sim, row->edit ? self->actor : (sim_actor){0}, fields, values,
                                  self->error);
}

// An edit resolves its references when it is applied, and any other command does so here. A wrong reference among the
// fields that could be read is reported before any other error.
bool proto_call_read(proto_call *self, bool form_only) {
    const proto_command *row = self->command;
    self->form_only = form_only;
    self->values = (sim_values){0};
    self->reader = (proto_reader){.by_axis = row->flags & BY_AXIS, .error = self->error};
    if (form_only && self->later) self->collected = &self->edits;
    const bool read = read_arguments(self) && check_arguments(self);
    if (!read || !row->edit) return proto_call_resolve(self, own_fields(row), self->values) && read;
    const sim_edit edit = edit_of(self);
    return !self->collected || sim_edit_list_append(self->collected, &edit) || FAIL_FOR_MEMORY(self->error);
}

void proto_call_free(proto_call *self) {
    proto_reader_free(&self->reader);
    free(self->edits.items);
}

// ---- Running

sim_origin proto_call_origin(const proto_call *self) {
    return (sim_origin){self->actor, self->account, self->text, .replayed = self->replayed,
                        .player_name = self->player_name};
}

bool proto_call_apply_edit(proto_call *self, const sim_edit *edit) {
    return (!self->notes || proto_notes_recall(self->notes, edit, self->error)) &&
           sim_apply(&self->world->sim, edit, self->error);
}

bool proto_call_apply(proto_call *self) {
    const sim_edit edit = edit_of(self);
    return proto_call_apply_edit(self, &edit);
}

bool proto_call_run(proto_call *self) {
    const proto_command *row = self->command;
    if ((row->flags & NEEDS_WORLD) && !(row->flags & WRITES_TICK))
        proto_json_integer(self->reply, "tick", proto_world_tick(self->world));
    return (row->run ? row->run : proto_call_apply)(self) && (!self->reply->failed || FAIL_FOR_MEMORY(self->error));
}

bool proto_call_transact(proto_call *self, bool (*run)(proto_call *self)) {
    sim_world *sim = &self->world->sim;
    const sim_origin origin = proto_call_origin(self);
    if (!sim_begin(sim, &origin, self->error)) return false;
    const bool ran = run(self) && (proto_json_reserve(self->reply, sizeof "}\n") || FAIL_FOR_MEMORY(self->error));
    return sim_finish(sim, ran, self->error);
}

bool proto_call_run_whole(proto_call *self) {
    const unsigned flags = self->command->flags;
    if (!(flags & (EDITS | IN_BATCH))) return proto_call_run(self);
    hub_unlock(self->hub);
    const bool ok = flags & EDITS ? proto_call_transact(self, proto_call_run) : proto_call_run(self);
    hub_lock(self->hub);
    return ok;
}

// The command's `id` is kept as the text that a `failed` event gives back.
bool proto_call_schedule(proto_call *self, uint64_t ticket) {
    hub_unlock(self->hub);
    const cJSON *id = proto_request_id(self->json);
    char *tag = id ? proto_compact_json(id) : NULL;
    const bool lacks_memory = id && !tag;
    sim_scheduled command = {self->envelope->at_tick, proto_call_origin(self), self->edits, .tag = tag};
    command.origin.ticket = ticket;
    if (!lacks_memory) self->edits = (sim_edit_list){0};
    const bool ok =
        lacks_memory ? FAIL_FOR_MEMORY(self->error) : sim_schedule_add(&self->world->sim, command, self->error);
    free(tag);
    hub_lock(self->hub);
    return ok;
}

// ---- What several commands say

// A log is not tied to its world's name, so that a world can be moved or replayed under another.
bool proto_call_stays_in_world(const proto_call *self) {
    const char *named = cJSON_GetStringValue(proto_json_given(self->json, "world"));
    return !named || !self->world || self->replayed || strcmp(named, self->world->sim.name) == 0 ||
           FAIL(self->error, BAD_VALUE, "world", "these commands all run in the world \"%s\"; leave world out",
                self->world->sim.name);
}

bool proto_call_refuse_no_world(const proto_call *self) {
    const char *name = self->envelope->world;
    if (!name && self->session->awaits_path_world) name = self->session->path_name;
    if (name) return FAIL(self->error, NOT_FOUND, "world", "there is no world \"%s\"; create it, or see worlds", name);
    return FAIL(self->error, NOT_FOUND, "world",
                "this connection has no current world; use or create one, or give world");
}

void proto_call_write_exactness(const proto_call *self) {
    if (self->world->sim.inexact) proto_json_text(self->reply, "inexact", self->world->sim.inexact);
}

// ---- Commands that nobody waits for

static bool run_unanswered(proto_call self, bool (*may_run)(const proto_call *self), bool (*run)(proto_call *self)) {
    proto_json reply = {0};
    self.hub = self.world->hub;
    self.reply = &reply;
    hub_unlock(self.hub);
    self.command = proto_command_of(self.hub->commands, self.json, self.error);
    self.later = self.command && proto_command_waits(self.command, self.json);
    const bool read = self.command && may_run(&self) && proto_call_read(&self, self.form_only);
    hub_lock(self.hub);
    const bool ok = read && run(&self);
    proto_call_free(&self);
    free(reply.bytes);
    return ok;
}

static bool suits_scene(const proto_call *self) {
    if (!(self->command->flags & IN_SCENE)) {
        return FAIL(self->error, BAD_VALUE, "cmd", "a scene only builds its own world, so it cannot use %s",
                    self->command->name);
    }
    if (self->later) return FAIL(self->error, BAD_VALUE, "at_tick", "a scene cannot use at_tick; use step");
    return proto_call_stays_in_world(self);
}

bool proto_command_run_in_scene(proto_world *world, const cJSON *json, sim_error *error) {
    world->runs_scene = true;
    const bool ran = run_unanswered((proto_call){.world = world, .json = json, .batch_index = NOWHERE, .error = error},
                                    suits_scene, proto_call_run_whole);
    world->runs_scene = false;
    return ran;
}

static bool suits_log(const proto_call *self) {
    return (self->command->flags & (EDITS | REDONE)) ||
           FAIL(self->error, BAD_VALUE, "cmd", "%s has no place in a log", self->command->name);
}

bool proto_command_redo(proto_world *world, sim_actor actor, const cJSON *json, size_t batch_index,
                        proto_note_reader *notes, sim_error *error) {
    const proto_call self = {.world = world,
                             .json = json,
                             .actor = actor,
                             .replayed = true,
                             .batch_index = batch_index,
                             .notes = notes,
                             .error = error};
    return run_unanswered(self, suits_log, proto_call_run_whole);
}

static bool suits_trial(const proto_call *self) {
    if (self->command->flags & (IN_SCENE | REDONE)) return proto_call_stays_in_world(self);
    return FAIL(self->error, BAD_VALUE, "cmd", "%s cannot be tried, since it does not go on from a world's state",
                self->command->name);
}

static bool run_and_undo(proto_call *self) {
    if (self->later || !(self->command->flags & (EDITS | IN_BATCH))) return true;
    sim_world *sim = &self->world->sim;
    const sim_origin origin = proto_call_origin(self);
    hub_unlock(self->hub);
    const bool begun = sim_begin(sim, &origin, self->error);
    const bool ok = begun && proto_call_run(self);
    if (begun) (void)sim_end(sim, false, self->error);
    hub_lock(self->hub);
    return ok;
}

bool proto_command_try(proto_world *world, sim_actor actor, const cJSON *json, sim_error *error) {
    proto_call self = {.world = world, .json = json, .actor = actor, .batch_index = NOWHERE, .error = error};
    self.form_only = cJSON_IsObject(json) && proto_json_given(json, "at_tick");
    return run_unanswered(self, suits_trial, run_and_undo);
}
