// Replaces what would take unmetered time in Lua's strings, or depend on the size of a pointer.
#include "library/library.h"

#include <ctype.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

int rules_substring(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    const lua_Integer start = rules_offset_of(luaL_checkinteger(L, 2), size);
    lua_Integer end = luaL_optinteger(L, 3, -1);
    if (end < 0) end = end >= -(lua_Integer)size ? end + (lua_Integer)size + 1 : 0;
    if (end > (lua_Integer)size) end = (lua_Integer)size;
    lua_pushlstring(L, start < end ? text + start : "", start < end ? (size_t)(end - start) : 0);
    return 1;
}

// The result doubles with each copy, so the time follows its size and not the count.
int rules_repeat(lua_State *L) {
    size_t size, gap;
    const char *text = luaL_checklstring(L, 1, &size);
    const lua_Integer count = luaL_checkinteger(L, 2);
    const char *separator = luaL_optlstring(L, 3, "", &gap);
    const uint64_t period = (uint64_t)size + gap;
    const uint64_t total = count > 0 ? period * (uint64_t)(count < UINT32_MAX ? count : UINT32_MAX) - gap : 0;
    if (total > INT32_MAX) rules_charge_memory(L, UINT64_MAX);

    luaL_Buffer buffer;
    char *result = luaL_buffinitsize(L, &buffer, (size_t)total);
    if (count > 0) memcpy(result, text, size);
    if (count > 1) memcpy(result + size, separator, gap);
    for (uint64_t done = period; done < total; done *= 2)
        memcpy(result + done, result, (size_t)(done < total - done ? done : total - done));
    luaL_pushresultsize(&buffer, (size_t)total);
    return 1;
}

const char *rules_pack_format(lua_State *L) {
    size_t size;
    const char *option = luaL_checklstring(L, 1, &size);
    rules_charge(L, size);
    luaL_Buffer format;
    luaL_buffinit(L, &format);
    for (; *option; option++) {
        luaL_addchar(&format, *option == 'l' ? 'j' : *option == 'L' || *option == 'T' ? 'J' : *option);
        if (*option != 's') continue;
        if (!isdigit((unsigned char)option[1])) {
            luaL_addchar(&format, '4');
        } else if (strtoll(option + 1, NULL, 10) > 4) {
            luaL_argerror(L, 1, "the length of a string may take 4 bytes at most");
        }
    }
    luaL_pushresult(&format);
    lua_replace(L, 1);
    return lua_tostring(L, 1);
}
