/// The contact solver, and the integration of bodies. Contacts are coloured so that no two of a colour share a dynamic
/// body, and each colour is dealt into packs of eight, which the kernel solves one pack at a time.
#ifndef ORRERY_SOLVER_SOLVER_H
#define ORRERY_SOLVER_SOLVER_H

#include "world/step_context.h"

enum { ORR_ARENA_PACKS = 32, ORR_PARTITIONS_MAX = 64 };

/// These index orr_colour_masks. The even and the odd partitions have masks 0 and 1.
enum { ORR_MASK_OF_UNPARTITIONED = 2, ORR_MASK_OF_SHAPES = 3 };

/// Contacts that are coloured and solved together.
typedef struct orr_colour_set {
    uint32_t first_contact, end_contact; ///< A partition's range of contacts.
    uint32_t unpartitioned;              ///< How many contacts in that range are unpartitioned, and so in other sets.
    uint32_t first_pack, end_pack;
    uint32_t in_use;             ///< A bit for each colour that has a contact.
    uint32_t lanes[ORR_COLOURS]; ///< How many contacts each colour has.
    uint32_t start[ORR_COLOURS]; ///< The first pack of each colour.
} orr_colour_set;

/// What a tick keeps on the stack, which is in the cache however many small worlds a thread steps in turn.
typedef struct orr_step_arena {
    _Alignas(64) orr_pack packs[ORR_ARENA_PACKS];
    orr_pack_constants pack_constants[ORR_ARENA_PACKS];
    orr_colour_set colour_sets[ORR_CONTACT_KINDS + ORR_PARTITIONS_MAX];
} orr_step_arena;

/// The contact of an exact pair.
typedef struct orr_exact_contact {
    uint32_t lane, piece_pair;
    float restitution;
    float base_separation[2]; ///< What its pack has in the substeps that it is not left out of.
} orr_exact_contact;

/// The contacts of one tick, coloured and packed.
struct orr_constraint_graph {
    /// The sets are in the arena: one for the unpartitioned contacts of each kind, then the partitions.
    orr_colour_set *colour_sets;
    uint32_t partition_count;
    uint32_t pack_count;       ///< The number of packs of circles.
    uint32_t circle_packs;     ///< The number of circle-circle packs, which come first.
    ORR_ARRAY(orr_pack) packs; ///< These two are used when the packs are too many for the arena.
    ORR_ARRAY(orr_pack_constants) pack_constants;
    ORR_ARRAY(uint8_t) ccd_candidates; ///< The storage of orr_solver.ccd_candidates.

    ORR_ARRAY(orr_manifold_pack) manifold_packs;

    // These lists hold indices into the step's contacts.
    orr_indices unpartitioned;         ///< The contacts that are in no partition.
    orr_indices circle_shape_contacts; ///< The contacts of the kind ORR_CIRCLE_SHAPE.

    // These hold indices into its piece pairs of the kind ORR_SHAPE_SHAPE.
    orr_indices supported_pairs; ///< The pairs that have a static or kinematic body.
    orr_indices exact_pairs;     ///< The pairs whose every impact is left to CCD. See exact_pairs.c.

    ORR_ARRAY(orr_exact_contact) exact_contacts;
};

#define FOR_COLOURS(colour, colour_set)                                                                                \
    for (uint32_t left_ = (colour_set)->in_use, colour; left_ != 0 && (colour = (uint32_t)__builtin_ctz(left_), true); \
         left_ &= left_ - 1)

static inline orr_colour_set *orr_partition_at(const orr_constraint_graph *graph, uint32_t index) {
    return &graph->colour_sets[ORR_CONTACT_KINDS + index];
}

static inline orr_pack *orr_pack_of(const orr_step *step, const orr_contact *contact) {
    return &step->solver.packs[contact->lane / 8];
}

static inline orr_pack_constants *orr_constants_of(const orr_step *step, const orr_contact *contact) {
    return orr_constants_at(&step->solver, contact->lane / 8);
}

static inline orr_manifold_pack *orr_manifold_pack_of(const orr_step *step, const orr_contact *contact) {
    return &step->solver.manifold_packs[contact->lane / 8];
}

/// Returns the piece pair of a contact that is not circle-circle. This is valid until ORR_STORE.
static inline const orr_piece_pair *orr_piece_pair_of(const orr_step *step, uint32_t contact) {
    return &step->piece_pairs.at[step->piece_pair_of.at[contact]];
}

// ---- Before the substeps

/// Fills in orr_step.solver. It is the first pass of an attempt.
void orr_prepare_solver(orr_step *step, const orr_constraint_graph *graph);

/// Writes a sentinel past the end of the world's contacts, which orr_match_impulses stops at.
orr_pass_result orr_prepare_warm_start(orr_world *world, const orr_step *step);

/// Gives each contact its colouring, and its impulses from the last tick.
orr_pass_result orr_colour_contacts(orr_step *step, orr_constraint_graph *graph);

/// Returns the number of colours in all the colour sets together.
uint32_t orr_colours_in_use(const orr_constraint_graph *graph);

/// Frees every body's colours, so that another list of contacts can be coloured.
void orr_clear_colours(orr_step *step);

/// Gives each contact its lane, and fills the packs.
orr_pass_result orr_pack_contacts(orr_step *step, orr_constraint_graph *graph, orr_step_arena *arena);

/// Lists the piece pairs that CCD must watch even when nothing is fast, and the contacts of those that are exact.
orr_pass_result orr_list_exact_pairs(orr_step *step, orr_constraint_graph *graph);

/// Sets BODY_DEPENETRATING, and a speed limit, on the bodies that are deep in several others.
void orr_limit_depenetration(orr_world *world, orr_step *step, const orr_constraint_graph *graph);

// ---- In each substep

/// Measures the circle-shape contacts again, where their bodies stand.
void orr_update_circle_contacts(orr_step *step, const orr_constraint_graph *graph);

/// Measures the exact contacts again if their bodies have turned, and leaves those that are impacts out of the substep.
void orr_update_exact_contacts(orr_step *step, orr_constraint_graph *graph);

/// Decides which of the other shape-shape contacts bounce in this substep.
void orr_foresee_bounces(orr_step *step, const orr_constraint_graph *graph);

/// Applies gravity, held forces, drag and attraction.
void orr_integrate_velocities(orr_step *step);

/// Runs one of the kernel's passes, such as ORR_WARM_START, over all the packs.
void orr_run_packs(orr_step *step, const orr_constraint_graph *graph, int pass);

/// Runs such a pass over the unpartitioned packs only.
void orr_run_unpartitioned(orr_step *step, const orr_constraint_graph *graph, int pass);

/// Moves every awake body in a straight line. @return The bodies that are not where they were predicted to be.
orr_slot_list orr_integrate_positions(orr_step *step);

// ---- After the substeps

/// Gives unconstrained bodies their last half substep of attraction.
void orr_finish_orbits(orr_step *step);

/// Drops the step's contacts that do not touch. ORR_STORE must have run.
void orr_keep_touching_contacts(orr_step *step);

/// Adjusts how much overlap the contacts under a heavy load push out in advance. It follows orr_keep_touching_contacts.
void orr_update_compensation(orr_step *step);

/// Writes the step's velocities and moves to the state, and keeps bodies inside the walls.
void orr_commit_motion(orr_world *world, orr_step *step);

#endif
