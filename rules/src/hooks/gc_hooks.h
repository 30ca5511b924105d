/// This header comes before lgc.c. The collector sees no `__gc` and no `__mode`, so a script cannot tell when it runs.
#ifndef ORRERY_RULES_GC_HOOKS_H
#define ORRERY_RULES_GC_HOOKS_H

#include "lua/internals.h"

#undef gfasttm
#define gfasttm(g, metatable, event) ((const TValue *)NULL)

// Nor does it take away the room that a stack has while its overflow is handled.
#define luaD_shrinkstack(L) (stacksize(L) > LUAI_MAXSTACK ? (void)0 : luaD_shrinkstack(L))

#endif
