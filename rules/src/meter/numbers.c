#include "meter/numbers.h"

#include "math/elementary.h"
#include "meter/meter.h"

#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRINT_COST = 3, FLOAT_TEXT_COST = 12, BITS_PER_UNIT = 8 };

// C libraries print, parse and divide with remainder in time that grows with the exponent.
static int exponent_of(double value) {
    int exponent = 0;
    if (isfinite(value)) (void)frexp(value, &exponent);
    return exponent;
}

double rules_power(double x, double y) {
    if (y == 2) return x * x;
    rules_owe(2 * MATH_COST);
    return rules_pow(x, y);
}

double rules_remainder(double x, double y) {
    const int bits = exponent_of(x) - exponent_of(y);
    if (bits > 0) rules_owe((size_t)bits / BITS_PER_UNIT);
    return fmod(x, y);
}

int rules_print_other(char *text, size_t capacity, const char *format, ...) {
    rules_spend(PRINT_COST);
    va_list arguments;
    va_start(arguments, format);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" // Lua has checked the format.
    const int size = vsnprintf(text, capacity, format, arguments);
#pragma GCC diagnostic pop
    va_end(arguments);
    rules_spend((uint64_t)size / SCANNED_BYTES_PER_UNIT);
    return size;
}

int rules_print_float(char *text, size_t capacity, const char *format, double value) {
    // For 999.5, "%#.3g" gives 1.e+03 with glibc and 1.00e+03 with other libraries.
    if (strchr(format, '#') && strpbrk(format, "gG"))
        return luaL_error(rules_running(), "rules have no '%s', since it differs between platforms", format);
    const int size = rules_print_other(text, capacity, format, rules_with_one_nan(value));
    rules_spend(FLOAT_TEXT_COST + (uint64_t)(size + abs(exponent_of(value))) / 2);
    return size;
}

double rules_parse_float(const char *text, char **end) {
    const double value = strtod(text, end);
    rules_spend(FLOAT_TEXT_COST + (uint64_t)abs(exponent_of(value)) / 2);
    return value;
}
