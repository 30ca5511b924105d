#include "library/matcher.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

enum { DEPTH_MAX = 200, MATCHED_BYTES_PER_UNIT = 8, STEP_BYTES = 6 };

static void pay(matcher *self, size_t bytes) {
    self->unpaid += bytes;
    rules_charge(self->L, self->unpaid / MATCHED_BYTES_PER_UNIT);
    self->unpaid %= MATCHED_BYTES_PER_UNIT;
}

// ---- Classes

/// A class is the part of a pattern that stands for one byte, such as `a`, `.`, `%d` or `[^%s,]`.
typedef struct byte_class {
    const char *start, *end;
} byte_class;

static byte_class read_class(matcher *self, const char *start) {
    const char *end = start + (*start == '%' ? 2 : 1);
    if (end > self->pattern_end) luaL_error(self->L, "malformed pattern (ends with '%%')");
    if (*start != '[') return (byte_class){start, end};

    const char *first = end + (*end == '^');
    for (end = first; end < self->pattern_end && (*end != ']' || end == first); end++)
        end += *end == '%' && end + 1 < self->pattern_end;
    pay(self, (size_t)(end - start));
    if (end == self->pattern_end) luaL_error(self->L, "malformed pattern (missing ']')");
    return (byte_class){start, end + 1};
}

// A capital letter stands for the bytes that the small one does not.
static bool escape_has(unsigned char letter, unsigned char byte) {
    const bool is_wanted = letter >= 'a';
    switch (letter | ('a' - 'A')) {
    case 'a': return (isalpha(byte) != 0) == is_wanted;
    case 'c': return (iscntrl(byte) != 0) == is_wanted;
    case 'd': return (isdigit(byte) != 0) == is_wanted;
    case 'g': return (isgraph(byte) != 0) == is_wanted;
    case 'l': return (islower(byte) != 0) == is_wanted;
    case 'p': return (ispunct(byte) != 0) == is_wanted;
    case 's': return (isspace(byte) != 0) == is_wanted;
    case 'u': return (isupper(byte) != 0) == is_wanted;
    case 'w': return (isalnum(byte) != 0) == is_wanted;
    case 'x': return (isxdigit(byte) != 0) == is_wanted;
    case 'z': return (byte == 0) == is_wanted;
    default: return letter == byte;
    }
}

static bool set_has(byte_class set, unsigned char byte) {
    const bool is_negated = set.start[1] == '^';
    const unsigned char *member = (const unsigned char *)set.start + 1 + is_negated;
    const unsigned char *close = (const unsigned char *)set.end - 1;
    bool has = false;
    while (member < close && !has) {
        const int size = *member == '%' ? 2 : close - member > 2 && member[1] == '-' ? 3 : 1;
        has = size == 2 ? escape_has(member[1], byte) : member[0] <= byte && byte <= member[size - 1];
        member += size;
    }
    return has != is_negated;
}

static bool class_takes(matcher *self, byte_class class, const char *at) {
    pay(self, 1 + (size_t)(class.end - class.start));
    if (at == self->end) return false;
    if (*class.start == '[') return set_has(class, (unsigned char)*at);
    if (*class.start == '%') return escape_has((unsigned char)class.start[1], (unsigned char)*at);
    return *class.start == '.' || *class.start == *at;
}

// ---- Items that match in one way or in none

/// A cursor is a place in the subject, which is NULL once the match has failed, and one in the pattern.
typedef struct cursor {
    const char *at, *item;
} cursor;

static cursor pass_balanced(matcher *self, cursor from) {
    if (self->pattern_end - from.item < 4) luaL_error(self->L, "malformed pattern (missing arguments to '%%b')");
    const char open = from.item[2], close = from.item[3];
    if (from.at == self->end || *from.at != open) return (cursor){0};
    const char *at = from.at + 1;
    size_t unclosed = 1;
    for (; at < self->end && unclosed > 0; at++) unclosed = *at == close ? unclosed - 1 : unclosed + (*at == open);
    pay(self, (size_t)(at - from.at));
    return (cursor){unclosed == 0 ? at : NULL, from.item + 4};
}

static cursor pass_frontier(matcher *self, cursor from) {
    if (from.item[2] != '[') luaL_error(self->L, "missing '[' after '%%f' in pattern");
    const byte_class set = read_class(self, from.item + 2);
    const unsigned char before = from.at == self->start ? 0 : (unsigned char)from.at[-1];
    pay(self, 2 * (size_t)(set.end - set.start));
    return (cursor){!set_has(set, before) && set_has(set, (unsigned char)*from.at) ? from.at : NULL, set.end};
}

static cursor pass_copy_of_capture(matcher *self, cursor from) {
    const int number = from.item[1] - '0';
    if (number == 0 || number > self->count || !self->captures[number - 1].end)
        luaL_error(self->L, "invalid capture index %%%d", number);
    const capture *copied = &self->captures[number - 1];
    const size_t size = (size_t)(copied->end - copied->start);
    if (copied->is_position || size > (size_t)(self->end - from.at)) return (cursor){0};
    pay(self, size / (BYTES_PER_UNIT / MATCHED_BYTES_PER_UNIT));
    return (cursor){memcmp(from.at, copied->start, size) == 0 ? from.at + size : NULL, from.item + 2};
}

// ---- Items that may have to be taken back. Each of these matches the rest of the pattern too.

static const char *match_rest(matcher *self, cursor from, int depth);

static const char *match_opening(matcher *self, cursor from, int depth) {
    if (self->count == CAPTURES_MAX) luaL_error(self->L, "too many captures");
    const bool is_position = from.item[1] == ')';
    self->captures[self->count++] = (capture){from.at, is_position ? from.at : NULL, is_position};
    const char *end = match_rest(self, (cursor){from.at, from.item + 1 + is_position}, depth);
    if (!end) self->count--;
    return end;
}

static const char *match_closing(matcher *self, cursor from, int depth) {
    int open = self->count - 1;
    while (open >= 0 && self->captures[open].end) open--;
    if (open < 0) {
        luaL_error(self->L, "invalid pattern capture");
        return NULL;
    }
    self->captures[open].end = from.at;
    const char *end = match_rest(self, (cursor){from.at, from.item + 1}, depth);
    if (!end) self->captures[open].end = NULL;
    return end;
}

// The class is known to take the first byte.
static const char *match_repeated(matcher *self, byte_class class, const char *start, int depth) {
    const char how = *class.end;
    cursor rest = {start, class.end + 1};
    if (how == '-') {
        for (;; rest.at++) {
            const char *end = match_rest(self, rest, depth);
            if (end || !class_takes(self, class, rest.at)) return end;
        }
    }
    for (rest.at++; how != '?' && class_takes(self, class, rest.at);) rest.at++;
    for (;; rest.at--) {
        const char *end = match_rest(self, rest, depth);
        if (end || rest.at == start + (how == '+')) return end;
    }
}

static const char *match_rest(matcher *self, cursor from, int depth) {
    if (depth++ == DEPTH_MAX) luaL_error(self->L, "pattern too complex");
    while (from.at && from.item < self->pattern_end) {
        pay(self, STEP_BYTES);
        const char *item = from.item;
        if (*item == '(') return match_opening(self, from, depth);
        if (*item == ')') return match_closing(self, from, depth);
        if (*item == '$' && item + 1 == self->pattern_end) return from.at == self->end ? from.at : NULL;
        if (*item == '%' && item[1] == 'b') {
            from = pass_balanced(self, from);
        } else if (*item == '%' && item[1] == 'f') {
            from = pass_frontier(self, from);
        } else if (*item == '%' && isdigit((unsigned char)item[1])) {
            from = pass_copy_of_capture(self, from);
        } else {
            const byte_class class = read_class(self, item);
            const bool is_optional = *class.end == '*' || *class.end == '?' || *class.end == '-';
            if (!class_takes(self, class, from.at)) {
                from = (cursor){is_optional ? from.at : NULL, class.end + 1};
            } else if (is_optional || *class.end == '+') {
                return match_repeated(self, class, from.at, depth);
            } else {
                from = (cursor){from.at + 1, class.end};
            }
        }
    }
    return from.at;
}

const char *rules_match_at(matcher *self, const char *at) {
    self->count = 0;
    pay(self, 2);
    return match_rest(self, (cursor){at, self->pattern}, 0);
}

// ---- Plain text

const char *rules_find_text(matcher *self, const char *from) {
    const size_t size = (size_t)(self->pattern_end - self->pattern);
    for (; (size_t)(self->end - from) >= size; from++) {
        size_t same = 0;
        while (same < size && from[same] == self->pattern[same]) same++;
        pay(self, 1 + same);
        if (same == size) return from;
    }
    return NULL;
}
