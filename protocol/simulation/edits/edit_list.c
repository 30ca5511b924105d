// Packs edits for the schedule and the history. Each is a header, then runs of bytes that have the same mark, then an
// empty run, and then whatever its fields point to, in the order of its table. A list of holes or shapes is
// followed by what its items point to. Their pointers are stale until the edit is unpacked, which mends them in place.
#include "simulation/edits/edits.h"
#include "simulation/fields/shapes.h"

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
    if (field->type == FIELD_SHAPES) text = &CONTAINER_OF(member, sim_body_spec, def.shapes)->metadata.shape_data;
    if (sim_field_is_ref(field)) text = &((sim_ref *)member)->name;
    return text && *text ? text : NULL;
}

static size_t padding_for_items(size_t offset) {
    return -offset % alignof(orr_shape_def);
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

static bool put_items(sim_edit_list *list, sim_span span, size_t item_size) {
    return span.count == 0 || (put(list, &(orr_shape_def){0}, padding_for_items(list->count)) &&
                               put(list, span.items, span.count * item_size));
}

// Each of the next three takes the address of a span.
static bool put_points(sim_edit_list *list, const void *member) {
    return put_items(list, sim_span_at(member), sizeof(orr_vec2));
}

static bool put_holes(sim_edit_list *list, const void *member) {
    const sim_span span = sim_span_at(member);
    const orr_hole *holes = span.items;
    bool ok = put_items(list, span, sizeof *holes);
    for (uint32_t i = 0; ok && i < span.count; i++) ok = put_points(list, &holes[i]);
    return ok;
}

static bool put_shapes(sim_edit_list *list, const void *member) {
    const sim_span span = sim_span_at(member);
    const orr_shape_def *shapes = span.items;
    bool ok = put_items(list, span, sizeof *shapes);
    for (uint32_t i = 0; ok && i < span.count; i++) {
        const char *each = (const char *)&shapes[i];
        ok = put_points(list, each + offsetof(orr_shape_def, points)) &&
             put_holes(list, each + offsetof(orr_shape_def, holes));
    }
    return ok;
}

static bool put_pointee(void *context, const sim_field *field, sim_values value) {
    sim_edit_list *list = context;
    const char **text = text_of(field, value.data);
    if (text && !put(list, *text, strlen(*text) + 1)) return false;
    switch (field->type) {
    case FIELD_POINTS: return put_points(list, value.data);
    case FIELD_HOLES: return put_holes(list, value.data);
    case FIELD_SHAPES: return put_shapes(list, value.data);
    default: return true;
    }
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
    char *bytes;
    size_t offset;
} cursor;

static void *take(cursor *self, size_t size) {
    self->offset += size;
    return self->bytes + self->offset - size;
}

// Points a span at its items. An empty one is never read.
static void *take_items(cursor *self, void *member, size_t item_size) {
    const uint32_t count = sim_span_at(member).count;
    if (count == 0) return NULL;
    self->offset += padding_for_items(self->offset);
    void *items = take(self, count * item_size);
    sim_span_store(member, (sim_span){items, count});
    return items;
}

static void take_holes(cursor *self, void *member) {
    orr_hole *holes = take_items(self, member, sizeof *holes);
    for (uint32_t i = 0; holes && i < sim_span_at(member).count; i++) take_items(self, &holes[i], sizeof(orr_vec2));
}

static void take_shapes(cursor *self, void *member) {
    orr_shape_def *shapes = take_items(self, member, sizeof *shapes);
    for (uint32_t i = 0; shapes && i < sim_span_at(member).count; i++) {
        char *each = (char *)&shapes[i];
        take_items(self, each + offsetof(orr_shape_def, points), sizeof(orr_vec2));
        take_holes(self, each + offsetof(orr_shape_def, holes));
    }
}

static bool take_pointee(void *context, const sim_field *field, sim_values value) {
    cursor *self = context;
    const char **text = text_of(field, value.data);
    if (text) *text = take(self, strlen(self->bytes + self->offset) + 1);
    if (field->type == FIELD_POINTS) take_items(self, value.data, sizeof(orr_vec2));
    if (field->type == FIELD_HOLES) take_holes(self, value.data);
    if (field->type == FIELD_SHAPES) take_shapes(self, value.data);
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
    return sim_finish(world, ok, error);
}
