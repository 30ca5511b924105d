/// Replaces logs that have grown by checkpoints. The hub hands over a copy of each world between two of its ticks, and
/// worker threads write it.
#ifndef ORRERY_SERVER_COMPACTION_H
#define ORRERY_SERVER_COMPACTION_H

#include "store/write_ahead_log.h"

#include <protocol/log.h>
#include <uv.h>

typedef struct compaction {
    wal *wal;
    proto_hub *hub;
    uv_loop_t *loop;
    list queued, running; ///< Jobs. Begin with list_init.
    size_t running_count;
    bool stopping; ///< Whether every log is to be replaced, however short.
    bool failed;   ///< Whether a checkpoint could not be written while stopping.
} compaction;

/// Asks the hub for a checkpoint of each world that is due one. @return Whether any is due or under way.
bool compaction_poll(compaction *self);

/// As proto_scribe's `checkpoint`.
void compaction_enqueue(compaction *self, wal_file *world, proto_checkpoint *checkpoint);

#endif
