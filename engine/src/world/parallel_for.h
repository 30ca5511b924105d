/// Spreads a loop over the host's workers. No part of a loop writes what another part reads, so the result does not
/// depend on how the loop is cut.
#ifndef ORRERY_WORLD_PARALLEL_FOR_H
#define ORRERY_WORLD_PARALLEL_FOR_H

#include "world/step_context.h"

/// A task does items `first` up to `last`, as part number `part`.
typedef void orr_task(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part);

/// Cuts `count` items into parts of at least `grain`, in order, and runs them. @return The number of parts.
uint32_t orr_parallel_for(orr_step *step, orr_task *task, void *context, uint32_t count, uint32_t grain);

/// Makes each item a part, for items so large and uneven that a thread that is done should take the next.
void orr_parallel_for_each(orr_step *step, orr_task *task, void *context, uint32_t count);

/// Runs a task over the body packs. Each part lists some slots in `listed_slots`, from 8 * `first` on, and leaves their
/// number in `worker_counts`. @return The joined list, which is valid until the next call.
orr_slot_list orr_parallel_list(orr_step *step, orr_task *task, void *context);

/// Returns the first item of a part.
static inline uint32_t orr_part_start(uint32_t count, uint32_t part, uint32_t parts) {
    return (uint32_t)((uint64_t)count * part / parts);
}

/// Fewer bodies or packs than these take less time than it takes to hand them to another thread.
enum { ORR_BODY_GRAIN = 4096, ORR_PACK_GRAIN = 192, ORR_SEARCH_GRAIN = 64 };

#endif
