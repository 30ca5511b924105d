/// The guard sees each write that matters beyond a call. It refuses one to anything that is sealed, and notes which
/// parts of `state` have to be stored again.
#ifndef ORRERY_RULES_GUARD_H
#define ORRERY_RULES_GUARD_H

#include "meter/meter.h"

enum { KEY_BYTES_MAX = 1024, NAME_CAPACITY = 160 };

/// These come before a table's entry gets another value, and before a key that has none gets one.
void rules_before_replacing(lua_State *L, Table *table, const TValue *slot, const TValue *value);
void rules_before_inserting(lua_State *L, Table *table, const TValue *key, const TValue *value);

void rules_before_setting_metatable(lua_State *L, Table *table);

/// This is `rawset`.
int rules_raw_set(lua_State *L);

/// This comes after a sealed upvalue has been written. It restores it.
_Noreturn void rules_refuse_upvalue(lua_State *L, UpVal *upvalue);

/// Writes how a script would reach a sealed table, such as `LEVEL.coins[2]`, or nothing for the table of globals.
void rules_name_sealed(lua_State *L, Table *table, char name[NAME_CAPACITY]);

#endif
