// Checks and converts one JSON value, by the type of its field.
#include "schema/schema.h"
#include "simulation/base/text.h"
#include "json/number.h"

#include <math.h>
#include <protocol/protocol.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool refuse(proto_reader *reader, const sim_field *field, const char *wanted) {
    const char *or_false = field->flags & FIELD_OPTIONAL ? ", or false for none" : "";
    return FAIL(reader->error, BAD_VALUE, field->name, "%s must be %s%s", field->name, wanted, or_false);
}

static bool refuse_range(proto_reader *reader, const sim_field *field, const char *what, double min, double max) {
    char low[NUMBER_SIZE_MAX + 1];
    char high[NUMBER_SIZE_MAX + 1];
    char wanted[200];
    const bool single = field->type == FIELD_FLOAT;
    *(single ? proto_number_write_float(low, (float)min) : proto_number_write_double(low, min)) = '\0';
    *(single ? proto_number_write_float(high, (float)max) : proto_number_write_double(high, max)) = '\0';
    (void)snprintf(wanted, sizeof wanted, "%s%s from %s to %s%s%s", field->flags & FIELD_OR_ZERO ? "0 or " : "", what,
                   low, high, field->unit ? " " : "", field->unit ? field->unit : "");
    return refuse(reader, field, wanted);
}

// ---- Numbers. Adding 0 turns -0 into 0, so that no state has a sign that its text would lose.

static bool is_within(const cJSON *value, double min, double max) {
    return cJSON_IsNumber(value) && value->valuedouble >= min && value->valuedouble <= max;
}

// What is kept as a float is judged by the engine, and as that float, so whatever is written can be read back.
static bool is_float_within(const cJSON *value, double min, double max) {
    return cJSON_IsNumber(value) && orr_float_in_range(value->valuedouble, min, max);
}

static bool is_whole_within(const cJSON *value, double min, double max) {
    return is_within(value, min, max) && value->valuedouble == floor(value->valuedouble);
}

static bool read_real(proto_reader *reader, const sim_field *field, const cJSON *value, void *member) {
    const bool within = (field->type == FIELD_FLOAT ? is_float_within : is_within)(value, field->min, field->max);
    if (!within && !((field->flags & FIELD_OR_ZERO) && is_within(value, 0, 0))) {
        return refuse_range(reader, field, "a number", field->min, field->max);
    }
    if (field->type == FIELD_FLOAT) {
        *(float *)member = (float)value->valuedouble + 0.0f;
    } else {
        *(double *)member = value->valuedouble + 0.0;
    }
    return true;
}

static bool read_whole(proto_reader *reader, const sim_field *field, const cJSON *value, void *member) {
    const double min = field->type == FIELD_BITS ? INT32_MIN : field->min;
    const double max = field->type == FIELD_BITS  ? UINT32_MAX
                       : field->type == FIELD_INT ? field->max
                                                  : NUMBER_INTEGER_MAX;
    if (!is_whole_within(value, min, max)) return refuse_range(reader, field, "a whole number", min, max);
    const int64_t whole = (int64_t)value->valuedouble;
    if (field->type == FIELD_BITS) {
        *(uint32_t *)member = (uint32_t)whole;
    } else if (field->type == FIELD_INT) {
        *(int *)member = (int)whole;
    } else {
        *(uint64_t *)member = (uint64_t)whole;
    }
    return true;
}

// ---- Vectors

// Takes [x,y] or {"x":..,"y":..}. An axis that an object leaves out stays NULL.
static bool find_axes(const cJSON *value, const cJSON *axes[2]) {
    if (cJSON_IsArray(value)) {
        axes[0] = value->child;
        axes[1] = axes[0] ? axes[0]->next : NULL;
        return axes[1] && !axes[1]->next;
    }
    if (!cJSON_IsObject(value)) return false;
    for (const cJSON *member = value->child; member; member = member->next) {
        const bool is_y = sim_text_same_name(member->string, "y");
        if (axes[is_y] || (!is_y && !sim_text_same_name(member->string, "x"))) return false;
        axes[is_y] = member;
    }
    return value->child != NULL;
}

// Sets a bit in `given` for each axis that the value has. With no `given` it must have both.
static bool read_axes(const sim_field *field, const cJSON *value, orr_pos *vector, unsigned *given) {
    const bool is_pos = field->type == FIELD_POS;
    const double max = is_pos ? ORR_COORD_MAX : field->max;
    const cJSON *axes[2] = {NULL, NULL};
    double *targets[2] = {&vector->x, &vector->y};
    if (!find_axes(value, axes)) return false;
    for (unsigned i = 0; i < 2; i++) {
        if (axes[i] && (is_pos ? is_within : is_float_within)(axes[i], -max, max)) {
            *targets[i] = axes[i]->valuedouble + 0.0;
            if (given) *given |= 1U << i;
        } else if (!given || (axes[i] && !cJSON_IsNull(axes[i]))) {
            return false;
        }
    }
    return true;
}

// An axis that is left out keeps its value. It gets no mark.
static bool read_marked_axes(const proto_reader *reader, const sim_field *field, const cJSON *value, orr_pos *vector,
                             sim_values member) {
    const size_t size = field->type == FIELD_POS ? sizeof(double) : sizeof(float);
    unsigned given = reader->by_axis ? 0 : 3;
    if (!read_axes(field, value, vector, reader->by_axis ? &given : NULL)) return false;
    for (unsigned i = 0; i < 2; i++) {
        if (given & 1U << i) sim_values_mark(sim_values_at(member, i * size), size, MARK_GIVEN);
    }
    return true;
}

static orr_vec2 narrowed(orr_pos vector) {
    return (orr_vec2){(float)vector.x + 0.0f, (float)vector.y + 0.0f};
}

static bool read_pos(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member) {
    return read_marked_axes(reader, field, value, member.data, member) ||
           refuse_range(reader, field, "a point [x,y] with each number", -ORR_COORD_MAX, ORR_COORD_MAX);
}

static bool read_vec2(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values values) {
    orr_vec2 *member = values.data;
    orr_pos vector = {member->x, member->y};
    if (!read_marked_axes(reader, field, value, &vector, values)) {
        return refuse_range(reader, field, "a vector [x,y] with each number", -field->max, field->max);
    }
    if ((field->flags & FIELD_LENGTH) && !orr_vel_in_range(narrowed(vector))) {
        return refuse_range(reader, field, "a vector with a length", 0, field->max);
    }
    *member = narrowed(vector);
    return true;
}

static bool read_maybe_vec2(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member) {
    ((sim_maybe_vec2 *)member.data)->is_set = true;
    sim_values_mark(member, sizeof(bool), MARK_GIVEN);
    return read_vec2(reader, field, value, sim_values_at(member, offsetof(sim_maybe_vec2, value)));
}

static bool refuse_points(proto_reader *reader, const sim_field *field) {
    return refuse(reader, field,
                  field->type == FIELD_HOLES ? "a list of lists of points, such as [[[0,0],[1,0],[0,1]]]"
                                             : "a list of points, such as [[0,0],[4,1]]");
}

static bool read_points(proto_reader *reader, const sim_field *field, const cJSON *value, void *member) {
    if (!cJSON_IsArray(value)) return refuse_points(reader, field);
    orr_vec2 *points = proto_reader_allocate(reader, (size_t)cJSON_GetArraySize(value) * sizeof *points);
    if (!points) return false;
    uint32_t count = 0;
    for (const cJSON *item = value->child; item; item = item->next) {
        orr_pos point;
        if (!read_axes(field, item, &point, NULL)) {
            if (field->type == FIELD_HOLES && cJSON_IsNumber(item)) return refuse_points(reader, field);
            refuse_range(reader, field, "points [x,y] with each number", -field->max, field->max);
            sim_error_place(reader->error, "points", count);
            return false;
        }
        points[count++] = narrowed(point);
    }
    sim_span_store(member, (sim_span){points, count});
    return true;
}

static bool read_holes(proto_reader *reader, const sim_field *field, const cJSON *value, void *member) {
    if (!cJSON_IsArray(value)) return refuse_points(reader, field);
    orr_hole *holes = proto_reader_allocate(reader, (size_t)cJSON_GetArraySize(value) * sizeof *holes);
    if (!holes) return false;
    uint32_t count = 0;
    for (const cJSON *item = value->child; item; item = item->next, count++) {
        if (read_points(reader, field, item, &holes[count])) continue;
        sim_error_place(reader->error, field->name, count);
        return false;
    }
    sim_span_store(member, (sim_span){count > 0 ? holes : NULL, count});
    return true;
}

// ---- Words and text

static bool read_choice(proto_reader *reader, const sim_field *field, const cJSON *value, unsigned *index) {
    const char *word = cJSON_GetStringValue(value);
    for (unsigned i = 0; word && field->words[i]; i++) {
        if (!sim_text_same_name(field->words[i], word)) continue;
        *index = i;
        return true;
    }
    char words[200] = "";
    for (unsigned i = 0; field->words[i]; i++) sim_text_list_word(words, sizeof words, field->words[i]);
    const char *form = field->type == FIELD_CHOICE ? "one" : "a list of any";
    if (!word) return FAIL(reader->error, BAD_VALUE, field->name, "%s must be %s of: %s", field->name, form, words);
    return FAIL(reader->error, BAD_VALUE, field->name, "\"%.64s\" is not available as %s; give %s of: %s", word,
                field->name, form, words);
}

static bool read_choices(proto_reader *reader, const sim_field *field, const cJSON *value, void *member) {
    unsigned index = 0;
    if (!cJSON_IsArray(value)) return read_choice(reader, field, NULL, &index);
    uint32_t chosen = 0;
    size_t place = 0;
    for (const cJSON *item = value->child; item; item = item->next, place++) {
        if (!read_choice(reader, field, item, &index)) {
            sim_error_place(reader->error, field->name, place);
            return false;
        }
        chosen |= 1U << index;
    }
    if (field->type == FIELD_CHOICES) {
        *(uint8_t *)member = (uint8_t)chosen;
    } else {
        *(uint32_t *)member = chosen;
    }
    return true;
}

bool proto_world_name_valid(const char *name) {
    const size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size >= 1 && size <= WORLD_NAME_MAX && name[size] == '\0';
}

static bool read_text(proto_reader *reader, const sim_field *field, const cJSON *value, const char **member) {
    *member = cJSON_GetStringValue(value);
    if (field->type == FIELD_WORLD) {
        return (*member && proto_world_name_valid(*member)) ||
               refuse(reader, field, "a name of 1 to 64 letters, digits, - and _");
    }
    return (*member && **member && strlen(*member) <= (size_t)field->max) ||
           refuse_range(reader, field, "a string with a length in bytes", 1, field->max);
}

static bool is_exact(const cJSON *value) {
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!is_exact(item)) return false;
    }
    return !cJSON_IsNumber(value) || isfinite(value->valuedouble);
}

static bool check_exact(proto_reader *reader, const sim_field *field, const cJSON *value) {
    return is_exact(value) ||
           FAIL(reader->error, BAD_VALUE, field->name,
                "%s has an integer beyond 2^53, or a number too large to be given back; send it as a string",
                field->name);
}

static bool read_json(proto_reader *reader, const sim_field *field, const cJSON *value, const char **member) {
    if (!check_exact(reader, field, value)) return false;
    proto_json text = {0};
    proto_json_tree(&text, NULL, value);
    *member = proto_reader_keep_text(reader, text);
    if (!*member) return false;
    return text.size <= (size_t)field->max ||
           FAIL(reader->error, BAD_VALUE, field->name, "%s takes %zu bytes as JSON, and may take %zu at most",
                field->name, text.size, (size_t)field->max);
}

// ---- References

static bool read_reference(proto_reader *reader, const sim_field *field, sim_entity_kind kind, const cJSON *value,
                           sim_ref *member) {
    *member = (sim_ref){.name = cJSON_GetStringValue(value)};
    if (member->name) return true;
    if (!is_whole_within(value, 0, NUMBER_INTEGER_MAX)) {
        return FAIL(reader->error, BAD_VALUE, field->name, "%s takes the id (a whole number) or the name of a %s",
                    field->name, sim_entity_names[kind]);
    }
    member->id = (uint64_t)value->valuedouble;
    return true;
}

static bool read_bodies(proto_reader *reader, const sim_field *field, const cJSON *value, sim_body_list *member) {
    if ((field->flags & FIELD_OR_TRUE) && cJSON_IsTrue(value)) {
        *member = (sim_body_list){.given = true, .all = true};
        return true;
    }
    if (!cJSON_IsArray(value)) {
        return refuse(reader, field, field->flags & FIELD_OR_TRUE ? "true or a list of bodies" : "a list of bodies");
    }
    *member = (sim_body_list){.given = true};
    member->refs = proto_reader_allocate(reader, (size_t)cJSON_GetArraySize(value) * sizeof *member->refs);
    if (!member->refs) return false;
    for (const cJSON *item = value->child; item; item = item->next, member->count++) {
        if (read_reference(reader, field, BODY, item, &member->refs[member->count])) continue;
        sim_error_place(reader->error, field->name, member->count);
        return false;
    }
    return true;
}

// ---- Objects

// The members of an object that is not there are cleared too, so that equal settings are equal bytes.
static void clear(const sim_field *field, sim_values member, unsigned mark) {
    memset(member.data, 0, sim_field_size(field->type));
    if (field->type == FIELD_FLOAT) *(float *)member.data = field->flags & FIELD_SPARSE ? field->usual : ORR_UNSET;
    sim_values_mark(member, sim_field_size(field->type), mark);
    for (const sim_field *each = field->fields; field->type == FIELD_OBJECT && each->type != FIELD_END; each++) {
        clear(each, sim_values_at(member, each->offset), MARK_CLEARED);
    }
}

static bool read_object(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member) {
    clear(field, member, MARK_GIVEN);
    *(bool *)member.data = true;
    if ((field->flags & FIELD_OR_TRUE) && !cJSON_IsObject(value))
        return cJSON_IsTrue(value) || refuse(reader, field, "true or an object");
    if (proto_fields_read(reader, field->fields, value, field->name, member)) return true;
    if (reader->error->code == BAD_VALUE && cJSON_IsObject(value)) {
        const sim_error inner = *reader->error;
        return FAIL(reader->error, BAD_VALUE, field->name, "%s: %s", field->name, inner.message);
    }
    if (!reader->error->field[0]) (void)snprintf(reader->error->field, sizeof reader->error->field, "%s", field->name);
    return false;
}

// ---- Any value

static bool read_value(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values values) {
    void *member = values.data;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || refuse(reader, field, "true or false");
    case FIELD_FLOAT:
    case FIELD_DOUBLE: return read_real(reader, field, value, member);
    case FIELD_INT:
    case FIELD_COUNT:
    case FIELD_BITS: return read_whole(reader, field, value, member);
    case FIELD_VEC2: return read_vec2(reader, field, value, values);
    case FIELD_POS: return read_pos(reader, field, value, values);
    case FIELD_MAYBE_VEC2: return read_maybe_vec2(reader, field, value, values);
    case FIELD_POINTS: return read_points(reader, field, value, member);
    case FIELD_HOLES: return read_holes(reader, field, value, member);
    case FIELD_SHAPES: return proto_shapes_read(reader, field, value, values);
    case FIELD_CHOICE: return read_choice(reader, field, value, member);
    case FIELD_CHOICES:
    case FIELD_MANY_CHOICES: return read_choices(reader, field, value, member);
    case FIELD_TEXT:
    case FIELD_WORLD: return read_text(reader, field, value, member);
    case FIELD_JSON: return read_json(reader, field, value, member);
    case FIELD_ANY: *(const cJSON **)member = value; return true;
    case FIELD_TAG:
        if (!cJSON_IsString(value) && !cJSON_IsNumber(value)) return refuse(reader, field, "a string or a number");
        return check_exact(reader, field, value);
    case FIELD_BODY: return read_reference(reader, field, BODY, value, member);
    case FIELD_LINK: return read_reference(reader, field, LINK, value, member);
    case FIELD_GRAB: return read_reference(reader, field, GRAB, value, member);
    case FIELD_BODIES: return read_bodies(reader, field, value, member);
    case FIELD_OBJECT: return read_object(reader, field, value, values);
    case FIELD_LIST:
        *(const cJSON **)member = value;
        return cJSON_IsArray(value) || refuse(reader, field, "a list of objects");
    case FIELD_END:
    case FIELD_GROUP:
    case FIELD_REFUSED: break;
    }
    return true;
}

bool proto_field_read(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member) {
    if ((field->flags & FIELD_OPTIONAL) && cJSON_IsFalse(value)) {
        clear(field, member, MARK_GIVEN);
        return true;
    }
    if (!read_value(reader, field, value, member)) return false;
    const bool marked_by_axis =
        field->type == FIELD_VEC2 || field->type == FIELD_MAYBE_VEC2 || field->type == FIELD_POS;
    if (!marked_by_axis) sim_values_mark(member, sim_field_size(field->type), MARK_GIVEN);
    return true;
}
