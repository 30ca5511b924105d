#include <rules/value.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128, IDLE_CAPACITY_MAX = 4096 };

int rules_compare_spans(rules_span left, rules_span right) {
    const int order = memcmp(left.bytes, right.bytes, left.size < right.size ? left.size : right.size);
    return order != 0 ? order : (left.size > right.size) - (left.size < right.size);
}

// Gives the bytes between a tag and what varies in length. A number and a table's counts lie as they do in an item.
static size_t head_size(rules_tag tag) {
    return tag == RULES_STRING ? sizeof(uint32_t) : tag >= RULES_INTEGER ? sizeof(int64_t) : 0;
}

// ---- Reading

rules_item rules_read(const char **at) {
    rules_item item = {.tag = (rules_tag)(uint8_t) * *at};
    const char *head = *at + 1;
    *at = head + head_size(item.tag);
    if (item.tag == RULES_STRING) {
        uint32_t length;
        memcpy(&length, head, sizeof length);
        item.string = (rules_span){*at, length};
        *at += item.string.size + 1;
    } else if (item.tag >= RULES_INTEGER) {
        memcpy(&item.integer, head, sizeof item.integer);
    }
    return item;
}

static bool read_checked(const char **at, const char *end, rules_item *item) {
    const size_t left = (size_t)(end - *at);
    const uint8_t tag = left > 0 ? (uint8_t) * *at : UINT8_MAX;
    if (tag > RULES_VECTOR || left <= head_size(tag)) return false;
    if (tag == RULES_STRING) {
        uint32_t length;
        memcpy(&length, *at + 1, sizeof length);
        if (length >= left - 1 - sizeof length || (*at)[1 + sizeof length + length] != '\0') return false;
    }
    *item = rules_read(at);
    return tag != RULES_FLOAT || isfinite(item->number);
}

static bool key_follows(rules_item key, rules_item before, uint32_t listed) {
    if (key.tag == RULES_STRING)
        return before.tag != RULES_STRING || rules_compare_spans(before.string, key.string) < 0;
    if (key.tag != RULES_INTEGER || (key.integer >= 1 && key.integer <= (int64_t)listed + 1)) return false;
    return before.tag == RULES_NIL || (before.tag == RULES_INTEGER && before.integer < key.integer);
}

static bool pass_stored(const char **at, const char *end, int depth) {
    rules_item item;
    if (!read_checked(at, end, &item)) return false;
    if (!rules_is_table(item.tag)) return item.tag != RULES_NIL || depth == 0;
    if (depth == RULES_DEPTH_MAX) return false;
    for (uint32_t i = 0; i < item.listed; i++) {
        if (!pass_stored(at, end, depth + 1)) return false;
    }
    rules_item before = {.tag = RULES_NIL};
    for (uint32_t i = 0; i < item.keyed; i++) {
        rules_item key;
        if (!read_checked(at, end, &key) || !key_follows(key, before, item.listed) || !pass_stored(at, end, depth + 1))
            return false;
        before = key;
    }
    return true;
}

size_t rules_measure_stored(rules_span bytes) {
    const char *at = bytes.bytes;
    return bytes.size > 0 && pass_stored(&at, at + bytes.size, 0) ? (size_t)(at - bytes.bytes) : 0;
}

// ---- Writing

static void grow(rules_writer *out, size_t more) {
    const size_t capacity = 2 * out->size + more + FIRST_CAPACITY;
    char *grown = more < SIZE_MAX / 4 && out->size < SIZE_MAX / 4 ? realloc(out->bytes, capacity) : NULL;
    out->failed = !grown;
    if (grown) *out = (rules_writer){grown, out->size, capacity, false};
}

char *rules_extend(rules_writer *out, size_t size) {
    if (!out->failed && size >= out->capacity - out->size) grow(out, size);
    if (out->failed) return NULL;
    out->size += size;
    return out->bytes + out->size - size;
}

void rules_append(rules_writer *out, rules_span bytes) {
    char *end = bytes.size > 0 ? rules_extend(out, bytes.size) : NULL;
    if (end) memcpy(end, bytes.bytes, bytes.size);
}

void rules_write(rules_writer *out, rules_item item) {
    const bool is_string = item.tag == RULES_STRING;
    char *at = rules_extend(out, 1 + head_size(item.tag) + (is_string ? item.string.size + 1 : 0));
    if (!at) return;
    *at++ = (char)item.tag;
    if (is_string) {
        const uint32_t length = (uint32_t)item.string.size;
        memcpy(at, &length, sizeof length);
        memcpy(at + sizeof length, item.string.bytes, length);
        at[sizeof length + length] = '\0';
    } else if (item.tag >= RULES_INTEGER) {
        memcpy(at, &item.integer, sizeof item.integer);
    }
}

void rules_write_text(rules_writer *out, const char *text) {
    rules_write(out, (rules_item){RULES_STRING, .string = {text, strlen(text)}});
}

void rules_writer_clear(rules_writer *out) {
    if (out->capacity > IDLE_CAPACITY_MAX) {
        free(out->bytes);
        *out = (rules_writer){0};
    }
    out->size = 0;
    out->failed = false;
}
