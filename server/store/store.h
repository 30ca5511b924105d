/// The directory of `--data`: one file for each world, NAME.world, which holds its log.
#ifndef ORRERY_SERVER_STORE_H
#define ORRERY_SERVER_STORE_H

#include "util/buffer.h"
#include "util/list.h"

#include <stdint.h>
#include <sys/types.h>

#define WORLD_SUFFIX ".world"
#define DRAFT_SUFFIX ".world.new"      ///< A world's first record, until it is whole.
#define CHECKPOINT_SUFFIX ".world.tmp" ///< A checkpoint, until it takes the file's place.

enum { WORLD_NAME_SIZE = 65 };

typedef struct file_name {
    char text[WORLD_NAME_SIZE + 48];
} file_name;

file_name file_name_of(const char *world, const char *suffix);

typedef struct stored_world {
    list link;
    char name[WORLD_NAME_SIZE];
    off_t size;
    off_t checkpoint_size; ///< Of the first record. The rest is what a restart would have to replay.
    uint64_t log_since_ns; ///< When the rest began, or a checkpoint was last tried.
    bool unsynced;
    bool full;        ///< The latest write failed.
    bool busy, ended; ///< While upkeep is busy with it, it is not freed even if its world has ended.
} stored_world;

typedef struct store {
    const char *path;
    int directory;
    bool directory_unsynced;
    list worlds;      ///< Those that are written to.
    buffer refused;   ///< The names, each with its NUL, of worlds whose files could not be read.
    bool adopting;    ///< Whether the other files that are there belong to the worlds of their names.
    char reason[400]; ///< What store_append and store_end return.
} store;

/// Makes and locks the directory. @return False, having said why.
bool store_open(store *self, const char *path);
void store_close(store *self);

/// These two are as in proto_scribe.
const char *store_append(store *self, stored_world **world, const char *name, span record);
const char *store_end(store *self, stored_world *world);

#endif
