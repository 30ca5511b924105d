#include "json/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A decimal stands for `digits` times ten to the power of `exponent`.
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

enum { EXACT_POWER_MAX = 22, LEADING_ZEROS_MAX = 6 };

static const double powers_of_ten[EXACT_POWER_MAX + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static char *put(char *out, const char *bytes, int count) {
    for (int i = 0; i < count; i++) *out++ = bytes[i];
    return out;
}

static char *put_zeros(char *out, int count) {
    for (int i = 0; i < count; i++) *out++ = '0';
    return out;
}

char *proto_number_write_integer(char *out, uint64_t value) {
    char digits[20];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return put(out, first, (int)(digits + sizeof digits - first));
}

static char *write_decimal(char *out, decimal number, bool scientific) {
    if (number.digits == 0) return put_zeros(out, 1);
    for (; number.digits % 10 == 0; number.digits /= 10) number.exponent++;
    char digits[20] = {0};
    const int count = (int)(proto_number_write_integer(digits, number.digits) - digits);
    const int whole = count + number.exponent; // This many digits come before the point.

    if (scientific || whole < -LEADING_ZEROS_MAX) {
        out = put(out, digits, 1);
        if (count > 1) out = put(put(out, ".", 1), digits + 1, count - 1);
        out = put(out, "e-", whole < 1 ? 2 : 1);
        return proto_number_write_integer(out, (uint64_t)abs(whole - 1));
    }
    if (whole <= 0) return put(put_zeros(put(out, "0.", 2), -whole), digits, count);
    if (whole >= count) return put_zeros(put(out, digits, count), number.exponent);
    return put(put(put(out, digits, whole), ".", 1), digits + whole, count - whole);
}

// Rounds a positive value to `count` significant digits, and returns what a parser would read from them.
static double round_to_digits(double value, int count, decimal *rounded) {
    // While the digits and the power of ten are both exact doubles, one division rounds just as a parser does.
    const int decimals = count - 1 - (int)floor(log10(value));
    if (count <= DBL_DIG && decimals >= 0 && decimals <= EXACT_POWER_MAX) {
        *rounded = (decimal){(uint64_t)llround(value * powers_of_ten[decimals]), -decimals};
        return (double)rounded->digits / powers_of_ten[decimals];
    }
    char text[NUMBER_SIZE_MAX];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
    const char *at = text;
    for (rounded->digits = 0; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9') rounded->digits = rounded->digits * 10 + (uint64_t)(*at - '0');
    }
    rounded->exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
    return strtod(text, NULL);
}

static char *write_shortest(char *out, double value, bool single) {
    if (!isfinite(value)) return put(out, "null", 4);
    if (value < 0) *out++ = '-';
    value = fabs(value);
    if (value == 0) return put_zeros(out, 1);

    // A value that needs fewer digits than the first count shows it by ending in zeros.
    decimal rounded = {0};
    for (int count = single ? FLT_DIG : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        const double read = round_to_digits(value, count, &rounded);
        if (single ? (float)read == (float)value : read == value) break;
    }
    return write_decimal(out, rounded, value > NUMBER_INTEGER_MAX);
}

char *proto_number_write_double(char *out, double value) {
    return write_shortest(out, value, false);
}

char *proto_number_write_float(char *out, float value) {
    return write_shortest(out, value, true);
}

number_grid proto_number_grid_of(double precision) {
    number_grid grid = {.step = llround(precision * 1e9), .decimals = 9};
    for (; grid.decimals > 0 && grid.step % 10 == 0; grid.decimals--) grid.step /= 10;
    grid.per_unit = powers_of_ten[grid.decimals] / (double)grid.step;
    return grid;
}

// Snapshots spend most of their time here, so the digits are counted first, and then written in place from the last.
char *proto_number_write_multiple(char *out, int64_t multiples, const number_grid *grid) {
    if (multiples == 0) return put_zeros(out, 1);
    if (multiples < 0) *out++ = '-';
    uint64_t rest = (uint64_t)(llabs(multiples) * grid->step);
    int decimals = grid->decimals;
    for (; decimals > 0 && rest % 10 == 0; decimals--) rest /= 10;

    int digits = 1;
    for (uint64_t bound = 10; bound <= rest || digits <= decimals; bound *= 10) digits++;
    char *const end = out + digits + (decimals > 0);
    char *first = end;
    for (int place = 1; place <= digits; place++, rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (place == decimals) *--first = '.';
    }
    return end;
}
