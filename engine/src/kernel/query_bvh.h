/// Finds the bodies of the BVH in a region.
#ifndef ORRERY_KERNEL_QUERY_BVH_H
#define ORRERY_KERNEL_QUERY_BVH_H

#include "bvh/walk.h"

/// Lists the indices of a node's children that have their bit set. It may write eight entries. @return Their number.
ORR_INLINE uint32_t list_children(uint32_t *list, uint32_t node, unsigned bits) {
    static const orr_quad_mask lanes[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                            {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const orr_quad_mask low = lanes[bits % 16] + (int32_t)(8 * node);
    const orr_quad_mask high = lanes[bits / 16] + (int32_t)(8 * node) + 4;
    memcpy(list, &low, sizeof low);
    memcpy(list + counts[bits % 16], &high, sizeof high);
    return (uint32_t)counts[bits % 16] + counts[bits / 16];
}

enum { QUERY_BATCH = 64 };

typedef struct bvh_query {
    orr_aabb aabb;
    const orr_bvh *bvh;
    const orr_aabb *filter;
    orr_visitor *visit;
    void *context;
} bvh_query;

/// Opens some nodes that are `levels` above the bodies, and then all that they lead to. A level at a time has few
/// branches to mispredict, and lets the tests of several nodes overlap. `nodes` has room for QUERY_BATCH + 8, and is
/// overwritten.
static void open_nodes(const bvh_query *self, uint32_t levels, uint32_t *nodes, uint32_t count) {
    const orr_bvh *bvh = self->bvh;
    const orr_aabb aabb = self->aabb;
    uint32_t spare[QUERY_BATCH + 8];
    uint32_t *children = spare;
    for (; levels > 0 && count > 0; levels--) {
        const orr_bvh_node *of_level = &bvh->nodes[bvh->level_start[levels - 1]];
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            found += list_children(children + found, nodes[i], node_overlaps(&of_level[nodes[i]], aabb));
            if (found < QUERY_BATCH) continue;
            open_nodes(self, levels - 1, children, found);
            found = 0;
        }
        uint32_t *const opened = nodes;
        nodes = children;
        children = opened;
        count = found;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = nodes[kept] = bvh->slot_at[nodes[i]];
        kept += !self->filter || aabb_overlaps(self->filter[slot], aabb);
    }
    for (uint32_t i = 0; i < kept; i++) self->visit(self->context, nodes[i]);
}

static void query_bvh(const orr_bvh *bvh, orr_aabb aabb, const orr_aabb *filter, orr_visitor *visit, void *context) {
    uint32_t nodes[QUERY_BATCH + 8];
    nodes[0] = 0;
    open_nodes(&(bvh_query){aabb, bvh, filter, visit, context}, bvh->levels, nodes, 1);
}

#endif
