// Gives a script Lua's basic functions. Those that reach outside the sandbox are taken away, and those that would show
// how a table is laid out, or write one past the guard, are replaced.
#include "library/library.h"
#include "meter/tables.h"
#include "script/guard.h"

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

static Table *check_table(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    return hvalue(stack_value(L, 1));
}

static void check_order(lua_State *L, const TValue *key) {
    if (!rules_key_has_order(key))
        luaL_error(L, "a table whose keys are tables or functions has no order to be gone through in; use ids as keys");
}

// ---- pairs and next

// Its upvalues are the table, its keys in order, and how many of those have been given.
static int give_next_pair(lua_State *L) {
    for (lua_Integer given = lua_tointeger(L, lua_upvalueindex(3)) + 1;; given++) {
        if (lua_rawgeti(L, lua_upvalueindex(2), given) == LUA_TNIL) return 1;
        lua_pushinteger(L, given);
        lua_replace(L, lua_upvalueindex(3));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
}

static int pairs(lua_State *L) {
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    Table *table = check_table(L);
    lua_pushvalue(L, 1);
    lua_newtable(L);
    rules_writer *listed = &script_of(L)->entries;
    rules_writer_clear(listed);
    const size_t count = rules_list_entries(L, table, 0, listed);
    const table_entry *entries = (const void *)listed->bytes;
    if (count > 0) check_order(L, &entries[count - 1].key);
    luaH_resizearray(L, hvalue(stack_value(L, 3)), (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        push_value(L, &entries[i].key);
        lua_rawseti(L, 3, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, give_next_pair, 3);
    lua_insert(L, 1);
    lua_pushnil(L);
    return 3;
}

// It looks at every key, to find the least that is after the one given.
static int next(lua_State *L) {
    Table *table = check_table(L);
    lua_settop(L, 2);
    const TValue *last = stack_value(L, 2);
    rules_charge(L, notes_of(table)->slots / 2);
    table_entry least = {.value = NULL};
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, table, &cursor, &entry);) {
        check_order(L, &entry.key);
        if (!ttisnil(last) && rules_compare_keys(&entry.key, last) <= 0) continue;
        if (!least.value || rules_compare_keys(&entry.key, &least.key) < 0) least = entry;
    }
    if (!least.value) {
        lua_pushnil(L);
        return 1;
    }
    push_value(L, &least.key);
    push_value(L, least.value);
    return 2;
}

// ---- Writing

static int set_metatable(lua_State *L) {
    Table *table = check_table(L);
    luaL_argexpected(L, lua_type(L, 2) == LUA_TNIL || lua_istable(L, 2), 2, "nil or table");
    if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return luaL_error(L, "cannot change a protected metatable");
    rules_before_setting_metatable(L, table);
    lua_settop(L, 2);
    lua_setmetatable(L, 1);
    return 1;
}

// ---- What is left out

static const char *const LEFT_OUT[] = {"collectgarbage", "coroutine", "debug",   "dofile",  "io",  "load",
                                       "loadfile",       "os",        "package", "require", "warn"};

void rules_refuse_if_left_out(lua_State *L, const char *name) {
    for (size_t i = 0; i < sizeof LEFT_OUT / sizeof *LEFT_OUT; i++) {
        if (strcmp(name, LEFT_OUT[i]) == 0)
            luaL_error(L, "rules have no %s; they have math, string, table and utf8, and tick for a clock", name);
    }
}

void rules_open_base(lua_State *L) {
    static const luaL_Reg replaced[] = {
        {"next", next}, {"pairs", pairs}, {"rawset", rules_raw_set}, {"setmetatable", set_metatable}, {NULL, NULL}};
    luaopen_base(L);
    for (size_t i = 0; i < sizeof LEFT_OUT / sizeof *LEFT_OUT; i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, LEFT_OUT[i]);
    }
    luaL_setfuncs(L, replaced, 0);
    lua_pop(L, 1);
}
