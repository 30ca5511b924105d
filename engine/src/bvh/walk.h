/// A depth-first traversal of the BVH, which tests eight AABBs at a time.
#ifndef ORRERY_BVH_WALK_H
#define ORRERY_BVH_WALK_H

#include "bvh/bvh.h"
#include "core/wide.h"

/// Returns a bit for each of a node's AABBs that overlaps `aabb`.
ORR_INLINE unsigned node_overlaps(const orr_bvh_node *node, orr_aabb aabb) {
    unsigned bits = 0;
#pragma GCC unroll 2
    FOR_LANES {
        const wide *side = (const wide *)&node->side[0][lane];
        const size_t next = 8 / WIDTH;
        const wide_mask meets = (side[0] <= -aabb[2]) & (side[next] <= -aabb[3]) & (side[2 * next] <= -aabb[0]) &
                                (side[3 * next] <= -aabb[1]);
        bits |= wide_bits(meets) << lane;
    }
    return bits;
}

/// A stack of the nodes yet to be opened. Each entry is the node's index in its level, times 16, plus the level.
typedef struct walk {
    uint32_t waiting[8 * ORR_BVH_LEVELS_MAX];
    uint32_t count;
} walk;

ORR_INLINE void walk_begin(walk *self, const orr_bvh *bvh) {
    self->waiting[0] = bvh->levels - 1;
    self->count = 1;
}

ORR_INLINE void walk_into(walk *self, uint32_t level, uint32_t index, unsigned children) {
    while (children != 0) self->waiting[self->count++] = (index * 8 + take_bit(&children)) * 16 + level - 1;
}

/// Finds the next node of level `goal` whose AABB overlaps `aabb`. The root always counts. Leaves are level 0.
ORR_INLINE bool walk_to(walk *self, const orr_bvh *bvh, uint32_t goal, orr_aabb aabb, uint32_t *index) {
    while (self->count > 0) {
        const uint32_t level = self->waiting[--self->count] % 16;
        *index = self->waiting[self->count] / 16;
        if (level == goal) return true;
        walk_into(self, level, *index, node_overlaps(&bvh->nodes[bvh->level_start[level] + *index], aabb));
    }
    return false;
}

#endif
