#include "wal/log_notes.h"

#include <stdlib.h>
#include <string.h>

resolution proto_notes_for_noting(bool wanted) {
    return (resolution){.place = {NOWHERE, NOWHERE}, .noting = wanted};
}

resolution proto_notes_from_log(const cJSON *notes) {
    return (resolution){.place = {NOWHERE, NOWHERE}, .recorded = notes ? notes->child : NULL};
}

void proto_notes_free(resolution *self) {
    free(self->notes.bytes);
}

void proto_notes_enter_command(resolution *self, size_t index) {
    if (self) self->place = (note_place){index, NOWHERE};
}

void proto_notes_enter_entry(resolution *self, size_t index) {
    if (self) self->place.entry = index;
}

// A command's own note comes after those of its entries.
static int compare_places(note_place a, note_place b) {
    if (a.command != b.command) return a.command < b.command ? -1 : 1;
    return (a.entry > b.entry) - (a.entry < b.entry);
}

// ---- Writing

static proto_json *open_note(resolution *self) {
    proto_json *out = &self->notes;
    if (out->size > 0 && compare_places(self->noted, self->place) == 0) return out;
    if (out->size > 0) proto_json_end_object(out);
    proto_json_begin_object(out, NULL);
    if (self->place.command != NOWHERE) proto_json_integer(out, "command", self->place.command);
    if (self->place.entry != NOWHERE) proto_json_integer(out, "entry", self->place.entry);
    self->noted = self->place;
    return out;
}

void proto_notes_note_id(resolution *self, const char *key, uint64_t id) {
    if (self && self->noting) proto_json_integer(open_note(self), key, id);
}

void proto_notes_note(resolution *self, const sim_field *fields, const void *source) {
    if (self && self->noting) proto_fields_write(open_note(self), fields, source, 0);
}

void proto_notes_write(proto_json *out, const resolution *self) {
    out->failed |= self->notes.failed;
    if (self->notes.size == 0) return;
    proto_json_begin_list(out, "resolved");
    proto_json_append(out, self->notes.bytes, self->notes.size);
    proto_json_end_object(out);
    proto_json_end_list(out);
}

// ---- Reading

static note_place place_of(const cJSON *note) {
    uint64_t command = NOWHERE;
    uint64_t entry = NOWHERE;
    (void)proto_json_read_count(note, "command", &command);
    (void)proto_json_read_count(note, "entry", &entry);
    return (note_place){(size_t)command, (size_t)entry};
}

static const cJSON *present_note(resolution *self) {
    for (; self && self->recorded; self->recorded = self->recorded->next) {
        const int order = cJSON_IsObject(self->recorded) ? compare_places(place_of(self->recorded), self->place) : -1;
        if (order >= 0) return order == 0 ? self->recorded : NULL;
    }
    return NULL;
}

bool proto_notes_recall_id(resolution *self, const char *key, uint64_t *id) {
    return proto_json_read_count(present_note(self), key, id);
}

// Values that have come out the same are left alone, since their text would lose the sign of a zero.
bool proto_notes_recall(field_reader *reader, const sim_field *fields, void *target, size_t size) {
    const cJSON *note = present_note(reader->resolved);
    if (!note) return true;
    void *recalled = proto_field_reader_allocate(reader, size);
    if (!recalled || !proto_fields_overlay(reader, fields, note, memcpy(recalled, target, size))) return false;
    if (!sim_fields_same(fields, recalled, target, 0)) memcpy(target, recalled, size);
    return true;
}
