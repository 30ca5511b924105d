/// This header comes before lbaselib.c.
#ifndef ORRERY_RULES_BASE_HOOKS_H
#define ORRERY_RULES_BASE_HOOKS_H

#include "meter/meter.h"

#include <lauxlib.h>

// `tonumber` goes through a string.
static inline const char *scan_string(lua_State *L, int index, size_t *size) {
    const char *text = lua_tolstring(L, index, size);
    if (text && size) rules_charge(L, *size / VALUES_PER_UNIT);
    return text;
}

#define lua_tolstring(L, index, size) scan_string(L, index, size)

// No script is given the functions that use files. Without these, they are not linked either.
#define luaL_loadfilex(L, name, mode) LUA_ERRFILE
#undef lua_writestring
#define lua_writestring(text, size)
#undef lua_writeline
#define lua_writeline()

#endif
