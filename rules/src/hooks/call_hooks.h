/// This header comes before ldo.c, which calls functions and throws errors.
#ifndef ORRERY_RULES_CALL_HOOKS_H
#define ORRERY_RULES_CALL_HOOKS_H

#include "meter/meter.h"

// `__call` may be another table that is called in turn, in time that grows with the square of the stack and that no
// instruction counts. So only a function is taken.
static inline const TValue *function_or_nil(lua_State *L, const TValue *method) {
    return ttisfunction(method) ? method : &G(L)->nilvalue;
}

#define luaT_gettmbyobj(L, value, event) function_or_nil(L, luaT_gettmbyobj(L, value, event))

// Lua unlocks to call a C function, which may go through its arguments or return them. That must be called even after a
// fault, since it may close a buffer.
#undef lua_unlock
#define lua_unlock(L)                                                                                                  \
    (rules_meter_of(L)->budget -= 1 + (POINTER_OF(L->top) - POINTER_OF(L->ci->func)) / VALUES_PER_UNIT)

// ---- Errors

enum { THROW_COST = 100 };

// Whatever catches an error goes through all the calls that are under way.
static inline void charge_for_throwing(lua_State *L) {
    rules_meter *meter = rules_meter_of(L);
    meter->budget -= THROW_COST;
    for (const CallInfo *call = L->ci; call && meter->budget >= 0; call = call->previous) meter->budget--;
}

#ifdef __wasm__
// WebAssembly has no setjmp, so wasm/rules_module.c has JavaScript throw and catch.
void rules_try(Pfunc function, lua_State *L, void *context);
_Noreturn void rules_throw(void);
#define LUAI_TRY(L, jump, call) rules_try(f, L, ud)
#define LUAI_THROW(L, jump) (charge_for_throwing(L), rules_throw())
#define luai_jmpbuf int
#else
#define LUAI_TRY(L, jump, call)                                                                                        \
    if (_setjmp((jump)->b) == 0) {                                                                                     \
        call                                                                                                           \
    }
#define LUAI_THROW(L, jump) (charge_for_throwing(L), _longjmp((jump)->b, 1))
#define luai_jmpbuf jmp_buf
#endif

#endif
