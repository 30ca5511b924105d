// Writes structs by their field tables, and writes the tables themselves for `help`.
#include "schema/schema.h"
#include "simulation/fields/shapes.h"

static void write_points(proto_json *out, const char *key, sim_span span) {
    const orr_vec2 *points = span.items;
    proto_json_begin_list(out, key);
    for (uint32_t i = 0; i < span.count; i++) proto_json_vec2(out, NULL, points[i]);
    proto_json_end_list(out);
}

static void write_holes(proto_json *out, const char *key, sim_span span) {
    const orr_hole *holes = span.items;
    proto_json_begin_list(out, key);
    for (uint32_t i = 0; i < span.count; i++) write_points(out, NULL, sim_span_at(&holes[i]));
    proto_json_end_list(out);
}

static void write_shapes(proto_json *out, const char *key, const sim_body_spec *body) {
    proto_json_begin_list(out, key);
    for (sim_shape_walk walk = {.body = body}; walk.index < body->def.shape_count && !out->failed;) {
        proto_json_begin_object(out, NULL);
        sim_shape_visit_next(&walk, proto_field_write, out);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

static void write_words(proto_json *out, const char *key, const char *const *words, unsigned chosen) {
    proto_json_begin_list(out, key);
    for (unsigned i = 0; words[i]; i++) {
        if (chosen & 1U << i) proto_json_text(out, NULL, words[i]);
    }
    proto_json_end_list(out);
}

bool proto_field_write(void *out, const sim_field *field, sim_values value) {
    const void *member = value.data;
    switch (field->type) {
    case FIELD_BOOL: proto_json_bool(out, field->name, *(const bool *)member); break;
    case FIELD_FLOAT: proto_json_float(out, field->name, *(const float *)member); break;
    case FIELD_DOUBLE: proto_json_double(out, field->name, *(const double *)member); break;
    case FIELD_INT: proto_json_double(out, field->name, *(const int *)member); break;
    case FIELD_BITS: proto_json_integer(out, field->name, *(const uint32_t *)member); break;
    case FIELD_COUNT: proto_json_integer(out, field->name, *(const uint64_t *)member); break;
    case FIELD_BODY:
    case FIELD_LINK:
    case FIELD_GRAB: proto_json_integer(out, field->name, ((const sim_ref *)member)->id); break;
    case FIELD_VEC2: proto_json_vec2(out, field->name, *(const orr_vec2 *)member); break;
    case FIELD_POS: proto_json_pos(out, field->name, *(const orr_pos *)member); break;
    case FIELD_MAYBE_VEC2: proto_json_vec2(out, field->name, ((const sim_maybe_vec2 *)member)->value); break;
    case FIELD_POINTS: write_points(out, field->name, sim_span_at(member)); break;
    case FIELD_HOLES: write_holes(out, field->name, sim_span_at(member)); break;
    case FIELD_SHAPES: write_shapes(out, field->name, sim_body_of_shapes(member)); break;
    case FIELD_CHOICE: proto_json_text(out, field->name, field->words[*(const unsigned *)member]); break;
    case FIELD_CHOICES: write_words(out, field->name, field->words, *(const uint8_t *)member); break;
    case FIELD_TEXT: proto_json_text(out, field->name, *(const char *const *)member); break;
    case FIELD_JSON: proto_json_raw(out, field->name, *(const char *const *)member); break;
    case FIELD_OBJECT:
        proto_json_begin_object(out, field->name);
        proto_fields_write(out, field->fields, member, NULL, 0);
        proto_json_end_object(out);
        break;
    default: break; // The other types occur only in commands.
    }
    return true;
}

void proto_fields_write(proto_json *out, const sim_field *fields, const void *source, const void *defaults,
                        unsigned variant) {
    sim_fields_visit_shown(fields, source, defaults, variant, proto_field_write, out);
}

static const char *const type_names[] = {
    [FIELD_BOOL] = "boolean",
    [FIELD_FLOAT] = "number",
    [FIELD_DOUBLE] = "number",
    [FIELD_INT] = "integer",
    [FIELD_COUNT] = "integer",
    [FIELD_BITS] = "32 bits",
    [FIELD_VEC2] = "vector",
    [FIELD_POS] = "point",
    [FIELD_MAYBE_VEC2] = "vector",
    [FIELD_POINTS] = "list of points",
    [FIELD_HOLES] = "list of lists of points",
    [FIELD_SHAPES] = "list of shapes",
    [FIELD_CHOICE] = "word",
    [FIELD_CHOICES] = "list of words",
    [FIELD_MANY_CHOICES] = "list of words",
    [FIELD_TEXT] = "string",
    [FIELD_WORLD] = "world name",
    [FIELD_JSON] = "any JSON",
    [FIELD_ANY] = "any JSON",
    [FIELD_TAG] = "string or number",
    [FIELD_BODY] = "body",
    [FIELD_LINK] = "link",
    [FIELD_GRAB] = "grab",
    [FIELD_BODIES] = "list of bodies",
    [FIELD_OBJECT] = "object",
    [FIELD_LIST] = "list of objects",
};

static void explain(proto_json *out, const sim_field *field) {
    proto_json_begin_object(out, NULL);
    proto_json_text(out, "name", field->name);
    proto_json_text(out, "type", type_names[field->type]);
    if (field->flags & FIELD_REQUIRED) proto_json_bool(out, "required", true);
    if (field->unit) proto_json_text(out, "unit", field->unit);
    if (field->type == FIELD_FLOAT || field->type == FIELD_DOUBLE || field->type == FIELD_INT) {
        proto_json_double(out, "min", field->flags & FIELD_OR_ZERO ? 0 : field->min);
        proto_json_double(out, "max", field->max);
    }
    if (field->words) write_words(out, "words", field->words, ~0U);
    if (field->default_text) proto_json_text(out, "default", field->default_text);
    proto_json_text(out, "doc", field->doc);
    if (field->type == FIELD_OBJECT || field->type == FIELD_SHAPES) {
        proto_json_begin_list(out, "fields");
        proto_fields_explain(out, field->fields);
        proto_json_end_list(out);
    }
    proto_json_end_object(out);
}

void proto_fields_explain(proto_json *out, const sim_field *fields) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) {
            proto_fields_explain(out, each->fields);
        } else if (each->type != FIELD_REFUSED) {
            explain(out, each);
        }
    }
}
