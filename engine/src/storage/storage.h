/// Owns a world's memory: the block that holds its parts, its columns and its arrays.
#ifndef ORRERY_STORAGE_STORAGE_H
#define ORRERY_STORAGE_STORAGE_H

#include "broad_phase/broad_phase.h"
#include "ccd/ccd.h"
#include "joints/joints.h"
#include "solver/direct_solver.h"

/// A world is allocated together with the parts that it points to.
typedef struct orr_world_block {
    orr_world world;
    orr_step step;
    orr_pair_cache pair_cache;
    orr_constraint_graph graph;
    orr_direct_solver direct;
    orr_ccd ccd;
    orr_link_cache link_cache;
} orr_world_block;

// Every column must be in one of these lists. They share one allocation.
// clang-format off
/// The columns that describe a body, and move with it in compaction.
#define ORR_BODY_COLUMNS(X) \
    X(state.id) \
    X(state.flags) \
    X(state.pos) \
    X(state.motion) \
    X(state.props) \
    X(state.sleep) \
    X(state.geometry) \
    X(derived.rot) \
    X(derived.pose) \
    X(derived.extent) \
    X(derived.filter) \
    X(derived.solver_mass) \
    X(derived.material) \
    X(derived.acceleration) \
    X(derived.prediction) \
    X(derived.aabb) \
    X(derived.outer_radius)

/// The columns that are rebuilt after compaction, or are not indexed by slot.
#define ORR_WORKING_COLUMNS(X) \
    X(derived.fat_aabb) \
    X(step->velocity) \
    X(step->delta) \
    X(step->colour_masks) \
    X(step->fast_index) \
    X(step->crowded) \
    X(step->pressed) \
    X(step->group) \
    X(awake_set.slots) \
    X(awake_set.body_pack_storage) \
    X(step->listed_slots) \
    X(scratch.ints) \
    X(scratch.longs) \
    X(scratch.longs2) \
    X(attachments.heads) \
    X(awake_set.changed) \
    X(awake_set.marks) \
    X(journal.woken)
// clang-format on

/// Points each array of a new world at an empty block, since C allows no arithmetic on NULL.
void orr_init_arrays(orr_world *world);

/// Appends slot 0 to a world that has no slots.
void orr_add_walls(orr_world *world);

/// Moves the columns to a block of another capacity, which must hold the slots in use.
/// @return False, with nothing changed, if the allocator refuses.
bool orr_resize_columns(orr_world *world, uint32_t slots);

/// Returns the capacity that orr_world_reserve has promised to an array.
uint32_t orr_reserved_capacity(const orr_world *world, const orr_array *array);

/// Releases everything but the world's block.
void orr_release_all(orr_world *world);

/// Drops the slots of removed bodies, and removed links and grabs, if there are enough to be worth it.
void orr_compact(orr_world *world);

/// Prefetches all that a tick of a small world reads. Its arrays are too short for the hardware prefetcher.
void orr_prefetch(const orr_world *world);

#endif
