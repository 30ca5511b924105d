#include "replay/redo.h"

#include "commands/commands.h"
#include "hub/hub.h"

#include <stdlib.h>
#include <string.h>

static bool is_command(const cJSON *json, const char *name) {
    fault why;
    const command *row = command_of(json, &why);
    return row && strcmp(row->name, name) == 0;
}

// Gives the first of a batch's commands, or any other command itself.
static const cJSON *first_part(const cJSON *json) {
    if (!is_command(json, "batch")) return json;
    const cJSON *commands = json_given(json, "commands");
    return cJSON_IsArray(commands) ? commands->child : NULL;
}

static const cJSON *next_part(const cJSON *json, const cJSON *part) {
    return part == json ? NULL : part->next;
}

// ---- Grabs, in a log that lacks notes

static bool add_grab(redoer *self, uint64_t client, orr_grab_id id) {
    return LIST_APPEND(&self->grabs, ((open_grab){client, id}));
}

bool redo_begin(redoer *self, world *home, bool lacks_notes) {
    *self = (redoer){.world = home, .lacks_notes = lacks_notes, .grabs = self->grabs};
    self->grabs.count = 0;
    for (orr_grab_id id = 0; lacks_notes && (id = orr_grab_next(home->state.engine, id)) != 0;) {
        if (!add_grab(self, labels_traits(&home->state.labels, GRAB, id).owner, id)) return false;
    }
    return true;
}

void redo_end(redoer *self) {
    free(self->grabs.items);
}

// Gives 0 unless the client can have held only one.
static orr_grab_id only_grab_of(const redoer *self, uint64_t client) {
    orr_grab_id only = 0;
    for (size_t i = 0; i < self->grabs.count; i++) {
        if (self->grabs.items[i].client != client) continue;
        if (only != 0) return 0;
        only = self->grabs.items[i].id;
    }
    return only;
}

static bool track_grabs(redoer *self, sender who, const cJSON *json) {
    if (is_command(json, "reset")) self->grabs.count = 0;
    if (is_command(json, "grab"))
        return add_grab(self, who.client, orr_world_progress(self->world->state.engine).last_grab);
    if (!is_command(json, "release")) return true;
    orr_grab_id ended = only_grab_of(self, who.client);
    (void)json_read_count(json, "grab", &ended);
    for (size_t i = 0; i < self->grabs.count; i++) {
        if (self->grabs.items[i].id == ended) self->grabs.items[i] = self->grabs.items[--self->grabs.count];
    }
    return true;
}

// A point may have another body under it now, and a client's latest grab may be another.
static bool is_sure_of_its_body(const redoer *self, sender who, const cJSON *json, fault *why) {
    if (!self->lacks_notes || !self->diverged || !cJSON_IsObject(json)) return true;
    if (json_given(json, "body") || json_given(json, "grab")) return true;
    const bool takes_latest = is_command(json, "move") || is_command(json, "release");
    if (takes_latest ? only_grab_of(self, who.client) != 0 : !is_command(json, "grab")) return true;
    return FAIL(why, FAILED, NULL, "it is skipped, because the log does not say which body it acted on");
}

// ---- Names

static uint64_t id_given(const world *home, thing kind, const cJSON *json) {
    uint64_t id = 0;
    const char *name = cJSON_GetStringValue(json_given(json, thing_names[kind]));
    if (name) return labels_named(&home->state.labels, kind, name);
    (void)json_read_count(json, thing_names[kind], &id);
    return id;
}

static bool free_name(world *home, thing kind, const cJSON *object, uint64_t rightful, fault *why) {
    const char *name = cJSON_IsObject(object) ? cJSON_GetStringValue(json_given(object, "name")) : NULL;
    const uint64_t holder = name ? labels_named(&home->state.labels, kind, name) : 0;
    if (holder == 0 || holder == rightful) return true;
    traits unnamed = labels_traits(&home->state.labels, kind, holder);
    unnamed.name = NULL;
    return edit_begin(home, why) && edit_end(home, edit_set_traits(home, kind, holder, &unnamed, why));
}

// The command gave out these names, so whatever has one here had lost it or was gone. Later commands do not mean that.
static bool free_names(world *home, const cJSON *json, fault *why) {
    const bool is_set = is_command(json, "set");
    const thing kind = is_command(json, "link") || (is_set && json_given(json, "link")) ? LINK : BODY;
    const cJSON *list = json_given(json, thing_plurals[kind]);
    for (const cJSON *entry = cJSON_IsArray(list) ? list->child : NULL; entry; entry = entry->next) {
        if (!free_name(home, kind, entry, 0, why)) return false;
    }
    return free_name(home, kind, json, is_set ? id_given(home, kind, json) : 0, why);
}

// ---- Ids

// Raises the counters to where the command left them the first time.
static bool use_up_ids(world *home, const command *row, const cJSON *json, resolution *resolved, orr_progress before,
                       fault *why) {
    call form = {.command = row, .json = json, .hub = home->hub, .why = why};
    uint64_t counts[THING_KINDS] = {0};
    const bool read = call_read(&form, true);
    if (read) row->creates(&form, counts);
    call_free(&form);
    if (!read) return false;

    resolution_enter_entry(resolved, NOWHERE);
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        *last_id_of(&before, kind) += counts[kind];
        (void)resolution_recall_id(resolved, last_id_names[kind], last_id_of(&before, kind));
    }
    return orr_world_set_progress(home->state.engine, before) == ORR_OK ||
           FAIL(why, LIMIT, NULL, "this command no longer gives out the ids that it did");
}

static bool has_recorded_ids(const world *home, resolution *resolved) {
    orr_progress now = orr_world_progress(home->state.engine);
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        uint64_t recorded = 0;
        if (resolution_recall_id(resolved, last_id_names[kind], &recorded) && recorded != *last_id_of(&now, kind))
            return false;
    }
    return true;
}

// ---- Commands

static bool attempt(redoer *self, sender who, const cJSON *json, resolution *resolved, fault *why) {
    if (!is_sure_of_its_body(self, who, json, why)) return false;
    const resolution at_start = *resolved;
    if (command_redo(self->world, who, json, resolved, why)) return true;
    if (why->code == LIMIT || !free_names(self->world, json, why)) return false;
    *resolved = at_start;
    return why->code == EXISTS && command_redo(self->world, who, json, resolved, why);
}

static bool redo_part(redoer *self, sender who, const cJSON *json, resolution *resolved, fault *why) {
    const command *row = command_of(json, why);
    if (!row) return false;
    if ((row->flags & IN_BATCH) && !(row->flags & EDITS)) return true; // It only read.

    const orr_progress before = orr_world_progress(self->world->state.engine);
    const bool ran = attempt(self, who, json, resolved, why);
    if (!ran && why->code == LIMIT) return false;
    const bool has_its_ids = !row->creates || (ran && has_recorded_ids(self->world, resolved));
    if (!has_its_ids && !use_up_ids(self->world, row, json, resolved, before, why)) return false;
    return (!self->lacks_notes || track_grabs(self, who, json) || FAIL_FOR_MEMORY(why)) && ran;
}

bool redo_command(redoer *self, sender who, const cJSON *json, const cJSON *notes, fault *why) {
    resolution resolved = resolution_from_log(notes);
    bool ok = true;
    size_t index = 0;
    for (const cJSON *part = first_part(json); part; part = next_part(json, part), index++) {
        fault cause;
        resolution_enter_command(&resolved, part == json ? NOWHERE : index);
        if (redo_part(self, who, part, &resolved, &cause)) continue;
        if (ok || cause.code == LIMIT) *why = cause;
        if (cause.code == LIMIT) return false;
        ok = false;
    }
    return ok;
}

// Such a command makes nothing, but it may rename. If a tick has freed a name here, that may now succeed where it had
// failed; and if it finds a name taken, it may have succeeded.
bool redo_unknown_outcome(redoer *self, const appointment *due, fault *why) {
    world *home = self->world;
    const cJSON *json = due->command;
    for (const cJSON *part = first_part(json); part; part = next_part(json, part)) {
        if (!is_sure_of_its_body(self, due->who, part, why)) return false;
        if (self->diverged && home->lost_a_name && is_command(part, "set") && json_given(part, "name")) {
            return FAIL(why, FAILED, NULL, "it is skipped, because the log does not say whether its name was free");
        }
    }
    if (command_redo(home, due->who, json, NULL, why)) return true;
    if (!self->diverged || why->code != EXISTS) return why->code != LIMIT;
    for (const cJSON *part = first_part(json); part; part = next_part(json, part)) {
        if (is_command(part, "set") && !free_names(home, part, why)) return false;
    }
    return false;
}
