#include "row_edits.h"

#include "schema/schema.h"
#include "simulation/base/text.h"

#include <assert.h>
#include <math.h>

enum { FIELDS_MAX = 4 };

/// A quantity is a field that is a number, or one axis of a field that is a vector.
typedef struct quantity {
    const char *name;
    const sim_edit_type *type;
    const char *field;
    unsigned axis;
    sim_entity_kind kind;
} quantity;

static const quantity actions[] = {
    {"force.x", &sim_force, "force", 0, BODY},    {"force.y", &sim_force, "force", 1, BODY},
    {"torque", &sim_force, "torque", 0, BODY},    {"impulse.x", &sim_push, "impulse", 0, BODY},
    {"impulse.y", &sim_push, "impulse", 1, BODY}, {"angular", &sim_push, "angular", 0, BODY},
    {"speed", &sim_drive, "speed", 0, BODY},      {"jump", &sim_drive, "jump", 0, BODY},
    {"vel.x", &sim_set, "vel", 0, BODY},          {"vel.y", &sim_set, "vel", 1, BODY},
    {"spin", &sim_set, "spin", 0, BODY},          {"motor_speed", &sim_set, "motor_speed", 0, LINK},
    {"target", &sim_set, "target", 0, LINK},
};

static const quantity state[PY_STATE_COLUMNS] = {
    {"x", &sim_set, "pos", 0, BODY},  {"y", &sim_set, "pos", 1, BODY},       {"vx", &sim_set, "vel", 0, BODY},
    {"vy", &sim_set, "vel", 1, BODY}, {"angle", &sim_set, "angle", 0, BODY}, {"spin", &sim_set, "spin", 0, BODY},
};

typedef struct row_field {
    const sim_field *field;
    size_t offset;     ///< Its place in the edit's values.
    size_t columns[2]; ///< The column of each axis, or NOWHERE.
} row_field;

/// The columns that have one subject and one type of edit are one edit.
typedef struct row_edit {
    const sim_edit_type *type;
    py_subject subject;
    size_t subject_offset;
    row_field fields[FIELDS_MAX];
    size_t field_count;
} row_edit;

// ---- Subjects

bool py_subject_read(py_subject *self, sim_entity_kind kind, const cJSON *json, const sim_world *scene,
                     sim_error *error) {
    const sim_field fields[] = {{.name = sim_entity_names[kind], .type = kind == BODY ? FIELD_BODY : FIELD_LINK}, {0}};
    uint8_t marks[sizeof self->ref] = {0};
    const sim_values values = {&self->ref, marks};
    self->kind = kind;
    return proto_field_read(&(proto_reader){.error = error}, fields, json, values) &&
           sim_resolve_references(scene, (sim_actor){0}, fields, values, error);
}

uint64_t py_subject_id(const py_subject *self, const sim_world *world) {
    if (sim_has(world, self->kind, self->ref.id)) return self->ref.id;
    return self->ref.name ? sim_metadata_find_name(&world->state.metadata, self->kind, self->ref.name) : 0;
}

// ---- Adding columns

static row_edit *edit_for(py_row_edits *self, const sim_edit_type *type, py_subject subject) {
    for (size_t i = 0; i < self->edits.count; i++) {
        row_edit *each = &self->edits.items[i];
        if (each->type == type && each->subject.kind == subject.kind && each->subject.ref.id == subject.ref.id)
            return each;
    }
    row_edit added = {.type = type, .subject = subject};
    sim_fields_find(type->fields, sim_entity_names[subject.kind], &added.subject_offset);
    return ARRAY_APPEND(&self->edits, added) ? &self->edits.items[self->edits.count - 1] : NULL;
}

static row_field *field_for(row_edit *edit, const char *name) {
    row_field added = {.columns = {NOWHERE, NOWHERE}};
    added.field = sim_fields_find(edit->type->fields, name, &added.offset);
    for (size_t i = 0; i < edit->field_count; i++) {
        if (edit->fields[i].field == added.field) return &edit->fields[i];
    }
    assert(edit->field_count < FIELDS_MAX);
    edit->fields[edit->field_count] = added;
    return &edit->fields[edit->field_count++];
}

static bool add_column(py_row_edits *self, py_subject subject, const quantity *wanted, sim_error *error) {
    row_edit *edit = edit_for(self, wanted->type, subject);
    if (!edit) return FAIL_FOR_MEMORY(error);
    size_t *column = &field_for(edit, wanted->field)->columns[wanted->axis];
    if (*column != NOWHERE) return FAIL(error, BAD_VALUE, NULL, "this is repeated; list it once");
    *column = self->columns++;
    return true;
}

bool py_row_edits_add_state(py_row_edits *self, py_subject body, sim_error *error) {
    for (size_t i = 0; i < COUNT_OF(state); i++) {
        if (!add_column(self, body, &state[i], error)) return false;
    }
    return true;
}

bool py_row_edits_add_action(py_row_edits *self, const cJSON *action, const sim_world *scene, sim_error *error) {
    const bool is_pair = cJSON_IsArray(action) && cJSON_GetArraySize(action) == 2;
    const char *name = is_pair ? cJSON_GetStringValue(action->child->next) : NULL;
    if (!name) return FAIL(error, BAD_VALUE, "act", "an action is a pair, such as (\"cart\", \"force.x\")");
    char names[200] = "";
    for (const quantity *each = actions; each < actions + COUNT_OF(actions); each++) {
        sim_text_list_word(names, sizeof names, each->name);
        if (!sim_text_same_name(each->name, name)) continue;
        py_subject subject;
        return py_subject_read(&subject, each->kind, action->child, scene, error) &&
               add_column(self, subject, each, error);
    }
    return FAIL(error, UNKNOWN_FIELD, name, "there is no action \"%.64s\"; give one of: %s", name, names);
}

// ---- Applying a row

// The reader is given the tree that a command's JSON would have, with null for an axis that has no column.
static bool read_field(const row_field *self, const double *row, sim_values values, sim_error *error) {
    cJSON axes[2] = {{.next = &axes[1], .type = cJSON_NULL}, {.type = cJSON_NULL}};
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t column = self->columns[axis];
        if (column == NOWHERE) continue;
        if (!isfinite(row[column])) {
            return FAIL(error, BAD_VALUE, self->field->name, "%s is %s, and must be a finite number", self->field->name,
                        isnan(row[column]) ? "NaN" : "infinite");
        }
        axes[axis].type = cJSON_Number;
        axes[axis].valuedouble = row[column];
    }
    const cJSON vector = {.child = axes, .type = cJSON_Array};
    proto_reader reader = {.by_axis = true, .error = error};
    return proto_field_read(&reader, self->field, self->field->type == FIELD_FLOAT ? axes : &vector,
                            sim_values_at(values, self->offset));
}

static bool apply_edit(const row_edit *self, const double *row, sim_world *world, sim_error *error) {
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(self->type, &buffer);
    const uint64_t id = py_subject_id(&self->subject, world);
    sim_ref *subject = sim_values_at(edit.values, self->subject_offset).data;
    GIVE(edit.values, *subject, (sim_ref){.id = id});
    for (const row_field *each = self->fields; each < self->fields + self->field_count; each++) {
        if (!read_field(each, row, edit.values, error)) return false;
    }
    return id == 0 || ((!self->type->check || self->type->check(edit.values, error)) && sim_apply(world, &edit, error));
}

bool py_row_edits_apply(const py_row_edits *self, const double *row, sim_world *world, sim_error *error) {
    for (size_t i = 0; i < self->edits.count; i++) {
        if (!apply_edit(&self->edits.items[i], row, world, error)) return false;
    }
    return true;
}

bool py_row_edits_try(const py_row_edits *self, const double *row, sim_world *world, sim_error *error) {
    if (!sim_begin(world, &(sim_origin){0}, error)) return false;
    const bool accepted = py_row_edits_apply(self, row, world, error);
    (void)sim_end(world, false, error);
    return accepted;
}
