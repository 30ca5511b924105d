/// The directory of `--record`: each world's whole log, in a file of its own. Records are gathered and written
/// together. A recording that cannot be written stops with a warning, and its world goes on.
#ifndef ORRERY_SERVER_RECORDER_H
#define ORRERY_SERVER_RECORDER_H

#include "store/write_ahead_log.h"

typedef struct recorder {
    const char *path;
    int directory;
    uint64_t serial;
    loop_lock *lock; ///< It is released around a long write. NULL while the loop does not run.
    list unwritten;  ///< The recordings that have gathered something.
} recorder;

typedef struct recording {
    list link;
    file_name file; ///< Empty before the first record.
    off_t size;
    buffer buffered;
    bool stopped;
} recording;

/// @return False, having said why.
bool recorder_open(recorder *self, const char *path);
void recorder_close(recorder *self);

/// `to` starts zeroed.
void recorder_append(recorder *self, recording *to, const char *world, span record);

/// Writes what one recording has gathered, after which it holds no memory.
void recorder_flush(recorder *self, recording *flushed);

/// Does that for each recording, until that uv_hrtime. @return Whether it came to the end of them.
bool recorder_flush_all(recorder *self, uint64_t until_ns);

#endif
