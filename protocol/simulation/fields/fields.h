/// A field table describes the members of a struct: their names, types, ranges and meanings. One table drives the
/// checking, reading, writing and documenting of that struct, in any encoding. It ends with a row of type FIELD_END.
#ifndef ORRERY_SIMULATION_FIELDS_FIELDS_H
#define ORRERY_SIMULATION_FIELDS_FIELDS_H

#include "simulation/state/state.h"

#include <stddef.h>
#include <string.h>

/// The comment on each type says what the struct's member is.
typedef enum sim_field_type {
    FIELD_END,
    FIELD_BOOL,         ///< It is a bool.
    FIELD_FLOAT,        ///< It is a float, from `min` to `max`.
    FIELD_DOUBLE,       ///< It is a double, from `min` to `max`.
    FIELD_INT,          ///< It is an int, from `min` to `max`.
    FIELD_COUNT,        ///< It is a uint64_t, from `min`. Its limit is for the handler to check.
    FIELD_BITS,         ///< It is a uint32_t; a negative number stands for its two's complement.
    FIELD_VEC2,         ///< It is an orr_vec2, within `max` on each axis.
    FIELD_MAYBE_VEC2,   ///< It is a sim_maybe_vec2, within `max` on each axis.
    FIELD_POS,          ///< It is an orr_pos, within ORR_COORD_MAX.
    FIELD_POINTS,       ///< It is a span of orr_vec2, within `max` on each axis.
    FIELD_HOLES,        ///< It is a span of orr_hole, with such points.
    FIELD_SHAPES,       ///< It is the span `def.shapes` of a sim_body_spec, and stands for `metadata.shape_data` too.
    FIELD_CHOICE,       ///< It is an enum: the index of one of `words`.
    FIELD_CHOICES,      ///< It is a uint8_t, with a bit for each of `words` in a list.
    FIELD_MANY_CHOICES, ///< It is the same as a uint32_t, in a command.
    FIELD_TEXT,         ///< It is a const char *, of 1 to `max` bytes.
    FIELD_WORLD,        ///< It is a const char *: a world's name.
    FIELD_JSON,         ///< It is a const char *: any value, as JSON text of up to `max` bytes.
    FIELD_ANY,          ///< It is a pointer to any value, still in its encoding. No edit has one.
    FIELD_TAG,          ///< It has no member. The value is a string or a number, which is given back.
    FIELD_BODY,         ///< It is a sim_ref, as are the next two.
    FIELD_LINK,
    FIELD_GRAB,
    FIELD_BODIES,  ///< It is a sim_body_list.
    FIELD_OBJECT,  ///< It is a struct that `fields` describes. Its first member is a bool that says it is there.
    FIELD_LIST,    ///< It is like FIELD_ANY, for a list of objects that `fields` describes.
    FIELD_GROUP,   ///< It is no field, but includes the `fields` of an inner struct as if they were listed here.
    FIELD_REFUSED, ///< It has no member. A client may expect the field, and `doc` says why it is not taken.
} sim_field_type;

enum {
    FIELD_REQUIRED = 1,
    FIELD_OPTIONAL = 2,   ///< `false` clears it: to ORR_UNSET, NULL or zero. It is not written while clear.
    FIELD_OR_ZERO = 4,    ///< 0 is allowed, though below `min`.
    FIELD_OR_TRUE = 8,    ///< `true` stands for all in a FIELD_BODIES, and for an empty FIELD_OBJECT.
    FIELD_LENGTH = 16,    ///< The FIELD_VEC2 is a velocity, which orr_vel_in_range checks.
    FIELD_UNWRITTEN = 32, ///< It is read, and never written back.
    FIELD_SPARSE = 64,    ///< The float or int is clear when it is `usual`, and is not written while clear.

    FIELD_NOT_FOR_RULES = 1 << 10, ///< It is for clients and the host. Rules can neither give it nor see it.
};

typedef struct sim_field {
    const char *name;
    size_t offset;
    sim_field_type type;
    unsigned flags;
    unsigned only; ///< It has a bit for each shape or kind that has this field, or is 0 for all.
    double min, max;
    float usual;              ///< See FIELD_SPARSE.
    const char *const *words; ///< They end with NULL.
    const struct sim_field *fields;
    const char *unit;
    const char *default_text; ///< The default, for people to read.
    const char *doc;
} sim_field;

#define MEMBER(type, member) .name = #member, .offset = offsetof(type, member)
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define FIELDS(...) .fields = ((const sim_field[]){__VA_ARGS__, {0}})
#define GROUP(table, at) .type = FIELD_GROUP, .fields = (table), .offset = (at)

/// A reference names an entity, by its id or by its name. Resolving it fills in the id.
typedef struct sim_ref {
    uint64_t id;
    const char *name; ///< It is NULL if the id was given.
} sim_ref;

static inline bool sim_field_is_ref(const sim_field *field) {
    return field->type == FIELD_BODY || field->type == FIELD_LINK || field->type == FIELD_GRAB;
}

typedef struct sim_body_list {
    bool given, all;
    sim_ref *refs;
    size_t count;
} sim_body_list;

/// A vector that need not be set, as `has_center_of_mass` and `center_of_mass` are laid out in a def.
typedef struct sim_maybe_vec2 {
    bool is_set;
    orr_vec2 value;
} sim_maybe_vec2;

/// A span is a pointer and the count that follows it, such as `points` and `point_count`. A def may keep another member
/// where this struct has padding, so a span is only reached through the two functions below.
typedef struct sim_span {
    const void *items;
    uint32_t count;
} sim_span;

enum { SPAN_BYTES = offsetof(sim_span, count) + sizeof(uint32_t) };

static inline sim_span sim_span_at(const void *member) {
    sim_span span = {0};
    memcpy(&span, member, SPAN_BYTES);
    return span;
}

static inline void sim_span_store(void *member, sim_span span) {
    memcpy(member, &span, SPAN_BYTES);
}

// ---- Marks

/// Each byte of a struct has a mark, which says how it got its value. A byte with no mark has its default.
enum {
    MARK_GIVEN = 1,    ///< The actor gave it.
    MARK_CLEARED = 2,  ///< It is part of an object that the actor gave without it.
    MARK_RESOLVED = 4, ///< It was taken from the state of the world, as the id behind a name is.
    MARK_ANY = 7,
};

/// Values are a struct, or a member of one, with its marks.
typedef struct sim_values {
    void *data;
    uint8_t *marks; ///< It is NULL if no marks are kept.
} sim_values;

static inline sim_values sim_values_at(sim_values values, size_t offset) {
    return (sim_values){(char *)values.data + offset, values.marks ? values.marks + offset : NULL};
}

/// Gives the values of the member at this address. This and all below but sim_values_mark need marks to be kept.
static inline sim_values sim_values_of(sim_values values, const void *member) {
    return (sim_values){(void *)member, values.marks + ((const char *)member - (const char *)values.data)};
}

/// Gives all the marks that the first `size` bytes have.
static inline unsigned sim_values_marks(sim_values values, size_t size) {
    unsigned marks = 0;
    for (size_t i = 0; i < size; i++) marks |= values.marks[i];
    return marks;
}

static inline void sim_values_mark(sim_values values, size_t size, unsigned mark) {
    for (size_t i = 0; values.marks && i < size; i++) values.marks[i] |= (uint8_t)mark;
}

/// Tells whether the actor gave any part of a member of the values' struct.
#define GIVEN(values, member) ((sim_values_marks(sim_values_of(values, &(member)), sizeof(member)) & MARK_GIVEN) != 0)

/// Tells whether a member holds what it resolved to when the edit first ran.
#define RESOLVED(values, member)                                                                                       \
    ((sim_values_marks(sim_values_of(values, &(member)), sizeof(member)) & MARK_RESOLVED) != 0)

/// Sets a member and marks it as given, for a caller that makes an edit without reading one.
#define GIVE(values, member, value)                                                                                    \
    ((member) = (value), sim_values_mark(sim_values_of(values, &(member)), sizeof(member), MARK_GIVEN))

/// Copies each byte that has a mark to the same place in `target`.
void sim_values_overlay(sim_values values, size_t size, void *target);

// ---- Tables

/// Gives the size of the member that a field of this type has. An object counts only its first member.
size_t sim_field_size(sim_field_type type);

/// Finds the field with this name in any letter case, or gives NULL. It adds the field's place in the struct to
/// `offset`, which may be NULL.
const sim_field *sim_fields_find(const sim_field *fields, const char *name, size_t *offset);

/// A visitor returns false to end the walk, which then returns false too.
typedef bool sim_field_visitor(void *context, const sim_field *field, sim_values value);

/// This visitor passes the fields that rules may see on to another. Its context is a sim_screen.
bool sim_screen_for_rules(void *context, const sim_field *field, sim_values value);

typedef struct sim_screen {
    sim_field_visitor *visit;
    void *context;
} sim_screen;

/// Visits the fields that have any of these marks.
bool sim_fields_visit_marked(const sim_field *fields, sim_values values, unsigned marks, sim_field_visitor *visit,
                             void *context);

/// Visits the fields of `source` that are shown to clients: those that belong to `variant`, are not clear, and are not
/// as in `defaults`, which may be NULL.
bool sim_fields_visit_shown(const sim_field *fields, const void *source, const void *defaults, unsigned variant,
                            sim_field_visitor *visit, void *context);

/// Gives the first field that the actor gave, or NULL.
const sim_field *sim_fields_first_given(const sim_field *fields, sim_values values);

/// Refuses a field that was given but is not for `variant`, which is one of `names`.
bool sim_fields_suit(const sim_field *fields, sim_values values, unsigned variant, const char *const *names,
                     sim_error *error);

/// Tells whether two structs agree in all the members that belong to `variant`.
bool sim_fields_same(const sim_field *fields, const void *left, const void *right, unsigned variant);

/// Refuses two fields that were both given.
bool sim_needs_at_most_one(bool has_first, const char *first, bool has_second, const char *second, sim_error *error);

/// Refuses unless exactly one of two fields was given. `owner` names what they are the fields of.
bool sim_needs_one_of(const char *owner, bool has_first, const char *first, bool has_second, const char *second,
                      sim_error *error);

/// Finds the entity of each reference that has a mark, and refuses one that `actor` may not act on. A reference by name
/// gets MARK_RESOLVED, and one that has that mark already keeps its id.
bool sim_resolve_references(const sim_world *world, sim_actor actor, const sim_field *fields, sim_values values,
                            sim_error *error);

#endif
