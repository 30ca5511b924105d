/// Runs Lua so that whatever goes wrong ends as the meter's fault, with its line.
#ifndef ORRERY_RULES_PROTECTED_H
#define ORRERY_RULES_PROTECTED_H

#include "meter/meter.h"

/// Lua's messages give every script this name, so that what `pcall` catches does not depend on a file's name.
#define CHUNK_NAME "rules"

/// Calls a function with `context` as its one argument, a light userdata, in the locale "C".
/// @return Whether there was no fault.
bool rules_run_protected(lua_State *L, lua_CFunction function, void *context);

#endif
