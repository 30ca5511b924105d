/// Small vector algebra, and the elementary functions whose bits must not depend on the C library.
#ifndef ORRERY_CORE_MATH_H
#define ORRERY_CORE_MATH_H

#include <math.h>
#include <string.h>

#include <orrery/orrery.h>

#define ORR_PI 3.14159265358979323846

/// Four floats that are loaded, added and stored as one.
typedef float orr_quad __attribute__((vector_size(16)));
typedef int32_t orr_quad_mask __attribute__((vector_size(16)));

/// A rotation as a cosine and a sine.
typedef struct orr_rot {
    double cos, sin;
} orr_rot;

orr_rot orr_make_rot(double angle);

/// Returns the angle of the same direction in (-pi, pi].
float orr_wrap_angle(double angle);

/// Returns e to the power of -x, for x of 0 or more.
double orr_exp_neg(double x);

static inline float minf(float a, float b) {
    return a < b ? a : b;
}
static inline float maxf(float a, float b) {
    return a > b ? a : b;
}
static inline float clampf(float x, float low, float high) {
    return minf(maxf(x, low), high);
}
static inline double mind(double a, double b) {
    return a < b ? a : b;
}
static inline double maxd(double a, double b) {
    return a > b ? a : b;
}
static inline double clampd(double x, double low, double high) {
    return mind(maxd(x, low), high);
}
static inline uint32_t minu(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}
static inline uint32_t maxu(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/// Returns the number of bits needed to write any value up to `most`.
static inline unsigned bits_for(uint32_t most) {
    return 32u - (unsigned)__builtin_clz(most | 1u);
}

static inline orr_vec2 vec_add(orr_vec2 a, orr_vec2 b) {
    return (orr_vec2){a.x + b.x, a.y + b.y};
}
static inline orr_vec2 vec_sub(orr_vec2 a, orr_vec2 b) {
    return (orr_vec2){a.x - b.x, a.y - b.y};
}
static inline orr_vec2 vec_scale(orr_vec2 a, float s) {
    return (orr_vec2){a.x * s, a.y * s};
}
static inline orr_vec2 vec_perp(orr_vec2 a) {
    return (orr_vec2){-a.y, a.x};
}
/// `by` is a cosine and a sine.
static inline orr_vec2 vec_rotate(orr_vec2 a, orr_vec2 by) {
    return (orr_vec2){by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y};
}
static inline float vec_dot(orr_vec2 a, orr_vec2 b) {
    return a.x * b.x + a.y * b.y;
}
static inline float vec_cross(orr_vec2 a, orr_vec2 b) {
    return a.x * b.y - a.y * b.x;
}
static inline float vec_length(orr_vec2 a) {
    return sqrtf(vec_dot(a, a));
}
static inline bool vec_is_zero(orr_vec2 a) {
    return a.x == 0.0f && a.y == 0.0f;
}

/// Returns `a`, shortened to `most` if it is longer.
static inline orr_vec2 vec_limit(orr_vec2 a, float most) {
    if (vec_dot(a, a) <= most * most) return a;
    const double scale = (double)most / sqrt((double)a.x * (double)a.x + (double)a.y * (double)a.y);
    return vec_scale(a, (float)(scale * (1.0 - 2e-7))); // Rounding must not leave it above the limit.
}

static inline orr_pos pos_of(orr_vec2 a) {
    return (orr_pos){(double)a.x, (double)a.y};
}
static inline orr_vec2 vec_of(orr_pos a) {
    return (orr_vec2){(float)a.x, (float)a.y};
}
static inline orr_pos pos_add(orr_pos a, orr_pos b) {
    return (orr_pos){a.x + b.x, a.y + b.y};
}
static inline orr_pos pos_sub(orr_pos a, orr_pos b) {
    return (orr_pos){a.x - b.x, a.y - b.y};
}
static inline orr_pos pos_scale(orr_pos a, double s) {
    return (orr_pos){a.x * s, a.y * s};
}
static inline orr_pos pos_step(orr_pos a, orr_pos along, double s) {
    return pos_add(a, pos_scale(along, s));
}
static inline orr_pos pos_perp(orr_pos a) {
    return (orr_pos){-a.y, a.x};
}
static inline double pos_dot(orr_pos a, orr_pos b) {
    return a.x * b.x + a.y * b.y;
}
static inline double pos_cross(orr_pos a, orr_pos b) {
    return a.x * b.y - a.y * b.x;
}
static inline double pos_length(orr_pos a) {
    return sqrt(pos_dot(a, a));
}

static inline orr_pos pos_rotate(orr_pos a, orr_rot by) {
    return (orr_pos){by.cos * a.x - by.sin * a.y, by.sin * a.x + by.cos * a.y};
}

static inline orr_pos pos_inv_rotate(orr_pos a, orr_rot by) {
    return pos_rotate(a, (orr_rot){by.cos, -by.sin});
}

/// An axis-aligned bounding box (AABB), as {min x, min y, -max x, -max y}: a union is then one minimum.
typedef orr_quad orr_aabb;

#define ORR_AABB_EMPTY ((orr_aabb){3e38f, 3e38f, 3e38f, 3e38f})

/// Returns a bit for each lane that is true.
static inline uint32_t quad_bits(orr_quad_mask mask) {
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((orr_quad)mask);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_bitmask_i32x4(mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static inline bool quad_all(orr_quad_mask mask) {
    return quad_bits(mask) == 15;
}

/// Returns whether two records of four floats are equal.
static inline bool orr_same_quads(const void *a, const void *b) {
    orr_quad both[2];
    memcpy(&both[0], a, sizeof *both);
    memcpy(&both[1], b, sizeof *both);
    return quad_all(both[0] == both[1]);
}

static inline bool quad_is_finite(orr_quad a) {
    return quad_all(a * 0.0f == 0.0f);
}

static inline orr_quad quad_min(orr_quad a, orr_quad b) {
#ifdef __SSE2__
    return __builtin_ia32_minps(a, b);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_pmin_f32x4(b, a);
#else
    const orr_quad_mask less = a < b;
    return (orr_quad)((less & (orr_quad_mask)a) | (~less & (orr_quad_mask)b));
#endif
}

static inline orr_quad quad_abs(orr_quad a) {
    return (orr_quad)((orr_quad_mask)a & INT32_MAX);
}

/// Grows an AABB by more than rounding to floats can have taken from it.
static inline orr_aabb aabb_padded(orr_aabb aabb) {
    return aabb - quad_abs(aabb) * 4e-7f;
}

static inline orr_aabb aabb_around(orr_pos centre, float radius) {
    const orr_vec2 at = vec_of(centre);
    return aabb_padded((orr_aabb){at.x, at.y, at.x, at.y} * (orr_quad){1.0f, 1.0f, -1.0f, -1.0f}) - radius * 1.000001f;
}

static inline orr_aabb aabb_union(orr_aabb a, orr_aabb b) {
    return quad_min(a, b);
}
static inline orr_aabb aabb_inflated(orr_aabb aabb, float by) {
    return aabb - by;
}

static inline orr_aabb aabb_between(orr_pos from, orr_pos to, float radius) {
    return aabb_union(aabb_around(from, radius), aabb_around(to, radius));
}

/// Returns the AABB of all that `aabb` passes through as it moves.
static inline orr_aabb aabb_swept(orr_aabb aabb, orr_vec2 move) {
    return aabb +
           quad_min((orr_quad){move.x, move.y, move.x, move.y} * (orr_quad){1.0f, 1.0f, -1.0f, -1.0f}, (orr_quad){0});
}

static inline bool aabb_contains(orr_aabb outer, orr_aabb inner) {
    return quad_all(outer <= inner);
}
static inline bool aabb_overlaps(orr_aabb a, orr_aabb b) {
    return quad_all(a <= -(orr_aabb){b[2], b[3], b[0], b[1]});
}
/// Returns how far apart two boxes are along the axis that parts them most.
static inline float aabb_gap(orr_aabb a, orr_aabb b) {
    const orr_quad gaps = a + (orr_aabb){b[2], b[3], b[0], b[1]};
    return maxf(maxf(gaps[0], gaps[1]), maxf(gaps[2], gaps[3]));
}

static inline uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline uint64_t orr_pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)a << 32 | b;
}

#endif
