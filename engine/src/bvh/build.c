// Puts the bodies of the BVH in order: all of them, or those of the tail.
#include <assert.h>
#include <string.h>

#include "bvh/node.h"
#include "core/sort.h"

enum { AXIS_BITS_MAX = 18, SLOT_MASK = (1 << ORR_SLOT_BITS) - 1 };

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

/// The grid of cells that the Hilbert curve runs through.
typedef struct grid {
    orr_aabb all;
    float inverse_sum; ///< Of the bodies' half perimeters.
    float large;       ///< The half perimeter above which a body is large.
    float scale, cells;
    unsigned bits; ///< Of each axis.
} grid;

static grid empty_grid(void) {
    return (grid){.all = ORR_AABB_EMPTY, .inverse_sum = 1e-9f};
}

static void cover(grid *self, orr_aabb aabb) {
    self->all = aabb_union(self->all, aabb);
    if (half_perimeter(aabb) > 0.0f) self->inverse_sum += 1.0f / half_perimeter(aabb);
}

/// Sizes the cells, once the grid covers `count` bodies.
static void divide(grid *self, uint32_t count) {
    const float typical_perimeter = (float)maxu(count, 1) / self->inverse_sum;
    const float span = maxf(maxf(-self->all[2] - self->all[0], -self->all[3] - self->all[1]), 1e-3f);
    const uint32_t cells = (uint32_t)minf(4.0f * span / typical_perimeter, (float)((1u << AXIS_BITS_MAX) - 1));
    self->large = 8.0f * typical_perimeter;
    self->cells = (float)cells;
    self->scale = (float)cells / span;
    self->bits = bits_for(cells);
}

/// Returns a key that sorts by `in_tail` and then along the curve, above a slot. Large bodies sort apart, so that they
/// do not swell the leaves of small ones.
static inline uint64_t key_of(const grid *self, orr_aabb aabb, bool in_tail, uint32_t slot) {
    const uint32_t x = (uint32_t)clampf(((aabb[0] - aabb[2]) / 2 - self->all[0]) * self->scale, 0.0f, self->cells);
    const uint32_t y = (uint32_t)clampf(((aabb[1] - aabb[3]) / 2 - self->all[1]) * self->scale, 0.0f, self->cells);
    const uint64_t kind = 2u * in_tail + (half_perimeter(aabb) > self->large);
    return (kind << 2 * self->bits | hilbert_index(x, y, self->bits)) << ORR_SLOT_BITS | slot;
}

static void sort_keys(const grid *self, uint64_t *keys, uint64_t *spare, uint32_t count) {
    orr_sort(keys, spare, count, ORR_SLOT_BITS, ORR_SLOT_BITS + 2 * self->bits + 2);
}

static void place_body(orr_bvh *bvh, uint32_t place, uint32_t slot, orr_aabb aabb) {
    bvh->slot_at[place] = slot;
    bvh->place_of[slot] = place;
    orr_node_set(&bvh->nodes[place / 8], place % 8, aabb);
}

/// Fits the nodes above the places from `first` up to `end`.
static void refit_places(orr_bvh *bvh, uint32_t first, uint32_t end) {
    for (uint32_t level = 1; level < bvh->levels; level++) {
        first /= 8;
        end = (end + 7) / 8;
        const orr_bvh_node *children = &bvh->nodes[bvh->level_start[level - 1]];
        orr_bvh_node *parents = &bvh->nodes[bvh->level_start[level]];
        for (uint32_t i = first; i < end; i++) orr_node_set(&parents[i / 8], i % 8, node_bounds(&children[i]));
    }
}

void orr_bvh_build(orr_bvh *bvh, orr_bvh_bodies bodies, uint32_t capacity, uint64_t *keys, uint64_t *spare) {
    assert(bodies.count >= 1 && bodies.count <= capacity);
    const uint32_t node_count = lay_out_levels(bvh, capacity);
    bvh->count = bodies.count - 1;
    bvh->own_aabbs = bodies.aabbs;
    orr_bvh_node empty;
    for (uint32_t i = 0; i < 8; i++) orr_node_set(&empty, i, ORR_AABB_EMPTY);
    for (uint32_t i = bvh->count / 8; i < node_count; i++) bvh->nodes[i] = empty;

    grid cells = empty_grid();
    for (uint32_t slot = 1; slot < bodies.count; slot++) cover(&cells, bodies.aabbs[slot]);
    divide(&cells, bvh->count);
    uint32_t still_count = 0;
    for (uint32_t slot = 1; slot < bodies.count; slot++) {
        const bool still = bodies.flags[slot] & bodies.still;
        keys[slot - 1] = key_of(&cells, bodies.aabbs[slot], !still, slot);
        still_count += still;
    }
    sort_keys(&cells, keys, spare, bvh->count);
    for (uint32_t place = 0; place < bvh->count; place++) {
        const uint32_t slot = keys[place] & SLOT_MASK;
        place_body(bvh, place, slot, bodies.aabbs[slot]);
    }
    refit_places(bvh, 0, bvh->count);
    bvh->tail_start = still_count;
    bvh->built_perimeter = 0.0f;
    bvh->head_disorder = bvh->tail_disorder = 0;
    bvh->stale = false;
}

static orr_aabb aabb_at(const orr_bvh *bvh, uint32_t place) {
    return orr_node_aabb(&bvh->nodes[place / 8], place % 8);
}

void orr_bvh_sort_tail(orr_bvh *bvh, uint64_t *keys, uint64_t *spare) {
    assert(!bvh->stale && bvh->tail_start <= bvh->count);
    const uint32_t first = bvh->tail_start;
    const uint32_t count = bvh->count - first;
    grid cells = empty_grid();
    for (uint32_t place = first; place < bvh->count; place++) {
        cover(&cells, aabb_at(bvh, place));
        bvh->tail_start += is_empty(aabb_at(bvh, place));
    }
    divide(&cells, bvh->count - bvh->tail_start);
    for (uint32_t i = 0; i < count; i++) {
        const orr_aabb aabb = aabb_at(bvh, first + i);
        keys[i] = key_of(&cells, aabb, !is_empty(aabb), bvh->slot_at[first + i]);
    }
    sort_keys(&cells, keys, spare, count);
    for (uint32_t i = 0; i < count; i++) {
        // The body that is in the way goes to the place that this one leaves.
        const uint32_t slot = keys[i] & SLOT_MASK;
        const orr_aabb aabb = orr_bvh_aabb(bvh, slot);
        place_body(bvh, bvh->place_of[slot], bvh->slot_at[first + i], aabb_at(bvh, first + i));
        place_body(bvh, first + i, slot, aabb);
    }
    refit_places(bvh, first, bvh->count);
    bvh->tail_disorder = 0;
}

void orr_bvh_renumber(orr_bvh *bvh, const uint32_t *new_slot) {
    if (bvh->stale) return;
    const uint32_t count = bvh->count;
    uint32_t first = 0;
    while (first < count && new_slot[bvh->slot_at[first]] == bvh->slot_at[first]) first++;
    uint32_t kept = first;
    uint32_t tail_start = minu(first, bvh->tail_start);
    for (uint32_t place = first; place < count; place++) {
        const uint32_t slot = new_slot[bvh->slot_at[place]];
        if (slot == 0) continue;
        place_body(bvh, kept++, slot, aabb_at(bvh, place));
        tail_start += place < bvh->tail_start;
    }
    for (uint32_t place = kept; place < count; place++) orr_node_set(&bvh->nodes[place / 8], place % 8, ORR_AABB_EMPTY);
    refit_places(bvh, first, count);
    bvh->count = kept;
    bvh->tail_start = tail_start;
}
