/// This header comes before lutf8lib.c. Any of its functions may go through the whole of a string.
#ifndef ORRERY_RULES_UTF8_HOOKS_H
#define ORRERY_RULES_UTF8_HOOKS_H

#include "meter/meter.h"

#include <lauxlib.h>

static inline const char *scan_string(lua_State *L, int index, size_t *size) {
    const char *text = luaL_checklstring(L, index, size);
    rules_charge(L, lua_rawlen(L, index) / SCANNED_BYTES_PER_UNIT);
    return text;
}

#define luaL_checklstring(L, index, size) scan_string(L, index, size)
#define lua_pushfstring(L, ...) (rules_charge(L, 2), lua_pushfstring(L, __VA_ARGS__))

#endif
