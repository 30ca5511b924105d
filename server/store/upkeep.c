#include "store/upkeep.h"

#include "store/files.h"
#include "util/log.h"

#include <errno.h>
#include <fcntl.h>
#include <protocol/log.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOG_AGE_MAX_NS UINT64_C(30000000000) // So a restart has no more than this much of a world's time to run.
enum { LOG_BYTES_MIN = 1 << 20, CHECKPOINTS_MAX = 256 };

/// Syncs one world's file, or writes its checkpoint.
typedef struct chore {
    stored_world *world;
    proto_checkpoint *checkpoint; ///< NULL for a sync.
    off_t covered;                ///< How much of the file the checkpoint stands for.
    size_t size;                  ///< Of the checkpoint.
    int error;
} chore;

// ---- Picking the chores

static bool needs_checkpoint(const stored_world *world, bool stopping) {
    const off_t log_size = world->size - world->checkpoint_size;
    const bool is_long = log_size > LOG_BYTES_MIN && log_size > world->checkpoint_size && !world->full;
    return log_size > 0 && (stopping || is_long || uv_hrtime() - world->log_since_ns > LOG_AGE_MAX_NS);
}

typedef enum plan { PLAN_MADE, PLAN_EMPTY, PLAN_NO_MEMORY } plan;

static plan plan_round(upkeep *self, bool stopping, size_t checkpoints_max) {
    list *worlds = &self->store->worlds;
    size_t count = 0;
    for (const list *link = worlds->next; link != worlds; link = link->next) count++;
    self->chores = malloc((count + 1) * sizeof *self->chores);
    if (!self->chores) return PLAN_NO_MEMORY;

    self->chore_count = 0;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        stored_world *world = OWNER_OF(link, stored_world, link);
        const bool is_due = checkpoints_max > 0 && needs_checkpoint(world, stopping);
        proto_checkpoint *checkpoint = is_due ? proto_checkpoint_take(self->hub, world->name) : NULL;
        if (!checkpoint && !world->unsynced) continue;
        checkpoints_max -= checkpoint != NULL;
        world->unsynced = false;
        world->busy = true;
        self->chores[self->chore_count++] = (chore){.world = world, .checkpoint = checkpoint, .covered = world->size};
    }
    self->syncs_directory = self->store->directory_unsynced;
    self->store->directory_unsynced = false;
    if (self->chore_count > 0 || self->syncs_directory) return PLAN_MADE;
    free(self->chores);
    self->chores = NULL;
    return PLAN_EMPTY;
}

// ---- Doing them. Of a stored_world, this reads only the name.

static int write_checkpoint(int directory, chore *self) {
    char *record = proto_checkpoint_encode(self->checkpoint, &self->size);
    if (!record) return ENOMEM;
    const file_name file = file_name_of(self->world->name, CHECKPOINT_SUFFIX);
    const int error = file_write(directory, file.text, O_CREAT | O_TRUNC, 0, (span){record, self->size});
    free(record);
    return error ? error : file_sync(directory, file.text);
}

// The directory goes first: what is synced in a file that has been renamed is safe only once its name is.
static void do_round(uv_work_t *work) {
    upkeep *self = OWNER_OF(work, upkeep, work);
    const int directory = self->store->directory;
    self->directory_error = self->syncs_directory ? file_sync(directory, ".") : 0;
    for (chore *each = self->chores; each < self->chores + self->chore_count; each++) {
        if (!each->checkpoint) each->error = file_sync(directory, file_name_of(each->world->name, WORLD_SUFFIX).text);
    }
    for (chore *each = self->chores; each < self->chores + self->chore_count; each++) {
        if (each->checkpoint) each->error = write_checkpoint(directory, each);
    }
}

// ---- Finishing them

// The records that came meanwhile are carried over first, so that at every instant the file has them all.
static int put_in_place(store *files, const chore *done) {
    stored_world *world = done->world;
    const file_name file = file_name_of(world->name, WORLD_SUFFIX);
    const file_name next = file_name_of(world->name, CHECKPOINT_SUFFIX);
    buffer later = {0};
    int error = file_read(files->directory, file.text, done->covered, &later);
    if (error == 0) error = file_write(files->directory, next.text, 0, (off_t)done->size, buffer_unread(&later));
    if (error == 0 && renameat(files->directory, next.text, files->directory, file.text) != 0) error = errno;
    buffer_free(&later);
    if (error) return error;
    world->checkpoint_size = (off_t)done->size;
    world->size += world->checkpoint_size - done->covered;
    files->directory_unsynced = true;
    return 0;
}

static bool finish_chore(store *files, chore *done) {
    stored_world *world = done->world;
    if (done->checkpoint) {
        if (done->error == 0 && !world->ended) done->error = put_in_place(files, done);
        unlinkat(files->directory, file_name_of(world->name, CHECKPOINT_SUFFIX).text, 0);
        proto_checkpoint_release(done->checkpoint);
        world->log_since_ns = uv_hrtime();
    }
    world->busy = false;
    if (world->ended) {
        free(world);
        return true;
    }
    if (done->error == 0) return true;
    log_line("cannot %s %s/%s" WORLD_SUFFIX ": %s", done->checkpoint ? "write a checkpoint for" : "sync", files->path,
             world->name, strerror(done->error));
    world->full = true;
    world->unsynced |= done->checkpoint != NULL;
    // After a failed fsync the kernel may have dropped the pages, so only a new file can be trusted.
    if (!done->checkpoint) world->checkpoint_size = 0;
    return false;
}

static bool finish_round(upkeep *self) {
    bool ok = self->directory_error == 0;
    if (!ok) log_line("cannot sync \"%s\": %s", self->store->path, strerror(self->directory_error));
    for (size_t i = 0; i < self->chore_count; i++) ok &= finish_chore(self->store, &self->chores[i]);
    free(self->chores);
    self->chores = NULL;
    return ok;
}

static void on_round_done(uv_work_t *work, int status) {
    (void)status;
    finish_round(OWNER_OF(work, upkeep, work));
}

void upkeep_start_round(upkeep *self, uv_loop_t *loop) {
    if (self->chores || plan_round(self, false, CHECKPOINTS_MAX) != PLAN_MADE) return;
    uv_queue_work(loop, &self->work, do_round, on_round_done);
}

// After a failure, one more round syncs the logs as they are.
bool upkeep_finish(upkeep *self) {
    bool ok = true;
    plan next;
    while ((next = plan_round(self, true, ok ? CHECKPOINTS_MAX : 0)) == PLAN_MADE) {
        do_round(&self->work);
        ok &= finish_round(self);
    }
    if (next == PLAN_NO_MEMORY) log_line("cannot sync \"%s\": %s", self->store->path, strerror(ENOMEM));
    return ok && next == PLAN_EMPTY;
}
