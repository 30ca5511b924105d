/// The functions that list and fill in the step's piece pairs.
#ifndef ORRERY_NARROW_PHASE_COLLIDE_H
#define ORRERY_NARROW_PHASE_COLLIDE_H

#include <assert.h>

#include "narrow_phase/neighbours.h"

enum { ORR_BATCHES = ORR_HULL_CORNERS_MAX * (ORR_HULL_CORNERS_MAX + 1) / 2 };

/// A box, in a large body's frame, that has none of its pieces in it.
typedef struct orr_clearing {
    orr_aabb aabb;
    uint32_t host; ///< The body's slot, or 0.
} orr_clearing;

/// The pairs that wait for the kernel, by their numbers of corners.
typedef struct orr_batches {
    orr_piece_batch at[ORR_BATCHES];
    uint64_t in_use;         ///< A bit for each batch that has a pair. The others hold nothing valid.
    orr_neighbour_memo memo; ///< It serves the pairs that the kernel cannot take.
    orr_clearing clearing;   ///< The last that was found.
} orr_batches;

static inline void orr_empty_batches(orr_batches *batches) {
    batches->in_use = batches->memo.in_use = 0;
    batches->clearing.host = 0;
}

/// Appends the head of a piece pair. It counts the pair even when there is no capacity, so that the right capacity can
/// be requested. @return The pair, or NULL if it does not fit.
static inline orr_piece_pair *orr_add_piece_pair(orr_step *step, uint64_t bodies, uint32_t feature, uint32_t kind) {
    assert(bodies >> 32 < (uint32_t)bodies && kind < ORR_CONTACT_KINDS);
    const uint32_t index = step->piece_pairs.count++;
    if (index >= step->piece_pairs.capacity) return NULL;
    orr_piece_pair *added = &step->piece_pairs.at[index];
    added->pair = bodies;
    added->feature = feature;
    added->kind = kind;
    return added;
}

/// Appends a contact of a circle, which is measured later. @return As orr_add_piece_pair.
static inline orr_piece_pair *orr_add_circle_contact(orr_step *step, uint64_t bodies, uint32_t feature, uint32_t kind,
                                                     float rolling_radius) {
    orr_piece_pair *added = orr_add_piece_pair(step, bodies, feature, kind);
    if (!added) return NULL;
    added->axis = (orr_quad){0.0f, 0.0f, ORR_NEVER, 0.0f};
    added->arms = (orr_quad){0};
    added->ends = (orr_quad){0.0f, 0.0f, 0.0f, rolling_radius};
    return added;
}

/// One piece of a pair for the kernel.
typedef struct orr_hull {
    const orr_quad *at;
    uint32_t corners;
} orr_hull;

/// Appends a shape-shape pair, which the kernel fills in now or in orr_flush_batches.
static inline __attribute__((always_inline)) void
orr_queue_pieces(orr_step *step, orr_batches *batches, uint64_t bodies, uint32_t feature, orr_hull a, orr_hull b) {
    const uint32_t offset = step->piece_pairs.count * (uint32_t)sizeof(orr_piece_pair);
    if (!orr_add_piece_pair(step, bodies, feature, ORR_SHAPE_SHAPE)) return;
    const uint32_t swapped = a.corners < b.corners;
    const uint32_t most = maxu(a.corners, b.corners);
    const uint32_t index = most * (most - 1) / 2 + minu(a.corners, b.corners) - 1;
    orr_piece_batch *batch = &batches->at[index];
    if (!(batches->in_use >> index & 1)) {
        batches->in_use |= (uint64_t)1 << index;
        batch->count = 0;
        batch->corners[0] = most;
        batch->corners[1] = minu(a.corners, b.corners);
    }
    const uint32_t lane = batch->count++;
    batch->swapped[lane] = (float)swapped;
    batch->body[swapped][lane] = orr_ref_of((uint32_t)(bodies >> 32));
    batch->body[!swapped][lane] = orr_ref_of((uint32_t)bodies);
    batch->hull[swapped][lane] = a.at;
    batch->hull[!swapped][lane] = b.at;
    batch->piece_pair[lane] = offset;
    if (lane < 7) return;
    step->world->kernel->collide_pieces(&step->solver, batch);
    batch->count = 0;
}

void orr_flush_batches(orr_step *step, orr_batches *batches);

/// Adds the piece pairs of a dynamic body with the walls.
void orr_collide_with_walls(orr_step *step, uint32_t slot);

/// Adds the piece pairs of any two bodies that collide. With no `batches`, it fills them all in at once.
void orr_collide_bodies(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b);

/// Fills in a shape-shape pair in doubles, with regard to seams and one-way shapes. It looks `duration` ahead.
/// `memo` may be NULL.
void orr_collide_pieces(const orr_step *step, orr_piece_pair *pair, float duration, orr_neighbour_memo *memo);

static inline bool orr_is_contact(const orr_piece_pair *pair) {
    return pair->separation[0] < ORR_NEVER;
}

/// Notes two bodies whose piece pairs, of which there is at least one, are the next to be added.
void orr_note_tangle_candidate(orr_step *step, uint32_t a, uint32_t b);

/// Fills in the step's `tangled_pairs` from those, once all the piece pairs have been measured.
void orr_find_tangles(orr_step *step);

#endif
