/// Finds the pairs of AABBs that overlap, eight against eight, and tests pairs as circles.
#ifndef ORRERY_KERNEL_FIND_PAIRS_H
#define ORRERY_KERNEL_FIND_PAIRS_H

#include "bvh/walk.h"
#include "kernel/collide_circles.h"
#include "kernel/query_bvh.h"

/// Returns a mask in which bit 8 i + j is set if AABB i of `own` overlaps AABB j of `other`.
ORR_INLINE uint64_t nodes_overlap(const orr_bvh_node *own, const orr_bvh_node *other) {
    uint64_t bits = 0;
    FOR_LANES {
        const wide *side = (const wide *)&other->side[0][lane];
        const size_t next = 8 / WIDTH;
        const wide limits[] = {-side[2 * next], -side[3 * next], -side[0], -side[next]};
#pragma GCC unroll 8
        for (uint32_t i = 0; i < 8; i++) {
            const wide_mask meets = (own->side[0][i] <= limits[0]) & (own->side[1][i] <= limits[1]) &
                                    (own->side[2][i] <= limits[2]) & (own->side[3][i] <= limits[3]);
            bits |= (uint64_t)wide_bits(meets) << (8 * i + lane);
        }
    }
    return bits;
}

/// Returns, in the layout of nodes_overlap, the pairs in which either body has its bit in `query_masks`.
ORR_INLINE uint64_t wanted_pairs(uint8_t own, uint8_t other) {
    const uint64_t each_byte = 0x0101010101010101u;
    const uint64_t own_bit_in_each_byte = own * each_byte & 0x8040201008040201u;
    const uint64_t own_rows = (((own_bit_in_each_byte + 0x7F * each_byte) >> 7) & each_byte) * 0xFF;
    return own_rows | other * each_byte;
}

#define ABOVE_DIAGONAL 0x0080C0E0F0F8FCFEu
#define DIAGONAL 0x8040201008040201u

enum { MEETINGS_MAX = 128 };

/// Two leaves, and the pairs of their bodies that were found, in the layout of nodes_overlap.
typedef struct meeting {
    uint64_t found;
    uint32_t own, other;
} meeting;

/// The leaves that meet are gathered first, then tested, and then their pairs are written. Each of those is one long
/// loop, where a loop for each meeting would end in a mispredicted branch.
typedef struct pair_list {
    uint64_t *at;
    uint32_t count, capacity;
    uint32_t meeting_count;
    meeting meetings[MEETINGS_MAX + 64];
} pair_list;

/// Keeps the meetings that have any pair, and puts an empty one after them. @return The number of pairs.
ORR_INLINE uint32_t test_meetings(const orr_bvh *bvh, pair_list *list) {
    uint32_t kept = 0;
    uint32_t pairs = 0;
    for (uint32_t i = 0, count = list->meeting_count; i < count; i++) {
        const uint32_t own = list->meetings[i].own;
        const uint32_t other = list->meetings[i].other;
        const uint64_t found = nodes_overlap(&bvh->nodes[own], &bvh->nodes[other]) &
                               wanted_pairs(bvh->query_masks[own], bvh->query_masks[other]) &
                               (ABOVE_DIAGONAL | -(uint64_t)(other != own));
        list->meetings[kept] = (meeting){found, own, other};
        kept += found != 0;
        pairs += count_bits(found);
    }
    list->meetings[kept] = (meeting){0};
    return pairs;
}

static void write_pairs(const orr_bvh *bvh, pair_list *list) {
    const uint32_t first = list->count;
    list->count += test_meetings(bvh, list);
    list->meeting_count = 0;
    if (list->count > list->capacity) return;
    const uint32_t *slot_at = bvh->slot_at;
    const meeting *now = list->meetings;
    uint64_t found = now->found;
    for (uint64_t *key = list->at + first, *end = list->at + list->count; key < end; key++) {
        const uint32_t bit = (uint32_t)__builtin_ctzll(found);
        const uint64_t a = slot_at[8 * now->own + bit / 8];
        const uint64_t b = slot_at[8 * now->other + bit % 8];
        const uint64_t one_way = a << 32 | b;
        const uint64_t other_way = b << 32 | a;
        *key = one_way < other_way ? one_way : other_way;
        found &= found - 1;
        const uint64_t is_done = found == 0;
        found |= now[1].found & -is_done;
        now += is_done;
    }
}

/// Returns a bit for each leaf of a branch that has a body whose pairs are wanted.
ORR_INLINE uint8_t querying_leaves(const orr_bvh *bvh, uint32_t branch) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7Fu;
    uint64_t bytes;
    memcpy(&bytes, bvh->query_masks + 8 * (size_t)branch, sizeof bytes);
    return (uint8_t)(((((bytes & low_bits) + low_bits) | bytes) & ~low_bits) * 0x0002040810204081u >> 56);
}

// A branch is a node just above the leaves. When two branches both want pairs, the first finds those between them.
static uint32_t find_pairs(const orr_bvh *shared, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t capacity,
                           uint32_t most) {
    const orr_bvh bvh = *shared;
    const orr_bvh_node *branches = &bvh.nodes[bvh.level_start[1]];
    pair_list list;
    list.at = pairs;
    list.capacity = capacity;
    list.count = list.meeting_count = 0;
    for (uint32_t own = first; own < last; own++) {
        const uint8_t querying = querying_leaves(&bvh, own);
        if (querying == 0) continue;
        const orr_aabb aabb =
            bvh.levels > 2 ? orr_node_aabb(&bvh.nodes[bvh.level_start[2] + own / 8], own % 8) : ORR_AABB_EMPTY;
        walk down;
        walk_begin(&down, &bvh);
        for (uint32_t other; list.count <= most && walk_to(&down, &bvh, 1, aabb, &other);) {
            const uint8_t other_querying = querying_leaves(&bvh, other);
            if (other < own && other_querying != 0) continue;
            uint64_t leaves = nodes_overlap(&branches[own], &branches[other]) & wanted_pairs(querying, other_querying);
            if (other == own) leaves &= ABOVE_DIAGONAL | DIAGONAL;
            for (; leaves != 0; leaves &= leaves - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctzll(leaves);
                list.meetings[list.meeting_count++] = (meeting){0, 8 * own + bit / 8, 8 * other + bit % 8};
            }
            if (list.meeting_count >= MEETINGS_MAX) write_pairs(&bvh, &list);
        }
    }
    write_pairs(&bvh, &list);
    return list.count;
}

static void test_pairs(const orr_solver *shared, const uint64_t *pairs, orr_circle_tests *circle_tests,
                       uint32_t count) {
    const orr_solver solver = *shared;
    for (uint32_t i = 0; i < count; i++, pairs += 8) {
        const pair_refs refs = refs_of(pairs);
        unsigned near = 0;
        unsigned deep = 0;
        FOR_LANES {
            const circle_test found = test_circles(&solver, refs.a + lane, refs.b + lane);
            near |= wide_bits(found.near) << lane;
            deep |= wide_bits(found.deep) << lane;
        }
        circle_tests[i] = (orr_circle_tests){(uint8_t)near, (uint8_t)deep, .count = (uint8_t)__builtin_popcount(near)};
    }
}

#endif
