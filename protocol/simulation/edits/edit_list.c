// Packs edits for the schedule and the history. Each is a header, then runs of bytes that have the same mark, then an
// empty run, and then whatever its fields point to, in the order of its table.
#include "simulation/edits/edits.h"

#include <stdlib.h>
#include <string.h>

typedef struct header {
    const sim_edit_type *type;
    sim_place place;
} header;

typedef struct run {
    uint16_t offset, size, mark;
} run;

// Gives the member through which a field points to text, or NULL.
static const char **text_of(const sim_field *field, void *member) {
    const char **text = NULL;
    if (field->type == FIELD_TEXT || field->type == FIELD_JSON) text = member;
    if (sim_field_is_ref(field)) text = &((sim_ref *)member)->name;
    return text && *text ? text : NULL;
}

static size_t padding_for_points(size_t offset) {
    return -offset % alignof(orr_vec2);
}

// ---- Packing

static bool put(sim_edit_list *list, const void *bytes, size_t size) {
    if (!ARRAY_RESERVE(list, size)) return false;
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
    return true;
}

static bool put_runs(sim_edit_list *list, sim_values values, size_t size) {
    for (size_t start = 0, end; start < size; start = end) {
        const uint8_t mark = values.marks[start];
        for (end = start + 1; end < size && values.marks[end] == mark;) end++;
        const run marked = {(uint16_t)start, (uint16_t)(end - start), mark};
        if (mark && !(put(list, &marked, sizeof marked) && put(list, (char *)values.data + start, marked.size)))
            return false;
    }
    return put(list, &(run){0}, sizeof(run));
}

static bool put_pointee(void *context, const sim_field *field, sim_values value) {
    sim_edit_list *list = context;
    const char **text = text_of(field, value.data);
    if (text) return put(list, *text, strlen(*text) + 1);
    if (field->type != FIELD_POINTS) return true;
    const orr_body_def *def = value.data;
    return put(list, &(orr_vec2){0}, padding_for_points(list->count)) &&
           put(list, def->points, def->point_count * sizeof *def->points);
}

bool sim_edit_list_append(sim_edit_list *list, const sim_edit *edit) {
    return put(list, &(header){edit->type, edit->place}, sizeof(header)) &&
           put_runs(list, edit->values, edit->type->size) &&
           sim_fields_visit_marked(edit->type->fields, edit->values, MARK_ANY, put_pointee, list);
}

void sim_edit_list_shrink(sim_edit_list *list) {
    char *fitted = list->count > 0 ? realloc(list->items, list->count) : NULL;
    if (fitted) *list = (sim_edit_list){fitted, list->count, list->count};
}

// ---- Unpacking

typedef struct cursor {
    const char *bytes;
    size_t offset;
} cursor;

static const void *take(cursor *self, size_t size) {
    self->offset += size;
    return self->bytes + self->offset - size;
}

static bool take_pointee(void *context, const sim_field *field, sim_values value) {
    cursor *self = context;
    const char **text = text_of(field, value.data);
    if (text) *text = take(self, strlen(self->bytes + self->offset) + 1);
    if (field->type != FIELD_POINTS) return true;
    orr_body_def *def = value.data;
    self->offset += padding_for_points(self->offset);
    def->points = take(self, def->point_count * sizeof *def->points);
    return true;
}

static sim_edit take_edit(cursor *self, sim_edit_buffer *buffer) {
    header head;
    memcpy(&head, take(self, sizeof head), sizeof head);
    sim_edit edit = sim_edit_new(head.type, buffer);
    edit.place = head.place;
    run marked;
    do {
        memcpy(&marked, take(self, sizeof marked), sizeof marked);
        memcpy(buffer->data + marked.offset, take(self, marked.size), marked.size);
        memset(buffer->marks + marked.offset, marked.mark, marked.size);
    } while (marked.size > 0);
    sim_fields_visit_marked(head.type->fields, edit.values, MARK_ANY, take_pointee, self);
    return edit;
}

bool sim_apply_list(sim_world *world, const sim_origin *origin, const sim_edit_list *list, sim_error *error) {
    if (!sim_begin(world, origin, error)) return false;
    bool ok = true;
    for (cursor at = {list->items, 0}; ok && at.offset < list->count;) {
        sim_edit_buffer buffer;
        const sim_edit edit = take_edit(&at, &buffer);
        ok = sim_apply(world, &edit, error);
        if (!ok && edit.place.command != NOWHERE) sim_error_place(error, "commands", edit.place.command);
    }
    return sim_end(world, ok, error);
}
