// Gives a script `math`, `string`, `table` and `utf8`.
#include "library/library.h"

#include <lauxlib.h>
#include <lualib.h>

// Lua's list of loaded modules stays empty. An error would look there for a function's name, in no fixed order.
static void open_library(lua_State *L, const char *name, lua_CFunction open, const luaL_Reg *replaced) {
    open(L);
    luaL_setfuncs(L, replaced, 0);
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    lua_setglobal(L, name);
}

// Lua makes the metatable of buffers when it first needs one, and no call should be charged for that.
static void prepare_buffers(lua_State *L) {
    luaL_Buffer buffer;
    luaL_buffinitsize(L, &buffer, LUAL_BUFFERSIZE + 1);
    luaL_pushresult(&buffer);
    lua_pop(L, 1);
}

void rules_open_libraries(lua_State *L) {
    static const luaL_Reg math[] = {{"random", rules_random}, {"randomseed", rules_seed_random}, {NULL, NULL}};
    static const luaL_Reg string[] = {{"find", rules_find},
                                      {"gmatch", rules_match_each},
                                      {"gsub", rules_substitute},
                                      {"match", rules_match},
                                      {"rep", rules_repeat},
                                      {"sub", rules_substring},
                                      {NULL, NULL}};
    static const luaL_Reg table[] = {{"sort", rules_sort}, {NULL, NULL}};
    static const luaL_Reg none[] = {{NULL, NULL}};
    open_library(L, LUA_MATHLIBNAME, luaopen_math, math);
    open_library(L, LUA_STRLIBNAME, luaopen_string, string);
    open_library(L, LUA_TABLIBNAME, luaopen_table, table);
    open_library(L, LUA_UTF8LIBNAME, luaopen_utf8, none);
    prepare_buffers(L);
}
