/// A saved state names a body by its rank: its place among the bodies that exist. The index lives on the caller's
/// stack, so that saving and hashing write nothing to the world.
#ifndef ORRERY_SAVE_RANKS_H
#define ORRERY_SAVE_RANKS_H

#include "world/world.h"

enum { ORR_RANK_GROUPS = 1024 };

typedef struct orr_ranks {
    const uint64_t *removed_bits;             ///< NULL if no slot is removed, so that each rank is its slot.
    unsigned group_bits;                      ///< A group has 2 to this power words of `removed_bits`.
    uint32_t removed_before[ORR_RANK_GROUPS]; ///< The number of removed slots before each group.
} orr_ranks;

static inline void orr_index_ranks(const orr_world *world, orr_ranks *ranks) {
    ranks->removed_bits = NULL;
    ranks->group_bits = 0;
    if (world->state.slot_count == world->state.counts.bodies + 1) return;
    const uint32_t last_word = (world->state.slot_count - 1) / 64;
    ranks->removed_bits = world->derived.removed_bits;
    while (last_word >> ranks->group_bits >= ORR_RANK_GROUPS) ranks->group_bits++;
    for (uint32_t word = 0, removed = 0; word <= last_word; removed += count_bits(ranks->removed_bits[word++])) {
        if (word % (1u << ranks->group_bits) == 0) ranks->removed_before[word >> ranks->group_bits] = removed;
    }
}

static inline uint32_t orr_rank_of(const orr_ranks *ranks, uint32_t slot) {
    if (!ranks->removed_bits) return slot;
    const uint32_t group = slot / 64 >> ranks->group_bits;
    uint32_t removed = ranks->removed_before[group];
    for (uint32_t word = group << ranks->group_bits; word < slot / 64; word++)
        removed += count_bits(ranks->removed_bits[word]);
    return slot - removed - count_bits(ranks->removed_bits[slot / 64] & (((uint64_t)1 << slot % 64) - 1));
}

#endif
