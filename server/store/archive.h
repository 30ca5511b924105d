/// Where a server's logs go: to the store, to the recorder, to both or to neither.
#ifndef ORRERY_SERVER_ARCHIVE_H
#define ORRERY_SERVER_ARCHIVE_H

#include "store/recorder.h"
#include "store/upkeep.h"

typedef struct archive {
    proto_hub *hub;
    bool stores, records;
    store store;
    upkeep upkeep;
    recorder recorder;
    list logs;
    uv_timer_t store_timer, record_timer;
} archive;

/// Opens the directories, either of which may be NULL, and brings back the stored worlds.
/// @return False, having said why.
bool archive_open(archive *self, proto_hub *hub, const char *data, const char *record);

/// Begins the logs. It does not keep the loop alive, except during a round of upkeep.
void archive_start(archive *self, uv_loop_t *loop);

/// The loop must run once more before archive_close.
void archive_stop(archive *self);

/// Writes all that is left. The hub must then run nothing more. @return False, having said why, if some was not.
bool archive_close(archive *self);

#endif
