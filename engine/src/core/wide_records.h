/// Gathers and scatters the 16-byte records of the bodies and contacts that are in the lanes of a `wide`.
#ifndef ORRERY_CORE_WIDE_RECORDS_H
#define ORRERY_CORE_WIDE_RECORDS_H

#include <string.h>

#include "core/wide.h"

ORR_INLINE orr_vec2 offset_between(const char *pos, uint32_t a, uint32_t b) {
    return vec_of(pos_sub(*(const orr_pos *)(pos + b), *(const orr_pos *)(pos + a)));
}

/// One 16-byte record from each of WIDTH places, as they lie in memory. Transposing turns rows into a wide_record, and
/// back. Each `index` below lists byte offsets.
typedef wide_record wide_rows;

#if WIDTH == 1

ORR_INLINE wide_rows wide_load(const void *records, const uint32_t *index) {
    wide_rows rows;
    memcpy(&rows, (const char *)records + *index, sizeof rows);
    return rows;
}

/// Loads the `nth` record of each lane's own list.
ORR_INLINE wide_rows wide_load_each(const orr_quad *const *lists, uint32_t nth) {
    wide_rows rows;
    memcpy(&rows, *lists + nth, sizeof rows);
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

#if WIDTH == 8
#define WIDE_SHUFFLE(a, b, i, j, k, l) _mm256_shuffle_ps(a, b, (i) | (j) << 2 | (k) << 4 | (l) << 6)

ORR_INLINE wide wide_load_row(const char *records, const uint32_t *index) {
    return _mm256_loadu2_m128((const float *)(records + index[4]), (const float *)(records + index[0]));
}

ORR_INLINE wide wide_load_row_of(const orr_quad *const *lists, uint32_t nth) {
    return _mm256_loadu2_m128((const float *)(lists[4] + nth), (const float *)(lists[0] + nth));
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
#ifdef __wasm_simd128__
// A browser has a single instruction for only some shuffles, and takes a dozen for others. The compiler does not know
// which, and would merge the first kind into the second, but it leaves this builtin as it is written.
typedef signed char wide_bytes __attribute__((vector_size(16)));
#define BYTES_OF(lane) 4 * (lane), 4 * (lane) + 1, 4 * (lane) + 2, 4 * (lane) + 3
#define WIDE_PICK(a, b, i, j, k, l)                                                                                    \
    ((wide)__builtin_wasm_shuffle_i8x16((wide_bytes)(a), (wide_bytes)(b), BYTES_OF(i), BYTES_OF(j), BYTES_OF(k),       \
                                        BYTES_OF(l)))
#define WIDE_SHUFFLE(a, b, i, j, k, l) WIDE_PICK(a, b, i, j, (k) + 4, (l) + 4)
#else
#define WIDE_SHUFFLE(a, b, i, j, k, l) ((wide){(a)[i], (a)[j], (b)[k], (b)[l]})
#endif

ORR_INLINE wide wide_load_row(const char *records, const uint32_t *index) {
    return *(const wide *)(records + *index);
}

ORR_INLINE wide wide_load_row_of(const orr_quad *const *lists, uint32_t nth) {
    return lists[0][nth];
}
ORR_INLINE void wide_store_row(char *records, const uint32_t *index, wide row) {
    *(wide *)(records + *index) = row;
}

ORR_INLINE wide wide_offset_row(const char *pos, const uint32_t *a, const uint32_t *b) {
#ifdef __wasm_simd128__
#define OFFSET(i) wasm_f32x4_demote_f64x2_zero(wasm_f64x2_sub(wasm_v128_load(pos + b[i]), wasm_v128_load(pos + a[i])))
    return WIDE_SHUFFLE(OFFSET(0), OFFSET(1), 0, 1, 0, 1);
#undef OFFSET
#else
    const orr_vec2 first = offset_between(pos, a[0], b[0]);
    const orr_vec2 second = offset_between(pos, a[1], b[1]);
    return (wide){first.x, first.y, second.x, second.y};
#endif
}
#endif

/// Swaps rows and columns within each group of four lanes.
ORR_INLINE wide_record wide_transpose(wide_rows rows) {
#ifdef __wasm_simd128__
    const wide a = WIDE_PICK(rows.x, rows.z, 0, 4, 1, 5);
    const wide b = WIDE_PICK(rows.y, rows.w, 0, 4, 1, 5);
    const wide c = WIDE_PICK(rows.x, rows.z, 2, 6, 3, 7);
    const wide d = WIDE_PICK(rows.y, rows.w, 2, 6, 3, 7);
    return (wide_record){WIDE_PICK(a, b, 0, 4, 1, 5), WIDE_PICK(a, b, 2, 6, 3, 7), WIDE_PICK(c, d, 0, 4, 1, 5),
                         WIDE_PICK(c, d, 2, 6, 3, 7)};
#else
    const wide a = WIDE_SHUFFLE(rows.x, rows.y, 0, 1, 0, 1);
    const wide b = WIDE_SHUFFLE(rows.z, rows.w, 0, 1, 0, 1);
    const wide c = WIDE_SHUFFLE(rows.x, rows.y, 2, 3, 2, 3);
    const wide d = WIDE_SHUFFLE(rows.z, rows.w, 2, 3, 2, 3);
    return (wide_record){WIDE_SHUFFLE(a, b, 0, 2, 0, 2), WIDE_SHUFFLE(a, b, 1, 3, 1, 3), WIDE_SHUFFLE(c, d, 0, 2, 0, 2),
                         WIDE_SHUFFLE(c, d, 1, 3, 1, 3)};
#endif
}

ORR_INLINE wide_rows wide_load(const void *records, const uint32_t *index) {
    return (wide_rows){wide_load_row(records, index), wide_load_row(records, index + 1),
                       wide_load_row(records, index + 2), wide_load_row(records, index + 3)};
}

ORR_INLINE wide_rows wide_load_each(const orr_quad *const *lists, uint32_t nth) {
    return (wide_rows){wide_load_row_of(lists, nth), wide_load_row_of(lists + 1, nth), wide_load_row_of(lists + 2, nth),
                       wide_load_row_of(lists + 3, nth)};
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
#if WIDTH == 4
    const wide row = {x, y, z, w};
    return (wide_rows){row, row, row, row};
#else
    return wide_transpose((wide_record){wide_of(x), wide_of(y), wide_of(z), wide_of(w)});
#endif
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

#endif
