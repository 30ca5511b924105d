/// The broad phase's index of boxes. Bodies are binned in a uniform grid whose cells are numbered along a Hilbert
/// curve, and put in that order by counting sort. Each run of 8 bodies then gets a box, and so does each run of 8
/// boxes. Sizes and distances need no special care, and one box can change without a new sort.
///
/// No result of a step depends on the order here, or on how loose the boxes are.
#ifndef ORRERY_BVH_BVH_H
#define ORRERY_BVH_BVH_H

#include "core/math.h"

enum { ORR_TREE_LEVELS_MAX = 9, ORR_SLOT_BITS = 24 };

/// Eight boxes: `side[k][lane]` is element k of an orr_box.
typedef struct orr_node {
    float side[4][8];
} orr_node;

typedef struct orr_tree {
    orr_node *nodes;
    uint32_t *slot_at;  ///< The body at each place. Place p is lane p % 8 of leaf p / 8.
    uint32_t *place_of; ///< The place of each body.
    uint8_t *awake;     ///< For each leaf, whether any of its bodies is.
    uint8_t *seekers;   ///< For each leaf, a bit for each body whose neighbours are wanted.
    uint32_t level_start[ORR_TREE_LEVELS_MAX];
    uint32_t levels, count;
    uint32_t misplaced; ///< Bodies put somewhere new since the last sort.
    float sorted_girth; ///< What orr_tree_refit measured after the last sort.
    bool stale;         ///< Nothing here is valid until the next sort.
} orr_tree;

/// The number of nodes for `room` bodies.
uint32_t orr_tree_nodes_for(uint32_t room);

/// Builds the tree over the boxes of slots 1 to `count - 1`. `keys` and `spare` are scratch, `count` long.
void orr_tree_sort(orr_tree *tree, const orr_box *boxes, uint32_t count, uint32_t room, uint64_t *keys,
                   uint64_t *spare);

/// Gives a body a new box and widens those above it. The slot after the last is appended.
void orr_tree_put(orr_tree *tree, uint32_t slot, orr_box box);

/// Takes back the append of the last slot.
void orr_tree_pop(orr_tree *tree, uint32_t slot);

/// Shrinks the boxes above leaves that are awake. @return The summed size of the leaves, which grows with disorder.
float orr_tree_refit(orr_tree *tree);

/// Gives a body a new box, and shrinks or widens those above it to fit.
void orr_tree_refit_one(orr_tree *tree, uint32_t slot, orr_box box);

/// The box around everything.
orr_box orr_tree_bounds(const orr_tree *tree);

typedef void orr_visitor(void *context, uint32_t slot);

/// Visits each body whose box meets `box`.
void orr_tree_visit(const orr_tree *tree, orr_box box, orr_visitor *visit, void *context);

/// Visits each body whose box, grown by `pad`, lies on the line from `from` to `from + *fraction * move`. The visitor
/// may lower `*fraction`.
void orr_tree_trace(const orr_tree *tree, orr_pos from, orr_pos move, float pad, const double *fraction,
                    orr_visitor *visit, void *context);

static inline orr_box orr_node_box(const orr_node *node, uint32_t lane) {
    return (orr_box){node->side[0][lane], node->side[1][lane], node->side[2][lane], node->side[3][lane]};
}

static inline void orr_node_set(orr_node *node, uint32_t lane, orr_box box) {
    for (int side = 0; side < 4; side++) node->side[side][lane] = box[side];
}

static inline orr_box orr_tree_box(const orr_tree *tree, uint32_t slot) {
    return orr_node_box(&tree->nodes[tree->place_of[slot] / 8], tree->place_of[slot] % 8);
}

#endif
