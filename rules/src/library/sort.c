// Gives a script `table.sort`, as a merge sort. It is stable, and ends after n log n comparisons whatever they answer.
#include "library/library.h"

#include <lauxlib.h>

/// These lie on the stack. What is sorted is the values' places in a copy of the list.
enum { LIST = 1, ORDER, COPY };

enum { COMPARISON_COST = 2 };

static bool comes_before(lua_State *L, uint32_t left, uint32_t right) {
    rules_charge(L, COMPARISON_COST);
    const int top = lua_gettop(L);
    lua_pushvalue(L, ORDER);
    lua_rawgeti(L, COPY, left);
    lua_rawgeti(L, COPY, right);
    const bool has_order = !lua_isnil(L, ORDER);
    if (has_order) lua_call(L, 2, 1);
    const bool is_before = has_order ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_settop(L, top);
    return is_before;
}

static void sort_places(lua_State *L, uint32_t *places, uint32_t count, uint32_t *spare) {
    if (count < 2) return;
    const uint32_t half = count / 2;
    sort_places(L, places, half, spare);
    sort_places(L, places + half, count - half, spare);
    if (count > 2 && !comes_before(L, places[half], places[half - 1])) return;
    for (uint32_t i = 0; i < half; i++) spare[i] = places[i];
    for (uint32_t left = 0, right = half, to = 0; left < half; to++)
        places[to] = right < count && comes_before(L, places[right], spare[left]) ? places[right++] : spare[left++];
}

// The list is written only at the end, so an error leaves it as it was. Its copy counts as memory until then.
int rules_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, ORDER)) luaL_checktype(L, ORDER, LUA_TFUNCTION);
    lua_settop(L, ORDER);
    const lua_Integer length = luaL_len(L, LIST);
    if (length < 2) return 0;
    luaL_argcheck(L, length < INT32_MAX / ENTRY_PRICE, LIST, "array too big");
    const uint32_t count = (uint32_t)length;
    rules_charge(L, 2 * count);
    lua_createtable(L, (int)count, 0);
    uint32_t *places = lua_newuserdatauv(L, (count + count / 2) * sizeof *places, 0);
    for (uint32_t i = 1; i <= count; i++) {
        rules_charge(L, 0);
        lua_geti(L, LIST, i);
        lua_rawseti(L, COPY, i);
        places[i - 1] = i;
    }
    sort_places(L, places, count, places + count);
    for (uint32_t i = 1; i <= count; i++) {
        if (places[i - 1] == i) continue;
        rules_charge(L, 1);
        lua_rawgeti(L, COPY, places[i - 1]);
        lua_seti(L, LIST, i);
    }
    rules_meter_of(L)->memory += OBJECT_PRICE + (int64_t)count * ENTRY_PRICE;
    return 0;
}
