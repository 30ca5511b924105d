#include "geometry/orientation.h"

/// Returns the sign of an exact sum. The terms so far are kept as parts that do not overlap, smallest first (Shewchuk
/// 1997), so the last part that is not 0 has the sign of the whole.
static int sign_of_sum(double *terms, int count) {
    for (int i = 1; i < count; i++) {
        for (int k = 0; k < i; k++) {
            const double sum = terms[i] + terms[k];
            const double taken = sum - terms[i];
            terms[k] = (terms[i] - (sum - taken)) + (terms[k] - taken);
            terms[i] = sum;
        }
    }
    while (count > 1 && terms[count - 1] == 0.0) count--;
    return (terms[count - 1] > 0.0) - (terms[count - 1] < 0.0);
}

int orr_orientation(orr_vec2 a, orr_vec2 b, orr_vec2 c) {
    const orr_pos p = pos_of(a);
    const orr_pos q = pos_of(b);
    const orr_pos r = pos_of(c);
    const double left = (q.x - p.x) * (r.y - p.y);
    const double right = (q.y - p.y) * (r.x - p.x);
    if (fabs(left - right) > 1e-15 * (fabs(left) + fabs(right))) return left > right ? 1 : -1;
    if (left == 0.0 && right == 0.0) return 0;
    // A double holds the product of two floats exactly.
    return sign_of_sum((double[]){p.x * q.y, -p.y * q.x, q.x * r.y, -q.y * r.x, r.x * p.y, -r.y * p.x}, 6);
}
