/// Compaction replaces a write-ahead log that has grown by a checkpoint, as Redis rewrites its AOF. The hub copies the
/// world between two ticks, and one of libuv's worker threads writes the copy.
#ifndef ORRERY_SERVER_COMPACTION_H
#define ORRERY_SERVER_COMPACTION_H

#include "store/write_ahead_log.h"

#include <protocol/log.h>
#include <uv.h>

typedef struct compaction {
    wal *wal;
    proto_hub *hub;
    uv_loop_t *loop;
    list queued, running; ///< Lists of jobs. The owner calls list_init on both.
    size_t running_count;
    bool stopping; ///< Whether every write-ahead log is to be compacted, however short.
    bool failed;   ///< Whether a checkpoint could not be written while stopping.
} compaction;

/// Asks the hub for a checkpoint of each world that is due one. @return Whether any is due or under way.
bool compaction_poll(compaction *self);

/// Queues a checkpoint to be written. This implements `checkpoint` of proto_log_sink.
void compaction_enqueue(compaction *self, wal_file *world, proto_checkpoint *checkpoint);

#endif
