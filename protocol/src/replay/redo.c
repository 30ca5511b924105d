#include "replay/redo.h"

#include "commands/commands.h"
#include "hub/hub.h"

#include <stdlib.h>
#include <string.h>

static bool is_command(const cJSON *json, const char *name) {
    sim_error error;
    const proto_command *row = proto_command_of(proto_command_table, json, &error);
    return row && strcmp(row->name, name) == 0;
}

// Gives the first of a batch's commands, or any other command itself.
static const cJSON *first_part(const cJSON *json) {
    if (!is_command(json, "batch")) return json;
    const cJSON *commands = proto_json_given(json, "commands");
    return cJSON_IsArray(commands) ? commands->child : NULL;
}

static const cJSON *next_part(const cJSON *json, const cJSON *part) {
    return part == json ? NULL : part->next;
}

// ---- Grabs, in a log that lacks notes

static bool add_grab(redoer *self, uint64_t client, orr_grab_id id) {
    return ARRAY_APPEND(&self->grabs, ((open_grab){client, id}));
}

bool proto_redo_begin(redoer *self, proto_world *world, bool lacks_notes) {
    *self = (redoer){.world = world, .lacks_notes = lacks_notes, .grabs = self->grabs};
    self->grabs.count = 0;
    for (orr_grab_id id = 0; lacks_notes && (id = orr_grab_next(world->sim.state.engine, id)) != 0;) {
        if (!add_grab(self, sim_metadata_of(&world->sim.state.metadata, GRAB, id).owner, id)) return false;
    }
    return true;
}

void proto_redo_end(redoer *self) {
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

static bool track_grabs(redoer *self, sim_actor actor, const cJSON *json) {
    if (is_command(json, "reset")) self->grabs.count = 0;
    if (is_command(json, "grab"))
        return add_grab(self, actor.client, orr_world_progress(self->world->sim.state.engine).last_grab);
    if (!is_command(json, "release")) return true;
    orr_grab_id ended = only_grab_of(self, actor.client);
    (void)proto_json_read_count(json, "grab", &ended);
    for (size_t i = 0; i < self->grabs.count; i++) {
        if (self->grabs.items[i].id == ended) self->grabs.items[i] = self->grabs.items[--self->grabs.count];
    }
    return true;
}

// A point may have another body under it now, and a client's latest grab may be another.
static bool is_sure_of_its_body(const redoer *self, sim_actor actor, const cJSON *json, sim_error *error) {
    if (!self->lacks_notes || !self->diverged || !cJSON_IsObject(json)) return true;
    if (proto_json_given(json, "body") || proto_json_given(json, "grab")) return true;
    const bool takes_latest = is_command(json, "move") || is_command(json, "release");
    if (takes_latest ? only_grab_of(self, actor.client) != 0 : !is_command(json, "grab")) return true;
    return FAIL(error, FAILED, NULL, "it is skipped, because the log does not say which body it acted on");
}

// ---- Names

static uint64_t id_given(const proto_world *world, sim_entity_kind kind, const cJSON *json) {
    uint64_t id = 0;
    const char *name = cJSON_GetStringValue(proto_json_given(json, sim_entity_names[kind]));
    if (name) return sim_metadata_find_name(&world->sim.state.metadata, kind, name);
    (void)proto_json_read_count(json, sim_entity_names[kind], &id);
    return id;
}

static bool free_name(proto_world *world, sim_entity_kind kind, const cJSON *object, uint64_t rightful,
                      sim_error *error) {
    const char *name = cJSON_IsObject(object) ? cJSON_GetStringValue(proto_json_given(object, "name")) : NULL;
    const uint64_t holder = name ? sim_metadata_find_name(&world->sim.state.metadata, kind, name) : 0;
    if (holder == 0 || holder == rightful) return true;
    sim_metadata unnamed = sim_metadata_of(&world->sim.state.metadata, kind, holder);
    unnamed.name = NULL;
    return sim_begin(&world->sim, &(sim_origin){0}, error) &&
           sim_end(&world->sim, sim_set_metadata(&world->sim, kind, holder, &unnamed, error), error);
}

// The command gave out these names, so whatever has one here had lost it or was gone. Later commands do not mean that
// entity.
static bool free_names(proto_world *world, const cJSON *json, sim_error *error) {
    const bool is_set = is_command(json, "set");
    const sim_entity_kind kind = is_command(json, "link") || (is_set && proto_json_given(json, "link")) ? LINK : BODY;
    const cJSON *list = proto_json_given(json, sim_entity_plurals[kind]);
    for (const cJSON *entry = cJSON_IsArray(list) ? list->child : NULL; entry; entry = entry->next) {
        if (!free_name(world, kind, entry, 0, error)) return false;
    }
    return free_name(world, kind, json, is_set ? id_given(world, kind, json) : 0, error);
}

// ---- Ids

// Raises the counters to where the command left them the first time. `note` is the command's own, or NULL.
static bool use_up_ids(proto_world *world, const proto_command *row, const cJSON *json, const cJSON *note,
                       orr_progress before, sim_error *error) {
    proto_call form = {.command = row, .json = json, .hub = world->hub, .batch_index = NOWHERE, .error = error};
    uint64_t counts[ENTITY_KINDS] = {0};
    const bool read = proto_call_read(&form, true);
    if (read) row->edit->creates(form.values, counts);
    proto_call_free(&form);
    if (!read) return false;

    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        const cJSON *list = proto_json_given(json, sim_entity_plurals[kind]);
        *sim_last_id_of(&before, kind) += list ? (uint64_t)cJSON_GetArraySize(list) : counts[kind];
        (void)proto_json_read_count(note, sim_last_id_names[kind], sim_last_id_of(&before, kind));
    }
    return orr_world_set_progress(world->sim.state.engine, before) == ORR_OK ||
           FAIL(error, LIMIT, NULL, "this command no longer gives out the ids that it did");
}

static bool has_recorded_ids(const proto_world *world, const cJSON *note) {
    orr_progress now = orr_world_progress(world->sim.state.engine);
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        uint64_t recorded = 0;
        if (proto_json_read_count(note, sim_last_id_names[kind], &recorded) && recorded != *sim_last_id_of(&now, kind))
            return false;
    }
    return true;
}

// ---- Commands

static bool attempt(redoer *self, sim_actor actor, const cJSON *json, size_t index, proto_note_reader *notes,
                    sim_error *error) {
    if (!is_sure_of_its_body(self, actor, json, error)) return false;
    const proto_note_reader at_start = *notes;
    if (proto_command_redo(self->world, actor, json, index, notes, error)) return true;
    if (error->code == LIMIT || !free_names(self->world, json, error)) return false;
    *notes = at_start;
    return error->code == EXISTS && proto_command_redo(self->world, actor, json, index, notes, error);
}

static bool redo_part(redoer *self, sim_actor actor, const cJSON *json, size_t index, proto_note_reader *notes,
                      sim_error *error) {
    const proto_command *row = proto_command_of(proto_command_table, json, error);
    if (!row) return false;
    if ((row->flags & IN_BATCH) && !(row->flags & EDITS)) return true; // It only read.

    const orr_progress before = orr_world_progress(self->world->sim.state.engine);
    const bool ran = attempt(self, actor, json, index, notes, error);
    if (!ran && error->code == LIMIT) return false;
    const cJSON *note = proto_notes_find(notes, (sim_place){index, NOWHERE});
    const bool has_its_ids = !row->edit || !row->edit->creates || (ran && has_recorded_ids(self->world, note));
    if (!has_its_ids && !use_up_ids(self->world, row, json, note, before, error)) return false;
    return (!self->lacks_notes || track_grabs(self, actor, json) || FAIL_FOR_MEMORY(error)) && ran;
}

bool proto_redo_command(redoer *self, sim_actor actor, const cJSON *json, const cJSON *notes, sim_error *error) {
    proto_note_reader reader = {notes ? notes->child : NULL};
    bool ok = true;
    size_t index = 0;
    for (const cJSON *part = first_part(json); part; part = next_part(json, part), index++) {
        sim_error cause;
        if (redo_part(self, actor, part, part == json ? NOWHERE : index, &reader, &cause)) continue;
        if (ok || cause.code == LIMIT) *error = cause;
        if (cause.code == LIMIT) return false;
        ok = false;
    }
    return ok;
}

// The release that wrote no outcomes refused a spring on a hinge, slider or weld, and a hinge's limits over a turn.
static bool was_refused(const proto_world *world, const cJSON *part) {
    const orr_link_id id = is_command(part, "set") ? id_given(world, LINK, part) : 0;
    if (!sim_has(&world->sim, LINK, id)) return false;
    const orr_link_def def = sim_link_spec_of(&world->sim, id).def;
    const cJSON *limits = proto_json_given(part, "limits");
    const bool spans_turns =
        cJSON_IsObject(limits) && (float)cJSON_GetNumberValue(proto_json_given(limits, "upper")) -
                                          (float)cJSON_GetNumberValue(proto_json_given(limits, "lower")) >
                                      6.2832f;
    const bool has_spring = proto_json_given(part, "frequency") || proto_json_given(part, "damping");
    return (def.kind == ORR_HINGE && spans_turns) || (sim_link_is_of(&def, LINKS_WITH_OPTIONAL_SPRING) && has_spring);
}

// Such a command makes nothing, but it may rename. If a tick has freed a name here, that may now succeed where it had
// failed; and if it finds a name taken, it may have succeeded.
bool proto_redo_unknown_outcome(redoer *self, sim_actor actor, const cJSON *json, sim_error *error) {
    proto_world *world = self->world;

    for (const cJSON *part = first_part(json); part; part = next_part(json, part)) {
        if (was_refused(world, part)) return true;
        if (!is_sure_of_its_body(self, actor, part, error)) return false;
        if (self->diverged && world->sim.lost_a_name && is_command(part, "set") && proto_json_given(part, "name")) {
            return FAIL(error, FAILED, NULL, "it is skipped, because the log does not say whether its name was free");
        }
    }
    if (proto_command_redo(world, actor, json, NOWHERE, NULL, error)) return true;
    if (!self->diverged || error->code != EXISTS) return error->code != LIMIT;
    for (const cJSON *part = first_part(json); part; part = next_part(json, part)) {
        if (is_command(part, "set") && !free_names(world, part, error)) return false;
    }
    return false;
}
