#include "commands/commands.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "simulation/base/text.h"

#include <stdlib.h>
#include <string.h>

/// A call's envelope and arguments are read as one struct.
typedef struct arguments {
    envelope envelope;
    max_align_t own[];
} arguments;

static const proto_command *const sections[] = {
    proto_body_commands,   proto_link_commands,      proto_grab_commands,      proto_soft_commands,
    proto_query_commands,  proto_world_commands,     proto_time_commands,      proto_saving_commands,
    proto_expect_commands, proto_scheduled_commands, proto_subscribe_commands, proto_server_commands};

// clang-format off
static const sim_field envelope_fields[] = {
    {MEMBER(envelope, cmd), FIELD_TEXT, FIELD_REQUIRED, .max = 64, .doc = "The command's name."},
    {"id", 0, FIELD_TAG, .doc = "Comes back in the reply."},
    {MEMBER(envelope, world), FIELD_WORLD, .default_text = "the connection's current world", .doc = "The world it is for."},
    {0},
};

static const sim_field timely = {MEMBER(envelope, at_tick), FIELD_COUNT, .default_text = "now",
    .doc = "Runs it when the world is at this tick, so that the next is the first to show it."};
static const sim_field untimely = {"at_tick", 0, FIELD_REFUSED,
    .doc = "only set, push, force, move, release, remove, configure and a batch of these can wait for a tick"};
// clang-format on

// ---- The table

const proto_command *proto_command_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const proto_command *each = sections[i]; each->name; each++) {
            if (index-- == 0) return each;
        }
    }
    return NULL;
}

static void refuse_unknown(const char *name, const char *field_name, sim_error *error) {
    sim_guess meant = {.typed = name};
    for (size_t i = 0; proto_command_at(i); i++) sim_guess_offer(&meant, proto_command_at(i)->name);
    if (meant.best) {
        sim_error_set(error, UNKNOWN_COMMAND, field_name, "there is no command \"%.64s\"; did you mean \"%s\"?", name,
                      meant.best);
    } else {
        sim_error_set(error, UNKNOWN_COMMAND, field_name, "there is no command \"%.64s\"; help lists the commands",
                      name);
    }
}

const proto_command *proto_command_named(const char *name, const char *field_name, sim_error *error) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const proto_command *each = sections[i]; each->name; each++) {
            if (sim_text_same_name(each->name, name)) return each;
        }
    }
    refuse_unknown(name, field_name, error);
    return NULL;
}

const proto_command *proto_command_of(const cJSON *json, sim_error *error) {
    const cJSON *name = cJSON_IsObject(json) ? proto_json_given(json, "cmd") : NULL;
    if (name && cJSON_IsString(name)) return proto_command_named(name->valuestring, "cmd", error);
    if (!name && cJSON_IsObject(json) && (proto_json_given(json, "format") || proto_json_given(json, "scene"))) {
        sim_error_set(error, MISSING_FIELD, "cmd",
                      "this looks like a saved scene; send it as {\"cmd\":\"load\",\"scene\":...}");
        return NULL;
    }
    sim_error_set(error, name || !cJSON_IsObject(json) ? BAD_VALUE : MISSING_FIELD, "cmd",
                  "a command is an object with its name as a string in \"cmd\", such as {\"cmd\":\"help\"}");
    return NULL;
}

const sim_field *proto_command_fields(const proto_command *self, sim_field capacity[4]) {
    capacity[0] = (sim_field){GROUP(self->fields, offsetof(arguments, own))};
    capacity[1] = self->flags & TAKES_AT_TICK ? timely : untimely;
    capacity[2] = (sim_field){GROUP(envelope_fields, offsetof(arguments, envelope))};
    capacity[3] = (sim_field){0};
    return capacity;
}

// ---- Calls

bool proto_call_read(proto_call *self, bool form_only) {
    const proto_command *row = self->command;
    self->reader = (field_reader){
        .world = form_only ? NULL : self->world,
        .editing = row->flags & BY_AXIS,
        .actor = row->flags & EDITS ? proto_call_actor(self) : (sim_actor){0},
        .resolved = row->flags & EDITS ? self->resolved : NULL,
        .error = self->error,
    };
    arguments *all = proto_field_reader_allocate(&self->reader, sizeof *all + row->args_size);
    if (!all) return false;
    self->envelope = &all->envelope;
    self->args = all->own;
    if (row->prepare) row->prepare(self->args);
    sim_field capacity[4];
    return proto_fields_read(&self->reader, proto_command_fields(row, capacity), self->json, row->name, all) &&
           (!row->check || row->check(self));
}

void proto_call_free(proto_call *self) {
    proto_field_reader_free(&self->reader);
}

static void note_new_ids(const proto_call *self) {
    uint64_t counts[ENTITY_KINDS] = {0};
    orr_progress progress = orr_world_progress(self->world->state.engine);
    self->command->creates(self, counts);
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (counts[kind] > 0)
            proto_notes_note_id(self->resolved, sim_last_id_names[kind], *sim_last_id_of(&progress, kind));
    }
}

bool proto_call_run(proto_call *self) {
    const bool about_a_world = (self->command->flags & NEEDS_WORLD) && !(self->command->flags & WRITES_TICK);
    if (about_a_world) proto_json_integer(self->reply, "tick", proto_world_tick(self->world));
    if (!self->command->run(self)) return false;
    if (self->command->creates && self->resolved) note_new_ids(self);
    return !self->reply->failed || FAIL_FOR_MEMORY(self->error);
}

// A command that waited for its tick was written when it was accepted.
static bool log_edit(proto_call *self) {
    if (!sim_edit_has_effect(self->world)) return true;
    if (!self->later &&
        !proto_log_command(self->world, proto_call_actor(self), self->text, self->resolved, self->error))
        return false;
    sim_history_note_edit(self->world, proto_call_actor(self), self->text);
    return true;
}

// The session is looked up afresh, since the sender of a command that waited may leave at any time.
static bool register_owner(const proto_call *self) {
    proto_world *world = self->world;
    if (!world->transaction.gave_owner) return true;
    proto_session *owner = world->registered ? proto_hub_find_session(self->hub, self->client) : NULL;
    if (!owner && world->registered) world->has_orphans = true;
    return !owner || proto_session_hold(owner, world) || FAIL_FOR_MEMORY(self->error);
}

static bool run_edit(proto_call *self) {
    if (!self->later && !proto_log_prepare(self->world, self->error)) return false;
    hub_unlock(self->hub);
    const bool begun = sim_edit_begin(self->world, self->error);
    sim_edit_bind_account(self->world, self->account);
    const bool done = begun && proto_call_run(self) &&
                      (proto_json_reserve(self->reply, sizeof "}\n") || FAIL_FOR_MEMORY(self->error));
    hub_lock(self->hub);
    return begun && sim_edit_end(self->world, done && register_owner(self) && log_edit(self));
}

bool proto_call_run_whole(proto_call *self) {
    if (self->command->flags & EDITS) return run_edit(self);
    if (!(self->command->flags & IN_BATCH)) return proto_call_run(self);
    hub_unlock(self->hub);
    const bool ok = proto_call_run(self);
    hub_lock(self->hub);
    return ok;
}

sim_actor proto_call_actor(const proto_call *self) {
    return (sim_actor){self->client, self->player};
}

bool proto_call_has(const proto_call *self, const char *name) {
    return proto_json_given(self->json, name) != NULL;
}

bool proto_needs_at_most_one(const cJSON *object, const char *first, const char *second, sim_error *error) {
    return !proto_json_given(object, first) || !proto_json_given(object, second) ||
           FAIL(error, BAD_VALUE, second, "%s and %s do not go together; give one of them", first, second);
}

bool proto_needs_one_of(const cJSON *object, const char *owner, const char *first, const char *second,
                        sim_error *error) {
    if (proto_json_given(object, first) || proto_json_given(object, second))
        return proto_needs_at_most_one(object, first, second, error);
    return FAIL(error, MISSING_FIELD, first, "%s needs the field \"%s\" or \"%s\"", owner, first, second);
}

// A log is not tied to its world's name, so that a world can be moved or replayed under another.
bool proto_call_stays_in_world(const proto_call *self) {
    const char *named = cJSON_GetStringValue(proto_json_given(self->json, "world"));
    const bool is_redone = self->world && !self->world->registered && self->client != 0;
    return !named || !self->world || is_redone || strcmp(named, self->world->name) == 0 ||
           FAIL(self->error, BAD_VALUE, "world", "these commands all run in the world \"%s\"; leave world out",
                self->world->name);
}

static bool suits_scene(const proto_call *self) {
    if (!(self->command->flags & IN_SCENE)) {
        return FAIL(self->error, BAD_VALUE, "cmd", "a scene only builds its own world, so it cannot use %s",
                    self->command->name);
    }
    if (self->later) return FAIL(self->error, BAD_VALUE, "at_tick", "a scene cannot use at_tick; use step");
    return proto_call_stays_in_world(self);
}

// `self` has its world, its JSON and its fault, and whatever it has of a sender.
static bool run_unanswered(proto_call self, bool (*may_run)(const proto_call *self)) {
    proto_json reply = {0};
    self.hub = self.world->hub;
    self.reply = &reply;
    hub_unlock(self.hub);
    self.command = proto_command_of(self.json, self.error);
    self.later = self.command && proto_call_has(&self, "at_tick");
    const bool read = self.command && may_run(&self) && proto_call_read(&self, false);
    hub_lock(self.hub);
    const bool ok = read && proto_call_run_whole(&self);
    proto_call_free(&self);
    free(reply.bytes);
    return ok;
}

bool proto_command_run_in_scene(proto_world *world, const cJSON *json, sim_error *error) {
    return run_unanswered((proto_call){.world = world, .json = json, .error = error}, suits_scene);
}

static bool suits_log(const proto_call *self) {
    return (self->command->flags & (EDITS | REDONE)) ||
           FAIL(self->error, BAD_VALUE, "cmd", "%s has no place in a log", self->command->name);
}

bool proto_command_run_due(proto_world *world, const sim_scheduled *due, resolution *resolved, sim_error *error) {
    return run_unanswered((proto_call){.world = world,
                                       .json = due->command,
                                       .text = due->text,
                                       .client = due->actor.client,
                                       .player = due->actor.player,
                                       .account = due->account,
                                       .resolved = resolved,
                                       .error = error},
                          suits_log);
}

bool proto_command_redo(proto_world *world, sim_actor actor, const cJSON *json, resolution *resolved,
                        sim_error *error) {
    return run_unanswered((proto_call){.world = world,
                                       .json = json,
                                       .client = actor.client,
                                       .player = actor.player,
                                       .resolved = resolved,
                                       .error = error},
                          suits_log);
}

bool proto_call_refuse_no_world(const proto_call *self) {
    const char *name = self->envelope->world;
    if (!name && self->session->awaits_path_world) name = self->session->path_name;
    if (name) return FAIL(self->error, NOT_FOUND, "world", "there is no world \"%s\"; create it, or see worlds", name);
    return FAIL(self->error, NOT_FOUND, "world",
                "this connection has no current world; use or create one, or give world");
}
