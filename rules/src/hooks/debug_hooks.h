/// This header comes before ldebug.c. To name the variable in an error, that reads a function's code from its start,
/// and may do so many times.
#ifndef ORRERY_RULES_DEBUG_HOOKS_H
#define ORRERY_RULES_DEBUG_HOOKS_H

#include "meter/meter.h"

#include <lopcodes.h>

static inline OpCode read_opcode(Instruction instruction) {
    rules_spend(1);
    return GET_OPCODE(instruction);
}

#undef GET_OPCODE
#define GET_OPCODE(instruction) read_opcode(instruction)

#endif
