/// This header comes before ltablib.c, and charges for each entry that it reads or writes.
#ifndef ORRERY_RULES_TABLE_HOOKS_H
#define ORRERY_RULES_TABLE_HOOKS_H

#include "meter/meter.h"

#define lua_geti(L, index, key) (rules_charge(L, 1), lua_geti(L, index, key))
#define lua_seti(L, index, key) (rules_charge(L, 1), lua_seti(L, index, key))
#define lua_checkstack(L, count) rules_check_stack(L, count)

#endif
