/// What the files that build and refit the BVH share.
#ifndef ORRERY_BVH_NODE_H
#define ORRERY_BVH_NODE_H

#include "bvh/bvh.h"

static inline uint32_t groups_of_eight(uint32_t count) {
    return maxu((count + 7) / 8, 1);
}

static inline orr_quad fold_halves(orr_quad a, orr_quad b) {
    return quad_min((orr_quad){a[0], a[1], b[0], b[1]}, (orr_quad){a[2], a[3], b[2], b[3]});
}

static inline orr_quad fold_neighbours(orr_quad a, orr_quad b) {
    return quad_min((orr_quad){a[0], a[2], b[0], b[2]}, (orr_quad){a[1], a[3], b[1], b[3]});
}

static inline orr_aabb node_bounds(const orr_bvh_node *node) {
    orr_quad halves[4];
#pragma GCC unroll 4
    for (int side = 0; side < 4; side++) {
        halves[side] = quad_min(*(const orr_quad *)&node->side[side][0], *(const orr_quad *)&node->side[side][4]);
    }
    return fold_neighbours(fold_halves(halves[0], halves[1]), fold_halves(halves[2], halves[3]));
}

static inline bool is_empty(orr_aabb aabb) {
    return aabb[0] > -aabb[2];
}

/// Returns the width plus the height, or 0 for an empty AABB.
static inline float half_perimeter(orr_aabb aabb) {
    return is_empty(aabb) ? 0.0f : -(aabb[0] + aabb[2]) - (aabb[1] + aabb[3]);
}

#endif
