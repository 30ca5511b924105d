// Turns the fields of entities and of stats into a tree of JSON values.
#include "schema/schema.h"
#include "simulation/fields/shapes.h"
#include "json/number.h"

#include <stdlib.h>

// A client sees the shortest decimal that stands for a float, and so 0.1f is 0.1 here.
static double as_shown(float value) {
    char text[NUMBER_SIZE_MAX + 1];
    *proto_number_write_float(text, value) = '\0';
    return strtod(text, NULL);
}

static cJSON *pair_of(double x, double y) {
    return cJSON_CreateDoubleArray((const double[]){x, y}, 2);
}

static cJSON *vector_of(orr_vec2 vector) {
    return pair_of(as_shown(vector.x), as_shown(vector.y));
}

static cJSON *kept_if(bool whole, cJSON *value) {
    if (!whole) cJSON_Delete(value);
    return whole ? value : NULL;
}

static cJSON *points_of(sim_span span) {
    const orr_vec2 *points = span.items;
    cJSON *list = cJSON_CreateArray();
    bool whole = list != NULL;
    for (uint32_t i = 0; whole && i < span.count; i++) whole = cJSON_AddItemToArray(list, vector_of(points[i]));
    return kept_if(whole, list);
}

static cJSON *holes_of(sim_span span) {
    const orr_hole *holes = span.items;
    cJSON *list = cJSON_CreateArray();
    bool whole = list != NULL;
    for (uint32_t i = 0; whole && i < span.count; i++)
        whole = cJSON_AddItemToArray(list, points_of(sim_span_at(&holes[i])));
    return kept_if(whole, list);
}

static cJSON *shapes_of(const sim_body_spec *body) {
    cJSON *list = cJSON_CreateArray();
    bool whole = list != NULL;
    for (sim_shape_walk walk = {.body = body}; whole && walk.index < body->def.shape_count;) {
        cJSON *entry = cJSON_CreateObject();
        whole = cJSON_AddItemToArray(list, entry) && sim_shape_visit_next(&walk, proto_field_add_to_tree, entry);
    }
    return kept_if(whole, list);
}

static cJSON *object_of(const sim_field *fields, const void *member) {
    cJSON *object = cJSON_CreateObject();
    return kept_if(object && sim_fields_visit_shown(fields, member, NULL, 0, proto_field_add_to_tree, object), object);
}

static cJSON *value_of(const sim_field *field, const void *member) {
    switch (field->type) {
    case FIELD_BOOL: return cJSON_CreateBool(*(const bool *)member);
    case FIELD_FLOAT: return cJSON_CreateNumber(as_shown(*(const float *)member));
    case FIELD_DOUBLE: return cJSON_CreateNumber(*(const double *)member);
    case FIELD_INT: return cJSON_CreateNumber(*(const int *)member);
    case FIELD_BITS: return cJSON_CreateNumber(*(const uint32_t *)member);
    case FIELD_COUNT: return cJSON_CreateNumber((double)*(const uint64_t *)member);
    case FIELD_BODY:
    case FIELD_LINK: return cJSON_CreateNumber((double)((const sim_ref *)member)->id);
    case FIELD_VEC2: return vector_of(*(const orr_vec2 *)member);
    case FIELD_POS: return pair_of(((const orr_pos *)member)->x, ((const orr_pos *)member)->y);
    case FIELD_MAYBE_VEC2: return vector_of(((const sim_maybe_vec2 *)member)->value);
    case FIELD_POINTS: return points_of(sim_span_at(member));
    case FIELD_HOLES: return holes_of(sim_span_at(member));
    case FIELD_SHAPES: return shapes_of(sim_body_of_shapes(member));
    case FIELD_CHOICE: return cJSON_CreateString(field->words[*(const unsigned *)member]);
    case FIELD_TEXT: return cJSON_CreateString(*(const char *const *)member);
    case FIELD_JSON: return cJSON_Parse(*(const char *const *)member);
    case FIELD_OBJECT: return object_of(field->fields, member);
    default: return cJSON_CreateNull(); // No entity has a field of another type.
    }
}

bool proto_field_add_to_tree(void *object, const sim_field *field, sim_values value) {
    return cJSON_AddItemToObjectCS(object, field->name, value_of(field, value.data));
}
