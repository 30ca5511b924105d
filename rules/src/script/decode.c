// Makes Lua's values from bytes.
#include "script/guard.h"
#include "script/script.h"

#include <lauxlib.h>

// ---- Vectors

// Leaves 1 or 2 in place of the key `x` or `y`.
static void take_axis(lua_State *L) {
    size_t size = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &size) : "";
    if (size != 1 || (*key != 'x' && *key != 'y')) return;
    lua_pushinteger(L, *key == 'x' ? 1 : 2);
    lua_replace(L, 2);
}

static int get_axis(lua_State *L) {
    take_axis(L);
    lua_rawget(L, 1);
    return 1;
}

static int set_axis(lua_State *L) {
    take_axis(L);
    return rules_raw_set(L);
}

void rules_open_vectors(lua_State *L) {
    static const luaL_Reg methods[] = {{"__index", get_axis}, {"__newindex", set_axis}, {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushliteral(L, "vector");
    lua_setfield(L, -2, "__metatable");
    script_of(L)->vector_metatable = hvalue(stack_value(L, lua_gettop(L)));
    lua_rawseti(L, LUA_REGISTRYINDEX, KEPT_VECTOR_METATABLE);
}

// ---- Values

/// A place is where a value goes.
typedef struct place {
    table_role role;
    Table *parent;
    const char *parent_start;
} place;

static void push_at(lua_State *L, const char **at, place where);

static void push_table(lua_State *L, const char **at, const char *start, rules_item item, place where) {
    luaL_checkstack(L, 3, "tables are nested too deep");
    rules_charge(L, (uint64_t)item.listed + item.keyed);
    lua_createtable(L, (int)item.listed, (int)item.keyed);
    const place inside = {where.role, hvalue(stack_value(L, lua_gettop(L))), start};
    for (uint32_t i = 0; i < item.listed; i++) {
        push_at(L, at, inside);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (uint32_t i = 0; i < item.keyed; i++) {
        push_at(L, at, inside);
        push_at(L, at, inside);
        lua_rawset(L, -3);
    }
    if (item.tag == RULES_VECTOR) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, KEPT_VECTOR_METATABLE);
        lua_setmetatable(L, -2);
    }
    if (where.role == TABLE_PLAIN) return;
    table_notes *notes = notes_of(inside.parent);
    notes->role = (uint8_t)where.role;
    notes->parent = where.parent;
    notes->offset = (uint32_t)(start - where.parent_start);
    notes->size = (uint32_t)(*at - start);
    (void)lua_rawlen(L, -1);
}

static void push_at(lua_State *L, const char **at, place where) {
    const char *start = *at;
    const rules_item item = rules_read(at);
    switch (item.tag) {
    case RULES_NIL: lua_pushnil(L); break;
    case RULES_FALSE:
    case RULES_TRUE: lua_pushboolean(L, item.tag == RULES_TRUE); break;
    case RULES_INTEGER: lua_pushinteger(L, item.integer); break;
    case RULES_FLOAT: lua_pushnumber(L, item.number); break;
    case RULES_STRING: lua_pushlstring(L, item.string.bytes, item.string.size); break;
    case RULES_TABLE:
    case RULES_VECTOR: push_table(L, at, start, item, where); break;
    }
}

void rules_push(lua_State *L, const char **at) {
    push_at(L, at, (place){TABLE_PLAIN, NULL, *at});
}

void rules_push_sealed(lua_State *L, const char **at, const char *name) {
    push_at(L, at, (place){TABLE_SEALED, NULL, *at});
    notes_of(hvalue(stack_value(L, lua_gettop(L))))->name = name;
}

void rules_push_state(lua_State *L, const char **at) {
    push_at(L, at, (place){TABLE_IN_STATE, NULL, *at});
}
