// Writes and compares structs by their field tables, and writes the tables themselves for `help`.
#include "simulation/fields/fields.h"

#include <string.h>

static bool is_clear(const sim_field *self, const void *member) {
    switch (self->type) {
    case FIELD_FLOAT: return *(const float *)member == ORR_UNSET;
    case FIELD_VEC2: return ((const orr_vec2 *)member)->x == 0 && ((const orr_vec2 *)member)->y == 0;
    case FIELD_COUNT: return *(const uint64_t *)member == 0;
    case FIELD_CHOICES: return *(const uint8_t *)member == 0;
    case FIELD_TEXT:
    case FIELD_JSON: return *(const char *const *)member == NULL;
    case FIELD_OBJECT: return !*(const bool *)member;
    default: return false;
    }
}

static void write_points(proto_json *out, const char *key, const orr_body_def *def) {
    proto_json_begin_list(out, key);
    for (uint32_t i = 0; i < def->point_count; i++) proto_json_vec2(out, NULL, def->points[i]);
    proto_json_end_list(out);
}

static void write_words(proto_json *out, const char *key, const char *const *words, unsigned chosen) {
    proto_json_begin_list(out, key);
    for (unsigned i = 0; words[i]; i++) {
        if (chosen & 1U << i) proto_json_text(out, NULL, words[i]);
    }
    proto_json_end_list(out);
}

static void write_value(proto_json *out, const sim_field *self, const void *member, unsigned variant) {
    switch (self->type) {
    case FIELD_BOOL: proto_json_bool(out, self->name, *(const bool *)member); break;
    case FIELD_FLOAT: proto_json_float(out, self->name, *(const float *)member); break;
    case FIELD_DOUBLE: proto_json_double(out, self->name, *(const double *)member); break;
    case FIELD_INT: proto_json_double(out, self->name, *(const int *)member); break;
    case FIELD_BITS: proto_json_integer(out, self->name, *(const uint32_t *)member); break;
    case FIELD_COUNT:
    case FIELD_BODY: proto_json_integer(out, self->name, *(const uint64_t *)member); break;
    case FIELD_VEC2: proto_json_vec2(out, self->name, *(const orr_vec2 *)member); break;
    case FIELD_POS: proto_json_pos(out, self->name, *(const orr_pos *)member); break;
    case FIELD_POINTS: write_points(out, self->name, member); break;
    case FIELD_CHOICE: proto_json_text(out, self->name, self->words[*(const unsigned *)member]); break;
    case FIELD_CHOICES: write_words(out, self->name, self->words, *(const uint8_t *)member); break;
    case FIELD_TEXT: proto_json_text(out, self->name, *(const char *const *)member); break;
    case FIELD_JSON: proto_json_raw(out, self->name, *(const char *const *)member); break;
    case FIELD_OBJECT:
        proto_json_begin_object(out, self->name);
        proto_fields_write(out, self->fields, member, variant);
        proto_json_end_object(out);
        break;
    default: break; // The other types occur only in commands.
    }
}

static bool belongs(const sim_field *self, unsigned variant) {
    return self->only == 0 || (self->only & 1U << variant);
}

#define SAME(type, part) (((const type *)left)part == ((const type *)right)part)

static bool same_points(const orr_body_def *left, const orr_body_def *right) {
    if (left->point_count != right->point_count) return false;
    for (uint32_t i = 0; i < left->point_count; i++) {
        if (left->points[i].x != right->points[i].x || left->points[i].y != right->points[i].y) return false;
    }
    return true;
}

static bool same_text(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool same_value(const sim_field *self, const void *left, const void *right, unsigned variant) {
    switch (self->type) {
    case FIELD_BOOL: return SAME(bool, [0]);
    case FIELD_FLOAT: return SAME(float, [0]);
    case FIELD_DOUBLE: return SAME(double, [0]);
    case FIELD_INT: return SAME(int, [0]);
    case FIELD_BITS: return SAME(uint32_t, [0]);
    case FIELD_COUNT:
    case FIELD_BODY: return SAME(uint64_t, [0]);
    case FIELD_VEC2: return SAME(orr_vec2, ->x) && SAME(orr_vec2, ->y);
    case FIELD_POS: return SAME(orr_pos, ->x) && SAME(orr_pos, ->y);
    case FIELD_POINTS: return same_points(left, right);
    case FIELD_CHOICE: return SAME(unsigned, [0]);
    case FIELD_CHOICES: return SAME(uint8_t, [0]);
    case FIELD_TEXT:
    case FIELD_JSON: return same_text(*(const char *const *)left, *(const char *const *)right);
    case FIELD_GROUP: return sim_fields_same(self->fields, left, right, variant);
    case FIELD_OBJECT:
        return SAME(bool, [0]) && (!*(const bool *)left || sim_fields_same(self->fields, left, right, variant));
    default: return true; // The other types occur only in commands.
    }
}

bool sim_fields_same(const sim_field *fields, const void *left, const void *right, unsigned variant) {
    for (const sim_field *each = fields; each->type != FIELD_END; each++) {
        if (!belongs(each, variant)) continue;
        if (!same_value(each, (const char *)left + each->offset, (const char *)right + each->offset, variant))
            return false;
    }
    return true;
}

void proto_fields_write_changed(proto_json *out, const sim_field *fields, const void *source, const void *defaults,
                                unsigned variant) {
    for (const sim_field *each = fields; each->type != FIELD_END; each++) {
        const void *member = (const char *)source + each->offset;
        const void *default_text = defaults ? (const char *)defaults + each->offset : NULL;
        if ((each->flags & FIELD_UNWRITTEN) || !belongs(each, variant)) continue;
        if ((each->flags & FIELD_OPTIONAL) && is_clear(each, member)) continue;
        if (each->type == FIELD_GROUP) {
            proto_fields_write_changed(out, each->fields, member, default_text, variant);
        } else if (!default_text || !same_value(each, member, default_text, variant)) {
            write_value(out, each, member, variant);
        }
    }
}

void proto_fields_write(proto_json *out, const sim_field *fields, const void *source, unsigned variant) {
    proto_fields_write_changed(out, fields, source, NULL, variant);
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
    [FIELD_POINTS] = "list of points",
    [FIELD_CHOICE] = "word",
    [FIELD_CHOICES] = "list of words",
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

static void explain(proto_json *out, const sim_field *self) {
    proto_json_begin_object(out, NULL);
    proto_json_text(out, "name", self->name);
    proto_json_text(out, "type", type_names[self->type]);
    if (self->flags & FIELD_REQUIRED) proto_json_bool(out, "required", true);
    if (self->unit) proto_json_text(out, "unit", self->unit);
    if (self->type == FIELD_FLOAT || self->type == FIELD_DOUBLE || self->type == FIELD_INT) {
        proto_json_double(out, "min", self->flags & FIELD_OR_ZERO ? 0 : self->min);
        proto_json_double(out, "max", self->max);
    }
    if (self->words) write_words(out, "words", self->words, ~0U);
    if (self->default_text) proto_json_text(out, "default", self->default_text);
    proto_json_text(out, "doc", self->doc);
    if (self->type == FIELD_OBJECT) {
        proto_json_begin_list(out, "fields");
        proto_fields_explain(out, self->fields);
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
