/// The bounding volume hierarchy (BVH) that serves the broad phase, CCD and queries. It is a packed tree with eight
/// children to a node. Bodies are sorted along a Hilbert curve; each run of 8 bodies then makes a leaf, and each run
/// of 8 nodes a parent. One AABB can change without a rebuild.
///
/// The bodies that stood still at the last build come first, and are the head. The others, and all that are added, are
/// the tail. It can be sorted by itself, so a few bodies that move through a large level cost nothing for its size.
///
/// No result of a step depends on the order here, or on how loose the AABBs are.
#ifndef ORRERY_BVH_BVH_H
#define ORRERY_BVH_BVH_H

#include <assert.h>

#include "core/math.h"

enum { ORR_BVH_LEVELS_MAX = 9, ORR_SLOT_BITS = 24 };

/// What a body adds to the disorder by a small move in the tail, by one in the head, and by a leap out of its leaf.
enum { ORR_DISORDER_TAIL_MOVE = 1, ORR_DISORDER_HEAD_MOVE = 8, ORR_DISORDER_LEAP = 512 };

/// A node holds eight AABBs: `side[k][lane]` is element k of an orr_aabb.
typedef struct orr_bvh_node {
    float side[4][8];
} orr_bvh_node;

typedef struct orr_bvh orr_bvh;
typedef void orr_visitor(void *context, uint32_t slot);

enum { ORR_BVH_REGIONS_MAX = 64 };

/// A body that a search has found, and the index of the region that it is in.
typedef uint32_t orr_bvh_hit;

static inline uint32_t orr_hit_slot(orr_bvh_hit hit) {
    return hit / ORR_BVH_REGIONS_MAX;
}

static inline uint32_t orr_hit_region(orr_bvh_hit hit) {
    return hit % ORR_BVH_REGIONS_MAX;
}

/// A search of many regions costs far less for each than a search of one.
typedef struct orr_bvh_search {
    const orr_aabb *regions;
    uint32_t count; ///< At most ORR_BVH_REGIONS_MAX.
    bool loose; ///< Whether to go by the AABBs in the leaves. Otherwise it goes by `own_aabbs`, however fat the leaves
                ///< are.
    void (*take)(void *context, const orr_bvh_hit *hits, uint32_t count); ///< It gets all the hits, some at a time.
    void *context;
} orr_bvh_search;

typedef void orr_bvh_searcher(const orr_bvh *bvh, const orr_bvh_search *search);

struct orr_bvh {
    orr_bvh_searcher *search;  ///< The kernel's own, which tests as many AABBs at once as the processor can.
    const orr_aabb *own_aabbs; ///< The column that it was built from. Its leaves hold these, or larger ones.
    orr_bvh_node *nodes;
    uint32_t *slot_at;    ///< The body at each place. Place p is lane p % 8 of leaf p / 8.
    uint32_t *place_of;   ///< The place of each body.
    uint8_t *awake;       ///< For each leaf, whether any of its bodies is awake.
    uint8_t *query_masks; ///< For each leaf, a bit for each body whose pairs are wanted.
    uint32_t level_start[ORR_BVH_LEVELS_MAX];
    uint32_t levels, count;
    uint32_t tail_start; ///< The first place of the tail.
    /// How much the head and the tail have been disturbed since each was sorted, in ORR_DISORDER_ units.
    uint64_t head_disorder, tail_disorder;
    float built_perimeter; ///< What orr_bvh_refit measured after the last build, for each awake body.
    bool stale;            ///< If this is set, nothing here is valid until the next build.
};

/// Returns the number of nodes for `capacity` bodies.
uint32_t orr_bvh_nodes_for(uint32_t capacity);

/// The bodies of a build, in slots 1 to `count - 1`. Those with any of the `still` flags make the head.
typedef struct orr_bvh_bodies {
    const orr_aabb *aabbs;
    const uint32_t *flags;
    uint32_t still, count;
} orr_bvh_bodies;

/// `keys` and `spare` are scratch, with an entry for each slot.
void orr_bvh_build(orr_bvh *bvh, orr_bvh_bodies bodies, uint32_t capacity, uint64_t *keys, uint64_t *spare);

/// Sorts the tail anew, and leaves its empty AABBs to the head. Each body keeps its AABB. The scratch is as above.
void orr_bvh_sort_tail(orr_bvh *bvh, uint64_t *keys, uint64_t *spare);

/// Gives each body its `new_slot`, and drops those for which that is 0. The others keep their order and their AABBs.
void orr_bvh_renumber(orr_bvh *bvh, const uint32_t *new_slot);

/// Gives a body a new AABB and widens those above it. The slot after the last is appended.
void orr_bvh_put(orr_bvh *bvh, uint32_t slot, orr_aabb aabb);

/// Takes back the append of the last slot.
void orr_bvh_pop(orr_bvh *bvh, uint32_t slot);

/// Shrinks the AABBs above the leaves that are awake. @return Those leaves' summed half perimeter, which grows with
/// disorder.
float orr_bvh_refit(orr_bvh *bvh);

/// Gives a body a new AABB, and shrinks or widens those above it to fit.
void orr_bvh_refit_one(orr_bvh *bvh, uint32_t slot, orr_aabb aabb);

/// Returns the AABB around everything.
orr_aabb orr_bvh_bounds(const orr_bvh *bvh);

static inline void orr_bvh_find(const orr_bvh *bvh, const orr_bvh_search *search) {
    assert(!bvh->stale && search->count <= ORR_BVH_REGIONS_MAX);
    bvh->search(bvh, search);
}

/// Visits each body whose entry in `own_aabbs` overlaps `aabb`.
void orr_bvh_query(const orr_bvh *bvh, orr_aabb aabb, orr_visitor *visit, void *context);

/// Visits each body whose AABB, grown by `pad`, lies on the line from `from` to `from + *fraction * move`. The visitor
/// may lower `*fraction`.
void orr_bvh_raycast(const orr_bvh *bvh, orr_pos from, orr_pos move, float pad, const double *fraction,
                     orr_visitor *visit, void *context);

static inline orr_aabb orr_node_aabb(const orr_bvh_node *node, uint32_t lane) {
    return (orr_aabb){node->side[0][lane], node->side[1][lane], node->side[2][lane], node->side[3][lane]};
}

static inline void orr_node_set(orr_bvh_node *node, uint32_t lane, orr_aabb aabb) {
#pragma GCC unroll 4
    for (int side = 0; side < 4; side++) node->side[side][lane] = aabb[side];
}

/// Counts a small move of a body toward the next sort.
static inline void orr_bvh_note_move(orr_bvh *bvh, uint32_t slot) {
    if (bvh->place_of[slot] < bvh->tail_start) {
        bvh->head_disorder += ORR_DISORDER_HEAD_MOVE;
    } else {
        bvh->tail_disorder += ORR_DISORDER_TAIL_MOVE;
    }
}

static inline orr_aabb orr_bvh_aabb(const orr_bvh *bvh, uint32_t slot) {
    return orr_node_aabb(&bvh->nodes[bvh->place_of[slot] / 8], bvh->place_of[slot] % 8);
}

#endif
