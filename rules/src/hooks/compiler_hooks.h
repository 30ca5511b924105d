/// This header comes before lcode.c, which goes through the whole list of a condition's jumps to add one to it.
#ifndef ORRERY_RULES_COMPILER_HOOKS_H
#define ORRERY_RULES_COMPILER_HOOKS_H

#include "meter/meter.h"

#include <lopcodes.h>

static inline int read_jump(Instruction instruction) {
    rules_spend(1);
    return (int)GETARG_sJ(instruction);
}

#undef GETARG_sJ
#define GETARG_sJ(instruction) read_jump(instruction)

#endif
