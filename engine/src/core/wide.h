/// `wide` is a SIMD vector of as many floats as the target works on at once. Each operation here is exact in IEEE
/// arithmetic and the same for every lane, so every width gives the same bits. The kernel uses no intrinsic outside
/// this file.
#ifndef ORRERY_CORE_WIDE_H
#define ORRERY_CORE_WIDE_H

#include <string.h>

#include "core/math.h"

#if defined(ORR_WIDE_SCALAR) || !(defined(__SSE2__) || defined(__aarch64__))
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
#else
#include <arm_neon.h>
#endif
typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_mask __attribute__((vector_size(4 * WIDTH)));
#endif

#define ORR_INLINE static inline __attribute__((always_inline))

/// Names the lanes of an array of eight floats that start at the variable `lane`.
#define LANES(array) (*(wide *)&(array)[lane])
#define FOR_LANES for (unsigned lane = 0; lane < 8; lane += WIDTH)

typedef struct wide_vec {
    wide x, y;
} wide_vec;

ORR_INLINE orr_vec2 offset_between(const char *pos, uint32_t a, uint32_t b) {
    return vec_of(pos_sub(*(const orr_pos *)(pos + b), *(const orr_pos *)(pos + a)));
}

/// One 16-byte record from each of WIDTH places, field by field. Each `index` below lists byte offsets.
typedef struct wide_record {
    wide x, y, z, w;
} wide_record;

/// The same records as they lie in memory. Transposing turns either into the other.
typedef wide_record wide_rows;

#if WIDTH == 1

ORR_INLINE wide wide_of(float x) {
    return x;
}
ORR_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return mask ? yes : no;
}
ORR_INLINE wide_mask wide_not(wide_mask mask) {
    return !mask;
}
ORR_INLINE wide wide_sqrt(wide x) {
    return sqrtf(x);
}
ORR_INLINE wide wide_abs(wide x) {
    return fabsf(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)mask;
}

ORR_INLINE wide_rows wide_load(const void *records, const uint32_t *index) {
    wide_rows rows;
    memcpy(&rows, (const char *)records + *index, sizeof rows);
    return rows;
}

ORR_INLINE void wide_store(void *records, const uint32_t *index, wide_rows rows) {
    memcpy((char *)records + *index, &rows, sizeof rows);
}

ORR_INLINE wide_record wide_transpose(wide_rows rows) {
    return rows;
}

/// Returns the bits of the low and the high half of each key.
ORR_INLINE wide_vec wide_halves(const uint64_t *keys) {
    wide_vec halves;
    memcpy(&halves, keys, sizeof halves);
    return halves;
}

/// Reads the bits of each lane as a slot, and writes its byte offset. See orr_ref_of.
ORR_INLINE void wide_store_refs(uint32_t *refs, wide slots) {
    memcpy(refs, &slots, sizeof slots);
    *refs *= 16;
}

ORR_INLINE wide_vec wide_offsets(const void *pos, const uint32_t *a, const uint32_t *b) {
    const orr_vec2 offset = offset_between(pos, *a, *b);
    return (wide_vec){offset.x, offset.y};
}

#else

ORR_INLINE wide wide_of(float x) {
    return x - (wide){0};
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
#define WIDE_SHUFFLE(a, b, i, j, k, l) _mm256_shuffle_ps(a, b, (i) | (j) << 2 | (k) << 4 | (l) << 6)

ORR_INLINE wide wide_load_row(const char *records, const uint32_t *index) {
    return _mm256_loadu2_m128((const float *)(records + index[4]), (const float *)(records + index[0]));
}

ORR_INLINE void wide_store_row(char *records, const uint32_t *index, wide row) {
    _mm256_storeu2_m128((float *)(records + index[4]), (float *)(records + index[0]), row);
}

/// Returns the offsets of lanes 0, 1, 4 and 5, each as x and y.
ORR_INLINE wide wide_offset_row(const char *pos, const uint32_t *a, const uint32_t *b) {
#define TWO(index, i) _mm256_loadu2_m128d((const double *)(pos + (index)[(i) + 1]), (const double *)(pos + (index)[i]))
    return _mm256_set_m128(_mm256_cvtpd_ps(TWO(b, 4) - TWO(a, 4)), _mm256_cvtpd_ps(TWO(b, 0) - TWO(a, 0)));
#undef TWO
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
#else
ORR_INLINE wide wide_sqrt(wide x) {
    return vsqrtq_f32(x);
}
ORR_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)vaddvq_s32(mask & (wide_mask){1, 2, 4, 8});
}
#endif
#define WIDE_SHUFFLE(a, b, i, j, k, l) ((wide){(a)[i], (a)[j], (b)[k], (b)[l]})

ORR_INLINE wide wide_load_row(const char *records, const uint32_t *index) {
    return *(const wide *)(records + *index);
}

ORR_INLINE void wide_store_row(char *records, const uint32_t *index, wide row) {
    *(wide *)(records + *index) = row;
}

ORR_INLINE wide wide_offset_row(const char *pos, const uint32_t *a, const uint32_t *b) {
    const orr_vec2 first = offset_between(pos, a[0], b[0]);
    const orr_vec2 second = offset_between(pos, a[1], b[1]);
    return (wide){first.x, first.y, second.x, second.y};
}
#endif

/// Swaps rows and columns within each group of four lanes.
ORR_INLINE wide_record wide_transpose(wide_rows rows) {
    const wide a = WIDE_SHUFFLE(rows.x, rows.y, 0, 1, 0, 1);
    const wide b = WIDE_SHUFFLE(rows.z, rows.w, 0, 1, 0, 1);
    const wide c = WIDE_SHUFFLE(rows.x, rows.y, 2, 3, 2, 3);
    const wide d = WIDE_SHUFFLE(rows.z, rows.w, 2, 3, 2, 3);
    return (wide_record){WIDE_SHUFFLE(a, b, 0, 2, 0, 2), WIDE_SHUFFLE(a, b, 1, 3, 1, 3), WIDE_SHUFFLE(c, d, 0, 2, 0, 2),
                         WIDE_SHUFFLE(c, d, 1, 3, 1, 3)};
}

ORR_INLINE wide_rows wide_load(const void *records, const uint32_t *index) {
    return (wide_rows){wide_load_row(records, index), wide_load_row(records, index + 1),
                       wide_load_row(records, index + 2), wide_load_row(records, index + 3)};
}

ORR_INLINE void wide_store(void *records, const uint32_t *index, wide_rows rows) {
    wide_store_row(records, index, rows.x);
    wide_store_row(records, index + 1, rows.y);
    wide_store_row(records, index + 2, rows.z);
    wide_store_row(records, index + 3, rows.w);
}

ORR_INLINE wide_vec wide_halves(const uint64_t *keys) {
    static const uint32_t places[] = {0, 8, 16, 24, 32, 40, 48, 56};
    const wide low = wide_load_row((const char *)keys, places);
    const wide high = wide_load_row((const char *)keys, places + 2);
    return (wide_vec){WIDE_SHUFFLE(low, high, 0, 2, 0, 2), WIDE_SHUFFLE(low, high, 1, 3, 1, 3)};
}

ORR_INLINE void wide_store_refs(uint32_t *refs, wide slots) {
    const wide_mask times_16 = (wide_mask)slots << 4;
    memcpy(refs, &times_16, sizeof times_16);
}

/// Returns the offset from each position a to each position b, subtracted as doubles and then rounded.
ORR_INLINE wide_vec wide_offsets(const void *pos, const uint32_t *a, const uint32_t *b) {
    const wide low = wide_offset_row(pos, a, b);
    const wide high = wide_offset_row(pos, a + 2, b + 2);
    return (wide_vec){WIDE_SHUFFLE(low, high, 0, 2, 0, 2), WIDE_SHUFFLE(low, high, 1, 3, 1, 3)};
}

#endif

ORR_INLINE wide_record wide_gather(const void *records, const uint32_t *index) {
    return wide_transpose(wide_load(records, index));
}
ORR_INLINE void wide_scatter(void *records, const uint32_t *index, wide_record value) {
    wide_store(records, index, wide_transpose(value));
}
ORR_INLINE wide_rows rows_add(wide_rows a, wide_rows b) {
    return (wide_rows){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
ORR_INLINE wide_rows rows_sub(wide_rows a, wide_rows b) {
    return (wide_rows){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

ORR_INLINE wide_rows rows_mul(wide_rows a, wide_rows b) {
    return (wide_rows){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

/// Returns rows that have the same record in every lane.
ORR_INLINE wide_rows rows_of(float x, float y, float z, float w) {
    return wide_transpose((wide_record){wide_of(x), wide_of(y), wide_of(z), wide_of(w)});
}

// ROWS_MIX makes each record from fields i and j of `a`, then fields k and l of `b`.
#if WIDTH == 1
#define FIELD_OF(rows, i) ((i) == 0 ? (rows).x : (i) == 1 ? (rows).y : (i) == 2 ? (rows).z : (rows).w)
#define ROWS_MIX(a, b, i, j, k, l) ((wide_rows){FIELD_OF(a, i), FIELD_OF(a, j), FIELD_OF(b, k), FIELD_OF(b, l)})
#else
#define ROWS_MIX(a, b, i, j, k, l)                                                                                     \
    ((wide_rows){WIDE_SHUFFLE((a).x, (b).x, i, j, k, l), WIDE_SHUFFLE((a).y, (b).y, i, j, k, l),                       \
                 WIDE_SHUFFLE((a).z, (b).z, i, j, k, l), WIDE_SHUFFLE((a).w, (b).w, i, j, k, l)})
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
#else
ORR_INLINE wide wide_min(wide a, wide b) {
    return wide_select(a < b, a, b);
}
ORR_INLINE wide wide_max(wide a, wide b) {
    return wide_select(a > b, a, b);
}
#endif

#if WIDTH == 1
ORR_INLINE wide wide_keep(wide_mask mask, wide x) {
    return mask ? x : 0.0f;
}
#else
ORR_INLINE wide wide_keep(wide_mask mask, wide x) {
    return (wide)(mask & (wide_mask)x);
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
