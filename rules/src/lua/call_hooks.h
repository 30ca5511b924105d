/// This header comes before ldo.c. There `__call` may be another table that is called in turn, in time that grows with
/// the square of the stack and that no instruction counts. So only a function is taken.
#ifndef ORRERY_RULES_LUA_CALL_HOOKS_H
#define ORRERY_RULES_LUA_CALL_HOOKS_H

#include "lua/internals.h"

static inline const TValue *function_or_nil(lua_State *L, const TValue *method) {
    return ttisfunction(method) ? method : &G(L)->nilvalue;
}

#define luaT_gettmbyobj(L, value, event) function_or_nil(L, luaT_gettmbyobj(L, value, event))

#endif
