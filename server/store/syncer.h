/// The syncer calls fsync on the write-ahead logs that have changed. It runs one batch at a time, on one of libuv's
/// worker threads.
#ifndef ORRERY_SERVER_SYNCER_H
#define ORRERY_SERVER_SYNCER_H

#include "store/write_ahead_log.h"

#include <uv.h>

typedef struct syncer {
    wal *wal;
    uv_work_t work;
    struct sync_entry *entries; ///< The files of the batch under way, or NULL.
    size_t count;
    int directory_error;
} syncer;

/// Starts a batch, unless one is under way or nothing has changed.
void syncer_start_batch(syncer *self, uv_loop_t *loop);

/// Syncs the remaining files on this thread, until the uv_hrtime `until_ns`. @return False if a sync failed.
bool syncer_finish(syncer *self, uint64_t until_ns);

#endif
