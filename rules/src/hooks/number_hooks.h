/// This header comes before each of Lua's sources, and hands their work on numbers to the meter.
#ifndef ORRERY_RULES_NUMBER_HOOKS_H
#define ORRERY_RULES_NUMBER_HOOKS_H

#include "lua/config.h"
#include "meter/numbers.h"

#define luai_numpow(L, x, y) rules_power(x, y)

// Compilers differ in which argument they evaluate first, and so in which one `math.fmod` would complain of.
#define fmod(x, y)                                                                                                     \
    ({                                                                                                                 \
        const double dividend = (x);                                                                                   \
        rules_remainder(dividend, y);                                                                                  \
    })

#undef l_sprintf
#define l_sprintf(text, capacity, format, value)                                                                       \
    _Generic((value), double : rules_print_float, default : rules_print_other)(text, capacity, format, value)

#undef lua_str2number
#define lua_str2number(text, end) rules_parse_float(text, end)

#endif
