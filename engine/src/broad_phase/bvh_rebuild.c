// Decides when the BVH is built anew from the AABBs of all bodies, and when its tail alone is sorted.
#include "broad_phase/broad_phase.h"

static bool is_disordered(uint64_t disorder, uint32_t count) {
    return disorder > ORR_DISORDER_LEAP * (uint64_t)(64 + count / 64);
}

void orr_rebuild_bvh_if_needed(orr_world *world) {
    orr_bvh *bvh = &world->bvh;
    if (!bvh->stale && !is_disordered(bvh->head_disorder, bvh->count)) {
        const uint32_t tail = bvh->count - bvh->tail_start;
        if (!is_disordered(bvh->tail_disorder, tail)) return;
        // Only a whole build moves the bodies that have come to rest to the head.
        if (tail < 2 * world->state.counts.awake + 256 + bvh->count / 64) {
            orr_bvh_sort_tail(bvh, world->scratch.longs2, world->scratch.longs);
            world->pair_cache->masks_stale = true;
            return;
        }
    }
    const orr_bvh_bodies bodies = {world->derived.aabb, world->state.flags, ORR_BODY_STATIC | ORR_BODY_ASLEEP,
                                   world->state.slot_count};
    bvh->search = world->kernel->query_bvh;
    orr_bvh_build(bvh, bodies, world->memory.slots, world->scratch.longs2, world->scratch.longs);
    world->pair_cache->stale = true;
}
