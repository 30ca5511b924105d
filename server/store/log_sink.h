/// store/ is persistence: the write-ahead logs of `--data` and the recordings of `--record`. The protocol layer encodes
/// the records, and this folder puts them in files.
///
/// The log sink is the entry point. It implements proto_log_sink, hands each record to write_ahead_log.c and
/// recorder.c, and runs the timers for fsync (syncer.c) and for checkpoints (compaction.c). recovery.c reads the files
/// at startup.
#ifndef ORRERY_SERVER_LOG_SINK_H
#define ORRERY_SERVER_LOG_SINK_H

#include "store/compaction.h"
#include "store/recorder.h"
#include "store/syncer.h"

typedef struct log_sink {
    proto_hub *hub;
    bool has_wal, has_recorder;
    bool pauses_main; ///< Whether `main` is paused when it is recovered.
    wal wal;
    syncer syncer;
    compaction compaction;
    recorder recorder;
    list entries;
    uv_timer_t wal_timer, record_timer;
} log_sink;

/// Opens the directories, either of which may be NULL, and starts the worlds' logs. Stored worlds are recovered later,
/// by proto_hub_work.
/// @return False after printing the error.
bool log_sink_open(log_sink *self, proto_hub *hub, const char *data, const char *record);

/// Starts the timers that sync, compact and flush recordings.
void log_sink_start(log_sink *self, uv_loop_t *loop, loop_lock *lock);

/// Compacts each write-ahead log to one checkpoint, for shutdown. Call it repeatedly, once no world can change.
/// @return Whether that is done, provided that the hub is quiet.
bool log_sink_checkpoint_all(log_sink *self);

/// Writes the buffered recordings, and syncs the write-ahead logs until the uv_hrtime `until_ns`.
/// @return False after printing the error.
bool log_sink_flush(log_sink *self, uint64_t until_ns);

/// Stops the timers. The loop must run once more before log_sink_close.
void log_sink_stop(log_sink *self);

void log_sink_close(log_sink *self);

#endif
