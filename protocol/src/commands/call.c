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

static const command *const sections[] = {body_commands,   link_commands,    grab_commands,  soft_commands,
                                          query_commands,  world_commands,   time_commands,  saving_commands,
                                          expect_commands, waiting_commands, watch_commands, server_commands};

// clang-format off
static const field envelope_fields[] = {
    {MEMBER(envelope, cmd), FIELD_TEXT, FIELD_REQUIRED, .max = 64, .doc = "The command's name."},
    {"id", 0, FIELD_TAG, .doc = "Comes back in the reply."},
    {MEMBER(envelope, world), FIELD_WORLD, .preset = "the connection's current world", .doc = "The world it is for."},
    {0},
};

static const field timely = {MEMBER(envelope, at_tick), FIELD_COUNT, .preset = "now",
    .doc = "Runs it when the world is at this tick, so that the next is the first to show it."};
static const field untimely = {"at_tick", 0, FIELD_REFUSED,
    .doc = "only set, push, force, move, release, remove, configure and a batch of these can wait for a tick"};
// clang-format on

// ---- The table

const command *command_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const command *each = sections[i]; each->name; each++) {
            if (index-- == 0) return each;
        }
    }
    return NULL;
}

static void refuse_unknown(const char *name, const char *field_name, fault *why) {
    guess meant = {.typed = name};
    for (size_t i = 0; command_at(i); i++) guess_offer(&meant, command_at(i)->name);
    if (meant.best) {
        fault_set(why, UNKNOWN_COMMAND, field_name, "there is no command \"%.64s\"; did you mean \"%s\"?", name,
                  meant.best);
    } else {
        fault_set(why, UNKNOWN_COMMAND, field_name, "there is no command \"%.64s\"; help lists the commands", name);
    }
}

const command *command_named(const char *name, const char *field_name, fault *why) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const command *each = sections[i]; each->name; each++) {
            if (text_same_name(each->name, name)) return each;
        }
    }
    refuse_unknown(name, field_name, why);
    return NULL;
}

const command *command_of(const cJSON *json, fault *why) {
    const cJSON *name = cJSON_IsObject(json) ? json_given(json, "cmd") : NULL;
    if (name && cJSON_IsString(name)) return command_named(name->valuestring, "cmd", why);
    if (!name && cJSON_IsObject(json) && (json_given(json, "format") || json_given(json, "scene"))) {
        fault_set(why, MISSING_FIELD, "cmd",
                  "this looks like a saved scene; send it as {\"cmd\":\"load\",\"scene\":...}");
        return NULL;
    }
    fault_set(why, name || !cJSON_IsObject(json) ? BAD_VALUE : MISSING_FIELD, "cmd",
              "a command is an object with its name as a string in \"cmd\", such as {\"cmd\":\"help\"}");
    return NULL;
}

const field *command_fields(const command *self, field room[4]) {
    room[0] = (field){GROUP(self->fields, offsetof(arguments, own))};
    room[1] = self->flags & TAKES_AT_TICK ? timely : untimely;
    room[2] = (field){GROUP(envelope_fields, offsetof(arguments, envelope))};
    room[3] = (field){0};
    return room;
}

// ---- Calls

bool call_read(call *self, bool form_only) {
    const command *row = self->command;
    self->reader = (field_reader){
        .world = form_only ? NULL : self->world,
        .editing = row->flags & BY_AXIS,
        .actor = row->flags & EDITS ? call_sender(self) : (sender){0},
        .resolved = row->flags & EDITS ? self->resolved : NULL,
        .why = self->why,
    };
    arguments *all = field_reader_allocate(&self->reader, sizeof *all + row->args_size);
    if (!all) return false;
    self->envelope = &all->envelope;
    self->args = all->own;
    if (row->prepare) row->prepare(self->args);
    field room[4];
    return fields_read(&self->reader, command_fields(row, room), self->json, row->name, all) &&
           (!row->check || row->check(self));
}

void call_free(call *self) {
    field_reader_free(&self->reader);
}

static void note_new_ids(const call *self) {
    uint64_t counts[THING_KINDS] = {0};
    orr_progress progress = orr_world_progress(self->world->state.engine);
    self->command->creates(self, counts);
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        if (counts[kind] > 0) resolution_note_id(self->resolved, last_id_names[kind], *last_id_of(&progress, kind));
    }
}

bool call_run(call *self) {
    const bool about_a_world = (self->command->flags & NEEDS_WORLD) && !(self->command->flags & WRITES_TICK);
    if (about_a_world) json_integer(self->reply, "tick", world_tick(self->world));
    if (!self->command->run(self)) return false;
    if (self->command->creates && self->resolved) note_new_ids(self);
    return !self->reply->failed || FAIL_FOR_MEMORY(self->why);
}

// A command that waited for its tick was written when it was accepted.
static bool log_edit(call *self) {
    if (!edit_has_effect(self->world)) return true;
    if (!self->later && !chronicle_command(self->world, call_sender(self), self->text, self->resolved, self->why))
        return false;
    history_note_edit(self->world, call_sender(self), self->text);
    return true;
}

// The session is looked up afresh, since the sender of a command that waited may leave at any time.
static bool register_owner(const call *self) {
    world *home = self->world;
    if (!home->journal.gave_owner) return true;
    proto_session *owner = home->listed ? hub_find_session(self->hub, self->client) : NULL;
    if (!owner && home->listed) home->has_orphans = true;
    return !owner || session_hold(owner, home) || FAIL_FOR_MEMORY(self->why);
}

static bool run_edit(call *self) {
    if (!self->later && !chronicle_prepare(self->world, self->why)) return false;
    hub_unlock(self->hub);
    const bool begun = edit_begin(self->world, self->why);
    edit_bind_account(self->world, self->account);
    const bool done = begun && call_run(self) && (json_room(self->reply, sizeof "}\n") || FAIL_FOR_MEMORY(self->why));
    hub_lock(self->hub);
    return begun && edit_end(self->world, done && register_owner(self) && log_edit(self));
}

bool call_run_whole(call *self) {
    if (self->command->flags & EDITS) return run_edit(self);
    if (!(self->command->flags & IN_BATCH)) return call_run(self);
    hub_unlock(self->hub);
    const bool ok = call_run(self);
    hub_lock(self->hub);
    return ok;
}

sender call_sender(const call *self) {
    return (sender){self->client, self->player};
}

bool call_has(const call *self, const char *name) {
    return json_given(self->json, name) != NULL;
}

bool needs_at_most_one(const cJSON *object, const char *first, const char *second, fault *why) {
    return !json_given(object, first) || !json_given(object, second) ||
           FAIL(why, BAD_VALUE, second, "%s and %s do not go together; give one of them", first, second);
}

bool needs_one_of(const cJSON *object, const char *owner, const char *first, const char *second, fault *why) {
    if (json_given(object, first) || json_given(object, second)) return needs_at_most_one(object, first, second, why);
    return FAIL(why, MISSING_FIELD, first, "%s needs the field \"%s\" or \"%s\"", owner, first, second);
}

// A log is not tied to its world's name, so that a world can be moved or replayed under another.
bool call_stays_in_world(const call *self) {
    const char *named = cJSON_GetStringValue(json_given(self->json, "world"));
    const bool is_redone = self->world && !self->world->listed && self->client != 0;
    return !named || !self->world || is_redone || strcmp(named, self->world->name) == 0 ||
           FAIL(self->why, BAD_VALUE, "world", "these commands all run in the world \"%s\"; leave world out",
                self->world->name);
}

static bool suits_scene(const call *self) {
    if (!(self->command->flags & IN_SCENE)) {
        return FAIL(self->why, BAD_VALUE, "cmd", "a scene only builds its own world, so it cannot use %s",
                    self->command->name);
    }
    if (self->later) return FAIL(self->why, BAD_VALUE, "at_tick", "a scene cannot use at_tick; use step");
    return call_stays_in_world(self);
}

// `self` has its world, its JSON and its fault, and whatever it has of a sender.
static bool run_unanswered(call self, bool (*may_run)(const call *self)) {
    json_out reply = {0};
    self.hub = self.world->hub;
    self.reply = &reply;
    hub_unlock(self.hub);
    self.command = command_of(self.json, self.why);
    self.later = self.command && call_has(&self, "at_tick");
    const bool read = self.command && may_run(&self) && call_read(&self, false);
    hub_lock(self.hub);
    const bool ok = read && call_run_whole(&self);
    call_free(&self);
    free(reply.bytes);
    return ok;
}

bool command_run_in_scene(world *home, const cJSON *json, fault *why) {
    return run_unanswered((call){.world = home, .json = json, .why = why}, suits_scene);
}

static bool suits_log(const call *self) {
    return (self->command->flags & (EDITS | REDONE)) ||
           FAIL(self->why, BAD_VALUE, "cmd", "%s has no place in a log", self->command->name);
}

bool command_run_due(world *home, const appointment *due, resolution *resolved, fault *why) {
    return run_unanswered((call){.world = home,
                                 .json = due->command,
                                 .text = due->text,
                                 .client = due->who.client,
                                 .player = due->who.player,
                                 .account = due->account,
                                 .resolved = resolved,
                                 .why = why},
                          suits_log);
}

bool command_redo(world *home, sender who, const cJSON *json, resolution *resolved, fault *why) {
    return run_unanswered(
        (call){
            .world = home, .json = json, .client = who.client, .player = who.player, .resolved = resolved, .why = why},
        suits_log);
}

bool call_refuse_no_world(const call *self) {
    const char *name = self->envelope->world;
    if (!name && self->session->awaits_path_world) name = self->session->path_name;
    if (name) return FAIL(self->why, NOT_FOUND, "world", "there is no world \"%s\"; create it, or see worlds", name);
    return FAIL(self->why, NOT_FOUND, "world",
                "this connection has no current world; use or create one, or give world");
}
