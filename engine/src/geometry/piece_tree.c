// Builds the tree over a geometry's pieces from the top down, in place.
#include "geometry/shape.h"

/// Below this depth a list is simply halved, so that no layout of pieces can make the tree deep.
enum { SPATIAL_DEPTH_MAX = 40 };

typedef struct tree {
    orr_piece_node *nodes;
    uint32_t count;
} tree;

static orr_aabb middle_of(orr_aabb aabb) {
    return (aabb - (orr_aabb){aabb[2], aabb[3], aabb[0], aabb[1]}) * 0.5f;
}

/// Parts the leaves across the longer side of the box around their middles. @return How many come first.
static uint32_t partition(orr_piece_node *leaves, uint32_t count) {
    orr_aabb middles = ORR_AABB_EMPTY;
    for (uint32_t i = 0; i < count; i++) middles = aabb_union(middles, middle_of(leaves[i].aabb));
    const int axis = middles[0] + middles[2] <= middles[1] + middles[3] ? 0 : 1;
    const float split = middle_of(middles)[axis];
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (middle_of(leaves[i].aabb)[axis] >= split) continue;
        const orr_piece_node leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below++] = leaf;
    }
    return below > 0 && below < count ? below : count / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is at most SPATIAL_DEPTH_MAX and the logarithm of the count.
static orr_aabb add_node(tree *self, orr_piece_node *leaves, uint32_t count, uint32_t depth) {
    const uint32_t index = self->count++;
    orr_piece_node node = leaves[0];
    if (count > 1) {
        const uint32_t left = depth < SPATIAL_DEPTH_MAX ? partition(leaves, count) : count / 2;
        node.piece = ORR_NO_PIECE;
        node.aabb = add_node(self, leaves, left, depth + 1);
        node.aabb = aabb_union(node.aabb, add_node(self, leaves + left, count - left, depth + 1));
    }
    node.after = self->count;
    self->nodes[index] = node;
    return node.aabb;
}

// The leaves wait at the far end of the nodes. The tree grows over each only after that has been read.
void orr_build_piece_tree(orr_piece_node *nodes, const orr_piece *pieces, uint32_t count) {
    orr_piece_node *leaves = nodes + count - 1;
    for (uint32_t i = 0; i < count; i++) leaves[i] = (orr_piece_node){.aabb = pieces[i].aabb, .piece = i};
    add_node(&(tree){nodes, 0}, leaves, count, 0);
}
