/// The directory of `--data`: one file for each world, NAME.world, which holds its log.
#ifndef ORRERY_SERVER_WRITE_AHEAD_LOG_H
#define ORRERY_SERVER_WRITE_AHEAD_LOG_H

#include "threads/loop_lock.h"
#include "util/buffer.h"
#include "util/list.h"

#include <stdint.h>
#include <sys/types.h>

#define WORLD_SUFFIX ".world"
#define NEW_FILE_SUFFIX ".world.new"   ///< A world's first record, until it is whole.
#define CHECKPOINT_SUFFIX ".world.tmp" ///< A checkpoint, until it takes the file's place.

enum { WORLD_NAME_SIZE = 65 };

typedef struct file_name {
    char text[WORLD_NAME_SIZE + 48];
} file_name;

file_name file_name_of(const char *world, const char *suffix);

typedef struct wal_file {
    list link;
    char name[WORLD_NAME_SIZE];
    off_t checkpoint_bytes, replay_bytes; ///< The file's first record, and the rest, which a restart has to replay.
    uint64_t replay_since_ns;             ///< When the rest began, or a checkpoint was last tried.
    bool unsynced;
    bool write_failed; ///< Whether the latest write failed.
    bool compacting;   ///< Whether a checkpoint has been asked for, and is not yet in place.
    bool gave_up;      ///< Whether a checkpoint failed while the server was stopping.
    unsigned references;

    uv_mutex_t mutex; ///< It guards the file and the next two members. Nobody waits for it with the loop's lock.
    off_t size;
    bool removed;
} wal_file;

typedef struct wal {
    const char *path;
    int directory;
    bool directory_unsynced;
    loop_lock *lock;  ///< It is released around reads and writes. NULL while the loop does not run.
    list worlds;      ///< Those that are written to.
    list recovered;   ///< Those whose files have been read, and whose logs have yet to go on.
    char reason[400]; ///< What wal_append and wal_remove return.
} wal;

/// Makes and locks the directory. @return False, having said why.
bool wal_open(wal *self, const char *path);
void wal_close(wal *self);

void wal_release_loop(const wal *self);
void wal_acquire_loop(const wal *self);

/// Lets the world of this name go on in the file that it was recovered from. @return False if memory ran out.
bool wal_adopt(wal *self, const char *name, size_t size);

/// Gives up one of `references`.
void wal_file_release(wal_file *world);

/// These two are as in proto_scribe.
const char *wal_append(wal *self, wal_file **world, const char *name, span record);
const char *wal_remove(wal *self, wal_file *world);

#endif
