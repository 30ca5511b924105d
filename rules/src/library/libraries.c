// Gives a script `math`, `string`, `table` and `utf8`.
#include "script.h"

#include <lauxlib.h>
#include <lualib.h>

void rules_open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_MATHLIBNAME, luaopen_math},
        {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table},
        {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
        lua_pop(L, 1);
    }
    lua_getglobal(L, LUA_MATHLIBNAME);
    for (int i = 0; i < 2; i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, i == 0 ? "random" : "randomseed");
    }
    lua_pop(L, 1);
}
