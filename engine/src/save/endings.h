/// The separate and leave events that the next tick owes for bodies which have been removed since the last.
#ifndef ORRERY_SAVE_ENDINGS_H
#define ORRERY_SAVE_ENDINGS_H

#include "save/stream.h"
#include "world/world.h"

/// Writes an orr_ending for each of those events. A body that `heir` lacks counts as removed too, unless that is NULL.
void orr_transfer_endings(orr_stream *stream, const orr_world *world, const orr_world *heir);

static inline uint32_t orr_count_endings(const orr_world *world, const orr_world *heir) {
    orr_stream counter = {.mode = STREAM_WRITE};
    orr_transfer_endings(&counter, world, heir);
    return (uint32_t)(counter.used / sizeof(orr_ending));
}

#endif
