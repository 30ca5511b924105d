/// This header comes before lmathlib.c, and takes the C library's functions and clock from it.
#ifndef ORRERY_RULES_MATH_HOOKS_H
#define ORRERY_RULES_MATH_HOOKS_H

#include "math/elementary.h"
#include "meter/meter.h"
#include "meter/numbers.h"

#include <time.h>

#define sin(x) (rules_spend(MATH_COST), rules_sin(x))
#define cos(x) (rules_spend(MATH_COST), rules_cos(x))
#define tan(x) (rules_spend(MATH_COST), rules_tan(x))
#define asin(x) (rules_spend(MATH_COST), rules_asin(x))
#define acos(x) (rules_spend(MATH_COST), rules_acos(x))
#define atan2(y, x) (rules_spend(MATH_COST), rules_atan2(y, x))
#define exp(x) (rules_spend(MATH_COST), rules_exp(x))
#define log(x) (rules_spend(MATH_COST), rules_log(x))
#define log2(x) (rules_spend(MATH_COST), rules_log2(x))
#define log10(x) (rules_spend(MATH_COST), rules_log10(x))

#define time(out) 0

#endif
