/// Reads and writes the simulation's structs as JSON, by their field tables.
#ifndef ORRERY_PROTOCOL_SCHEMA_SCHEMA_H
#define ORRERY_PROTOCOL_SCHEMA_SCHEMA_H

#include "simulation/fields/entities.h"
#include "json/json.h"

// ---- Reading (fields_read.c, field_values.c and shapes_read.c)

/// A reader checks only form and range. It leaves references for the simulation to resolve.
typedef struct proto_reader {
    bool by_axis; ///< Whether a vector may leave out one axis.
    sim_error *error;
    sim_pointer_array scratch; ///< The structs that were read point into these blocks, and into the JSON.
} proto_reader;

/// Checks an object, and stores and marks the fields that it gives. The others stay as they are. `owner` names the
/// object in messages.
bool proto_fields_read(proto_reader *reader, const sim_field *fields, const cJSON *object, const char *owner,
                       sim_values target);

/// Does the same for an object that may have other members too.
bool proto_fields_read_known(proto_reader *reader, const sim_field *fields, const cJSON *object, sim_values target);

/// Checks, converts and marks one value, which is not null.
bool proto_field_read(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member);

/// Reads the value of a FIELD_SHAPES, and marks the shapes' data.
bool proto_shapes_read(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member);

/// Ends a text with a NUL, and keeps it until proto_reader_free. @return Its bytes, or NULL with the error set.
const char *proto_reader_keep_text(proto_reader *reader, proto_json text);

/// Gives a zeroed block that lasts until proto_reader_free, or NULL with the error set.
void *proto_reader_allocate(proto_reader *reader, size_t size);
void proto_reader_free(proto_reader *reader);

// ---- Writing (fields_write.c)

/// This visitor writes each field that it is given. Its context is a proto_json.
bool proto_field_write(void *out, const sim_field *field, sim_values value);

/// Writes the members of `source` that belong to `variant` and are not as in `defaults`, which may be NULL.
void proto_fields_write(proto_json *out, const sim_field *fields, const void *source, const void *defaults,
                        unsigned variant);

/// Writes an object for each field, with its type, unit, range, default and meaning.
void proto_fields_explain(proto_json *out, const sim_field *fields);

// ---- Making trees (fields_tree.c)

/// This visitor adds each field to its context, a cJSON object, with the value that a client would read from its text.
/// It fails only for memory.
bool proto_field_add_to_tree(void *object, const sim_field *field, sim_values value);

// ---- Writing what a world holds (entities_write.c)

/// Writes an entity, which must exist, as `get` gives it.
void proto_entity_write(proto_json *out, const char *key, const sim_world *world, sim_entity_kind kind, uint64_t id);

/// Writes the members `bodies`, `links` and `grabs`.
void proto_entities_write(proto_json *out, const sim_world *world);

/// Writes the member `players`, a list of names, unless there are none.
void proto_players_write(proto_json *out, const sim_world *world);

/// Writes the member `settings`.
void proto_settings_write(proto_json *out, const sim_world *world);

#endif
