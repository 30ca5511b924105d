// Finds the bodies of the BVH that lie along a line, nearest first.
#include <assert.h>

#include "bvh/walk.h"

/// Returns a bit for each of a node's AABBs that has corners on both sides of a line, or within `pad` of it.
static unsigned node_straddles(const orr_bvh_node *node, orr_vec2 from, orr_vec2 along, float pad) {
    unsigned bits = 0;
    FOR_LANES {
        const wide *side = (const wide *)&node->side[0][lane];
        const size_t next = 8 / WIDTH;
        const wide centre_x = (side[0] - side[2 * next]) * 0.5f - from.x;
        const wide centre_y = (side[next] - side[3 * next]) * 0.5f - from.y;
        const wide extent = (side[0] + side[2 * next]) * (-0.5f * fabsf(along.y)) +
                            (side[next] + side[3 * next]) * (-0.5f * fabsf(along.x));
        bits |= wide_bits(wide_abs(centre_x * along.y - centre_y * along.x) <= extent + pad) << lane;
    }
    return bits;
}

/// Lists the AABBs of `bits` from the farthest along a line to the nearest.
static uint32_t order_along(const orr_bvh_node *node, unsigned bits, orr_vec2 along, uint32_t *lanes) {
    float depths[8];
    uint32_t count = 0;
    for (; bits != 0; count++) {
        const uint32_t lane = take_bit(&bits);
        const float depth = (node->side[0][lane] - node->side[2][lane]) * along.x +
                            (node->side[1][lane] - node->side[3][lane]) * along.y;
        uint32_t place = count;
        for (; place > 0 && depths[place - 1] < depth; place--) {
            depths[place] = depths[place - 1];
            lanes[place] = lanes[place - 1];
        }
        depths[place] = depth;
        lanes[place] = lane;
    }
    return count;
}

// The nearest AABBs are opened first, so that the first hit spares most of the rest.
void orr_bvh_raycast(const orr_bvh *bvh, orr_pos from, orr_pos move, float pad, const double *fraction,
                     orr_visitor *visit, void *context) {
    assert(!bvh->stale);
    const double length = pos_length(move);
    const orr_vec2 along = vec_of(pos_scale(move, length > 0.0 ? 1.0 / length : 0.0));
    const float line_pad = 1.5f * pad + 1e-6f * (float)(length + pos_length(from));
    orr_aabb extent = aabb_between(from, pos_step(from, move, *fraction), pad);
    walk down;
    walk_begin(&down, bvh);
    while (down.count > 0) {
        const uint32_t level = down.waiting[--down.count] % 16;
        const uint32_t index = down.waiting[down.count] / 16;
        const bool is_root = level + 1 == bvh->levels;
        if (!is_root &&
            !aabb_overlaps(orr_node_aabb(&bvh->nodes[bvh->level_start[level + 1] + index / 8], index % 8), extent))
            continue;
        const orr_bvh_node *node = &bvh->nodes[bvh->level_start[level] + index];
        if (level == 0) __builtin_prefetch(&bvh->slot_at[index * 8]);
        uint32_t lanes[8];
        uint32_t count = order_along(
            node, node_overlaps(node, extent) & node_straddles(node, vec_of(from), along, line_pad), along, lanes);
        for (uint32_t i = 0; level > 0 && i < count; i++) {
            __builtin_prefetch(bvh->nodes[bvh->level_start[level - 1] + index * 8 + lanes[i]].side[0]);
            __builtin_prefetch(bvh->nodes[bvh->level_start[level - 1] + index * 8 + lanes[i]].side[2]);
            walk_into(&down, level, index, 1u << lanes[i]);
        }
        while (level == 0 && count-- > 0) {
            if (!aabb_overlaps(orr_node_aabb(node, lanes[count]), extent)) continue;
            visit(context, bvh->slot_at[index * 8 + lanes[count]]);
            extent = aabb_between(from, pos_step(from, move, *fraction), pad);
        }
    }
}
