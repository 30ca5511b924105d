/// Finds the boxes that meet, eight against eight, and judges the pairs.
#ifndef ORRERY_KERNEL_FIND_PAIRS_H
#define ORRERY_KERNEL_FIND_PAIRS_H

#include "bvh/walk.h"
#include "kernel/collide_circles.h"

/// Bit 8 i + j is set if box i of `own` meets box j of `other`.
ORR_INLINE uint64_t nodes_meet(const orr_node *own, const orr_node *other) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) bits |= (uint64_t)node_meets(other, orr_node_box(own, i)) << 8 * i;
    return bits;
}

/// In the layout of nodes_meet: the pairs in which either body is a seeker.
ORR_INLINE uint64_t sought_pairs(uint8_t own, uint8_t other) {
    const uint64_t each_byte = 0x0101010101010101u;
    const uint64_t own_bit_in_each_byte = own * each_byte & 0x8040201008040201u;
    const uint64_t own_rows = (((own_bit_in_each_byte + 0x7F * each_byte) >> 7) & each_byte) * 0xFF;
    return own_rows | other * each_byte;
}

#define ABOVE_DIAGONAL 0x0080C0E0F0F8FCFEu
#define DIAGONAL 0x8040201008040201u

typedef struct pair_list {
    uint64_t *at;
    uint32_t count, room;
} pair_list;

ORR_INLINE void pair_leaves(const orr_tree *tree, uint32_t own, uint32_t other, pair_list *list) {
    uint64_t found = nodes_meet(&tree->nodes[own], &tree->nodes[other]);
    found &= sought_pairs(tree->seekers[own], tree->seekers[other]) & (other == own ? ABOVE_DIAGONAL : UINT64_MAX);
    const uint32_t *own_slots = tree->slot_at + 8 * (size_t)own;
    const uint32_t *other_slots = tree->slot_at + 8 * (size_t)other;
    for (; found != 0; found &= found - 1, list->count++) {
        const uint32_t bit = (uint32_t)__builtin_ctzll(found);
        const uint32_t a = own_slots[bit / 8];
        const uint32_t b = other_slots[bit % 8];
        if (list->count < list->room) list->at[list->count] = (uint64_t)minu(a, b) << 32 | maxu(a, b);
    }
}

/// A bit for each leaf of a twig that has a seeker.
ORR_INLINE uint8_t seeking_leaves(const orr_tree *tree, uint32_t twig) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7Fu;
    uint64_t bytes;
    memcpy(&bytes, tree->seekers + 8 * (size_t)twig, sizeof bytes);
    return (uint8_t)(((((bytes & low_bits) + low_bits) | bytes) & ~low_bits) * 0x0002040810204081u >> 56);
}

// A twig is a node just above the leaves. Of two that both have seekers, the first takes the pair.
static uint32_t find_pairs(const orr_tree *shared, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t room,
                           uint32_t most) {
    const orr_tree tree = *shared;
    const orr_node *twigs = &tree.nodes[tree.level_start[1]];
    pair_list list = {pairs, 0, room};
    for (uint32_t own = first; own < last; own++) {
        const uint8_t seeking = seeking_leaves(&tree, own);
        if (seeking == 0) continue;
        const orr_box box =
            tree.levels > 2 ? orr_node_box(&tree.nodes[tree.level_start[2] + own / 8], own % 8) : ORR_BOX_EMPTY;
        walk down;
        walk_begin(&down, &tree);
        for (uint32_t other; list.count <= most && walk_to(&down, &tree, 1, box, &other);) {
            const uint8_t other_seeking = seeking_leaves(&tree, other);
            if (other < own && other_seeking != 0) continue;
            uint64_t leaves = nodes_meet(&twigs[own], &twigs[other]) & sought_pairs(seeking, other_seeking);
            if (other == own) leaves &= ABOVE_DIAGONAL | DIAGONAL;
            for (; leaves != 0; leaves &= leaves - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctzll(leaves);
                pair_leaves(&tree, 8 * own + bit / 8, 8 * other + bit % 8, &list);
            }
        }
    }
    return list.count;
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
        verdicts[i] = (orr_verdict){(uint8_t)near, (uint8_t)buried, .count = (uint8_t)__builtin_popcount(near)};
    }
}

#endif
