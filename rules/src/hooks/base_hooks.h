/// This header comes before lbaselib.c, where `tonumber` goes through a string.
#ifndef ORRERY_RULES_BASE_HOOKS_H
#define ORRERY_RULES_BASE_HOOKS_H

#include "meter/meter.h"

static inline const char *scan_string(lua_State *L, int index, size_t *size) {
    const char *text = lua_tolstring(L, index, size);
    if (text && size) rules_charge(L, *size / VALUES_PER_UNIT);
    return text;
}

#define lua_tolstring(L, index, size) scan_string(L, index, size)

#endif
