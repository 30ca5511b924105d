#include "wal/log_notes.h"

#include <stdlib.h>
#include <string.h>

resolution resolution_for_noting(bool wanted) {
    return (resolution){.place = {NOWHERE, NOWHERE}, .noting = wanted};
}

resolution resolution_from_log(const cJSON *notes) {
    return (resolution){.place = {NOWHERE, NOWHERE}, .recorded = notes ? notes->child : NULL};
}

void resolution_free(resolution *self) {
    free(self->notes.bytes);
}

void resolution_enter_command(resolution *self, size_t index) {
    if (self) self->place = (note_place){index, NOWHERE};
}

void resolution_enter_entry(resolution *self, size_t index) {
    if (self) self->place.entry = index;
}

// A command's own note comes after those of its entries.
static int compare_places(note_place a, note_place b) {
    if (a.command != b.command) return a.command < b.command ? -1 : 1;
    return (a.entry > b.entry) - (a.entry < b.entry);
}

// ---- Writing

static json_out *open_note(resolution *self) {
    json_out *out = &self->notes;
    if (out->size > 0 && compare_places(self->noted, self->place) == 0) return out;
    if (out->size > 0) json_end_object(out);
    json_begin_object(out, NULL);
    if (self->place.command != NOWHERE) json_integer(out, "command", self->place.command);
    if (self->place.entry != NOWHERE) json_integer(out, "entry", self->place.entry);
    self->noted = self->place;
    return out;
}

void resolution_note_id(resolution *self, const char *key, uint64_t id) {
    if (self && self->noting) json_integer(open_note(self), key, id);
}

void resolution_note(resolution *self, const field *fields, const void *source) {
    if (self && self->noting) fields_write(open_note(self), fields, source, 0);
}

void resolution_write(json_out *out, const resolution *self) {
    out->failed |= self->notes.failed;
    if (self->notes.size == 0) return;
    json_begin_list(out, "resolved");
    json_append(out, self->notes.bytes, self->notes.size);
    json_end_object(out);
    json_end_list(out);
}

// ---- Reading

static note_place place_of(const cJSON *note) {
    uint64_t command = NOWHERE;
    uint64_t entry = NOWHERE;
    (void)json_read_count(note, "command", &command);
    (void)json_read_count(note, "entry", &entry);
    return (note_place){(size_t)command, (size_t)entry};
}

static const cJSON *present_note(resolution *self) {
    for (; self && self->recorded; self->recorded = self->recorded->next) {
        const int order = cJSON_IsObject(self->recorded) ? compare_places(place_of(self->recorded), self->place) : -1;
        if (order >= 0) return order == 0 ? self->recorded : NULL;
    }
    return NULL;
}

bool resolution_recall_id(resolution *self, const char *key, uint64_t *id) {
    return json_read_count(present_note(self), key, id);
}

// Values that have come out the same are left alone, since their text would lose the sign of a zero.
bool resolution_recall(field_reader *reader, const field *fields, void *target, size_t size) {
    const cJSON *note = present_note(reader->resolved);
    if (!note) return true;
    void *recalled = field_reader_allocate(reader, size);
    if (!recalled || !fields_overlay(reader, fields, note, memcpy(recalled, target, size))) return false;
    if (!fields_same(fields, recalled, target, 0)) memcpy(target, recalled, size);
    return true;
}
