/// This header comes before lstrlib.c. What that writes is charged as its buffers grow.
#ifndef ORRERY_RULES_STRING_HOOKS_H
#define ORRERY_RULES_STRING_HOOKS_H

#include "library/library.h"
#include "meter/numbers.h"

#include <lauxlib.h>
#include <string.h>

#define luaL_buffinitsize(L, buffer, size)                                                                             \
    (rules_charge(L, (size) / SCANNED_BYTES_PER_UNIT), luaL_buffinitsize(L, buffer, size))

static inline size_t measure_text(const char *text) {
    const size_t size = strlen(text);
    rules_spend(size / BYTES_PER_UNIT);
    return size;
}

#define strlen(text) measure_text(text)

// Only positions are optional, and Lua would cut them to the size of a pointer.
static inline lua_Integer within_any_string(lua_Integer position) {
    return position < INT32_MAX ? position : INT32_MAX;
}

#define luaL_optinteger(L, index, preset) within_any_string(luaL_optinteger(L, index, preset))

#define luaL_checknumber(L, index) rules_with_one_nan(luaL_checknumber(L, index))
#define lua_topointer(L, index) (luaL_argerror(L, index, "rules cannot see addresses"), NULL)

// Only `pack`, `packsize` and `unpack` take a string without its size.
#undef luaL_checkstring
#define luaL_checkstring(L, index) rules_pack_format(L)

#endif
