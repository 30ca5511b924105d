/// A writer puts JSON into a growing buffer. Each value takes its key, or NULL inside a list; commas are added as
/// needed. If memory runs out, `failed` is set and the rest is ignored, so only the end result needs a check.
#ifndef ORRERY_PROTOCOL_JSON_JSON_H
#define ORRERY_PROTOCOL_JSON_JSON_H

#include "simulation/state/observer.h"

#include <cjson/cJSON.h>
#include <orrery/orrery.h>

typedef struct proto_json {
    char *bytes;
    size_t size, capacity;
    bool failed;
    bool is_file; ///< Whether it may grow past the size of the longest message.
} proto_json;

/// Makes space for `size` bytes. @return Where to write them before adding to `out->size`, or NULL.
char *proto_json_reserve(proto_json *out, size_t size);

/// Appends bytes as they are, with no comma.
void proto_json_append(proto_json *out, const char *bytes, size_t size);

void proto_json_begin_object(proto_json *out, const char *key);
void proto_json_end_object(proto_json *out);
void proto_json_begin_list(proto_json *out, const char *key);
void proto_json_end_list(proto_json *out);

/// Writes a value that is JSON already.
void proto_json_raw(proto_json *out, const char *key, const char *json);

/// Bytes that are not UTF-8, as at the end of a text that was cut short, are left out.
void proto_json_text(proto_json *out, const char *key, const char *text);

void proto_json_bool(proto_json *out, const char *key, bool value);
void proto_json_integer(proto_json *out, const char *key, uint64_t value);
void proto_json_double(proto_json *out, const char *key, double value);
void proto_json_float(proto_json *out, const char *key, float value);
void proto_json_vec2(proto_json *out, const char *key, orr_vec2 value);
void proto_json_pos(proto_json *out, const char *key, orr_pos value);

/// Writes the index of one of a body's shapes, or nothing for ORR_NO_SHAPE.
void proto_json_shape_index(proto_json *out, const char *key, int32_t index);

enum { HASH_TEXT_SIZE = 17 };

/// Puts the value in `text` as 16 hex digits, and returns that.
const char *proto_hash_text(char text[HASH_TEXT_SIZE], uint64_t value);

/// Writes the value as a string of those digits.
void proto_json_hash(proto_json *out, const char *key, uint64_t value);

/// Writes a parsed value. cJSON's own printer is not used, because it changes numbers.
void proto_json_tree(proto_json *out, const char *key, const cJSON *value);

/// Gives a value as compact JSON, which the caller frees. @return NULL if memory ran out.
char *proto_compact_json(const cJSON *value);

/// Writes the member `client`, and `player` and `player_name` if there are such. The name may be NULL or empty.
void proto_json_actor(proto_json *out, sim_actor actor, const char *player_name);

/// Writes the member `error`.
void proto_json_error(proto_json *out, const sim_error *error);

/// Gives the member of a parsed object with this name in any letter case, or NULL if there is none or it is null.
const cJSON *proto_json_given(const cJSON *object, const char *name);

/// Reads a member that is a count, such as an id. @return False, with `count` as it was, if `object` gives none.
bool proto_json_read_count(const cJSON *object, const char *name, uint64_t *count);

#endif
