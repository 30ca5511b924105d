/// Tables that describe JSON objects. One table does the checking, the reading into a struct, the writing back, and
/// the explaining. A table ends with an entry of type FIELD_END.
#ifndef ORRERY_SIMULATION_FIELDS_FIELDS_H
#define ORRERY_SIMULATION_FIELDS_FIELDS_H

#include "simulation/base/array.h"
#include "simulation/base/error.h"
#include "simulation/state/actor.h"

#include <stddef.h>

/// Each says what the struct's member is.
typedef enum sim_field_type {
    FIELD_END,
    FIELD_BOOL,    ///< bool.
    FIELD_FLOAT,   ///< float, from `min` to `max`.
    FIELD_DOUBLE,  ///< double, the same.
    FIELD_INT,     ///< int, the same.
    FIELD_COUNT,   ///< uint64_t, from `min`. Its limit is for the handler to check.
    FIELD_BITS,    ///< uint32_t; a negative number stands for its two's complement.
    FIELD_VEC2,    ///< orr_vec2, within `max` on each axis.
    FIELD_POS,     ///< orr_pos, within ORR_COORD_MAX.
    FIELD_POINTS,  ///< orr_body_def, for its `points` and `point_count`.
    FIELD_CHOICE,  ///< An enum: the index of one of `words`.
    FIELD_CHOICES, ///< uint8_t: a bit for each of `words` in a list.
    FIELD_TEXT,    ///< const char *, of 1 to `max` bytes.
    FIELD_WORLD,   ///< const char *: a world's name.
    FIELD_JSON,    ///< const char *: any value, as JSON text of up to `max` bytes.
    FIELD_ANY,     ///< const cJSON *: any value, which the handler reads.
    FIELD_TAG,     ///< No member: a string or a number, which is given back.
    FIELD_BODY,    ///< uint64_t: the id of one that exists, given by id or name. So are the next two.
    FIELD_LINK,
    FIELD_GRAB,
    FIELD_BODIES,  ///< body_choice.
    FIELD_OBJECT,  ///< A struct described by `fields`, whose first member is a bool that says it is there.
    FIELD_LIST,    ///< const cJSON *: a list of objects, which the handler reads by `fields`.
    FIELD_GROUP,   ///< Not a field: the `fields` of an inner struct, as if they were listed here.
    FIELD_REFUSED, ///< No member: a field that a client may expect. `doc` says why it is not taken.
} sim_field_type;

enum {
    FIELD_REQUIRED = 1,
    FIELD_OPTIONAL = 2,   ///< `false` clears it: to ORR_UNSET, NULL or zero. It is not written while clear.
    FIELD_OR_ZERO = 4,    ///< 0 is allowed, though below `min`.
    FIELD_OR_TRUE = 8,    ///< For FIELD_BODIES: `true` stands for all.
    FIELD_LENGTH = 16,    ///< For FIELD_VEC2: it is a velocity, which orr_vel_in_range judges.
    FIELD_UNWRITTEN = 32, ///< It is read, and never written back.
};

typedef struct sim_field {
    const char *name;
    size_t offset;
    sim_field_type type;
    unsigned flags;
    unsigned only; ///< A bit for each shape or kind that has this field; 0 for all.
    double min, max;
    const char *const *words; ///< Ends with NULL.
    const struct sim_field *fields;
    const char *unit;
    const char *default_text; ///< The default, for people to read.
    const char *doc;
} sim_field;

#define MEMBER(type, member) .name = #member, .offset = offsetof(type, member)
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define FIELDS(...) .fields = ((const sim_field[]){__VA_ARGS__, {0}})
#define GROUP(table, at) .type = FIELD_GROUP, .fields = (table), .offset = (at)

typedef struct sim_body_list {
    bool given, all;
    uint64_t *ids;
    size_t count;
} sim_body_list;

struct proto_world;

typedef struct field_reader {
    const struct proto_world *world; ///< Where ids and names are looked up. With NULL only their form is checked.
    bool editing;                    ///< Whether one axis of a vector may be left as it is.
    sim_actor actor;                 ///< Who must be allowed to act on each thing that is looked up.
    struct resolution *resolved;     ///< Where what is looked up is noted, or read back from. May be NULL.
    sim_error *error;
    sim_pointer_array scratch; ///< What the structs that were read point into, besides the JSON.
} field_reader;

/// Checks an object and stores the fields that it gives in `target`; the rest stay as they are. `owner` names the
/// object in messages.
bool proto_fields_read(field_reader *reader, const sim_field *fields, const cJSON *object, const char *owner,
                       void *target);

/// Stores those members of an already checked object that are in `fields`.
bool proto_fields_overlay(field_reader *reader, const sim_field *fields, const cJSON *object, void *target);

/// A zeroed block that lasts until field_reader_free, or NULL with the fault set.
void *proto_field_reader_allocate(field_reader *reader, size_t size);
void proto_field_reader_free(field_reader *reader);

/// The field with this name in any letter case, or NULL. Adds its place in the struct to `offset`, which may be NULL.
const sim_field *sim_fields_find(const sim_field *fields, const char *name, size_t *offset);

/// The first field in `fields` that `object` gives, or NULL.
const sim_field *proto_fields_first_given(const sim_field *fields, const cJSON *object);

/// Refuses a field that `object` gives but that is not for `variant`, one of `names`.
bool proto_fields_suit(const sim_field *fields, const cJSON *object, unsigned variant, const char *const *names,
                       sim_error *error);

/// Writes the members of `source` that belong to `variant`.
void proto_fields_write(proto_json *out, const sim_field *fields, const void *source, unsigned variant);

/// The same, less those that are as in `defaults`.
void proto_fields_write_changed(proto_json *out, const sim_field *fields, const void *source, const void *defaults,
                                unsigned variant);

/// Whether two structs agree in all the members that belong to `variant`.
bool sim_fields_same(const sim_field *fields, const void *left, const void *right, unsigned variant);

/// Writes an object for each field, with its type, unit, range, default and meaning.
void proto_fields_explain(proto_json *out, const sim_field *fields);

#endif
