#include "schema/field_values.h"

#include "simulation/base/text.h"
#include "simulation/edits/references.h"
#include "json/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool refuse(field_reader *reader, const sim_field *self, const char *wanted) {
    const char *or_false = self->flags & FIELD_OPTIONAL ? ", or false for none" : "";
    return FAIL(reader->error, BAD_VALUE, self->name, "%s must be %s%s", self->name, wanted, or_false);
}

static bool refuse_range(field_reader *reader, const sim_field *self, const char *what, double min, double max) {
    char low[NUMBER_SIZE_MAX + 1];
    char high[NUMBER_SIZE_MAX + 1];
    char wanted[200];
    const bool single = self->type == FIELD_FLOAT;
    *(single ? proto_number_write_float(low, (float)min) : proto_number_write_double(low, min)) = '\0';
    *(single ? proto_number_write_float(high, (float)max) : proto_number_write_double(high, max)) = '\0';
    (void)snprintf(wanted, sizeof wanted, "%s%s from %s to %s%s%s", self->flags & FIELD_OR_ZERO ? "0 or " : "", what,
                   low, high, self->unit ? " " : "", self->unit ? self->unit : "");
    return refuse(reader, self, wanted);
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

static bool read_real(field_reader *reader, const sim_field *self, const cJSON *value, void *member) {
    const bool within = (self->type == FIELD_FLOAT ? is_float_within : is_within)(value, self->min, self->max);
    if (!within && !((self->flags & FIELD_OR_ZERO) && is_within(value, 0, 0))) {
        return refuse_range(reader, self, "a number", self->min, self->max);
    }
    if (self->type == FIELD_FLOAT) {
        *(float *)member = (float)value->valuedouble + 0.0f;
    } else {
        *(double *)member = value->valuedouble + 0.0;
    }
    return true;
}

static bool read_whole(field_reader *reader, const sim_field *self, const cJSON *value, void *member) {
    const double min = self->type == FIELD_BITS ? INT32_MIN : self->min;
    const double max = self->type == FIELD_BITS ? UINT32_MAX : self->type == FIELD_INT ? self->max : NUMBER_INTEGER_MAX;
    if (!is_whole_within(value, min, max)) return refuse_range(reader, self, "a whole number", min, max);
    const int64_t whole = (int64_t)value->valuedouble;
    if (self->type == FIELD_BITS) {
        *(uint32_t *)member = (uint32_t)whole;
    } else if (self->type == FIELD_INT) {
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

static bool read_axes(const sim_field *self, const cJSON *value, bool may_omit, orr_pos *vector) {
    const bool is_pos = self->type == FIELD_POS;
    const double max = is_pos ? ORR_COORD_MAX : self->max;
    const cJSON *axes[2] = {NULL, NULL};
    double *targets[2] = {&vector->x, &vector->y};
    if (!find_axes(value, axes)) return false;
    for (int i = 0; i < 2; i++) {
        if (axes[i] && (is_pos ? is_within : is_float_within)(axes[i], -max, max)) {
            *targets[i] = axes[i]->valuedouble + 0.0;
        } else if (!may_omit || (axes[i] && !cJSON_IsNull(axes[i]))) {
            return false;
        }
    }
    return true;
}

static orr_vec2 narrowed(orr_pos vector) {
    return (orr_vec2){(float)vector.x + 0.0f, (float)vector.y + 0.0f};
}

static bool read_pos(field_reader *reader, const sim_field *self, const cJSON *value, orr_pos *member) {
    return read_axes(self, value, reader->editing, member) ||
           refuse_range(reader, self, "a point [x,y] with each number", -ORR_COORD_MAX, ORR_COORD_MAX);
}

static bool read_vec2(field_reader *reader, const sim_field *self, const cJSON *value, orr_vec2 *member) {
    orr_pos vector = {member->x, member->y};
    if (!read_axes(self, value, reader->editing, &vector)) {
        return refuse_range(reader, self, "a vector [x,y] with each number", -self->max, self->max);
    }
    if ((self->flags & FIELD_LENGTH) && !orr_vel_in_range(narrowed(vector))) {
        return refuse_range(reader, self, "a vector with a length", 0, self->max);
    }
    *member = narrowed(vector);
    return true;
}

static bool read_points(field_reader *reader, const sim_field *self, const cJSON *value, orr_body_def *def) {
    if (!cJSON_IsArray(value)) return refuse(reader, self, "a list of points, such as [[0,0],[4,1]]");
    orr_vec2 *points = proto_field_reader_allocate(reader, (size_t)cJSON_GetArraySize(value) * sizeof *points);
    if (!points) return false;
    uint32_t count = 0;
    for (const cJSON *item = value->child; item; item = item->next) {
        orr_pos point;
        if (!read_axes(self, item, false, &point)) {
            refuse_range(reader, self, "points [x,y] with each number", -self->max, self->max);
            sim_error_place(reader->error, self->name, count);
            return false;
        }
        points[count++] = narrowed(point);
    }
    def->points = points;
    def->point_count = count;
    return true;
}

// ---- Words and text

static bool read_choice(field_reader *reader, const sim_field *self, const cJSON *value, unsigned *index) {
    const char *word = cJSON_GetStringValue(value);
    for (unsigned i = 0; word && self->words[i]; i++) {
        if (!sim_text_same_name(self->words[i], word)) continue;
        *index = i;
        return true;
    }
    char words[120] = "";
    for (unsigned i = 0; self->words[i]; i++) sim_text_list_word(words, sizeof words, self->words[i]);
    const char *form = self->type == FIELD_CHOICES ? "a list of any" : "one";
    if (!word) return FAIL(reader->error, BAD_VALUE, self->name, "%s must be %s of: %s", self->name, form, words);
    return FAIL(reader->error, BAD_VALUE, self->name, "\"%.64s\" is not available as %s; give %s of: %s", word,
                self->name, form, words);
}

static bool read_choices(field_reader *reader, const sim_field *self, const cJSON *value, uint8_t *member) {
    unsigned index = 0;
    if (!cJSON_IsArray(value)) return read_choice(reader, self, NULL, &index);
    *member = 0;
    size_t place = 0;
    for (const cJSON *item = value->child; item; item = item->next, place++) {
        if (!read_choice(reader, self, item, &index)) {
            sim_error_place(reader->error, self->name, place);
            return false;
        }
        *member |= (uint8_t)(1U << index);
    }
    return true;
}

static bool read_text(field_reader *reader, const sim_field *self, const cJSON *value, const char **member) {
    *member = cJSON_GetStringValue(value);
    if (self->type == FIELD_WORLD) {
        return (*member && proto_world_name_valid(*member)) ||
               refuse(reader, self, "a name of 1 to 64 letters, digits, - and _");
    }
    return (*member && **member && strlen(*member) <= (size_t)self->max) ||
           refuse_range(reader, self, "a string with a length in bytes", 1, self->max);
}

static bool is_exact(const cJSON *value) {
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!is_exact(item)) return false;
    }
    return !cJSON_IsNumber(value) || isfinite(value->valuedouble);
}

static bool check_exact(field_reader *reader, const sim_field *self, const cJSON *value) {
    return is_exact(value) ||
           FAIL(reader->error, BAD_VALUE, self->name,
                "%s has an integer beyond 2^53, or a number too large to be given back; send it as a string",
                self->name);
}

static bool read_json(field_reader *reader, const sim_field *self, const cJSON *value, const char **member) {
    if (!check_exact(reader, self, value)) return false;
    proto_json text = {0};
    proto_json_tree(&text, NULL, value);
    proto_json_append(&text, "", 1);
    if (text.failed || !ARRAY_APPEND(&reader->scratch, text.bytes)) {
        free(text.bytes);
        return FAIL_FOR_MEMORY(reader->error);
    }
    *member = text.bytes;
    return text.size - 1 <= (size_t)self->max ||
           FAIL(reader->error, BAD_VALUE, self->name, "%s takes %zu bytes as JSON, and may take %zu at most",
                self->name, text.size - 1, (size_t)self->max);
}

// ---- Bodies

static bool read_bodies(field_reader *reader, const sim_field *self, const cJSON *value, sim_body_list *member) {
    if ((self->flags & FIELD_OR_TRUE) && cJSON_IsTrue(value)) {
        *member = (sim_body_list){.given = true, .all = true};
        return true;
    }
    if (!cJSON_IsArray(value)) {
        return refuse(reader, self, self->flags & FIELD_OR_TRUE ? "true or a list of bodies" : "a list of bodies");
    }
    *member = (sim_body_list){.given = true};
    member->ids = proto_field_reader_allocate(reader, (size_t)cJSON_GetArraySize(value) * sizeof *member->ids);
    if (!member->ids) return false;
    for (const cJSON *item = value->child; item; item = item->next, member->count++) {
        if (proto_field_read_reference(reader, self, BODY, item, &member->ids[member->count])) continue;
        sim_error_place(reader->error, self->name, member->count);
        return false;
    }
    return true;
}

// ---- Objects

// The members of a struct that is not there are zero, so that equal settings are equal bytes.
static void clear(const sim_field *self, void *member) {
    switch (self->type) {
    case FIELD_FLOAT: *(float *)member = ORR_UNSET; break;
    case FIELD_VEC2: *(orr_vec2 *)member = (orr_vec2){0}; break;
    case FIELD_POS: *(orr_pos *)member = (orr_pos){0}; break;
    case FIELD_COUNT: *(uint64_t *)member = 0; break;
    case FIELD_CHOICES: *(uint8_t *)member = 0; break;
    case FIELD_TEXT:
    case FIELD_JSON: *(const char **)member = NULL; break;
    case FIELD_BODIES: *(sim_body_list *)member = (sim_body_list){0}; break;
    case FIELD_OBJECT:
        *(bool *)member = false;
        for (const sim_field *each = self->fields; each->type != FIELD_END; each++) {
            clear(each, (char *)member + each->offset);
        }
        break;
    default: break;
    }
}

static bool read_object(field_reader *reader, const sim_field *self, const cJSON *value, void *member) {
    clear(self, member);
    *(bool *)member = true;
    if (proto_fields_read(reader, self->fields, value, self->name, member)) return true;
    if (reader->error->code == BAD_VALUE && cJSON_IsObject(value)) {
        const sim_error inner = *reader->error;
        return FAIL(reader->error, BAD_VALUE, self->name, "%s: %s", self->name, inner.message);
    }
    if (!reader->error->field[0]) (void)snprintf(reader->error->field, sizeof reader->error->field, "%s", self->name);
    return false;
}

bool proto_field_read_value(field_reader *reader, const sim_field *self, const cJSON *value, void *member) {
    if ((self->flags & FIELD_OPTIONAL) && cJSON_IsFalse(value)) {
        clear(self, member);
        return true;
    }
    switch (self->type) {
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || refuse(reader, self, "true or false");
    case FIELD_FLOAT:
    case FIELD_DOUBLE: return read_real(reader, self, value, member);
    case FIELD_INT:
    case FIELD_COUNT:
    case FIELD_BITS: return read_whole(reader, self, value, member);
    case FIELD_VEC2: return read_vec2(reader, self, value, member);
    case FIELD_POS: return read_pos(reader, self, value, member);
    case FIELD_POINTS: return read_points(reader, self, value, member);
    case FIELD_CHOICE: return read_choice(reader, self, value, member);
    case FIELD_CHOICES: return read_choices(reader, self, value, member);
    case FIELD_TEXT:
    case FIELD_WORLD: return read_text(reader, self, value, member);
    case FIELD_JSON: return read_json(reader, self, value, member);
    case FIELD_ANY: *(const cJSON **)member = value; return true;
    case FIELD_TAG:
        if (!cJSON_IsString(value) && !cJSON_IsNumber(value)) return refuse(reader, self, "a string or a number");
        return check_exact(reader, self, value);
    case FIELD_BODY: return proto_field_read_reference(reader, self, BODY, value, member);
    case FIELD_LINK: return proto_field_read_reference(reader, self, LINK, value, member);
    case FIELD_GRAB: return proto_field_read_reference(reader, self, GRAB, value, member);
    case FIELD_BODIES: return read_bodies(reader, self, value, member);
    case FIELD_OBJECT: return read_object(reader, self, value, member);
    case FIELD_LIST:
        *(const cJSON **)member = value;
        return cJSON_IsArray(value) || refuse(reader, self, "a list of objects");
    case FIELD_END:
    case FIELD_GROUP:
    case FIELD_REFUSED: break;
    }
    return true;
}
