// Gives a script `math.random` and `math.randomseed`, on the generator that its host keeps.
#include "library/library.h"

#include <lauxlib.h>

#define GOLDEN_STEP UINT64_C(0x9E3779B97F4A7C15)

// This is SplitMix64, of Steele, Lea and Flood.
static uint64_t draw(lua_State *L) {
    uint64_t bits = script_of(L)->generator += GOLDEN_STEP;
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

// Each number from 0 to `most` is as likely as any other.
static uint64_t draw_up_to(lua_State *L, uint64_t most) {
    const uint64_t mask = UINT64_MAX >> __builtin_clzll(most | 1);
    uint64_t drawn;
    do drawn = draw(L) & mask;
    while (drawn > most);
    return drawn;
}

int rules_random(lua_State *L) {
    rules_need_world(L, "math.random");
    const int count = lua_gettop(L);
    if (count > 2) return luaL_error(L, "wrong number of arguments");
    if (count == 0) {
        lua_pushnumber(L, (double)(draw(L) >> 11) * 0x1p-53);
        return 1;
    }
    const lua_Integer least = count == 2 ? luaL_checkinteger(L, 1) : 1;
    const lua_Integer most = luaL_checkinteger(L, count);
    const bool is_any_integer = count == 1 && most == 0;
    luaL_argcheck(L, least <= most || is_any_integer, count, "interval is empty");
    const uint64_t drawn = (uint64_t)least + draw_up_to(L, (uint64_t)most - (uint64_t)least);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

int rules_seed_random(lua_State *L) {
    rules_need_world(L, "math.randomseed");
    const lua_Integer seed = luaL_checkinteger(L, 1);
    const lua_Integer second = luaL_optinteger(L, 2, 0);
    script_of(L)->generator = (uint64_t)seed ^ (uint64_t)second * GOLDEN_STEP;
    lua_pushinteger(L, seed);
    lua_pushinteger(L, second);
    return 2;
}
