#include "scene/fields.h"

#include "formats/document.h"
#include "schema/schema.h"
#include "simulation/base/text.h"
#include "simulation/fields/shapes.h"

#include <stdlib.h>

typedef struct sorter {
    level_job *job;
    const sim_field *table;
    orr_shape kind;
    cJSON *fields, *data;
    const cJSON *own_data; ///< The property `data`, if it is not an object.
} sorter;

// ---- Tiled has no vectors, and its older versions have only text.

// Gives the value that a text spells as JSON, or as a list without its brackets; or else NULL.
static const cJSON *spelled_by(level_job *job, const char *text, bool may_be_bare) {
    proto_json list = {0};
    sim_error error;
    proto_json_begin_list(&list, NULL);
    proto_json_append(&list, text, strlen(text));
    proto_json_end_list(&list);
    cJSON *items = list.failed ? NULL : level_json_parse(list.bytes, list.size, &error);
    free(list.bytes);
    if (!items || !level_keep(job, items) || !items->child) return NULL;
    return !items->child->next ? items->child : may_be_bare ? items : NULL;
}

static const cJSON *vector(level_job *job, double x, double y) {
    return level_keep(job, cJSON_CreateDoubleArray((double[]){x, y}, 2));
}

// Tiled saves only those members of a class that have been set.
static const cJSON *with_both_axes(level_job *job, const cJSON *object) {
    const cJSON *axis = object->child;
    if (!axis) return vector(job, 0, 0);
    if (axis->next || !cJSON_IsNumber(axis)) return object;
    if (sim_text_same_name(axis->string, "x")) return vector(job, axis->valuedouble, 0);
    return sim_text_same_name(axis->string, "y") ? vector(job, 0, axis->valuedouble) : object;
}

static bool is_vector(const sim_field *field) {
    return field->type == FIELD_VEC2 || field->type == FIELD_MAYBE_VEC2 || field->type == FIELD_POS;
}

static const cJSON *as_field_takes(level_job *job, const sim_field *field, const cJSON *value) {
    if (cJSON_IsString(value) && field->type != FIELD_TEXT && field->type != FIELD_CHOICE) {
        const cJSON *spelled = spelled_by(job, value->valuestring, field->type != FIELD_JSON);
        if (spelled && !cJSON_IsNull(spelled) && (field->type != FIELD_JSON || cJSON_IsObject(spelled)))
            value = spelled;
    }
    if (cJSON_IsTrue(value) && strcmp(field->name, "one_way") == 0) return vector(job, 0, 1);
    return is_vector(field) && cJSON_IsObject(value) ? with_both_axes(job, value) : value;
}

// ---- Sorting

static void put(sorter *self, cJSON *object, const char *name, const cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    if (!cJSON_AddItemReferenceToObject(object, name, (cJSON *)value)) (void)LEVEL_FAIL_FOR_MEMORY(self->job);
}

static void put_data(sorter *self, const char *name, const cJSON *value) {
    // A member takes at least five bytes, so this keeps `put` from searching a long list.
    if (cJSON_GetArraySize(self->data) > DATA_BYTES_MAX / 5) {
        level_set_failure(self->job, "its properties come to more than the %d bytes that data may take",
                          DATA_BYTES_MAX);
    } else {
        put(self, self->data, name, value);
    }
}

static bool suits(const sorter *self, const sim_field *field, size_t offset, const cJSON *value, sim_error *error) {
    const char *drawn = sim_shape_names[self->kind];
    if (field->only && !(field->only & 1U << self->kind))
        return FAIL(error, BAD_VALUE, NULL, "a %s has no %s", drawn, field->name);
    if (strcmp(field->name, "shape") == 0) {
        return (cJSON_IsString(value) && sim_text_same_name(value->valuestring, drawn)) ||
               FAIL(error, BAD_VALUE, NULL, "the shape stays a %s", drawn);
    }
    union {
        sim_body_spec body;
        sim_shape_spec shape;
    } spec;
    memset(&spec, 0, sizeof spec);
    proto_reader reader = {.error = error};
    const sim_values values = {&spec, (uint8_t[sizeof spec]){0}};
    const bool fits = proto_field_read(&reader, field, value, sim_values_at(values, offset));
    proto_reader_free(&reader);
    return fits;
}

// Games have their own uses for names such as `type`, `group` and `points`, but hardly for `friction`.
static bool is_everyday_word(const sim_field *field) {
    return field->only || field->type == FIELD_CHOICE || field->type == FIELD_TEXT || field->type == FIELD_BITS ||
           field->type == FIELD_INT;
}

static void sort_data(sorter *self, const cJSON *value) {
    if (!cJSON_IsObject(value)) {
        self->own_data = value;
        return;
    }
    for (const cJSON *member = value->child; member && !self->job->failed; member = member->next)
        put_data(self, member->string, member);
}

static void sort(sorter *self, level_property property) {
    const bool is_body_type = sim_text_same_name(property.name, "bodyType");
    size_t offset = 0;
    const sim_field *field = sim_fields_find(self->table, is_body_type ? "type" : property.name, &offset);
    if (!field || field->type == FIELD_REFUSED || (field->flags & FIELD_NOT_FOR_RULES)) {
        put_data(self, property.name, property.value);
        return;
    }
    if (cJSON_IsString(property.value) && !*property.value->valuestring) return;
    const cJSON *value = as_field_takes(self->job, field, property.value);
    sim_error error;
    if (!value) return;
    if (field->type == FIELD_JSON) {
        sort_data(self, value);
    } else if (suits(self, field, offset, value, &error)) {
        put(self, self->fields, field->name, value);
    } else if (is_everyday_word(field) && !is_body_type) {
        level_warn(self->job, "the property \"%.64s\" goes to data, since %s", property.name, error.message);
        put_data(self, property.name, property.value);
    } else {
        level_set_failure(self->job, "the property \"%.64s\": %s", property.name, error.message);
    }
}

cJSON *level_fields_of(level_job *job, level_properties properties, const sim_field *table, orr_shape kind) {
    sorter self = {job, table, kind, cJSON_CreateObject(), .data = cJSON_CreateObject()};
    if (!self.fields || !self.data) (void)LEVEL_FAIL_FOR_MEMORY(job);
    for (size_t i = 0; i < properties.count && !job->failed; i++) sort(&self, properties.items[i]);
    const bool has_data = self.data && self.data->child;
    if (self.own_data) put(&self, has_data ? self.data : self.fields, "data", self.own_data);
    if (!has_data || !cJSON_AddItemToObject(self.fields, "data", self.data)) {
        if (has_data) (void)LEVEL_FAIL_FOR_MEMORY(job);
        cJSON_Delete(self.data);
    }
    if (!job->failed) return self.fields;
    cJSON_Delete(self.fields);
    return NULL;
}
