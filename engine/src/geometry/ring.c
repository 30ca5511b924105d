#include "geometry/ring.h"

#include "geometry/orientation.h"

#define WELD_MAX 0.999e-3 ///< m. Points that are written 1 mm apart stay apart.
#define FLATNESS_MAX 1e-4 ///< m.

enum { FEW_POINTS = 256 }; ///< A ring of more points is a sampled curve, and is thinned.

static orr_pos between(orr_vec2 from, orr_vec2 to) {
    return pos_sub(pos_of(to), pos_of(from));
}

double orr_ring_area(const orr_vec2 *points, uint32_t count) {
    double twice = 0.0;
    for (uint32_t i = 2; i < count; i++)
        twice += pos_cross(between(points[0], points[i - 1]), between(points[0], points[i]));
    return twice / 2;
}

double orr_ring_perimeter(const orr_vec2 *points, uint32_t count) {
    double length = 0.0;
    for (uint32_t i = 0; i < count; i++) length += pos_length(between(points[i], points[(i + 1) % count]));
    return length;
}

static bool comes_before(orr_vec2 a, orr_vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

bool orr_ring_is_convex(const orr_vec2 *points, uint32_t count) {
    uint32_t reversals = 0;
    for (uint32_t i = 0; i < count; i++) {
        const orr_vec2 a = points[i];
        const orr_vec2 b = points[(i + 1) % count];
        const orr_vec2 c = points[(i + 2) % count];
        const int turn = orr_orientation(a, b, c);
        if (turn < 0 || (turn == 0 && pos_dot(between(a, b), between(b, c)) <= 0.0)) return false;
        reversals += comes_before(a, b) != comes_before(b, c);
    }
    return reversals == 2;
}

orr_ring_noise orr_noise_of_ring(const orr_vec2 *points, uint32_t count) {
    const double perimeter = orr_ring_perimeter(points, count);
    if (perimeter == 0.0) return (orr_ring_noise){0};
    const double thickness = fabs(orr_ring_area(points, count)) / perimeter;
    float farthest = 0.0f;
    for (uint32_t i = 0; i < count; i++) farthest = maxf(farthest, maxf(fabsf(points[i].x), fabsf(points[i].y)));
    // Programs often write six decimals, and a float has about seven digits.
    const double rounding = mind(mind(1.5e-6 + 2e-7 * (double)farthest, 1e-2 * thickness), FLATNESS_MAX);
    const double thinning = count > FEW_POINTS ? mind(4e-4 * thickness, FLATNESS_MAX) : 0.0;
    return (orr_ring_noise){rounding, maxd(rounding, thinning), mind(WELD_MAX, thickness / 4)};
}

/// Returns the farthest point that an edge from `first` can go to and pass within `flatness` of all on the way. Each
/// point on the way narrows the cone of directions that such an edge can have.
static uint32_t end_of_run(const orr_vec2 *points, uint32_t count, uint32_t first, double flatness) {
    orr_pos right = {0};
    orr_pos left = {0};
    double reach = 0.0;
    for (uint32_t i = first + 1; i < count; i++) {
        const orr_pos offset = between(points[first], points[i]);
        const double length = pos_length(offset);
        if (length < reach || pos_cross(right, offset) < 0.0 || pos_cross(offset, left) < 0.0) return i - 1;
        if (length <= flatness) continue;
        const double sine = flatness / length;
        const orr_rot spread = {sqrt(1.0 - sine * sine), sine};
        if (pos_cross(right, pos_inv_rotate(offset, spread)) >= 0.0) right = pos_inv_rotate(offset, spread);
        if (pos_cross(pos_rotate(offset, spread), left) >= 0.0) left = pos_rotate(offset, spread);
        reach = length;
    }
    return count - 1;
}

/// Returns whether three points enclose nothing: `b` is on the way from `a` to `c`, or is the tip of a spike.
static bool is_flat(orr_vec2 a, orr_vec2 b, orr_vec2 c, double flatness) {
    const double longest = maxd(pos_length(between(a, c)), maxd(pos_length(between(a, b)), pos_length(between(b, c))));
    return fabs(pos_cross(between(a, b), between(a, c))) <= flatness * longest;
}

uint32_t orr_clean_ring(orr_vec2 *points, uint32_t count, orr_ring_noise noise) {
    uint32_t end = 1;
    for (uint32_t i = 0; i + 1 < count;) {
        i = end_of_run(points, count, i, noise.flatness);
        const orr_vec2 point = points[i];
        if (pos_length(between(points[end - 1], point)) < noise.weld) continue;
        while (end > 1 && is_flat(points[end - 2], points[end - 1], point, noise.rounding)) end--;
        if (pos_length(between(points[end - 1], point)) >= noise.weld) points[end++] = point;
    }
    uint32_t first = 0;
    while (end - first >= 3) {
        const orr_vec2 last = points[end - 1];
        if (pos_length(between(last, points[first])) < noise.weld ||
            is_flat(points[end - 2], last, points[first], noise.rounding)) {
            end--;
        } else if (is_flat(last, points[first], points[first + 1], noise.rounding)) {
            first++;
        } else {
            break;
        }
    }
    memmove(points, points + first, (end - first) * sizeof *points);
    return end - first;
}
