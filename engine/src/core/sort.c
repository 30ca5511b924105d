#include "core/sort.h"

#include <assert.h>
#include <string.h>

#include "core/math.h"

enum { DIGIT_BITS_MAX = 12, FEW_KEYS = 32 };

static void insertion_sort(uint64_t *keys, uint32_t count, uint64_t mask) {
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t place = i;
        for (; place > 0 && (keys[place - 1] & mask) > (key & mask); place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void counting_sort(const uint64_t *from, uint64_t *to, uint32_t count, unsigned shift, unsigned bits) {
    uint32_t start[1u << DIGIT_BITS_MAX];
    const uint32_t digits = 1u << bits;
    memset(start, 0, digits * sizeof *start);
    for (uint32_t i = 0; i < count; i++) start[(from[i] >> shift) & (digits - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < digits; digit++) {
        const uint32_t size = start[digit];
        start[digit] = total;
        total += size;
    }
    for (uint32_t i = 0; i < count; i++) to[start[(from[i] >> shift) & (digits - 1)]++] = from[i];
}

void orr_sort(uint64_t *keys, uint64_t *spare, uint32_t count, unsigned low, unsigned high) {
    assert(low < high && high <= 64);
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count, (UINT64_MAX >> (64 - (high - low))) << low);
        return;
    }
    const unsigned widest = count < 1024 ? 8 : DIGIT_BITS_MAX;
    uint64_t *from = keys;
    uint64_t *to = spare;
    for (unsigned rounds = (high - low + widest - 1) / widest; rounds > 0; rounds--) {
        const unsigned bits = (high - low) / rounds;
        counting_sort(from, to, count, low, bits);
        low += bits;
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
}

// Moving b up against a leaves fewer digits to sort by.
void orr_sort_pairs(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t most) {
    const unsigned bits = bits_for(most);
    const uint64_t high_half = (uint64_t)UINT32_MAX << 32;
    for (uint32_t i = 0; i < count; i++) keys[i] = (keys[i] & high_half) | (uint32_t)keys[i] << (32 - bits);
    orr_sort(keys, spare, count, 32 - bits, 32 + bits);
    for (uint32_t i = 0; i < count; i++) keys[i] = (keys[i] & high_half) | (uint32_t)keys[i] >> (32 - bits);
}

uint32_t orr_unique(uint64_t *keys, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept == 0 || keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    }
    return kept;
}
