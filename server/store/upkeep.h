/// Gets the store's files onto the disk, and replaces logs that have grown by checkpoints. It works in rounds, one at
/// a time: the loop picks the chores, a worker thread does all that is slow, and the loop finishes them.
#ifndef ORRERY_SERVER_UPKEEP_H
#define ORRERY_SERVER_UPKEEP_H

#include "store/store.h"

#include <protocol/protocol.h>
#include <uv.h>

typedef struct upkeep {
    store *store;
    proto_hub *hub;
    uv_work_t work;
    struct chore *chores; ///< Of the round under way, or NULL.
    size_t chore_count;
    bool syncs_directory;
    int directory_error;
} upkeep;

/// Does nothing if a round is under way, or there is nothing to do.
void upkeep_start_round(upkeep *self, uv_loop_t *loop);

/// With no round under way: leaves every file as one checkpoint, on the disk. @return False if it could not.
bool upkeep_finish(upkeep *self);

#endif
