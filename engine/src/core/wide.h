/// `wide` is a SIMD vector of as many floats as the target works on at once. Each operation here is exact in IEEE
/// arithmetic and the same for every lane, so every width gives the same bits. The kernel uses no intrinsic outside
/// this file and wide_records.h.
///
/// A file that defines ORR_WIDE_SCALAR or ORR_WIDE_DOUBLE first gets one float or one double instead. That is how a
/// formula that is written once serves both the kernel and the code that takes one pair at a time.
#ifndef ORRERY_CORE_WIDE_H
#define ORRERY_CORE_WIDE_H

#include "core/math.h"

#if defined(ORR_WIDE_DOUBLE)
#define WIDTH 1u
typedef double wide;
typedef int wide_mask;
#elif defined(ORR_WIDE_SCALAR) || !(defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))
#define WIDTH 1u
typedef float wide;
typedef int wide_mask;
#else
#ifdef __AVX2__
#define WIDTH 8u
#else
#define WIDTH 4u
#endif
#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#include <wasm_simd128.h>
#endif
typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_mask __attribute__((vector_size(4 * WIDTH)));
#endif

// Under ASan, or with no optimisation, forced inlining gains nothing and makes the kernel far slower to compile.
#if defined(__OPTIMIZE__) && !defined(ORR_UNDER_ASAN)
#define ORR_INLINE static inline __attribute__((always_inline))
#else
#define ORR_INLINE static inline
#endif

/// Names the lanes of an array of eight floats that start at the variable `lane`.
#define LANES(array) (*(wide *)&(array)[lane])
#define FOR_LANES for (unsigned lane = 0; lane < 8; lane += WIDTH)

#ifdef ORR_WIDE_DOUBLE
typedef orr_pos wide_vec;
#else
typedef struct wide_vec {
    wide x, y;
} wide_vec;
#endif

/// One record of four numbers in each lane, field by field.
typedef struct wide_record {
    wide x, y, z, w;
} wide_record;

#if WIDTH == 1

ORR_INLINE wide wide_of(float x) {
    return x;
}
ORR_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return mask ? yes : no;
}
ORR_INLINE wide wide_keep(wide_mask mask, wide x) {
    return mask ? x : 0.0f;
}
ORR_INLINE wide_mask wide_not(wide_mask mask) {
    return !mask;
}
ORR_INLINE wide wide_sqrt(wide x) {
    return _Generic(x, float : sqrtf, double : sqrt)(x);
}
ORR_INLINE wide wide_abs(wide x) {
    return _Generic(x, float : fabsf, double : fabs)(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)mask;
}

#else

ORR_INLINE wide wide_of(float x) {
    return x - (wide){0};
}
ORR_INLINE wide wide_keep(wide_mask mask, wide x) {
    return (wide)(mask & (wide_mask)x);
}
ORR_INLINE wide_mask wide_not(wide_mask mask) {
    return ~mask;
}
ORR_INLINE wide wide_abs(wide x) {
    return (wide)((wide_mask)x & INT32_MAX);
}

#if WIDTH == 8
ORR_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return _mm256_blendv_ps(no, yes, (wide)mask);
}
ORR_INLINE wide wide_sqrt(wide x) {
    return _mm256_sqrt_ps(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)_mm256_movemask_ps((wide)mask);
}
#else
ORR_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return (wide)((mask & (wide_mask)yes) | (~mask & (wide_mask)no));
}
#ifdef __SSE2__
ORR_INLINE wide wide_sqrt(wide x) {
    return _mm_sqrt_ps(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)_mm_movemask_ps((wide)mask);
}
#elif defined(__wasm_simd128__)
ORR_INLINE wide wide_sqrt(wide x) {
    return __builtin_wasm_sqrt_f32x4(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return quad_bits(mask);
}
#else
ORR_INLINE wide wide_sqrt(wide x) {
    return vsqrtq_f32(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)vaddvq_s32(mask & (wide_mask){1, 2, 4, 8});
}
#endif
#endif

#endif

// The x86 instructions are defined as this same comparison and choice.
#if WIDTH == 8
ORR_INLINE wide wide_min(wide a, wide b) {
    return _mm256_min_ps(a, b);
}
ORR_INLINE wide wide_max(wide a, wide b) {
    return _mm256_max_ps(a, b);
}
#elif WIDTH == 4 && defined(__SSE2__)
ORR_INLINE wide wide_min(wide a, wide b) {
    return _mm_min_ps(a, b);
}
ORR_INLINE wide wide_max(wide a, wide b) {
    return _mm_max_ps(a, b);
}
#elif WIDTH == 4 && defined(__wasm_simd128__)
// WebAssembly's are too, with the operands the other way round.
ORR_INLINE wide wide_min(wide a, wide b) {
    return __builtin_wasm_pmin_f32x4(b, a);
}
ORR_INLINE wide wide_max(wide a, wide b) {
    return __builtin_wasm_pmax_f32x4(b, a);
}
#else
ORR_INLINE wide wide_min(wide a, wide b) {
    return wide_select(a < b, a, b);
}
ORR_INLINE wide wide_max(wide a, wide b) {
    return wide_select(a > b, a, b);
}
#endif

ORR_INLINE wide wide_within(wide x, wide limit) {
    return wide_min(wide_max(x, -limit), limit);
}
ORR_INLINE wide wide_positive(wide x) {
    return wide_max(x, wide_of(0.0f));
}

/// Returns 1 / x, but 0 where x is 0 or too small to invert: padding lanes and coincident points give zero, not NaN.
ORR_INLINE wide wide_inverse(wide x) {
    return wide_keep(x > 1e-30f, 1.0f / x);
}

/// Takes the lowest set bit out of `*bits` and gives its number.
ORR_INLINE uint32_t take_bit(unsigned *bits) {
    const uint32_t lowest = (uint32_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

ORR_INLINE wide wide_dot(wide_vec a, wide_vec b) {
    return a.x * b.x + a.y * b.y;
}
ORR_INLINE wide_vec wide_sub(wide_vec a, wide_vec b) {
    return (wide_vec){a.x - b.x, a.y - b.y};
}
ORR_INLINE wide_vec wide_negate(wide_vec a) {
    return (wide_vec){-a.x, -a.y};
}
/// `by` is a cosine and a sine.
ORR_INLINE wide_vec wide_rotate(wide_vec a, wide_vec by) {
    return (wide_vec){by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y};
}
ORR_INLINE wide_vec wide_step(wide_vec a, wide_vec along, wide s) {
    return (wide_vec){a.x + along.x * s, a.y + along.y * s};
}
ORR_INLINE wide_vec wide_scale(wide_vec a, wide s) {
    return (wide_vec){a.x * s, a.y * s};
}
ORR_INLINE wide_vec wide_perp(wide_vec a) {
    return (wide_vec){-a.y, a.x};
}
ORR_INLINE wide_vec wide_select_vec(wide_mask mask, wide_vec yes, wide_vec no) {
    return (wide_vec){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y)};
}
ORR_INLINE wide wide_cross(wide_vec a, wide_vec b) {
    return a.x * b.y - a.y * b.x;
}

#endif
