/// What the passes that colour, pack and solve contacts share.
#ifndef ORRERY_SOLVER_PACKS_H
#define ORRERY_SOLVER_PACKS_H

#include "world/parallel_for.h"

enum { ORR_ARENA_PACKS = 32, ORR_PARTITIONS_MAX = 64 };

/// What a tick keeps on the stack, which is in the cache however many small worlds a thread steps in turn.
typedef struct orr_step_arena {
    _Alignas(64) orr_pack packs[ORR_ARENA_PACKS];
    orr_pack_constants pack_constants[ORR_ARENA_PACKS];
    orr_colour_set colour_sets[ORR_CONTACT_KINDS + ORR_PARTITIONS_MAX];
} orr_step_arena;

/// Until a contact has a place, its `lane` is this, plus its colour, plus ORR_RANK for each one before it of that
/// colour. A round contact in a slab leaves this out.
static inline uint32_t orr_colouring_for(uint32_t kind) {
    return (kind + 1) * ORR_COLOURS;
}

enum { ORR_RANK = (ORR_CONTACT_KINDS + 1) * ORR_COLOURS };
#define ORR_SECOND_POINT UINT32_MAX ///< The same, for a hull's contact that goes with the one before it.

/// The last colour is for contacts that find no other, and they get a pack each.
enum { ORR_OVERFLOW_COLOUR = ORR_COLOURS - 1 };

#define FOR_COLOURS(colour, colour_set)                                                                                \
    for (uint32_t left_ = (colour_set)->in_use, colour; left_ != 0 && (colour = (uint32_t)__builtin_ctz(left_), true); \
         left_ &= left_ - 1)

static inline orr_colour_set *orr_partition_at(const orr_world *world, uint32_t index) {
    return &world->colour_sets[ORR_CONTACT_KINDS + index];
}

static inline orr_pack *orr_pack_of(const orr_world *world, const orr_contact *contact) {
    return &world->solver.packs[contact->lane / 8];
}

static inline orr_pack_constants *orr_constants_of(const orr_world *world, const orr_contact *contact) {
    return orr_constants_at(&world->solver, contact->lane / 8);
}

/// Whether a contact or a link has a hold on a body in this tick.
static inline bool orr_is_constrained(const orr_world *world, uint32_t slot) {
    return !quad_all(world->colour_masks[slot].all == 0) || (world->flags[slot] & BODY_LINKED);
}

/// Runs one of the kernel's passes over all the packs.
void orr_run_packs(orr_world *world, int pass);

/// The same for those that are in no slab.
void orr_run_unpartitioned(orr_world *world, int pass);

#endif
