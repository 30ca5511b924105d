#include "json/json.h"

#include "simulation/base/array.h"
#include "simulation/base/text.h"
#include "json/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/// A short command can ask for a great deal, such as a batch of snapshots.
#define JSON_SIZE_MAX ((size_t)1 << 30)

static void grow(json_out *out, size_t needed) {
    if (!out->failed && (needed <= JSON_SIZE_MAX || out->is_file))
        out->bytes = list_grown(out->bytes, &out->room, needed, 1);
    out->failed |= needed > out->room;
}

char *json_room(json_out *out, size_t size) {
    if (out->size + size > out->room) grow(out, out->size + size);
    return out->failed ? NULL : out->bytes + out->size;
}

void json_append(json_out *out, const char *bytes, size_t size) {
    char *end = json_room(out, size);
    if (!end) return;
    memcpy(end, bytes, size);
    out->size += size;
}

static void append_text(json_out *out, const char *text) {
    json_append(out, text, strlen(text));
}

static void append_escape(json_out *out, unsigned char byte) {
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

static void append_quoted(json_out *out, const char *text) {
    const char *end = text + strlen(text);
    append_text(out, "\"");
    while (text < end) {
        const unsigned char byte = (unsigned char)*text;
        const size_t size = text_character_size(text, (size_t)(end - text));
        if (byte < ' ' || byte == '"' || byte == '\\') {
            append_escape(out, byte);
        } else if (size > 0) {
            json_append(out, text, size);
        } else if (strncmp(text, TEXT_NUL, 2) == 0) {
            append_escape(out, 0);
        }
        text += size > 0 ? size : 1;
    }
    append_text(out, "\"");
}

// Keys given here are the program's own, and need no escapes.
static void begin_value(json_out *out, const char *key) {
    const char last = (char)(out->size > 0 ? out->bytes[out->size - 1] : '[');
    const size_t length = key ? strlen(key) : 0;
    char *end = json_room(out, length + 4);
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

void json_raw(json_out *out, const char *key, const char *json) {
    begin_value(out, key);
    append_text(out, json);
}

void json_begin_object(json_out *out, const char *key) {
    json_raw(out, key, "{");
}

void json_end_object(json_out *out) {
    append_text(out, "}");
}

void json_begin_list(json_out *out, const char *key) {
    json_raw(out, key, "[");
}

void json_end_list(json_out *out) {
    append_text(out, "]");
}

void json_text(json_out *out, const char *key, const char *text) {
    begin_value(out, key);
    append_quoted(out, text);
}

void json_bool(json_out *out, const char *key, bool value) {
    json_raw(out, key, value ? "true" : "false");
}

void json_integer(json_out *out, const char *key, uint64_t value) {
    char text[NUMBER_SIZE_MAX + 1];
    *number_write_integer(text, value) = '\0';
    json_raw(out, key, text);
}

void json_double(json_out *out, const char *key, double value) {
    char text[NUMBER_SIZE_MAX + 1];
    *number_write_double(text, value) = '\0';
    json_raw(out, key, text);
}

void json_float(json_out *out, const char *key, float value) {
    char text[NUMBER_SIZE_MAX + 1];
    *number_write_float(text, value) = '\0';
    json_raw(out, key, text);
}

void json_vec2(json_out *out, const char *key, orr_vec2 value) {
    json_begin_list(out, key);
    json_float(out, NULL, value.x);
    json_float(out, NULL, value.y);
    json_end_list(out);
}

void json_pos(json_out *out, const char *key, orr_pos value) {
    json_begin_list(out, key);
    json_double(out, NULL, value.x);
    json_double(out, NULL, value.y);
    json_end_list(out);
}

void json_hash(json_out *out, const char *key, uint64_t value) {
    char text[19];
    (void)snprintf(text, sizeof text, "\"%016" PRIx64 "\"", value);
    json_raw(out, key, text);
}

void json_tree(json_out *out, const char *key, const cJSON *value) {
    if (cJSON_IsString(value)) {
        json_text(out, key, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        json_double(out, key, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        json_bool(out, key, cJSON_IsTrue(value));
    } else if (cJSON_IsArray(value)) {
        json_begin_list(out, key);
        for (const cJSON *item = value->child; item; item = item->next) json_tree(out, NULL, item);
        json_end_list(out);
    } else if (cJSON_IsObject(value)) {
        json_begin_object(out, key);
        for (const cJSON *member = value->child; member; member = member->next) {
            json_text(out, NULL, member->string);
            append_text(out, ":");
            json_tree(out, NULL, member);
        }
        json_end_object(out);
    } else {
        json_raw(out, key, "null");
    }
}

const cJSON *json_given(const cJSON *object, const char *name) {
    for (const cJSON *member = object->child; member; member = member->next) {
        if (text_same_name(member->string, name)) return cJSON_IsNull(member) ? NULL : member;
    }
    return NULL;
}

bool json_read_count(const cJSON *object, const char *name, uint64_t *count) {
    const double value = cJSON_IsObject(object) ? cJSON_GetNumberValue(json_given(object, name)) : -1;
    if (!(value >= 0 && value <= NUMBER_INTEGER_MAX)) return false;
    *count = (uint64_t)value;
    return true;
}
