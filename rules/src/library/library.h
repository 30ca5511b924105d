/// These are the globals that a script is given. Lua's own functions are kept wherever the headers in hooks/ are enough
/// to meter them.
#ifndef ORRERY_RULES_LIBRARY_H
#define ORRERY_RULES_LIBRARY_H

#include "script/script.h"

// ---- Lua's basic functions (base.c)

void rules_open_base(lua_State *L);

/// Raises an error if Lua has a global of this name that rules do not.
void rules_refuse_if_left_out(lua_State *L, const char *name);

// ---- `math`, `string`, `table` and `utf8` (libraries.c)

void rules_open_libraries(lua_State *L);

/// These take the place of Lua's functions.
int rules_random(lua_State *L);
int rules_seed_random(lua_State *L);
int rules_repeat(lua_State *L);
int rules_substring(lua_State *L);
int rules_find(lua_State *L);
int rules_match(lua_State *L);
int rules_match_each(lua_State *L);
int rules_substitute(lua_State *L);
int rules_sort(lua_State *L);

/// Gives the format of `string.pack` and its kin, with the sizes that depend on the platform made explicit.
const char *rules_pack_format(lua_State *L);

/// Gives how many bytes of a string come before a position, which counts from 1 or back from -1. It may be more than
/// there are.
static inline lua_Integer rules_offset_of(lua_Integer position, size_t size) {
    if (position >= 0) return position > 0 ? position - 1 : 0;
    return position > -(lua_Integer)size ? position + (lua_Integer)size : 0;
}

// ---- `world`, `after` and `print` (services.c)

void rules_open_services(lua_State *L, rules_span commands);

/// This is each function of `world`. Its upvalues never change.
int rules_run_command(lua_State *L);

/// Raises an error at the top level, which has no world. `what` names the function.
void rules_need_world(lua_State *L, const char *what);

/// Takes the first of a list of names, each of which is followed by a space. @return False at the end.
bool rules_next_name(rules_span *list, rules_span *name);

#endif
