#include "json/json.h"

#include "simulation/base/array.h"
#include "simulation/base/text.h"
#include "json/number.h"

#include <protocol/protocol.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A short command can ask for a great deal, such as a batch of snapshots.
#define JSON_SIZE_MAX ((size_t)1 << 30)

static void grow(proto_json *out, size_t needed) {
    if (!out->failed && (needed <= JSON_SIZE_MAX || out->is_file))
        out->bytes = sim_array_grown(out->bytes, &out->capacity, needed, 1);
    out->failed |= needed > out->capacity;
}

char *proto_json_reserve(proto_json *out, size_t size) {
    if (out->size + size > out->capacity) grow(out, out->size + size);
    return out->failed ? NULL : out->bytes + out->size;
}

void proto_json_append(proto_json *out, const char *bytes, size_t size) {
    char *end = proto_json_reserve(out, size);
    if (!end) return;
    memcpy(end, bytes, size);
    out->size += size;
}

static void append_text(proto_json *out, const char *text) {
    proto_json_append(out, text, strlen(text));
}

static void append_escape(proto_json *out, unsigned char byte) {
    static const char plain[] = "\"\\\n\r\t";
    const char *found = byte ? strchr(plain, byte) : NULL;
    char escape[8];
    if (found) {
        (void)snprintf(escape, sizeof escape, "\\%c", "\"\\nrt"[found - plain]);
    } else {
        (void)snprintf(escape, sizeof escape, "\\u%04x", byte);
    }
    append_text(out, escape);
}

// Gives the length of the run of ASCII at the start of a text that needs no escapes.
static size_t plain_size(const char *text) {
    const unsigned char *end = (const unsigned char *)text;
    while (*end >= ' ' && *end < 0x80 && *end != '"' && *end != '\\') end++;
    return (size_t)((const char *)end - text);
}

static void append_quoted(proto_json *out, const char *text) {
    const char *end = text + strlen(text);
    append_text(out, "\"");
    while (text < end) {
        const unsigned char byte = (unsigned char)*text;
        const size_t plain = plain_size(text);
        const size_t size = plain > 0 ? plain : sim_text_character_size(text, (size_t)(end - text));
        if (byte < ' ' || byte == '"' || byte == '\\') {
            append_escape(out, byte);
        } else if (size > 0) {
            proto_json_append(out, text, size);
        } else if (strncmp(text, PROTO_NUL, 2) == 0) {
            append_escape(out, 0);
        }
        text += size > 0 ? size : 1;
    }
    append_text(out, "\"");
}

// Keys given here are the program's own, and need no escapes.
static void begin_value(proto_json *out, const char *key) {
    const char last = (char)(out->size > 0 ? out->bytes[out->size - 1] : '[');
    const size_t length = key ? strlen(key) : 0;
    char *end = proto_json_reserve(out, length + 4);
    if (!end) return;
    if (last != '[' && last != '{' && last != ':') *end++ = ',';
    if (key) {
        *end++ = '"';
        end = (char *)memcpy(end, key, length) + length; // NOLINT(bugprone-not-null-terminated-result): more follows.
        *end++ = '"';
        *end++ = ':';
    }
    out->size = (size_t)(end - out->bytes);
}

void proto_json_raw(proto_json *out, const char *key, const char *json) {
    begin_value(out, key);
    append_text(out, json);
}

void proto_json_begin_object(proto_json *out, const char *key) {
    proto_json_raw(out, key, "{");
}

void proto_json_end_object(proto_json *out) {
    append_text(out, "}");
}

void proto_json_begin_list(proto_json *out, const char *key) {
    proto_json_raw(out, key, "[");
}

void proto_json_end_list(proto_json *out) {
    append_text(out, "]");
}

void proto_json_text(proto_json *out, const char *key, const char *text) {
    begin_value(out, key);
    append_quoted(out, text);
}

void proto_json_bool(proto_json *out, const char *key, bool value) {
    proto_json_raw(out, key, value ? "true" : "false");
}

void proto_json_integer(proto_json *out, const char *key, uint64_t value) {
    char text[NUMBER_SIZE_MAX + 1];
    *proto_number_write_integer(text, value) = '\0';
    proto_json_raw(out, key, text);
}

void proto_json_double(proto_json *out, const char *key, double value) {
    char text[NUMBER_SIZE_MAX + 1];
    *proto_number_write_double(text, value) = '\0';
    proto_json_raw(out, key, text);
}

void proto_json_float(proto_json *out, const char *key, float value) {
    char text[NUMBER_SIZE_MAX + 1];
    *proto_number_write_float(text, value) = '\0';
    proto_json_raw(out, key, text);
}

void proto_json_vec2(proto_json *out, const char *key, orr_vec2 value) {
    proto_json_begin_list(out, key);
    proto_json_float(out, NULL, value.x);
    proto_json_float(out, NULL, value.y);
    proto_json_end_list(out);
}

void proto_json_pos(proto_json *out, const char *key, orr_pos value) {
    proto_json_begin_list(out, key);
    proto_json_double(out, NULL, value.x);
    proto_json_double(out, NULL, value.y);
    proto_json_end_list(out);
}

void proto_json_shape_index(proto_json *out, const char *key, int32_t index) {
    if (index != ORR_NO_SHAPE) proto_json_integer(out, key, (uint64_t)index);
}

const char *proto_hash_text(char text[HASH_TEXT_SIZE], uint64_t value) {
    (void)snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64, value);
    return text;
}

void proto_json_hash(proto_json *out, const char *key, uint64_t value) {
    char text[HASH_TEXT_SIZE];
    proto_json_text(out, key, proto_hash_text(text, value));
}

void proto_json_tree(proto_json *out, const char *key, const cJSON *value) {
    if (cJSON_IsString(value)) {
        proto_json_text(out, key, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        proto_json_double(out, key, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        proto_json_bool(out, key, cJSON_IsTrue(value));
    } else if (cJSON_IsArray(value)) {
        proto_json_begin_list(out, key);
        for (const cJSON *item = value->child; item; item = item->next) proto_json_tree(out, NULL, item);
        proto_json_end_list(out);
    } else if (cJSON_IsObject(value)) {
        proto_json_begin_object(out, key);
        for (const cJSON *member = value->child; member; member = member->next) {
            proto_json_text(out, NULL, member->string);
            append_text(out, ":");
            proto_json_tree(out, NULL, member);
        }
        proto_json_end_object(out);
    } else {
        proto_json_raw(out, key, "null");
    }
}

const cJSON *proto_json_given(const cJSON *object, const char *name) {
    for (const cJSON *member = object->child; member; member = member->next) {
        if (sim_text_same_name(member->string, name)) return cJSON_IsNull(member) ? NULL : member;
    }
    return NULL;
}

bool proto_json_read_count(const cJSON *object, const char *name, uint64_t *count) {
    const double value = cJSON_IsObject(object) ? cJSON_GetNumberValue(proto_json_given(object, name)) : -1;
    if (!(value >= 0 && value <= NUMBER_INTEGER_MAX)) return false;
    *count = (uint64_t)value;
    return true;
}

void proto_json_actor(proto_json *out, sim_actor actor, const char *player_name) {
    proto_json_integer(out, "client", actor.client);
    if (actor.player != 0) proto_json_integer(out, "player", actor.player);
    if (player_name && *player_name) proto_json_text(out, "player_name", player_name);
}

void proto_json_error(proto_json *out, const sim_error *error) {
    proto_json_begin_object(out, "error");
    proto_json_text(out, "code", sim_error_code_names[error->code]);
    if (error->field[0]) proto_json_text(out, "field", error->field);
    if (error->in_list) proto_json_integer(out, "index", error->index);
    if (error->line > 0) proto_json_integer(out, "line", (uint64_t)error->line);
    proto_json_text(out, "message", error->message);
    proto_json_end_object(out);
}

char *proto_compact_json(const cJSON *value) {
    proto_json out = {0};
    proto_json_tree(&out, NULL, value);
    proto_json_append(&out, "", 1);
    if (out.failed) free(out.bytes);
    return out.failed ? NULL : out.bytes;
}
