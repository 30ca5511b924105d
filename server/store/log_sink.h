/// Where a server's logs go: to the store, to the recorder, to both or to neither.
#ifndef ORRERY_SERVER_ARCHIVE_H
#define ORRERY_SERVER_ARCHIVE_H

#include "store/compaction.h"
#include "store/recorder.h"
#include "store/syncer.h"

typedef struct archive {
    proto_hub *hub;
    bool stores, records;
    bool pauses_main; ///< Whether `main` is paused when it comes back.
    store store;
    syncer syncer;
    compaction compaction;
    recorder recorder;
    list logs;
    uv_timer_t store_timer, record_timer;
} archive;

/// Opens the directories, either of which may be NULL, and begins the logs. The stored worlds come back as the hub
/// works.
/// @return False, having said why.
bool archive_open(archive *self, proto_hub *hub, const char *data, const char *record);

/// Starts syncing and compacting.
void archive_start(archive *self, uv_loop_t *loop, loop_lock *lock);

/// Works towards leaving each stored world as one checkpoint. Call it again and again, once no world can change.
/// @return Whether that is done, provided that the hub is quiet.
bool archive_wind_down(archive *self);

/// Writes what has been gathered, and syncs until that uv_hrtime. @return False, having said why, if something failed.
bool archive_flush(archive *self, uint64_t until_ns);

/// The loop must run once more before archive_close.
void archive_stop(archive *self);

void archive_close(archive *self);

#endif
