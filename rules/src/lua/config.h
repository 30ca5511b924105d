/// Lua's own sources are compiled unchanged, with this header before each. It sets the macros by which Lua is
/// configured, so that nothing depends on the platform. The sandbox's sources include it too.
#ifndef ORRERY_RULES_LUA_CONFIG_H
#define ORRERY_RULES_LUA_CONFIG_H

#define LUA_CORE
#include <lprefix.h>
#include <luaconf.h>

#undef LUAI_MAXSTACK
#define LUAI_MAXSTACK 100000

#undef LUAL_BUFFERSIZE
#define LUAL_BUFFERSIZE 256

#undef lua_getlocaledecpoint
#define lua_getlocaledecpoint() '.'

#define luai_makeseed(L) 0U
#define l_randomizePivot() 0U
#define l_signalT int

// Without this macro Lua writes "%a" itself. C libraries differ in how they write the smallest numbers.
#undef lua_number2strx

#undef lua_pointer2str
#define lua_pointer2str(text, capacity, pointer) l_sprintf(text, capacity, "%s", "hidden")

#endif
