/// A wide number is the sum of two doubles, and has about 106 bits. The sums and products are those of Dekker, "A
/// floating-point technique for extending the available precision" (1971). They need no fused multiply-add.
#ifndef ORRERY_RULES_MATH_WIDE_H
#define ORRERY_RULES_MATH_WIDE_H

#include <stddef.h>

typedef struct wide {
    double high, low; ///< `high` is their rounded sum.
} wide;

static inline wide wide_of(double value) {
    return (wide){value, 0};
}

static inline wide wide_negate(wide value) {
    return (wide){-value.high, -value.low};
}

/// `small` must not be the larger in size.
static inline wide ordered_sum(double large, double small) {
    const double sum = large + small;
    return (wide){sum, small - (sum - large)};
}

static inline wide exact_sum(double left, double right) {
    const double sum = left + right;
    const double from_right = sum - left;
    return (wide){sum, (left - (sum - from_right)) + (right - from_right)};
}

/// Gives the upper 26 bits of a number below 2^996.
static inline double upper_half(double value) {
    const double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

static inline wide exact_product(double left, double right) {
    const double a = upper_half(left), b = left - a;
    const double c = upper_half(right), d = right - c;
    const double product = left * right;
    return (wide){product, (a * c - product + a * d + b * c) + b * d};
}

static inline wide wide_add(wide left, wide right) {
    const wide sum = exact_sum(left.high, right.high);
    return exact_sum(sum.high, sum.low + (left.low + right.low));
}

static inline wide wide_multiply(wide left, wide right) {
    const wide product = exact_product(left.high, right.high);
    return ordered_sum(product.high, product.low + (left.high * right.low + left.low * right.high));
}

static inline wide wide_divide(wide top, wide bottom) {
    const double guess = top.high / bottom.high;
    const wide product = exact_product(guess, bottom.high);
    return ordered_sum(guess, (top.high - product.high - product.low + top.low - guess * bottom.low) / bottom.high);
}

/// A power series is summed with wide numbers only in its first terms, since the others are small.
typedef struct series {
    wide first[3];
    double others[12]; ///< They end at the first 0.
} series;

static inline wide sum_series(const series *terms, wide z) {
    double tail = 0;
    for (size_t i = sizeof terms->others / sizeof *terms->others; i-- > 0;) {
        if (terms->others[i] != 0) tail = tail * z.high + terms->others[i];
    }
    wide sum = wide_add(terms->first[2], wide_of(tail * z.high));
    sum = wide_add(terms->first[1], wide_multiply(sum, z));
    return wide_add(terms->first[0], wide_multiply(sum, z));
}

/// Sums 1 + z/3 + z^2/5 + ..., to 70 bits if z is within 0.03 of 0. That is atanh(s) / s where z = s^2, and
/// atan(s) / s where z = -s^2.
static inline wide sum_odd_reciprocals(wide z) {
    static const series terms = {
        {{1, 0}, {1.0 / 3, 0x1.5555555555555p-56}, {1.0 / 5, -0x1.999999999999ap-57}},
        {1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27}};
    return sum_series(&terms, z);
}

#endif
