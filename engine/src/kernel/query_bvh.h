/// Finds the bodies of the BVH in some regions. A search goes down a level at a time, for all its regions together. It
/// so has few branches to mispredict, and the tests of its nodes overlap.
#ifndef ORRERY_KERNEL_QUERY_BVH_H
#define ORRERY_KERNEL_QUERY_BVH_H

#include "bvh/walk.h"

enum { SEARCH_BATCH = 4 * ORR_BVH_REGIONS_MAX, INDEX_UNIT = ORR_BVH_REGIONS_MAX };

/// Lists the children of a node that have their bit set, each for the node's region. It may write eight entries.
/// @return Their number.
ORR_INLINE uint32_t list_children(orr_bvh_hit *list, orr_bvh_hit node, unsigned bits) {
#define FOUR(a, b, c, d)                                                                                               \
    { (a) * INDEX_UNIT, (b)*INDEX_UNIT, (c)*INDEX_UNIT, (d)*INDEX_UNIT }
    static const orr_quad_mask lanes[16] = {FOUR(0, 0, 0, 0), FOUR(0, 0, 0, 0), FOUR(1, 0, 0, 0), FOUR(0, 1, 0, 0),
                                            FOUR(2, 0, 0, 0), FOUR(0, 2, 0, 0), FOUR(1, 2, 0, 0), FOUR(0, 1, 2, 0),
                                            FOUR(3, 0, 0, 0), FOUR(0, 3, 0, 0), FOUR(1, 3, 0, 0), FOUR(0, 1, 3, 0),
                                            FOUR(2, 3, 0, 0), FOUR(0, 2, 3, 0), FOUR(1, 2, 3, 0), FOUR(0, 1, 2, 3)};
#undef FOUR
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const int32_t first = (int32_t)(8 * (node - orr_hit_region(node)) + orr_hit_region(node));
    const orr_quad_mask low = lanes[bits % 16] | first;
    const orr_quad_mask high = lanes[bits / 16] | first | 4 * INDEX_UNIT;
    memcpy(list, &low, sizeof low);
    memcpy(list + counts[bits % 16], &high, sizeof high);
    return (uint32_t)counts[bits % 16] + counts[bits / 16];
}

/// Turns the places of some hits into slots, and passes on those that the filter lets through.
ORR_INLINE void report_hits(const orr_bvh *bvh, const orr_bvh_search *search, orr_bvh_hit *hits, uint32_t count) {
    const orr_aabb *filter = search->loose ? NULL : bvh->own_aabbs;
    const orr_aabb *regions = search->regions;
    const uint32_t *slot_at = bvh->slot_at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t region = orr_hit_region(hits[i]);
        const uint32_t slot = slot_at[hits[i] / INDEX_UNIT];
        hits[kept] = slot * INDEX_UNIT + region;
        kept += !filter || aabb_overlaps(filter[slot], regions[region]);
    }
    if (kept > 0) search->take(search->context, hits, kept);
}

/// Opens some nodes that are `levels` above the bodies, and then all that they lead to. Each is written as a hit, with
/// its index in the place of a slot. `nodes` has room for SEARCH_BATCH + 8, and is overwritten.
static void open_nodes(const orr_bvh *bvh, const orr_bvh_search *search, uint32_t levels, orr_bvh_hit *nodes,
                       uint32_t count) {
    const orr_aabb *regions = search->regions;
    orr_bvh_hit spare[SEARCH_BATCH + 8];
    orr_bvh_hit *children = spare;
    for (; levels > 0 && count > 0; levels--) {
        const orr_bvh_node *of_level = &bvh->nodes[bvh->level_start[levels - 1]];
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            const orr_bvh_hit node = nodes[i];
            found += list_children(children + found, node,
                                   node_overlaps(&of_level[node / INDEX_UNIT], regions[orr_hit_region(node)]));
            if (found < SEARCH_BATCH) continue;
            open_nodes(bvh, search, levels - 1, children, found);
            found = 0;
        }
        orr_bvh_hit *const opened = nodes;
        nodes = children;
        children = opened;
        count = found;
    }
    report_hits(bvh, search, nodes, count);
}

// The search starts at the lowest level that has at most two nodes, since those above would rule out little.
static void query_bvh(const orr_bvh *bvh, const orr_bvh_search *search) {
    const uint32_t last = maxu(bvh->count, 1) - 1;
    const uint32_t levels = maxu((bits_for(last) + 1) / 3, 1);
    orr_bvh_hit nodes[SEARCH_BATCH + 8];
    uint32_t count = 0;
    for (uint32_t region = 0; region < search->count; region++) {
        nodes[count] = region;
        nodes[count + 1] = INDEX_UNIT + region;
        count += 1 + (last >> 3 * levels);
    }
    open_nodes(bvh, search, levels, nodes, count);
}

#endif
