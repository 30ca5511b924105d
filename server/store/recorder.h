/// The recorder implements `--record`: it keeps every record of a world in a file of its own, and never compacts it.
/// Writes are buffered. If a recording cannot be written, it stops with an error on stderr, and its world keeps
/// running.
#ifndef ORRERY_SERVER_RECORDER_H
#define ORRERY_SERVER_RECORDER_H

#include "store/write_ahead_log.h"

typedef struct recorder {
    const char *path;
    int directory;
    uint64_t serial;
    loop_lock *lock; ///< The lock to release around a long write, or NULL while the loop is not running.
    list unwritten;  ///< The recordings that have buffered records.
} recorder;

typedef struct recording {
    list link;
    file_name file; ///< The file's name, which is empty before the first record.
    off_t size;
    buffer buffered;
    bool stopped;
} recording;

/// Opens the directory, creating it if need be. @return False after printing the error.
bool recorder_open(recorder *self, const char *path);
void recorder_close(recorder *self);

/// Appends a record to a recording. A new recording must be zeroed.
void recorder_append(recorder *self, recording *to, const char *world, span record);

/// Writes a recording's buffered records, and frees its buffer.
void recorder_flush(recorder *self, recording *flushed);

/// Flushes recordings until the uv_hrtime `until_ns`. @return Whether all have been flushed.
bool recorder_flush_all(recorder *self, uint64_t until_ns);

#endif
