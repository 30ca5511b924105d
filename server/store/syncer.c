#include "store/syncer.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct sync_entry {
    wal_file *world;
    int error;
} sync_entry;

// A file that is missing belongs to a world that has been destroyed.
static int sync_world(const wal *logs, const wal_file *world) {
    const int error = file_sync(logs->directory, file_name_of(world->name, WORLD_SUFFIX).text);
    return error == ENOENT ? 0 : error;
}

// After a failed fsync the kernel may have dropped the pages, so the whole file is counted as due for compaction.
static bool handle_file_result(const wal *logs, wal_file *world, int error) {
    if (error == 0) return true;
    stderr_log_error("cannot sync %s/%s" WORLD_SUFFIX ": %s", logs->path, world->name, strerror(error));
    world->write_failed = true;
    world->replay_bytes += world->checkpoint_bytes;
    world->checkpoint_bytes = 0;
    return false;
}

static bool handle_directory_result(const wal *logs, int error) {
    if (error) stderr_log_error("cannot sync \"%s\": %s", logs->path, strerror(error));
    return error == 0;
}

// The directory is synced last. If a checkpoint has just replaced a file, the file is durable only once the rename is
// too.
static void sync_batch(uv_work_t *work) {
    syncer *self = CONTAINER_OF(work, syncer, work);
    for (size_t i = 0; i < self->count; i++) self->entries[i].error = sync_world(self->wal, self->entries[i].world);
    self->directory_error = file_sync(self->wal->directory, ".");
}

static void on_batch_synced(uv_work_t *work, int status) {
    (void)status;
    syncer *self = CONTAINER_OF(work, syncer, work);
    handle_directory_result(self->wal, self->directory_error);
    for (size_t i = 0; i < self->count; i++) {
        handle_file_result(self->wal, self->entries[i].world, self->entries[i].error);
        wal_file_release(self->entries[i].world);
    }
    free(self->entries);
    self->entries = NULL;
}

void syncer_start_batch(syncer *self, uv_loop_t *loop) {
    if (self->entries) return;
    list *worlds = &self->wal->worlds;
    size_t count = 0;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        count += CONTAINER_OF(link, wal_file, link)->unsynced;
    }
    if (count == 0 && !self->wal->directory_unsynced) return;
    self->entries = malloc((count + 1) * sizeof *self->entries);
    if (!self->entries) return;

    self->count = 0;
    self->wal->directory_unsynced = false;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        wal_file *world = CONTAINER_OF(link, wal_file, link);
        if (!world->unsynced) continue;
        world->unsynced = false;
        world->references++;
        self->entries[self->count++] = (sync_entry){.world = world};
    }
    uv_queue_work(loop, &self->work, sync_batch, on_batch_synced);
}

bool syncer_finish(syncer *self, uint64_t until_ns) {
    wal *logs = self->wal;
    bool ok = true;
    for (list *link = logs->worlds.next; link != &logs->worlds && uv_hrtime() < until_ns; link = link->next) {
        wal_file *world = CONTAINER_OF(link, wal_file, link);
        if (world->unsynced || self->entries) ok &= handle_file_result(logs, world, sync_world(logs, world));
    }
    return handle_directory_result(logs, file_sync(logs->directory, ".")) && ok;
}
