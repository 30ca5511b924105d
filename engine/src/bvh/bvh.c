// Changes the AABBs of the BVH while its order stays.
#include <assert.h>

#include "bvh/node.h"

void orr_bvh_put(orr_bvh *bvh, uint32_t slot, orr_aabb aabb) {
    if (bvh->stale) return;
    if (slot > bvh->count) {
        assert(slot == bvh->count + 1);
        bvh->slot_at[bvh->count] = slot;
        bvh->place_of[slot] = bvh->count++;
    }
    uint32_t index = bvh->place_of[slot];
    orr_node_set(&bvh->nodes[index / 8], index % 8, aabb);
    for (uint32_t level = 1; level < bvh->levels; level++) {
        index /= 8;
        orr_bvh_node *node = &bvh->nodes[bvh->level_start[level] + index / 8];
        const orr_aabb above = orr_node_aabb(node, index % 8);
        if (aabb_contains(above, aabb)) return;
        if (level == 1 && !aabb_overlaps(above, aabb)) {
            *(bvh->place_of[slot] < bvh->tail_start ? &bvh->head_disorder : &bvh->tail_disorder) += ORR_DISORDER_LEAP;
        }
        orr_node_set(node, index % 8, aabb_union(above, aabb));
    }
}

void orr_bvh_pop(orr_bvh *bvh, uint32_t slot) {
    if (bvh->stale) return;
    orr_bvh_put(bvh, slot, ORR_AABB_EMPTY);
    bvh->stale = bvh->place_of[slot] != --bvh->count;
    bvh->tail_start = minu(bvh->tail_start, bvh->count);
}

float orr_bvh_refit(orr_bvh *bvh) {
    float perimeter = 0.0f;
    uint32_t count = groups_of_eight(bvh->count);
    for (uint32_t level = 1; level < bvh->levels; level++, count = groups_of_eight(count)) {
        const orr_bvh_node *children = &bvh->nodes[bvh->level_start[level - 1]];
        orr_bvh_node *parents = &bvh->nodes[bvh->level_start[level]];
        for (uint32_t i = 0; i < count; i++) {
            if (level == 1 && !bvh->awake[i]) continue;
            const orr_aabb aabb = node_bounds(&children[i]);
            orr_node_set(&parents[i / 8], i % 8, aabb);
            if (level == 1) perimeter += half_perimeter(aabb);
        }
    }
    return perimeter;
}

void orr_bvh_refit_one(orr_bvh *bvh, uint32_t slot, orr_aabb aabb) {
    assert(!bvh->stale);
    uint32_t index = bvh->place_of[slot];
    for (uint32_t level = 0; level < bvh->levels; level++, index /= 8) {
        orr_bvh_node *node = &bvh->nodes[bvh->level_start[level] + index / 8];
        if (quad_all(orr_node_aabb(node, index % 8) == aabb) && level > 0) return;
        orr_node_set(node, index % 8, aabb);
        aabb = node_bounds(node);
    }
}

orr_aabb orr_bvh_bounds(const orr_bvh *bvh) {
    return node_bounds(&bvh->nodes[bvh->level_start[bvh->levels - 1]]);
}

typedef struct visit_call {
    orr_visitor *visit;
    void *context;
} visit_call;

static void visit_hits(void *context, const orr_bvh_hit *hits, uint32_t count) {
    const visit_call *call = context;
    for (uint32_t i = 0; i < count; i++) call->visit(call->context, orr_hit_slot(hits[i]));
}

void orr_bvh_query(const orr_bvh *bvh, orr_aabb aabb, orr_visitor *visit, void *context) {
    orr_bvh_find(bvh, &(orr_bvh_search){&aabb, 1, .take = visit_hits, .context = &(visit_call){visit, context}});
}
