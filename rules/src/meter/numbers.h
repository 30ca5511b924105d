/// These do the work on numbers that takes longer than an instruction or would differ between platforms. They charge
/// the thread's meter.
#ifndef ORRERY_RULES_NUMBERS_H
#define ORRERY_RULES_NUMBERS_H

#include <math.h>
#include <stddef.h>

/// This is what a sine or a logarithm costs.
enum { MATH_COST = 6 };

double rules_power(double x, double y);
double rules_remainder(double x, double y);

/// These are snprintf with one value, and strtod. They stop the call if it is past its budget.
int rules_print_float(char *text, size_t capacity, const char *format, double value);
int rules_print_other(char *text, size_t capacity, const char *format, ...);
double rules_parse_float(const char *text, char **end);

/// Processors differ in the sign and the payload that they give a NaN, so a script sees only one.
static inline double rules_with_one_nan(double value) {
    return isnan(value) ? NAN : value;
}

#endif
