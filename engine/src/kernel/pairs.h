/// Finds the boxes that meet, leaf against leaf, and judges the pairs.
#ifndef ORRERY_KERNEL_PAIRS_H
#define ORRERY_KERNEL_PAIRS_H

#include "nearness.h"
#include "walk.h"

/// Bit 8 i + j is set if box i of `own` meets box j of `other`.
ORR_INLINE uint64_t leaves_meet(const orr_node *own, const orr_node *other) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) bits |= (uint64_t)node_meets(other, orr_node_box(own, i)) << 8 * i;
    return bits;
}

/// In the layout of leaves_meet: the pairs in which either body is a seeker.
ORR_INLINE uint64_t sought_pairs(uint8_t own, uint8_t other) {
    const uint64_t each_byte = 0x0101010101010101u;
    const uint64_t own_bit_in_each_byte = own * each_byte & 0x8040201008040201u;
    const uint64_t own_rows = (((own_bit_in_each_byte + 0x7F * each_byte) >> 7) & each_byte) * 0xFF;
    return own_rows | other * each_byte;
}

static uint32_t find_pairs(const orr_tree *tree, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t room,
                           uint32_t most) {
    const uint64_t above_diagonal = 0x0080C0E0F0F8FCFEu;
    uint32_t count = 0;
    for (uint32_t own = first; own < last && count <= most; own++) {
        if (tree->seekers[own] == 0) continue;
        const orr_box box = orr_node_box(&tree->nodes[tree->level_start[1] + own / 8], own % 8);
        walk down;
        walk_begin(&down, tree);
        for (uint32_t other; walk_to_leaf(&down, tree, box, &other);) {
            if (other < own && tree->seekers[other] != 0) continue; // That leaf has had its turn.
            uint64_t found = leaves_meet(&tree->nodes[own], &tree->nodes[other]);
            found &= sought_pairs(tree->seekers[own], tree->seekers[other]);
            if (other == own) found &= above_diagonal;
            for (; found != 0; found &= found - 1, count++) {
                const uint32_t bit = (uint32_t)__builtin_ctzll(found);
                const uint32_t a = tree->slot_at[own * 8 + bit / 8];
                const uint32_t b = tree->slot_at[other * 8 + bit % 8];
                if (count < room) pairs[count] = (uint64_t)minu(a, b) << 32 | maxu(a, b);
            }
        }
    }
    return count;
}

static void judge_pairs(const orr_solver *shared, const uint64_t *pairs, orr_verdict *verdicts, uint32_t count) {
    const orr_solver solver = *shared;
    for (uint32_t i = 0; i < count; i++, pairs += 8) {
        const pair_refs refs = refs_of(pairs);
        unsigned near = 0;
        unsigned buried = 0;
        FOR_LANES {
            const nearness found = judge_circles(&solver, refs.a + lane, refs.b + lane);
            near |= wide_bits(found.near) << lane;
            buried |= wide_bits(found.buried) << lane;
        }
        verdicts[i] = (orr_verdict){(uint8_t)near, (uint8_t)buried};
    }
}

#endif
