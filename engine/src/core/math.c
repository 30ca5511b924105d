#include "core/math.h"

/// Rounds to the nearest integer. Returns 0 on overflow.
static int64_t round_to_integer(double x) {
    return fabs(x) < 1e18 ? (int64_t)(x + (x < 0.0 ? -0.5 : 0.5)) : 0;
}

// This is a Taylor series about the nearest quarter turn, good to 1e-14.
orr_rot orr_make_rot(double angle) {
    if (angle == 0.0) return (orr_rot){1.0, 0.0};
    const int64_t quarters = round_to_integer(angle * (2.0 / ORR_PI));
    const double x = angle - (double)quarters * (ORR_PI / 2.0);
    static const double sine_ratio[] = {1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6};
    static const double cosine_ratio[] = {1.0 / 132, 1.0 / 90, 1.0 / 56, 1.0 / 30, 1.0 / 12, 1.0 / 2};
    double sine = 1.0;
    double cosine = 1.0 - x * x * (1.0 / 182);
    for (int term = 0; term < 6; term++) {
        sine = 1.0 - x * x * sine_ratio[term] * sine;
        cosine = 1.0 - x * x * cosine_ratio[term] * cosine;
    }
    sine *= x;
    const double cycle[] = {cosine, sine, -cosine, -sine}; // A table spares a mispredicted branch.
    return (orr_rot){cycle[-quarters & 3], cycle[(1 - quarters) & 3]};
}

float orr_wrap_angle(double angle) {
    const float highest = 3.14159250f; // The float nearest to pi lies above it.
    if (fabs(angle) <= (double)highest) return (float)angle + 0.0f;
    const double turns = (double)round_to_integer(angle / (2.0 * ORR_PI));
    const float wrapped = (float)(angle - turns * (2.0 * ORR_PI));
    return fabsf(wrapped) > highest ? highest : wrapped + 0.0f;
}

// Halves x until a short series is exact, then squares the result back up.
double orr_exp_neg(double x) {
    if (x > 700.0) return 0.0;
    int halvings = 0;
    for (; x > 1.0 / 64; halvings++) x *= 0.5;
    double result = 1.0 - x * (1.0 - x / 2 * (1.0 - x / 3 * (1.0 - x / 4 * (1.0 - x / 5 * (1.0 - x / 6)))));
    for (; halvings > 0; halvings--) result *= result;
    return result;
}
