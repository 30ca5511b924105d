/// This header comes before lauxlib.c, whose string buffers take their memory past Lua's allocator.
#ifndef ORRERY_RULES_LUA_BUFFER_HOOKS_H
#define ORRERY_RULES_LUA_BUFFER_HOOKS_H

#include "meter.h"

#define lua_getallocf(L, context) (*(context) = rules_meter_of(L), rules_allocate_buffer)

#endif
