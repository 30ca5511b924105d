/// What the passes that colour, pack and solve contacts share.
#ifndef ORRERY_SOLVER_PACKS_H
#define ORRERY_SOLVER_PACKS_H

#include "world/parallel_for.h"

enum { ORR_FEW_PACKS = 32, ORR_SLABS_MAX = 64 };

/// What a tick keeps on the stack, which is in the cache however many small worlds a thread steps in turn.
typedef struct orr_bench {
    _Alignas(64) orr_pack packs[ORR_FEW_PACKS];
    orr_makeup makeups[ORR_FEW_PACKS];
    orr_palette palettes[ORR_KINDS + ORR_SLABS_MAX];
} orr_bench;

/// Until a contact has a place, its `lane` is this, plus its colour, plus ORR_RANK for each one before it of that
/// colour. A round contact in a slab leaves this out.
static inline uint32_t orr_lane_for(uint32_t kind) {
    return (kind + 1) * ORR_COLOURS;
}

enum { ORR_RANK = (ORR_KINDS + 1) * ORR_COLOURS };
#define ORR_TWIN UINT32_MAX ///< The same, for a hull's contact that goes with the one before it.

/// The last colour is for contacts that find no other, and they get a pack each.
enum { ORR_NO_COLOUR = ORR_COLOURS - 1 };

#define FOR_COLOURS(colour, palette)                                                                                   \
    for (uint32_t left_ = (palette)->in_use, colour; left_ != 0 && (colour = (uint32_t)__builtin_ctz(left_), true);    \
         left_ &= left_ - 1)

static inline orr_palette *orr_slab_at(const orr_world *world, uint32_t index) {
    return &world->palettes[ORR_KINDS + index];
}

static inline orr_pack *orr_pack_of(const orr_world *world, const orr_contact *contact) {
    return &world->solver.packs[contact->lane / 8];
}

static inline orr_makeup *orr_makeup_of(const orr_world *world, const orr_contact *contact) {
    return orr_makeup_at(&world->solver, contact->lane / 8);
}

/// Whether a contact or a link has a hold on a body in this tick.
static inline bool orr_is_held(const orr_world *world, uint32_t slot) {
    return !quad_all(world->taken[slot].all == 0) || (world->flags[slot] & BODY_LINKED);
}

/// Runs one of the kernel's passes over all the packs.
void orr_run_packs(orr_world *world, int pass);

/// The same for those that are in no slab.
void orr_run_others(orr_world *world, int pass);

#endif
