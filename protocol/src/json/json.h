/// Writes JSON into a growing buffer. Each value takes its key, or NULL inside a list; commas see to themselves.
/// If memory runs out, `failed` is set and the rest is ignored, so only the end result needs a check.
#ifndef ORRERY_PROTOCOL_JSON_H
#define ORRERY_PROTOCOL_JSON_H

#include <cjson/cJSON.h>
#include <orrery/orrery.h>

typedef struct json_out {
    char *bytes;
    size_t size, room;
    bool failed;
    bool is_file; ///< Whether it may grow past the size of the longest message.
} json_out;

/// Makes room for `size` bytes. @return Where to write them before adding to `out->size`, or NULL.
char *json_room(json_out *out, size_t size);

/// Appends bytes as they are, with no comma.
void json_append(json_out *out, const char *bytes, size_t size);

void json_begin_object(json_out *out, const char *key);
void json_end_object(json_out *out);
void json_begin_list(json_out *out, const char *key);
void json_end_list(json_out *out);

/// A value that is JSON already.
void json_raw(json_out *out, const char *key, const char *json);

/// Bytes that are not UTF-8, as at the end of a text that was cut short, are left out.
void json_text(json_out *out, const char *key, const char *text);

void json_bool(json_out *out, const char *key, bool value);
void json_integer(json_out *out, const char *key, uint64_t value);
void json_double(json_out *out, const char *key, double value);
void json_float(json_out *out, const char *key, float value);
void json_vec2(json_out *out, const char *key, orr_vec2 value);
void json_pos(json_out *out, const char *key, orr_pos value);

/// As 16 hex digits.
void json_hash(json_out *out, const char *key, uint64_t value);

/// A parsed value. cJSON's own printer is not used, because it changes numbers.
void json_tree(json_out *out, const char *key, const cJSON *value);

/// The member of a parsed object with this name in any letter case, or NULL if there is none or it is null.
const cJSON *json_given(const cJSON *object, const char *name);

/// Reads a member that is a count, such as an id. @return False, with `count` as it was, if `object` gives none.
bool json_read_count(const cJSON *object, const char *name, uint64_t *count);

#endif
