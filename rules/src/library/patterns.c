// Gives a script `string.find`, `match`, `gmatch` and `gsub`.
#include "library/library.h"
#include "library/matcher.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

/// The arguments lie here on the stack.
enum { SUBJECT = 1, PATTERN, REPLACEMENT };

static void start_matcher(matcher *self, lua_State *L, int subject, int pattern) {
    size_t size;
    self->L = L;
    self->start = luaL_checklstring(L, subject, &size);
    self->end = self->start + size;
    self->pattern = luaL_checklstring(L, pattern, &size);
    self->pattern_end = self->pattern + size;
    self->unpaid = 0;
    self->count = 0;
}

static bool take_anchor(matcher *self) {
    const bool is_anchored = *self->pattern == '^';
    self->pattern += is_anchored;
    return is_anchored;
}

// The third argument says where to start. @return NULL if that is past the end.
static const char *first_place(const matcher *self) {
    const lua_Integer offset = rules_offset_of(luaL_optinteger(self->L, 3, 1), (size_t)(self->end - self->start));
    return offset <= self->end - self->start ? self->start + offset : NULL;
}

// ---- Captures

// If a pattern has none, the whole match stands for the first.
static void push_capture(const matcher *self, int index, capture whole) {
    if (index > 0 && index >= self->count) luaL_error(self->L, "invalid capture index %%%d", index + 1);
    const capture taken = self->count > 0 ? self->captures[index] : whole;
    if (!taken.end) luaL_error(self->L, "unfinished capture");
    rules_charge(self->L, 2);
    if (taken.is_position) {
        lua_pushinteger(self->L, taken.start - self->start + 1);
    } else {
        lua_pushlstring(self->L, taken.start, (size_t)(taken.end - taken.start));
    }
}

static int push_captures(const matcher *self, capture whole) {
    const int count = self->count > 0 ? self->count : 1;
    luaL_checkstack(self->L, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(self, i, whole);
    return count;
}

// ---- find and match

// Gives the first match from a place on that does not end at `last_end`. It has no end if there is none.
static capture search(matcher *self, const char *at, bool is_anchored, const char *last_end) {
    for (; at; at = at < self->end && !is_anchored ? at + 1 : NULL) {
        const char *end = rules_match_at(self, at);
        if (end && end != last_end) return (capture){at, end, false};
    }
    return (capture){0};
}

static int give_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static bool is_plain(const matcher *self) {
    rules_charge(self->L, (size_t)(self->pattern_end - self->pattern) / VALUES_PER_UNIT);
    for (const char *at = self->pattern; at < self->pattern_end; at++) {
        if (*at != '\0' && strchr("^$*+?.([%-", *at)) return false;
    }
    return true;
}

int rules_find(lua_State *L) {
    matcher self;
    start_matcher(&self, L, SUBJECT, PATTERN);
    const char *from = first_place(&self);
    capture found = {0};
    if (from && (lua_toboolean(L, 4) || is_plain(&self))) {
        found.start = rules_find_text(&self, from);
        if (found.start) found.end = found.start + (self.pattern_end - self.pattern);
    } else {
        found = search(&self, from, take_anchor(&self), NULL);
    }
    if (!found.end) return give_nil(L);
    lua_pushinteger(L, found.start - self.start + 1);
    lua_pushinteger(L, found.end - self.start);
    return 2 + (self.count > 0 ? push_captures(&self, found) : 0);
}

int rules_match(lua_State *L) {
    matcher self;
    start_matcher(&self, L, SUBJECT, PATTERN);
    const char *from = first_place(&self);
    const capture found = search(&self, from, take_anchor(&self), NULL);
    return found.end ? push_captures(&self, found) : give_nil(L);
}

// ---- gmatch

// Its upvalues are the subject, the pattern, the offset to go on from or -1, and whether a match has ended there.
static int give_next_match(lua_State *L) {
    matcher self;
    start_matcher(&self, L, lua_upvalueindex(SUBJECT), lua_upvalueindex(PATTERN));
    const lua_Integer offset = lua_tointeger(L, lua_upvalueindex(3));
    const char *from = offset >= 0 ? self.start + offset : NULL;
    const capture found = search(&self, from, false, lua_toboolean(L, lua_upvalueindex(4)) ? from : NULL);
    if (!found.end) return 0;
    lua_pushinteger(L, found.end - self.start);
    lua_replace(L, lua_upvalueindex(3));
    lua_pushboolean(L, true);
    lua_replace(L, lua_upvalueindex(4));
    return push_captures(&self, found);
}

int rules_match_each(lua_State *L) {
    matcher self;
    start_matcher(&self, L, SUBJECT, PATTERN);
    const char *from = first_place(&self);
    lua_settop(L, PATTERN);
    lua_pushinteger(L, from ? from - self.start : -1);
    lua_pushboolean(L, false);
    lua_pushcclosure(L, give_next_match, 4);
    return 1;
}

// ---- gsub

static void add_between(luaL_Buffer *out, const char *start, const char *end) {
    luaL_addlstring(out, start, (size_t)(end - start));
}

static void add_from_template(const matcher *self, luaL_Buffer *out, capture whole) {
    size_t size;
    const char *at = lua_tolstring(self->L, REPLACEMENT, &size);
    const char *end = at + size;
    for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
        rules_charge(self->L, 1);
        add_between(out, at, escape);
        if (escape[1] == '%') {
            luaL_addchar(out, '%');
        } else if (escape[1] == '0') {
            add_between(out, whole.start, whole.end);
        } else if (isdigit((unsigned char)escape[1])) {
            push_capture(self, escape[1] - '1', whole);
            luaL_addvalue(out);
        } else {
            luaL_error(self->L, "invalid use of '%%' in replacement string");
        }
    }
    add_between(out, at, end);
}

static void add_replacement(const matcher *self, luaL_Buffer *out, capture whole) {
    lua_State *L = self->L;
    rules_charge(L, 1);
    if (lua_isstring(L, REPLACEMENT)) {
        add_from_template(self, out, whole);
        return;
    }
    if (lua_istable(L, REPLACEMENT)) {
        push_capture(self, 0, whole);
        lua_gettable(L, REPLACEMENT);
    } else {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(self, whole), 1);
    }
    if (lua_isstring(L, -1)) {
        luaL_addvalue(out);
        return;
    }
    if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    lua_pop(L, 1);
    add_between(out, whole.start, whole.end);
}

int rules_substitute(lua_State *L) {
    matcher self;
    start_matcher(&self, L, SUBJECT, PATTERN);
    const lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    luaL_argexpected(L, lua_isstring(L, REPLACEMENT) || lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    const bool is_anchored = take_anchor(&self);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    const char *at = self.start;
    lua_Integer count = 0;
    for (; count < most && !(is_anchored && count > 0); count++) {
        const capture found = search(&self, at, is_anchored, count > 0 ? at : NULL);
        if (!found.end) break;
        add_between(&out, at, found.start);
        add_replacement(&self, &out, found);
        at = found.end;
    }
    if (count == 0) {
        lua_pushvalue(L, SUBJECT);
    } else {
        add_between(&out, at, self.end);
        luaL_pushresult(&out);
    }
    lua_pushinteger(L, count);
    return 2;
}
