/// What the passes of a tick share.
///
/// A pass's signature shows what it uses. With `orr_step *` it writes the step, and reads the world through the step's
/// const pointer. A pass that changes the world, or uses a module's data, takes that as a further argument.
#ifndef ORRERY_WORLD_STEP_CONTEXT_H
#define ORRERY_WORLD_STEP_CONTEXT_H

#include "core/sort.h"
#include "world/body.h"
#include "world/character.h"

enum { ORR_PARTS_MAX = 32 }; ///< The most parts that a parallel loop is cut into.

/// How a pass ended. After anything but ORR_PASS_OK, the attempt at the tick is abandoned.
typedef enum orr_pass_result {
    ORR_PASS_OK,
    ORR_PASS_NEEDS_ROOM,  ///< The pass has requested capacity. The host grows the world and steps again.
    ORR_PASS_HIT_SLEEPER, ///< A sleeping body is in the way. The step wakes it and starts over.
    ORR_PASS_OVERFLOWED,  ///< A velocity has left the range of a float. The tick is dropped.
    ORR_PASS_OVER_BUDGET, ///< The impacts take more than ORR_IMPACT_WORK_MAX. The tick is dropped.
} orr_pass_result;

/// Returns the result of a pass that can fail only for lack of capacity.
static inline orr_pass_result orr_result_if_fits(bool fits) {
    return fits ? ORR_PASS_OK : ORR_PASS_NEEDS_ROOM;
}

/// Slots that one pass hands to the next, in rising order.
typedef struct orr_slot_list {
    const uint32_t *at;
    uint32_t count;
} orr_slot_list;

enum {
    ORR_CROWDED = 1, ///< The body is in a crowd.
    ORR_TANGLED = 2, ///< It is so deep in another that no impact would help. Its group counts as a crowd.
};

struct orr_step {
    const orr_world *world;
    orr_memory *memory; ///< Passes request capacity here.
    orr_scratch *scratch;

    float dt;
    int substep;
    orr_solver solver; ///< The kernel's view of the world and of this step.

    // These are columns. Velocities and deltas are zero for the bodies that are not awake.
    orr_velocity *velocity;
    orr_delta *delta;
    orr_colour_masks *colour_masks;
    uint32_t *fast_index; ///< One more than the body's index in orr_ccd.fast_bodies, or 0.
    uint8_t *crowded;     ///< ORR_CROWDED and ORR_TANGLED. It is 0 unless the body is awake.
    bool *pressed;        ///< Whether the body is solved with its joints and its contacts at once.
    uint32_t
        *group; ///< The lowest slot of an awake body's group, or 0 if that is not small. See narrow_phase/groups.c.
    uint32_t *listed_slots; ///< The storage of the latest orr_slot_list.

    orr_contacts contacts; ///< The narrow phase lists them, and the commit makes those that touch the world's.
    ORR_ARRAY(orr_piece_pair) piece_pairs;
    orr_indices piece_pair_of;                ///< The index in `piece_pairs` of each contact that is not circle-circle.
    ORR_ARRAY(orr_circle_tests) circle_tests; ///< One for each eight pairs in the pair cache.
    orr_keys tangled_pairs;                   ///< The pairs of which orr_are_tangled holds, in order.
    ORR_ARRAY(orr_walker) walkers;            ///< The awake characters, in order of slot.
    orr_keys overlaps;                        ///< The sensor overlaps that the commit makes the world's.
    uint32_t first_removal;                   ///< The index of the first event that the commit must act on.
    uint32_t paired_flags;                    ///< The flags of all the bodies in piece pairs, together.
    uint32_t ordered_pairs; ///< How many of the piece pairs, from the first, are in order. The rest are of circles in
                            ///< crowds.
    bool has_small_groups;  ///< Whether `group` has been filled in, and is not all 0.
    bool has_pressed;       ///< Whether `pressed` may be true of some body.
    bool has_crowds;        ///< Whether `crowded` may be true of some body. It lasts until the next tick.
    bool hit_sleeper;       ///< Whether a contact has a sleeping body.
    bool may_have_deep_overlaps; ///< Whether orr_limit_depenetration has work to do. It stays set from tick to tick.

    uint32_t worker_counts[ORR_PARTS_MAX]; ///< What each part of the running parallel loop has counted.
    uint64_t redone;                       ///< The substeps of bodies that this tick has thrown away to wake sleepers.
    uint64_t redone_in;                    ///< The generation that `redone` counts for.
};

/// Returns whether either body is in a crowd: a group of more than a few that shape-shape contacts join.
static inline bool orr_in_crowd(const orr_step *step, uint32_t a, uint32_t b) {
    return step->crowded[a] | step->crowded[b];
}

/// Returns whether a pair may have lively bounces, which are impacts for CCD even in a crowd.
static inline bool orr_may_be_lively(const orr_step *step, uint32_t a, uint32_t b) {
    return ((step->world->state.flags[a] | step->world->state.flags[b]) & BODY_LIVELY) &&
           !((step->crowded[a] | step->crowded[b]) & ORR_TANGLED);
}

/// Returns whether the solver takes a pair's impacts, which leaves CCD only to keep the two from passing through each
/// other. Only the solver knows the joints of a pressed assembly, and how a character's contacts were changed.
static inline bool orr_solver_takes_impacts(const orr_step *step, uint32_t a, uint32_t b) {
    const uint32_t *flags = step->world->state.flags;
    return step->pressed[a] || step->pressed[b] || ((flags[a] | flags[b]) & BODY_CHARACTER);
}

/// Returns the walker of a body, or NULL unless it is a character that was awake when the attempt began.
static inline orr_walker *orr_walker_of(const orr_step *step, uint32_t slot) {
    if (!(step->world->state.flags[slot] & BODY_CHARACTER)) return NULL;
    const uint32_t index = orr_search_ids(step->walkers.at, sizeof(orr_walker), step->walkers.count, slot);
    return index < step->walkers.count && step->walkers.at[index].slot == slot ? &step->walkers.at[index] : NULL;
}

#endif
