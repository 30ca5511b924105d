/// Where a server's logs go: to the store, to the recorder, to both or to neither.
#ifndef ORRERY_SERVER_LOG_SINK_H
#define ORRERY_SERVER_LOG_SINK_H

#include "store/compaction.h"
#include "store/recorder.h"
#include "store/syncer.h"

typedef struct log_sink {
    proto_hub *hub;
    bool has_wal, has_recorder;
    bool pauses_main; ///< Whether `main` is paused when it comes back.
    wal wal;
    syncer syncer;
    compaction compaction;
    recorder recorder;
    list entries;
    uv_timer_t wal_timer, record_timer;
} log_sink;

/// Opens the directories, either of which may be NULL, and begins the logs. The stored worlds come back as the hub
/// works.
/// @return False, having said why.
bool log_sink_open(log_sink *self, proto_hub *hub, const char *data, const char *record);

/// Starts syncing and compacting.
void log_sink_start(log_sink *self, uv_loop_t *loop, loop_lock *lock);

/// Works towards leaving each stored world as one checkpoint. Call it again and again, once no world can change.
/// @return Whether that is done, provided that the hub is quiet.
bool log_sink_checkpoint_all(log_sink *self);

/// Writes what has been gathered, and syncs until that uv_hrtime. @return False, having said why, if something failed.
bool log_sink_flush(log_sink *self, uint64_t until_ns);

/// The loop must run once more before log_sink_close.
void log_sink_stop(log_sink *self);

void log_sink_close(log_sink *self);

#endif
