// Decides when the BVH is built anew from the AABBs of all bodies.
#include "broad_phase/broad_phase.h"

void orr_rebuild_bvh_if_needed(orr_world *world) {
    orr_bvh *bvh = &world->bvh;
    if (!bvh->stale && bvh->misplaced <= 64 + bvh->count / 64) return;
    orr_bvh_build(bvh, world->derived.aabb, world->state.slot_count, world->memory.slots, world->scratch.longs2,
                  world->scratch.longs);
    world->pair_cache->stale = true;
}
