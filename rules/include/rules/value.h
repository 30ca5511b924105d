/// A value is a tree of Lua's plain data, as bytes. It is all that passes between a script and its host, and it is how
/// `state` is stored: docs/scene-format.md has the layout. Numbers are little-endian, as on every supported processor.
#ifndef ORRERY_RULES_VALUE_H
#define ORRERY_RULES_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A value begins with one of these, as a byte.
typedef enum rules_tag {
    RULES_NIL,
    RULES_FALSE,
    RULES_TRUE,
    RULES_INTEGER, ///< Eight bytes follow.
    RULES_FLOAT,   ///< Eight bytes follow.
    RULES_STRING,  ///< Its length follows in four bytes, and then its bytes and a zero.
    /// Two counts of four bytes follow. Then come so many values, for the keys from 1 up, and so many other keys, each
    /// with its value.
    RULES_TABLE,
    RULES_VECTOR, ///< It is a table that answers to `x` and `y` as it does to 1 and 2.
} rules_tag;

enum { RULES_DEPTH_MAX = 100 }; ///< A script's tables may be nested so deep.

typedef struct rules_span {
    const char *bytes;
    size_t size;
} rules_span;

/// An item is a value without the entries of a table, which are the items that follow it.
typedef struct rules_item {
    rules_tag tag;
    union {
        int64_t integer;
        double number;
        rules_span string;
        struct {
            uint32_t listed, keyed;
        };
    };
} rules_item;

static inline bool rules_is_table(rules_tag tag) {
    return tag == RULES_TABLE || tag == RULES_VECTOR;
}

/// Orders strings by their bytes, as strcmp does.
int rules_compare_spans(rules_span left, rules_span right);

// ---- Reading

/// Reads one item of bytes that are known to be good, and moves past it.
rules_item rules_read(const char **at);

/// Gives the size of the value at the start of bytes that may come from anywhere, or 0 if it is not one that a script
/// could have stored: finite numbers, no nil in a table, and keys in order, integers before strings.
size_t rules_measure_stored(rules_span bytes);

// ---- Writing

/// A zeroed writer is empty. If memory runs out, `failed` is set and the rest is ignored. The owner frees `bytes`.
typedef struct rules_writer {
    char *bytes;
    size_t size, capacity;
    bool failed;
} rules_writer;

/// Makes a writer `size` bytes longer. @return The new bytes, or NULL.
char *rules_extend(rules_writer *out, size_t size);

void rules_append(rules_writer *out, rules_span bytes);
void rules_write(rules_writer *out, rules_item item);
void rules_write_text(rules_writer *out, const char *text);

/// Empties a writer. It keeps its memory unless that is large.
void rules_writer_clear(rules_writer *out);

static inline rules_span rules_written(const rules_writer *out) {
    return (rules_span){out->bytes, out->size};
}

#endif
