#include "wal/resolved_notes.h"

#include "schema/schema.h"

#include <float.h>
#include <stdlib.h>

// A command's own note comes after those of its entries.
static int compare_places(sim_place a, sim_place b) {
    if (a.command != b.command) return a.command < b.command ? -1 : 1;
    return (a.entry > b.entry) - (a.entry < b.entry);
}

// ---- Writing

static proto_json *open_note(proto_note_writer *self, sim_place place) {
    proto_json *out = &self->notes;
    if (out->size > 0 && compare_places(self->place, place) == 0) return out;
    if (out->size > 0) proto_json_end_object(out);
    proto_json_begin_object(out, NULL);
    if (place.command != NOWHERE) proto_json_integer(out, "command", place.command);
    if (place.entry != NOWHERE) proto_json_integer(out, "entry", place.entry);
    self->place = place;
    return out;
}

static void note_last_ids(proto_note_writer *self) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (self->last_ids[kind] == 0) continue;
        proto_json_integer(open_note(self, (sim_place){self->last_command, NOWHERE}), sim_last_id_names[kind],
                           self->last_ids[kind]);
        self->last_ids[kind] = 0;
    }
}

typedef struct note_target {
    proto_note_writer *writer;
    sim_place place;
} note_target;

static bool note_field(void *context, const sim_field *field, sim_values value) {
    const note_target *target = context;
    return proto_field_write(open_note(target->writer, target->place), field, value);
}

void proto_notes_take(proto_note_writer *self, const sim_world *world, const sim_edit *edit) {
    const sim_edit_type *type = edit->type;
    if (self->last_command != edit->place.command) note_last_ids(self);
    self->last_command = edit->place.command;
    if (sim_values_marks(edit->values, type->size) & MARK_RESOLVED) {
        note_target target = {self, edit->place};
        sim_fields_visit_marked(type->fields, edit->values, MARK_RESOLVED, note_field, &target);
        sim_fields_visit_marked(type->derived, edit->values, MARK_RESOLVED, note_field, &target);
    }
    if (!type->creates) return;
    uint64_t counts[ENTITY_KINDS] = {0};
    type->creates(edit->values, counts);

    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (counts[kind] > 0) self->last_ids[kind] = sim_last_id(world, kind);
    }
}

void proto_notes_write(proto_json *out, proto_note_writer *self) {
    note_last_ids(self);
    out->failed |= self->notes.failed;
    if (self->notes.size == 0) return;
    proto_json_begin_list(out, "resolved");
    proto_json_append(out, self->notes.bytes, self->notes.size);
    proto_json_end_object(out);
    proto_json_end_list(out);
}

void proto_notes_clear(proto_note_writer *self) {
    free(self->notes.bytes);
    *self = (proto_note_writer){0};
}

// ---- Reading

static sim_place place_of(const cJSON *note) {
    uint64_t command = NOWHERE;
    uint64_t entry = NOWHERE;
    (void)proto_json_read_count(note, "command", &command);
    (void)proto_json_read_count(note, "entry", &entry);
    return (sim_place){(size_t)command, (size_t)entry};
}

const cJSON *proto_notes_find(proto_note_reader *self, sim_place place) {
    for (; self->next; self->next = self->next->next) {
        const int order = cJSON_IsObject(self->next) ? compare_places(place_of(self->next), place) : -1;
        if (order >= 0) return order == 0 ? self->next : NULL;
    }
    return NULL;
}

// A resolved value need not be within the range that a client may give. A reference keeps its name, for messages.
static bool recall_value(const sim_field *field, const cJSON *note, const cJSON *value, sim_values member,
                         sim_error *error) {
    if (sim_field_is_ref(field)) {
        if (proto_json_read_count(note, field->name, &((sim_ref *)member.data)->id))
            sim_values_mark(member, sizeof(sim_ref), MARK_RESOLVED);
        return true;
    }
    if (field->type == FIELD_TEXT) {
        sim_values_mark(member, sim_field_size(field->type), MARK_RESOLVED);
        return proto_field_read(&(proto_reader){.error = error}, field, value, (sim_values){.data = member.data});
    }
    if (field->type != FIELD_FLOAT && field->type != FIELD_VEC2 && field->type != FIELD_POS) return true;
    const sim_field unlimited = {field->name, .type = field->type, .min = -FLT_MAX, .max = FLT_MAX};
    sim_values_mark(member, sim_field_size(field->type), MARK_RESOLVED);
    return proto_field_read(&(proto_reader){.error = error}, &unlimited, value, (sim_values){.data = member.data});
}

bool proto_notes_recall(proto_note_reader *self, const sim_edit *edit, sim_error *error) {
    const cJSON *note = proto_notes_find(self, edit->place);
    for (const cJSON *value = note ? note->child : NULL; value; value = value->next) {
        size_t offset = 0;
        const sim_field *field = sim_fields_find(edit->type->fields, value->string, &offset);
        if (!field) field = sim_fields_find(edit->type->derived, value->string, &offset);
        if (field && !recall_value(field, note, value, sim_values_at(edit->values, offset), error)) return false;
    }
    return true;
}
