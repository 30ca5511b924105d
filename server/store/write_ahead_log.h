/// The write-ahead logs (WAL) of `--data`. Each world has one file, NAME.world: a checkpoint, then the records since. A
/// record is written before its command is acknowledged, and syncer.c syncs it later.
#ifndef ORRERY_SERVER_WRITE_AHEAD_LOG_H
#define ORRERY_SERVER_WRITE_AHEAD_LOG_H

#include "threads/loop_lock.h"
#include "util/buffer.h"
#include "util/list.h"

#include <stdint.h>
#include <sys/types.h>

#define WORLD_SUFFIX ".world"
#define NEW_FILE_SUFFIX ".world.new"   ///< The suffix of a new file, until its first record is complete.
#define CHECKPOINT_SUFFIX ".world.tmp" ///< The suffix of a checkpoint, until it replaces the file.

enum { WORLD_NAME_SIZE = 65 };

typedef struct file_name {
    char text[WORLD_NAME_SIZE + 48];
} file_name;

file_name file_name_of(const char *world, const char *suffix);

/// One world's write-ahead log. The `wal` holds a reference to it, and so does each sync or checkpoint in progress.
typedef struct wal_file {
    list link;
    char name[WORLD_NAME_SIZE];
    /// The size of the first record, and of the rest, which recovery must replay.
    off_t checkpoint_bytes, replay_bytes;
    uint64_t replay_since_ns; ///< When the oldest record to replay was written, or a checkpoint was last tried.
    bool unsynced;
    bool write_failed; ///< Whether the latest write, sync or checkpoint failed.
    bool compacting;   ///< Whether a checkpoint has been asked for, and is not yet in place.
    bool gave_up;      ///< Whether a checkpoint failed while the server was stopping.
    unsigned references;

    uv_mutex_t mutex; ///< Guards the file and the members below. Release the loop lock before waiting for it.
    off_t size;
    bool removed;
} wal_file;

/// The data directory, with the write-ahead logs of all its worlds.
typedef struct wal {
    const char *path;
    int directory;
    bool directory_unsynced;
    loop_lock *lock;  ///< The lock to release around reads and writes, or NULL while the loop is not running.
    list worlds;      ///< The files that are being appended to.
    list recovered;   ///< The files that have been recovered, and not yet appended to.
    char reason[400]; ///< The error text that wal_append and wal_remove return.
} wal;

/// Creates and locks the directory. @return False after printing the error.
bool wal_open(wal *self, const char *path);
void wal_close(wal *self);

/// These release the loop lock around file I/O, and take it back.
void wal_release_loop(const wal *self);
void wal_acquire_loop(const wal *self);

/// Registers a recovered file, so that its world appends to it. @return False if memory ran out.
bool wal_adopt(wal *self, const char *name, size_t size);

/// Drops one reference, and frees the struct with the last.
void wal_file_release(wal_file *world);

/// These implement `append` and `end` of proto_log_sink.
/// @return NULL, or an error that is valid until the loop lock is next released.
const char *wal_append(wal *self, wal_file **world, const char *name, span record);
const char *wal_remove(wal *self, wal_file *world);

#endif
