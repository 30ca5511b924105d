#include "bvh/bvh.h"

#include <assert.h>
#include <string.h>

#include "bvh/walk.h"
#include "core/sort.h"

enum { AXIS_BITS_MAX = 18 };

static uint32_t groups_of_eight(uint32_t count) {
    return maxu((count + 7) / 8, 1);
}

/// Fills in where each level starts, leaves first. There is always a level above the leaves. @return The node count.
static uint32_t lay_out_levels(orr_bvh *bvh, uint32_t capacity) {
    uint32_t total = 0;
    for (bvh->levels = 0; capacity > 1 || bvh->levels < 2; total += capacity) {
        bvh->level_start[bvh->levels++] = total;
        capacity = groups_of_eight(capacity);
    }
    return total;
}

uint32_t orr_bvh_nodes_for(uint32_t capacity) {
    return lay_out_levels(&(orr_bvh){0}, capacity);
}

static orr_aabb node_bounds(const orr_bvh_node *node) {
    orr_quad halves[4];
    for (int side = 0; side < 4; side++) {
        halves[side] = quad_min(*(const orr_quad *)&node->side[side][0], *(const orr_quad *)&node->side[side][4]);
    }
    orr_aabb aabb = ORR_AABB_EMPTY;
    for (int i = 0; i < 4; i++)
        aabb = aabb_union(aabb, (orr_aabb){halves[0][i], halves[1][i], halves[2][i], halves[3][i]});
    return aabb;
}

/// Returns the width plus the height, or 0 for an empty AABB.
static float half_perimeter(orr_aabb aabb) {
    return aabb[0] > -aabb[2] ? 0.0f : -(aabb[0] + aabb[2]) - (aabb[1] + aabb[3]);
}

/// Returns how far along the Hilbert curve a cell is. The curve enters each quadrant in one of four orientations; the
/// two constants hold, for each orientation and quadrant, the quadrant's position and the orientation inside it.
static uint64_t hilbert_index(uint32_t x, uint32_t y, unsigned bits) {
    uint64_t index = 0;
    uint32_t orientation = 0;
    while (bits-- > 0) {
        const uint32_t entry = 2 * (orientation * 4 + ((x >> bits) & 1) * 2 + ((y >> bits) & 1));
        index = index * 4 + ((0x361E9CB4u >> entry) & 3);
        orientation = (0x8FE65831u >> entry) & 3;
    }
    return index;
}

/// Writes a sort key for each body: its Hilbert index above its slot. Large bodies sort apart, so that they do not
/// swell the leaves of small ones. @return The number of bits that the index takes.
static unsigned bin_bodies(const orr_aabb *aabbs, uint32_t count, uint64_t *keys) {
    orr_aabb all = ORR_AABB_EMPTY;
    float inverse_sum = 1e-9f;
    for (uint32_t slot = 1; slot < count; slot++) {
        all = aabb_union(all, aabbs[slot]);
        if (half_perimeter(aabbs[slot]) > 0.0f) inverse_sum += 1.0f / half_perimeter(aabbs[slot]);
    }
    const float typical_perimeter = (float)count / inverse_sum;
    const float span = maxf(maxf(-all[2] - all[0], -all[3] - all[1]), 1e-3f);
    const uint32_t cells = (uint32_t)minf(4.0f * span / typical_perimeter, (float)((1u << AXIS_BITS_MAX) - 1));
    const float scale = (float)cells / span;
    const unsigned bits = bits_for(cells);
    for (uint32_t slot = 1; slot < count; slot++) {
        const orr_aabb aabb = aabbs[slot];
        const uint32_t x = (uint32_t)clampf(((aabb[0] - aabb[2]) / 2 - all[0]) * scale, 0.0f, (float)cells);
        const uint32_t y = (uint32_t)clampf(((aabb[1] - aabb[3]) / 2 - all[1]) * scale, 0.0f, (float)cells);
        const uint64_t large = half_perimeter(aabb) > 8.0f * typical_perimeter;
        keys[slot - 1] = (large << 2 * bits | hilbert_index(x, y, bits)) << ORR_SLOT_BITS | slot;
    }
    return 2 * bits + 1;
}

void orr_bvh_build(orr_bvh *bvh, const orr_aabb *aabbs, uint32_t count, uint32_t capacity, uint64_t *keys,
                   uint64_t *spare) {
    assert(count >= 1 && count <= capacity);
    const uint32_t node_count = lay_out_levels(bvh, capacity);
    for (uint32_t i = 0; i < 8; i++) orr_node_set(&bvh->nodes[0], i, ORR_AABB_EMPTY);
    for (uint32_t i = 1; i < node_count; i++) bvh->nodes[i] = bvh->nodes[0];

    bvh->count = count - 1;
    orr_sort(keys, spare, bvh->count, ORR_SLOT_BITS, ORR_SLOT_BITS + bin_bodies(aabbs, count, keys));
    for (uint32_t place = 0; place < bvh->count; place++) {
        const uint32_t slot = (uint32_t)keys[place] & ((1u << ORR_SLOT_BITS) - 1);
        bvh->slot_at[place] = slot;
        bvh->place_of[slot] = place;
        orr_node_set(&bvh->nodes[place / 8], place % 8, aabbs[slot]);
    }
    memset(bvh->awake, 1, groups_of_eight(bvh->count));
    orr_bvh_refit(bvh);
    bvh->built_perimeter = 0.0f;
    bvh->misplaced = 0;
    bvh->stale = false;
}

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
        if (level == 1 && !aabb_overlaps(above, aabb)) bvh->misplaced++;
        orr_node_set(node, index % 8, aabb_union(above, aabb));
    }
}

void orr_bvh_pop(orr_bvh *bvh, uint32_t slot) {
    if (bvh->stale) return;
    orr_bvh_put(bvh, slot, ORR_AABB_EMPTY);
    bvh->stale = bvh->place_of[slot] != --bvh->count;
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
        orr_node_set(node, index % 8, aabb);
        aabb = node_bounds(node);
    }
}

orr_aabb orr_bvh_bounds(const orr_bvh *bvh) {
    return node_bounds(&bvh->nodes[bvh->level_start[bvh->levels - 1]]);
}

void orr_bvh_query(const orr_bvh *bvh, orr_aabb aabb, orr_visitor *visit, void *context) {
    assert(!bvh->stale);
    walk down;
    walk_begin(&down, bvh);
    for (uint32_t leaf; walk_to(&down, bvh, 0, aabb, &leaf);) {
        for (unsigned bits = node_overlaps(&bvh->nodes[leaf], aabb); bits != 0;) {
            visit(context, bvh->slot_at[leaf * 8 + take_bit(&bits)]);
        }
    }
}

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
