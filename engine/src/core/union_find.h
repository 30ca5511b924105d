/// Union-find, for islands and for the connected components of rods.
#ifndef ORRERY_CORE_UNION_FIND_H
#define ORRERY_CORE_UNION_FIND_H

#include "core/math.h"

/// Returns the root of a set in a union-find forest.
static inline uint32_t orr_find_root(uint32_t *parent, uint32_t member) {
    while (parent[member] != member) member = parent[member] = parent[parent[member]];
    return member;
}

/// Joins two sets under the lower root.
static inline void orr_unite(uint32_t *parent, uint32_t a, uint32_t b) {
    a = orr_find_root(parent, a);
    b = orr_find_root(parent, b);
    parent[maxu(a, b)] = minu(a, b);
}

#endif
