// Computes the trigonometric functions and their inverses.
#include "math/elementary.h"
#include "math/wide.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define TINY 0x1p-70 // The square of an angle below this is lost in rounding.

static const wide RIGHT_ANGLE = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// ---- Taking right angles out of an angle

enum { WINDOW_WORDS = 6 };

/// These are the bits of 2 / pi, from 64 places before the point.
static const uint32_t TWO_OVER_PI[] = {
    0x00000000, 0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041,
    0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E,
    0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B,
    0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D,
    0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};

static uint32_t word_of_two_over_pi(int offset) {
    const uint64_t both = (uint64_t)TWO_OVER_PI[offset / 32] << 32 | TWO_OVER_PI[offset / 32 + 1];
    return (uint32_t)(both >> (32 - offset % 32));
}

// Gives 2 x / pi modulo 4, with 190 bits after the point and the lowest word first. As Payne and Hanek saw, the bits of
// 2 / pi before a window give only multiples of 4, and those after it too little to matter.
static void count_right_angles(double x, uint32_t count[WINDOW_WORDS]) {
    int exponent;
    const uint64_t digits = (uint64_t)(frexp(x, &exponent) * 0x1p53);
    const int window = exponent - 53 + 62;
    uint64_t carry = 0;
    for (int i = 0; i < WINDOW_WORDS; i++) {
        const uint64_t word = word_of_two_over_pi(window + 32 * (WINDOW_WORDS - 1 - i));
        const uint64_t low = word * (uint32_t)digits + (uint32_t)carry;
        count[i] = (uint32_t)low;
        carry = word * (digits >> 32) + (carry >> 32) + (low >> 32);
    }
}

typedef struct reduced {
    unsigned right_angles;
    wide rest; ///< It is within pi / 4 of 0.
} reduced;

static reduced reduce(double size) {
    if (size <= RIGHT_ANGLE.high / 2) return (reduced){0, wide_of(size)};
    uint32_t count[WINDOW_WORDS];
    count_right_angles(size, count);
    const uint32_t top = count[WINDOW_WORDS - 1];
    const bool rounds_up = top >> 29 & 1;
    wide fraction = wide_of(0);
    double weight = 0x1p-190;
    for (int i = 0; i < WINDOW_WORDS; i++) {
        const uint32_t word = (rounds_up ? ~count[i] : count[i]) & (i == WINDOW_WORDS - 1 ? 0x3FFFFFFF : UINT32_MAX);
        const wide sum = exact_sum(word * weight, fraction.high);
        fraction = (wide){sum.high, sum.low + fraction.low};
        weight *= 0x1p32;
    }
    const wide rest = wide_multiply(fraction, RIGHT_ANGLE);
    return (reduced){(top >> 30) + rounds_up, rounds_up ? wide_negate(rest) : rest};
}

// ---- Sines

// These are Taylor's series, in the square of the angle.
static const series SINE_OVER_ANGLE = {
    {{1, 0}, {-1.0 / 6, -0x1.5555555555555p-57}, {1.0 / 120, 0}},
    {-1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000}};
static const series COSINE = {{{1, 0}, {-0.5, 0}, {1.0 / 24, 0x1.5555555555555p-59}},
                              {-1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200,
                               1.0 / 20922789888000, -1.0 / 6402373705728000}};

static wide sine_of(reduced angle) {
    const wide z = wide_multiply(angle.rest, angle.rest);
    const wide size = angle.right_angles % 2 == 1 ? sum_series(&COSINE, z)
                                                  : wide_multiply(angle.rest, sum_series(&SINE_OVER_ANGLE, z));
    return angle.right_angles % 4 >= 2 ? wide_negate(size) : size;
}

static wide cosine_of(reduced angle) {
    return sine_of((reduced){angle.right_angles + 1, angle.rest});
}

double rules_sin(double x) {
    if (!isfinite(x)) return NAN;
    return fabs(x) < TINY ? x : copysign(1, x) * sine_of(reduce(fabs(x))).high;
}

double rules_cos(double x) {
    if (!isfinite(x)) return NAN;
    return fabs(x) < TINY ? 1 : cosine_of(reduce(fabs(x))).high;
}

double rules_tan(double x) {
    if (!isfinite(x)) return NAN;
    if (fabs(x) < TINY) return x;
    const reduced angle = reduce(fabs(x));
    return copysign(1, x) * wide_divide(sine_of(angle), cosine_of(angle)).high;
}

// ---- Their inverses

// atan(t) = atan(c) + atan((t - c) / (1 + t c)), where t is from 0 to 1 and c is the nearest quarter.
static wide arctangent_of(wide t) {
    static const wide of_quarters[] = {{0, 0},
                                       {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                       {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                       {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                       {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    const int quarters = (int)(4 * t.high + 0.5);
    const wide c = wide_of(quarters * 0.25);
    const wide s = wide_divide(wide_add(t, wide_negate(c)), wide_add(wide_of(1), wide_multiply(t, c)));
    return wide_add(of_quarters[quarters], wide_multiply(s, sum_odd_reciprocals(wide_negate(wide_multiply(s, s)))));
}

// Gives the angle, from 0 to pi, of a point so far up and across. Each distance is at most 1.
static double angle_of(wide up, wide across, bool is_to_the_left) {
    const bool is_steep = up.high > across.high;
    const wide less = is_steep ? across : up;
    const wide more = is_steep ? up : across;
    wide angle = less.high <= more.high * TINY ? wide_of(0) : arctangent_of(wide_divide(less, more));
    if (is_steep) angle = wide_add(RIGHT_ANGLE, wide_negate(angle));
    if (is_to_the_left) angle = wide_add(wide_add(RIGHT_ANGLE, RIGHT_ANGLE), wide_negate(angle));
    return angle.high;
}

// Gives sqrt(1 - x^2), with one step of Newton's method for the low half.
static wide other_leg(double x) {
    const wide square = wide_multiply(exact_sum(1, -x), exact_sum(1, x));
    const double root = sqrt(square.high);
    if (root == 0) return wide_of(0);
    return ordered_sum(root, wide_add(square, exact_product(-root, root)).high / (2 * root));
}

double rules_asin(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return fabs(x) <= TINY ? x : copysign(angle_of(wide_of(fabs(x)), other_leg(x), false), x);
}

double rules_acos(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return angle_of(other_leg(x), wide_of(fabs(x)), x < 0);
}

double rules_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    if (x > 0 && fabs(y / x) <= 2 * TINY) return y / x;
    double up = isinf(y) ? 1 : 0;
    double across = isinf(x) ? 1 : 0;
    if (isfinite(x) && isfinite(y)) {
        int exponent;
        (void)frexp(fabs(x) > fabs(y) ? x : y, &exponent);
        up = ldexp(y, -exponent);
        across = ldexp(x, -exponent);
    }
    return copysign(angle_of(wide_of(fabs(up)), wide_of(fabs(across)), signbit(x)), y);
}
