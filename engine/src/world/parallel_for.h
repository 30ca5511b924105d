/// Spreads a pass over the host's workers. A pass that is shared writes nothing that another part of it reads, so
/// its result does not depend on how it is cut.
#ifndef ORRERY_WORLD_PARALLEL_FOR_H
#define ORRERY_WORLD_PARALLEL_FOR_H

#include "world/body.h"

/// Does items `first` up to `last`, as part number `part`.
typedef void orr_task(orr_world *world, const void *context, uint32_t first, uint32_t last, uint32_t part);

/// Cuts `count` items into parts of at least `grain`, in order, and runs them. @return The number of parts.
uint32_t orr_parallel_for(orr_world *world, orr_task *task, const void *context, uint32_t count, uint32_t grain);

/// Makes each item a part, for items so large and uneven that a thread that is done should take the next.
void orr_parallel_for_each(orr_world *world, orr_task *task, const void *context, uint32_t count);

/// Where a part starts.
static inline uint32_t orr_part_start(uint32_t count, uint32_t part, uint32_t parts) {
    return (uint32_t)((uint64_t)count * part / parts);
}

/// Loops over the slots of some of the awake bodies of `world`, or of all, in order.
#define FOR_SOME_AWAKE(slot, first, last)                                                                              \
    for (uint32_t *next_ = world->awake_slots + (first), *end_ = world->awake_slots + (last), slot;                    \
         next_ < end_ && (slot = *next_, true); next_++)
#define FOR_AWAKE(slot) FOR_SOME_AWAKE(slot, 0, world->awake_set.count)

/// Fewer bodies or packs than these take less time than it takes to hand them to another thread.
enum { ORR_BODY_GRAIN = 4096, ORR_PACK_GRAIN = 192, ORR_SEARCH_GRAIN = 64 };

#endif
