/// A world is its saved state, caches that follow from the state, and the working data of one step.
///
/// A pass gets each part that it uses as an argument. The world's pointers to the parts are for the public calls.
#ifndef ORRERY_WORLD_WORLD_H
#define ORRERY_WORLD_WORLD_H

#include "bvh/bvh.h"
#include "kernel/kernel.h"
#include "world/awake_set.h"
#include "world/memory.h"
#include "world/state.h"
#include "world/undo_journal.h"

typedef struct orr_pair_cache orr_pair_cache;             ///< See broad_phase/broad_phase.h.
typedef struct orr_link_cache orr_link_cache;             ///< See joints/joints.h.
typedef struct orr_step orr_step;                         ///< See step_context.h.
typedef struct orr_constraint_graph orr_constraint_graph; ///< See solver/solver.h.
typedef struct orr_direct_solver orr_direct_solver;       ///< See solver/direct_solver.h.
typedef struct orr_ccd orr_ccd;                           ///< See ccd/ccd.h.

#define ORR_DRIFT_MAX 0.04f ///< m. No body strays farther from its AABB in a tick without the AABB being enlarged.

typedef struct orr_filter {
    uint32_t category, mask;
    int32_t group;
    bool sensor;
    bool is_aloof; ///< Whether all the shapes of the body are in its negative group.
} orr_filter;

/// Columns that follow from each body's state and the settings. orr_update_derived computes them.
typedef struct orr_derived {
    orr_solver_mass *solver_mass;
    orr_material *material;
    orr_acceleration *acceleration;
    orr_prediction *prediction;
    orr_aabb *aabb;      ///< It holds the body with its margin, and after prediction also its expected move.
    orr_aabb *fat_aabb;  ///< The AABB that the body's pairs were found for, or empty if the BVH has another by now.
    float *outer_radius; ///< The radius of a circle about the centre of mass that holds the body.
    orr_rot *rot;        ///< Rotations are kept for non-circular bodies only.
    orr_pose *pose;
    orr_extent *extent;
    orr_filter *filter;
    uint64_t *removed_bits; ///< Bit s % 64 of word s / 64 tells whether slot s has ORR_BODY_GONE.
    bool has_aloof_groups;  ///< Whether any body may be aloof.
} orr_derived;

/// The heads of a body's lists of links and grabs.
typedef struct orr_attached {
    uint32_t link, grab;
} orr_attached;

/// The links and grabs of each body. See attachments.h.
typedef struct orr_attachments {
    orr_attached *heads;   ///< A column.
    uint32_t links, grabs; ///< How many of each, from the first, have been entered in the lists.
} orr_attachments;

/// Memory that any one pass or public call may borrow. Nothing is left in it for a later pass or call.
typedef struct orr_scratch {
    uint32_t *ints; ///< These three are columns.
    uint64_t *longs, *longs2;
    orr_keys keys;
    orr_keys geometry; ///< For cutting shapes into pieces.
} orr_scratch;

typedef ORR_ARRAY(orr_event) orr_events;

struct orr_world {
    orr_state state;

    // Caches. Each can be rebuilt from the state, and no result depends on when it was.
    orr_derived derived;
    orr_bvh bvh;
    orr_awake_set awake_set;
    orr_attachments attachments;
    orr_pair_cache *pair_cache;
    orr_link_cache *link_cache;

    // The working data of a tick.
    orr_step *step;
    orr_constraint_graph *graph;
    orr_direct_solver *direct;
    orr_ccd *ccd;
    orr_scratch scratch;

    // What the host has set, and what it can ask for.
    const orr_kernel *kernel;
    orr_workers workers;
    bool report_contacts;
    uint32_t views_held;
    uint64_t generation; ///< It rises with each call that changes the world.
    uint64_t contacts_skipped;
    orr_events events;
    orr_refusal refusal;
    orr_journal journal;
    orr_memory memory;
};

/// Returns whether a tick would change nothing but the clock. That holds for an empty world even if it may not sleep.
static inline bool orr_is_at_rest(const orr_world *world) {
    return world->state.counts.awake == 0 && !world->state.timing.needs_step;
}

/// Opens every call that changes the world: refuses the call if it must, and forgets the last call's events and
/// requests.
orr_status orr_begin_change(orr_world *world);

/// Closes a call that has changed the world. @return ORR_OK.
orr_status orr_end_change(orr_world *world);

/// Records the cause for orr_world_refusal. @return ORR_BAD_VALUE.
orr_status orr_refuse(orr_world *world, const char *field, const char *reason);

/// These append an event. orr_emit is for one that is about no shapes, and makes both ORR_NO_SHAPE.
/// @return False, having requested capacity, if there is none.
bool orr_append_event(orr_events *events, orr_memory *memory, orr_event event);
bool orr_emit(orr_world *world, orr_event event);

#endif
