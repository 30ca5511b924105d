/// This header describes binary snapshots, as docs/binary.md does, and their decoder. It and binary_decode.c need
/// nothing but libc.
#ifndef ORRERY_PROTOCOL_BINARY_H
#define ORRERY_PROTOCOL_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- The format

enum {
    ORR_BINARY_VERSION = 1,
    ORR_BINARY_FULL = 1, ///< This is the only flag in a snapshot's head.
    ORR_BINARY_NAME_MAX = 64,

    ORR_BINARY_MARK = 0xFF,     ///< Among lines of JSON, a snapshot is this byte, its size, itself and a newline.
    ORR_BINARY_PREFIX_SIZE = 5, ///< The prefix is the mark, and the size in four bytes, lowest first.
};

/// A body has these six numbers. The rate of each of the first three is ORR_BINARY_AXES further on.
enum { ORR_BINARY_X, ORR_BINARY_Y, ORR_BINARY_ANGLE, ORR_BINARY_VX, ORR_BINARY_VY, ORR_BINARY_SPIN };
enum { ORR_BINARY_AXES = 3, ORR_BINARY_VALUES = 6 };

/// These bits and values make up the first byte of a body's record.
enum {
    ORR_BINARY_HAS_GAP = 0x80,
    ORR_BINARY_HAS_VEL = 0x40,
    ORR_BINARY_HAS_SPIN = 0x20,
    ORR_BINARY_KIND = 0x1F, ///< A kind below ORR_BINARY_FAR is three corrections from -1 to 1, as digits in base 3.
    ORR_BINARY_FAR = 27,    ///< The corrections are written out.
    ORR_BINARY_JUMP = 28,   ///< They are written out, and the body's `pos` was set.
    ORR_BINARY_LEFT = 29,   ///< The body is no longer shown.
};

#define ORR_BINARY_VALUE_MAX (INT64_C(1) << 50)

/// Tells how far a body is taken to have gone, from its rate at both ends of an interval. A lone product, cut to a
/// whole number, comes out the same in every language.
static inline int64_t orr_binary_travel(int64_t rate_before, int64_t rate, double half_span) {
    const double travel = (double)(rate_before + rate) * half_span;
    return travel > -(double)ORR_BINARY_VALUE_MAX && travel < (double)ORR_BINARY_VALUE_MAX ? (int64_t)travel : 0;
}

// ---- Decoding

typedef struct orr_binary_body {
    uint64_t id;
    int64_t value[ORR_BINARY_VALUES]; ///< Divide by the view's `scale` for metres, radians and seconds.
    bool listed, jump, entered;       ///< They describe the latest snapshot.
} orr_binary_body;

/// A view is one world as the snapshots so far show it. A zeroed view is empty. Clear it at each `world` event.
typedef struct orr_binary_view {
    uint64_t tick;
    double time, scale;
    bool full;               ///< Whether the latest snapshot stood alone.
    orr_binary_body *bodies; ///< The bodies that are shown, in id order.
    size_t count;
    uint64_t *left; ///< The ids that the latest snapshot took away, in rising order.
    size_t left_count;
} orr_binary_view;

/// Reads which world a snapshot is of. @return NULL, or a static text that says what is wrong.
const char *orr_binary_world(const void *snapshot, size_t size, char name[ORR_BINARY_NAME_MAX + 1]);

/// Applies a snapshot, whose bytes may come from anywhere. @return NULL, or a static text that says what is wrong. An
/// error leaves the view as it was.
const char *orr_binary_decode(orr_binary_view *view, const void *snapshot, size_t size);

void orr_binary_clear(orr_binary_view *view);

#endif
