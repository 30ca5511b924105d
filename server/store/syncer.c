#include "store/syncer.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct sync_entry {
    stored_world *world;
    int error;
} sync_entry;

// A file that is missing belongs to a world that has been destroyed.
static int sync_world(const store *files, const stored_world *world) {
    const int error = file_sync(files->directory, file_name_of(world->name, WORLD_SUFFIX).text);
    return error == ENOENT ? 0 : error;
}

// After a failed fsync the kernel may have dropped the pages, so only a new file can be trusted.
static bool review_world(const store *files, stored_world *world, int error) {
    if (error == 0) return true;
    log_line("cannot sync %s/%s" WORLD_SUFFIX ": %s", files->path, world->name, strerror(error));
    world->full = true;
    world->log_bytes += world->checkpoint_bytes;
    world->checkpoint_bytes = 0;
    return false;
}

static bool review_directory(const store *files, int error) {
    if (error) log_line("cannot sync \"%s\": %s", files->path, strerror(error));
    return error == 0;
}

// The directory goes last. If a checkpoint has just taken a file's place, the sync of that file counts only once the
// new name is on the disk too.
static void do_round(uv_work_t *work) {
    syncer *self = OWNER_OF(work, syncer, work);
    for (size_t i = 0; i < self->count; i++) self->entries[i].error = sync_world(self->store, self->entries[i].world);
    self->directory_error = file_sync(self->store->directory, ".");
}

static void end_round(uv_work_t *work, int status) {
    (void)status;
    syncer *self = OWNER_OF(work, syncer, work);
    review_directory(self->store, self->directory_error);
    for (size_t i = 0; i < self->count; i++) {
        review_world(self->store, self->entries[i].world, self->entries[i].error);
        stored_world_release(self->entries[i].world);
    }
    free(self->entries);
    self->entries = NULL;
}

void syncer_start_round(syncer *self, uv_loop_t *loop) {
    if (self->entries) return;
    list *worlds = &self->store->worlds;
    size_t count = 0;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        count += OWNER_OF(link, stored_world, link)->unsynced;
    }
    if (count == 0 && !self->store->directory_unsynced) return;
    self->entries = malloc((count + 1) * sizeof *self->entries);
    if (!self->entries) return;

    self->count = 0;
    self->store->directory_unsynced = false;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        stored_world *world = OWNER_OF(link, stored_world, link);
        if (!world->unsynced) continue;
        world->unsynced = false;
        world->references++;
        self->entries[self->count++] = (sync_entry){.world = world};
    }
    uv_queue_work(loop, &self->work, do_round, end_round);
}

bool syncer_finish(syncer *self, uint64_t until_ns) {
    store *files = self->store;
    bool ok = true;
    for (list *link = files->worlds.next; link != &files->worlds && uv_hrtime() < until_ns; link = link->next) {
        stored_world *world = OWNER_OF(link, stored_world, link);
        if (world->unsynced || self->entries) ok &= review_world(files, world, sync_world(files, world));
    }
    return review_directory(files, file_sync(files->directory, ".")) && ok;
}
