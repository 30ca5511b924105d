/// This matches Lua's patterns, as its manual describes them, and charges for each step. Lua's own matcher cannot be
/// stopped.
#ifndef ORRERY_RULES_MATCHER_H
#define ORRERY_RULES_MATCHER_H

#include "meter/meter.h"

enum { CAPTURES_MAX = 32 };

typedef struct capture {
    const char *start;
    const char *end; ///< It is NULL until the capture is closed.
    bool is_position;
} capture;

typedef struct matcher {
    lua_State *L;
    const char *start, *end; ///< The subject. Like the pattern, it is followed by a zero.
    const char *pattern, *pattern_end;
    size_t unpaid; ///< The bytes that have been looked at, and do not yet make up a unit.
    int count;
    capture captures[CAPTURES_MAX];
} matcher;

/// Matches the pattern at one place in the subject, and sets the captures. @return Where the match ends, or NULL.
const char *rules_match_at(matcher *self, const char *at);

/// Looks for the pattern as plain text, from a place on. @return Where it begins, or NULL.
const char *rules_find_text(matcher *self, const char *from);

#endif
