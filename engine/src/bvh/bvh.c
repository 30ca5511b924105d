#include "bvh/bvh.h"

#include <string.h>

#include "bvh/walk.h"
#include "core/sort.h"

enum { AXIS_BITS_MAX = 18 };

static uint32_t groups_of_eight(uint32_t count) {
    return maxu((count + 7) / 8, 1);
}

/// Fills in where each level starts, leaves first. There is always a level above the leaves. @return The node count.
static uint32_t lay_out_levels(orr_tree *tree, uint32_t room) {
    uint32_t total = 0;
    for (tree->levels = 0; room > 1 || tree->levels < 2; total += room) {
        tree->level_start[tree->levels++] = total;
        room = groups_of_eight(room);
    }
    return total;
}

uint32_t orr_tree_nodes_for(uint32_t room) {
    return lay_out_levels(&(orr_tree){0}, room);
}

static orr_box node_bounds(const orr_node *node) {
    orr_quad halves[4];
    for (int side = 0; side < 4; side++) {
        halves[side] = quad_min(*(const orr_quad *)&node->side[side][0], *(const orr_quad *)&node->side[side][4]);
    }
    orr_box box = ORR_BOX_EMPTY;
    for (int i = 0; i < 4; i++) box = box_union(box, (orr_box){halves[0][i], halves[1][i], halves[2][i], halves[3][i]});
    return box;
}

/// Width plus height; 0 for an empty box.
static float girth_of(orr_box box) {
    return box[0] > -box[2] ? 0.0f : -(box[0] + box[2]) - (box[1] + box[3]);
}

/// How far along the Hilbert curve a cell is. The curve enters each quadrant in one of four orientations; the two
/// constants hold, for each orientation and quadrant, the quadrant's turn and the orientation inside it.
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

/// Writes each body's cell above its slot. Large bodies sort apart, so that they do not swell the leaves of small
/// ones. @return The number of bits that the cells take.
static unsigned bin_bodies(const orr_box *boxes, uint32_t count, uint64_t *keys) {
    orr_box all = ORR_BOX_EMPTY;
    float crowding = 1e-9f;
    for (uint32_t slot = 1; slot < count; slot++) {
        all = box_union(all, boxes[slot]);
        if (girth_of(boxes[slot]) > 0.0f) crowding += 1.0f / girth_of(boxes[slot]);
    }
    const float usual_girth = (float)count / crowding;
    const float span = maxf(maxf(-all[2] - all[0], -all[3] - all[1]), 1e-3f);
    const uint32_t cells = (uint32_t)minf(4.0f * span / usual_girth, (float)((1u << AXIS_BITS_MAX) - 1));
    const float scale = (float)cells / span;
    const unsigned bits = bits_for(cells);
    for (uint32_t slot = 1; slot < count; slot++) {
        const orr_box box = boxes[slot];
        const uint32_t x = (uint32_t)clampf(((box[0] - box[2]) / 2 - all[0]) * scale, 0.0f, (float)cells);
        const uint32_t y = (uint32_t)clampf(((box[1] - box[3]) / 2 - all[1]) * scale, 0.0f, (float)cells);
        const uint64_t large = girth_of(box) > 8.0f * usual_girth;
        keys[slot - 1] = (large << 2 * bits | hilbert_index(x, y, bits)) << ORR_SLOT_BITS | slot;
    }
    return 2 * bits + 1;
}

void orr_tree_sort(orr_tree *tree, const orr_box *boxes, uint32_t count, uint32_t room, uint64_t *keys,
                   uint64_t *spare) {
    const uint32_t node_count = lay_out_levels(tree, room);
    for (uint32_t i = 0; i < 8; i++) orr_node_set(&tree->nodes[0], i, ORR_BOX_EMPTY);
    for (uint32_t i = 1; i < node_count; i++) tree->nodes[i] = tree->nodes[0];

    tree->count = count - 1;
    orr_sort(keys, spare, tree->count, ORR_SLOT_BITS, ORR_SLOT_BITS + bin_bodies(boxes, count, keys));
    for (uint32_t place = 0; place < tree->count; place++) {
        const uint32_t slot = (uint32_t)keys[place] & ((1u << ORR_SLOT_BITS) - 1);
        tree->slot_at[place] = slot;
        tree->place_of[slot] = place;
        orr_node_set(&tree->nodes[place / 8], place % 8, boxes[slot]);
    }
    memset(tree->awake, 1, groups_of_eight(tree->count));
    orr_tree_refit(tree);
    tree->sorted_girth = 0.0f;
    tree->misplaced = 0;
    tree->stale = false;
}

void orr_tree_put(orr_tree *tree, uint32_t slot, orr_box box) {
    if (tree->stale) return;
    if (slot > tree->count) {
        tree->slot_at[tree->count] = slot;
        tree->place_of[slot] = tree->count++;
    }
    uint32_t index = tree->place_of[slot];
    orr_node_set(&tree->nodes[index / 8], index % 8, box);
    for (uint32_t level = 1; level < tree->levels; level++) {
        index /= 8;
        orr_node *node = &tree->nodes[tree->level_start[level] + index / 8];
        const orr_box above = orr_node_box(node, index % 8);
        if (box_holds(above, box)) return;
        if (level == 1 && !box_meets(above, box)) tree->misplaced++;
        orr_node_set(node, index % 8, box_union(above, box));
    }
}

void orr_tree_pop(orr_tree *tree, uint32_t slot) {
    if (tree->stale) return;
    orr_tree_put(tree, slot, ORR_BOX_EMPTY);
    tree->stale = tree->place_of[slot] != --tree->count;
}

float orr_tree_refit(orr_tree *tree) {
    float girth = 0.0f;
    uint32_t count = groups_of_eight(tree->count);
    for (uint32_t level = 1; level < tree->levels; level++, count = groups_of_eight(count)) {
        const orr_node *children = &tree->nodes[tree->level_start[level - 1]];
        orr_node *parents = &tree->nodes[tree->level_start[level]];
        for (uint32_t i = 0; i < count; i++) {
            if (level == 1 && !tree->awake[i]) continue;
            const orr_box box = node_bounds(&children[i]);
            orr_node_set(&parents[i / 8], i % 8, box);
            if (level == 1) girth += girth_of(box);
        }
    }
    return girth;
}

void orr_tree_refit_one(orr_tree *tree, uint32_t slot, orr_box box) {
    uint32_t index = tree->place_of[slot];
    for (uint32_t level = 0; level < tree->levels; level++, index /= 8) {
        orr_node *node = &tree->nodes[tree->level_start[level] + index / 8];
        orr_node_set(node, index % 8, box);
        box = node_bounds(node);
    }
}

orr_box orr_tree_bounds(const orr_tree *tree) {
    return node_bounds(&tree->nodes[tree->level_start[tree->levels - 1]]);
}

void orr_tree_visit(const orr_tree *tree, orr_box box, orr_visitor *visit, void *context) {
    walk down;
    walk_begin(&down, tree);
    for (uint32_t leaf; walk_to(&down, tree, 0, box, &leaf);) {
        for (unsigned bits = node_meets(&tree->nodes[leaf], box); bits != 0;) {
            visit(context, tree->slot_at[leaf * 8 + take_bit(&bits)]);
        }
    }
}

/// A bit for each of a node's boxes that has corners on both sides of a line, or within `pad` of it.
static unsigned node_straddles(const orr_node *node, orr_vec2 from, orr_vec2 along, float pad) {
    unsigned bits = 0;
    FOR_LANES {
        const wide *side = (const wide *)&node->side[0][lane];
        const size_t next = 8 / WIDTH;
        const wide centre_x = (side[0] - side[2 * next]) * 0.5f - from.x;
        const wide centre_y = (side[next] - side[3 * next]) * 0.5f - from.y;
        const wide reach = (side[0] + side[2 * next]) * (-0.5f * fabsf(along.y)) +
                           (side[next] + side[3 * next]) * (-0.5f * fabsf(along.x));
        bits |= wide_bits(wide_abs(centre_x * along.y - centre_y * along.x) <= reach + pad) << lane;
    }
    return bits;
}

/// Lists the boxes of `bits` from the farthest along a line to the nearest.
static uint32_t order_along(const orr_node *node, unsigned bits, orr_vec2 along, uint32_t *lanes) {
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

// The nearest boxes are opened first, so that the first hit spares most of the rest.
void orr_tree_trace(const orr_tree *tree, orr_pos from, orr_pos move, float pad, const double *fraction,
                    orr_visitor *visit, void *context) {
    const double length = pos_length(move);
    const orr_vec2 along = vec_of(pos_scale(move, length > 0.0 ? 1.0 / length : 0.0));
    const float line_pad = 1.5f * pad + 1e-6f * (float)(length + pos_length(from));
    orr_box reach = box_between(from, pos_step(from, move, *fraction), pad);
    walk down;
    walk_begin(&down, tree);
    while (down.count > 0) {
        const uint32_t level = down.waiting[--down.count] % 16;
        const uint32_t index = down.waiting[down.count] / 16;
        const bool is_root = level + 1 == tree->levels;
        if (!is_root &&
            !box_meets(orr_node_box(&tree->nodes[tree->level_start[level + 1] + index / 8], index % 8), reach))
            continue;
        const orr_node *node = &tree->nodes[tree->level_start[level] + index];
        if (level == 0) __builtin_prefetch(&tree->slot_at[index * 8]);
        uint32_t lanes[8];
        uint32_t count = order_along(
            node, node_meets(node, reach) & node_straddles(node, vec_of(from), along, line_pad), along, lanes);
        for (uint32_t i = 0; level > 0 && i < count; i++) {
            __builtin_prefetch(tree->nodes[tree->level_start[level - 1] + index * 8 + lanes[i]].side[0]);
            __builtin_prefetch(tree->nodes[tree->level_start[level - 1] + index * 8 + lanes[i]].side[2]);
            walk_into(&down, level, index, 1u << lanes[i]);
        }
        while (level == 0 && count-- > 0) {
            if (!box_meets(orr_node_box(node, lanes[count]), reach)) continue;
            visit(context, tree->slot_at[index * 8 + lanes[count]]);
            reach = box_between(from, pos_step(from, move, *fraction), pad);
        }
    }
}
