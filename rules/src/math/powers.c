// Computes exponentials, logarithms and powers.
#include "math/elementary.h"
#include "math/wide.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const wide LOG_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const wide LOG_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

// ---- Exponentials

// e^x = 2^k e^r, where r = x - k log 2 is within (log 2) / 2 of 0.
static double exp_of(wide x) {
    static const series taylor = {{{1, 0}, {1, 0}, {0.5, 0}},
                                  {1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880,
                                   1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800,
                                   1.0 / 87178291200}};
    if (fabs(x.high) > 750) return x.high > 0 ? INFINITY : 0;
    const int k = (int)floor(x.high / LOG_2.high + 0.5);
    const wide r = wide_add(x, wide_multiply(LOG_2, wide_of(-k)));
    return sum_series(&taylor, r).high * ldexp(1, k / 2) * ldexp(1, k - k / 2); // Only the last product may round.
}

double rules_exp(double x) {
    return isnan(x) ? x : exp_of(wide_of(x));
}

// ---- Logarithms

// log(2^k m) = k log 2 + 2 atanh(s), where s = (m - 1) / (m + 1), and m is from sqrt(1/2) to sqrt(2).
static wide log_of(double x) {
    int k;
    double m = frexp(x, &k);
    if (m < 0.7071) {
        m *= 2;
        k--;
    }
    const wide s = wide_divide(wide_of(m - 1), exact_sum(m, 1));
    const wide half = wide_multiply(s, sum_odd_reciprocals(wide_multiply(s, s)));
    return wide_add(wide_multiply(LOG_2, wide_of(k)), (wide){2 * half.high, 2 * half.low});
}

static double log_over(double x, wide divisor) {
    if (x == 0) return -INFINITY;
    if (x < 0) return NAN;
    return isfinite(x) ? wide_divide(log_of(x), divisor).high : x;
}

double rules_log(double x) {
    return log_over(x, wide_of(1));
}

double rules_log2(double x) {
    return log_over(x, LOG_2);
}

double rules_log10(double x) {
    return log_over(x, LOG_10);
}

// ---- Powers

// Squaring is quicker than a logarithm, and also rounds a tie such as 10^23 as the literal 1e23 is rounded.
static double whole_power(double x, int n) {
    wide power = wide_of(1);
    wide square = wide_of(x);
    for (int left = abs(n); left > 0; left /= 2) {
        if (left % 2 == 1) power = wide_multiply(power, square);
        if (left > 1) square = wide_multiply(square, square);
    }
    return n < 0 ? wide_divide(wide_of(1), power).high : power.high;
}

static double power_of_size(double x, double y) {
    if (x == 1) return 1;
    if (x == 0 || isinf(x) || fabs(y) > 0x1p64) return (x > 1) == (y > 0) ? INFINITY : 0;
    if (y == 0.5) return sqrt(x);
    int k;
    (void)frexp(x, &k);
    if (y == floor(y) && fabs(y) * (abs(k) + 1) < 900) return whole_power(x, (int)y);
    return exp_of(wide_multiply(log_of(x), wide_of(y)));
}

double rules_pow(double x, double y) {
    if (y == 0 || x == 1) return 1;
    if (isnan(x) || isnan(y)) return NAN;
    const bool is_whole = y == floor(y);
    if (x < 0 && isfinite(x) && !is_whole) return NAN;
    const double size = power_of_size(fabs(x), y);
    return signbit(x) && is_whole && y / 2 != floor(y / 2) ? -size : size;
}
