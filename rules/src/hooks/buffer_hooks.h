/// This header comes before lauxlib.c, whose string buffers take their memory past Lua's allocator.
#ifndef ORRERY_RULES_BUFFER_HOOKS_H
#define ORRERY_RULES_BUFFER_HOOKS_H

#include "meter/meter.h"

#define lua_getallocf(L, context) (*(context) = rules_meter_of(L), rules_allocate_buffer)
#define lua_checkstack(L, count) rules_check_stack(L, count)

#endif
