/// The broad phase finds the pairs of bodies whose fat AABBs overlap, of which at least one is awake. It keeps them in
/// a pair cache, which lasts for as long as every body stays inside its fat AABB.
#ifndef ORRERY_BROAD_PHASE_BROAD_PHASE_H
#define ORRERY_BROAD_PHASE_BROAD_PHASE_H

#include "world/step_context.h"

struct orr_pair_cache {
    orr_keys pairs;     ///< Each is a << 32 | b with a < b. They are in order, with capacity for 8 more.
    bool stale;         ///< Before orr_update_pairs: the pairs must be found anew. After it: they are too many to list.
    bool masks_stale;   ///< Whether the BVH's `awake` and `query_masks` are out of date, although the pairs may not be.
    bool tight;         ///< Whether the pairs are those of the tight AABBs, and so hold only for one attempt at a tick.
    uint64_t listed_at; ///< The tick at which the pairs were last found anew.
    uint64_t ticks_run; ///< One more than the latest tick that has had its pairs, which a rollback does not lower.
    uint32_t count_when_fresh; ///< The number of pairs when they were last found anew, or pruned.
    uint64_t capped_in;        ///< One more than the generation in which the contact cap replaced the pairs.
    float capped_dt;           ///< The length of the tick that the contact cap chose them for.
};

/// Returns whether an earlier attempt at this very tick has applied the contact cap, which is too slow to repeat each
/// time capacity runs out.
static inline bool orr_is_capped(const orr_step *step, const orr_pair_cache *pair_cache) {
    return pair_cache->capped_in == step->world->generation + 1 && pair_cache->capped_dt == step->dt;
}

/// Starts the step's velocities from the state, and writes each awake body's prediction and AABB.
/// @return The bodies that will leave their fat AABBs.
orr_slot_list orr_predict_motion(orr_world *world, orr_step *step);

/// Brings the fat AABBs, the BVH and the pairs up to date. It sorts in the memory of the step's contacts.
orr_pass_result orr_update_pairs(orr_world *world, orr_step *step, orr_pair_cache *pair_cache, orr_slot_list escaped);

/// Tells the pair cache of the awake set's changed bodies. It outlasts those that were added, woken or removed.
void orr_note_changed_pairs(orr_world *world, orr_pair_cache *pair_cache);

/// Builds the BVH anew if it is stale, and sorts what is so disordered that queries would be slow.
void orr_rebuild_bvh_if_needed(orr_world *world);

/// Unsorted runs of pairs that start `stride` keys apart, one from each worker.
typedef struct orr_runs {
    uint64_t *keys;
    uint32_t stride, count;
    const uint32_t *lengths;
} orr_runs;

/// Sorts the runs into `pairs`, whose count must be their total. The runs are overwritten.
void orr_sort_pair_runs(orr_step *step, const orr_runs *runs, orr_keys *pairs);

#endif
