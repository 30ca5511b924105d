/// Gets what has been written to the store onto the disk. It works in rounds, one at a time, on a worker thread.
#ifndef ORRERY_SERVER_SYNCER_H
#define ORRERY_SERVER_SYNCER_H

#include "store/write_ahead_log.h"

#include <uv.h>

typedef struct syncer {
    wal *wal;
    uv_work_t work;
    struct sync_entry *entries; ///< The files of the round under way, or NULL.
    size_t count;
    int directory_error;
} syncer;

/// Does nothing if a round is under way, or there is nothing to do.
void syncer_start_batch(syncer *self, uv_loop_t *loop);

/// Syncs all that is left, on this thread, or as much as it can by that uv_hrtime. @return False if a sync failed.
bool syncer_finish(syncer *self, uint64_t until_ns);

#endif
