#include "simulation/fields/fields.h"

#include "simulation/base/text.h"
#include "simulation/fields/shapes.h"

#include <assert.h>
#include <string.h>

#define FOLLOWS(type, first, second, distance) (offsetof(type, second) - offsetof(type, first) == (distance))
#define IS_SPAN(type, items, length) FOLLOWS(type, items, length, offsetof(sim_span, count))

static_assert(IS_SPAN(orr_body_def, points, point_count) && IS_SPAN(orr_body_def, holes, hole_count) &&
                  IS_SPAN(orr_body_def, shapes, shape_count) && IS_SPAN(orr_shape_def, points, point_count) &&
                  IS_SPAN(orr_shape_def, holes, hole_count) && IS_SPAN(orr_hole, points, point_count),
              "A def's lists are laid out as spans.");
static_assert(FOLLOWS(orr_body_def, has_center_of_mass, center_of_mass, offsetof(sim_maybe_vec2, value)),
              "A def's centre of mass is laid out as a sim_maybe_vec2.");

size_t sim_field_size(sim_field_type type) {
    switch (type) {
    case FIELD_BOOL:
    case FIELD_CHOICES:
    case FIELD_OBJECT: return 1;
    case FIELD_FLOAT:
    case FIELD_INT:
    case FIELD_BITS:
    case FIELD_MANY_CHOICES:
    case FIELD_CHOICE: return sizeof(uint32_t);
    case FIELD_DOUBLE:
    case FIELD_COUNT: return sizeof(uint64_t);
    case FIELD_VEC2: return sizeof(orr_vec2);
    case FIELD_MAYBE_VEC2: return sizeof(sim_maybe_vec2);
    case FIELD_POS: return sizeof(orr_pos);
    case FIELD_POINTS:
    case FIELD_HOLES:
    case FIELD_SHAPES: return SPAN_BYTES;
    case FIELD_TEXT:
    case FIELD_WORLD:
    case FIELD_JSON:
    case FIELD_ANY:
    case FIELD_LIST: return sizeof(void *);
    case FIELD_BODY:
    case FIELD_LINK:
    case FIELD_GRAB: return sizeof(sim_ref);
    case FIELD_BODIES: return sizeof(sim_body_list);
    default: return 0; // The other types have no member of their own.
    }
}

void sim_values_overlay(sim_values values, size_t size, void *target) {
    const char *from = values.data;
    char *to = target;
    for (size_t i = 0; i < size; i++) to[i] = (char)(values.marks[i] ? from[i] : to[i]);
}

const sim_field *sim_fields_find(const sim_field *fields, const char *name, size_t *offset) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        const sim_field *found = NULL;
        if (each->type == FIELD_GROUP) {
            found = sim_fields_find(each->fields, name, offset);
        } else if (sim_text_same_name(each->name, name)) {
            found = each;
        }
        if (!found) continue;
        if (offset) *offset += each->offset;
        return found;
    }
    return NULL;
}

// ---- The fields that have marks

static unsigned marks_of(const sim_field *field, const uint8_t *marks) {
    switch (field->type) {
    case FIELD_VEC2: return marks[offsetof(orr_vec2, x)] | marks[offsetof(orr_vec2, y)];
    case FIELD_POS: return marks[offsetof(orr_pos, x)] | marks[offsetof(orr_pos, y)];
    case FIELD_TAG:
    case FIELD_REFUSED: return 0;
    default: return marks[0];
    }
}

bool sim_screen_for_rules(void *context, const sim_field *field, sim_values value) {
    const sim_screen *screen = context;
    return (field->flags & FIELD_NOT_FOR_RULES) || screen->visit(screen->context, field, value);
}

bool sim_fields_visit_marked(const sim_field *fields, sim_values values, unsigned marks, sim_field_visitor *visit,
                             void *context) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        const sim_values value = {(char *)values.data + each->offset, values.marks + each->offset};
        if (each->type == FIELD_GROUP) {
            if (!sim_fields_visit_marked(each->fields, value, marks, visit, context)) return false;
        } else if ((marks_of(each, value.marks) & marks) && !visit(context, each, value)) {
            return false;
        }
    }
    return true;
}

static bool stop_at_first(void *context, const sim_field *field, sim_values value) {
    (void)value;
    *(const sim_field **)context = field;
    return false;
}

const sim_field *sim_fields_first_given(const sim_field *fields, sim_values values) {
    const sim_field *first = NULL;
    sim_fields_visit_marked(fields, values, MARK_GIVEN, stop_at_first, &first);
    return first;
}

typedef struct variant_check {
    unsigned variant;
    const char *const *names;
    sim_error *error;
} variant_check;

static bool belongs(const sim_field *field, unsigned variant) {
    return field->only == 0 || (field->only & 1U << variant);
}

static bool check_variant(void *context, const sim_field *field, sim_values value) {
    (void)value;
    const variant_check *check = context;
    if (belongs(field, check->variant)) return true;
    char owners[80] = "";
    for (unsigned i = 0; check->names[i]; i++) {
        if (belongs(field, i)) sim_text_list_word(owners, sizeof owners, check->names[i]);
    }
    return FAIL(check->error, BAD_VALUE, field->name, "a %s has no %s; that is for: %s", check->names[check->variant],
                field->name, owners);
}

bool sim_fields_suit(const sim_field *fields, sim_values values, unsigned variant, const char *const *names,
                     sim_error *error) {
    return sim_fields_visit_marked(fields, values, MARK_GIVEN, check_variant, &(variant_check){variant, names, error});
}

bool sim_needs_at_most_one(bool has_first, const char *first, bool has_second, const char *second, sim_error *error) {
    return !has_first || !has_second ||
           FAIL(error, BAD_VALUE, second, "%s and %s do not go together; give one of them", first, second);
}

bool sim_needs_one_of(const char *owner, bool has_first, const char *first, bool has_second, const char *second,
                      sim_error *error) {
    if (has_first || has_second) return sim_needs_at_most_one(has_first, first, has_second, second, error);
    return FAIL(error, MISSING_FIELD, first, "%s needs the field \"%s\" or \"%s\"", owner, first, second);
}

// ---- Comparing

#define SAME(type, part) (((const type *)left)part == ((const type *)right)part)

static bool same_points(sim_span left, sim_span right) {
    const orr_vec2 *a = left.items;
    const orr_vec2 *b = right.items;
    if (left.count != right.count) return false;
    for (uint32_t i = 0; i < left.count; i++) {
        if (a[i].x != b[i].x || a[i].y != b[i].y) return false;
    }
    return true;
}

static bool same_holes(sim_span left, sim_span right) {
    const orr_hole *a = left.items;
    const orr_hole *b = right.items;
    if (left.count != right.count) return false;
    for (uint32_t i = 0; i < left.count; i++) {
        if (!same_points(sim_span_at(&a[i]), sim_span_at(&b[i]))) return false;
    }
    return true;
}

static bool same_if_set(const sim_maybe_vec2 *left, const sim_maybe_vec2 *right) {
    if (!left->is_set || !right->is_set) return left->is_set == right->is_set;
    return left->value.x == right->value.x && left->value.y == right->value.y;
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
    case FIELD_COUNT: return SAME(uint64_t, [0]);
    case FIELD_BODY: return SAME(sim_ref, ->id);
    case FIELD_VEC2: return SAME(orr_vec2, ->x) && SAME(orr_vec2, ->y);
    case FIELD_POS: return SAME(orr_pos, ->x) && SAME(orr_pos, ->y);
    case FIELD_MAYBE_VEC2: return same_if_set(left, right);
    case FIELD_POINTS: return same_points(sim_span_at(left), sim_span_at(right));
    case FIELD_HOLES: return same_holes(sim_span_at(left), sim_span_at(right));
    case FIELD_SHAPES: return sim_shapes_same(sim_body_of_shapes(left), sim_body_of_shapes(right));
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

// ---- The fields that are shown

static bool is_clear(const sim_field *self, const void *member) {
    switch (self->type) {
    case FIELD_FLOAT: return *(const float *)member == (self->flags & FIELD_SPARSE ? self->usual : ORR_UNSET);
    case FIELD_INT: return *(const int *)member == (int)self->usual;
    case FIELD_HOLES: return sim_span_at(member).count == 0;
    case FIELD_VEC2: return ((const orr_vec2 *)member)->x == 0 && ((const orr_vec2 *)member)->y == 0;
    case FIELD_COUNT: return *(const uint64_t *)member == 0;
    case FIELD_CHOICES: return *(const uint8_t *)member == 0;
    case FIELD_TEXT:
    case FIELD_JSON: return *(const char *const *)member == NULL;
    case FIELD_MAYBE_VEC2:
    case FIELD_OBJECT: return !*(const bool *)member;
    default: return false;
    }
}

bool sim_fields_visit_shown(const sim_field *fields, const void *source, const void *defaults, unsigned variant,
                            sim_field_visitor *visit, void *context) {
    for (const sim_field *each = fields; each->type != FIELD_END; each++) {
        const void *member = (const char *)source + each->offset;
        const void *usual = defaults ? (const char *)defaults + each->offset : NULL;
        if ((each->flags & FIELD_UNWRITTEN) || !belongs(each, variant)) continue;
        if ((each->flags & (FIELD_OPTIONAL | FIELD_SPARSE)) && is_clear(each, member)) continue;
        if (each->type == FIELD_GROUP) {
            if (!sim_fields_visit_shown(each->fields, member, usual, variant, visit, context)) return false;
        } else if (!usual || !same_value(each, member, usual, variant)) {
            if (!visit(context, each, (sim_values){.data = (void *)member})) return false;
        }
    }
    return true;
}
