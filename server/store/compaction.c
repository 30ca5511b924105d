#include "store/compaction.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WAL_AGE_MAX_NS UINT64_C(30000000000) // Bounds the world time that recovery must replay.

enum {
    WAL_BYTES_MIN = 1 << 20,
    PENDING_MAX = 256, // Each pending checkpoint holds a copy of its world.
    RUNNING_MAX = 3,   // libuv has four workers, and one is left for the syncer.
};

typedef struct job {
    list link;
    uv_work_t work;
    compaction *all;
    wal_file *world;
    proto_checkpoint *checkpoint;
    off_t covered, covered_replay; ///< How much of the file's `size` and `replay_bytes` the checkpoint replaces.
    size_t size;                   ///< The size of the encoded checkpoint.
    int error;
} job;

// ---- On a worker

// Renames the checkpoint over the write-ahead log. Records that were appended since the checkpoint was taken are copied
// and synced first, so the file never lacks a record that was already on the disk.
static int install_checkpoint(int directory, const job *self, const char *temporary) {
    assert(self->covered <= self->world->size);
    wal_file *world = self->world;
    const file_name file = file_name_of(world->name, WORLD_SUFFIX);
    if (world->size > self->covered) {
        buffer later = {0};
        int error = file_read(directory, file.text, self->covered, &later);
        if (error == 0) error = file_write(directory, temporary, 0, (off_t)self->size, buffer_unread(&later));
        if (error == 0) error = file_sync(directory, temporary);
        buffer_free(&later);
        if (error) return error;
    }
    if (renameat(directory, temporary, directory, file.text) != 0) return errno;
    world->size += (off_t)self->size - self->covered;
    return 0;
}

static void write_checkpoint(uv_work_t *work) {
    job *self = CONTAINER_OF(work, job, work);
    const int directory = self->all->wal->directory;
    const file_name temporary = file_name_of(self->world->name, CHECKPOINT_SUFFIX);
    char *record = proto_checkpoint_encode(self->checkpoint, &self->size);
    proto_checkpoint_release(self->checkpoint);
    self->error =
        record ? file_write(directory, temporary.text, O_CREAT | O_TRUNC, 0, (span){record, self->size}) : ENOMEM;
    free(record);
    if (self->error == 0) self->error = file_sync(directory, temporary.text);

    uv_mutex_lock(&self->world->mutex);
    if (self->error == 0 && !self->world->removed) self->error = install_checkpoint(directory, self, temporary.text);
    uv_mutex_unlock(&self->world->mutex);
    unlinkat(directory, temporary.text, 0);
}

// ---- On the loop

static void end_attempt(compaction *self, wal_file *world, int error) {
    assert(world->compacting);
    world->compacting = false;
    world->replay_since_ns = uv_hrtime();
    if (error == 0) return;
    stderr_log_error("cannot write a checkpoint for %s/%s" WORLD_SUFFIX ": %s", self->wal->path, world->name,
                     strerror(error));
    world->write_failed = true;
    world->gave_up = self->stopping;
    self->failed |= self->stopping;
}

static void start_jobs(compaction *self);

static void on_written(uv_work_t *work, int status) {
    (void)status;
    job *done = CONTAINER_OF(work, job, work);
    compaction *self = done->all;
    if (done->error == 0) {
        done->world->checkpoint_bytes = (off_t)done->size;
        done->world->replay_bytes -= done->covered_replay;
        self->wal->directory_unsynced = true;
    }
    end_attempt(self, done->world, done->error);
    wal_file_release(done->world);
    list_remove(&done->link);
    self->running_count--;
    free(done);
    start_jobs(self);
}

// A world that was destroyed and created again uses the same file names, so its jobs must not overlap the old world's.
static bool has_running_job_for_name(const compaction *self, const job *next) {
    for (const list *link = self->running.next; link != &self->running; link = link->next) {
        if (strcmp(CONTAINER_OF(link, job, link)->world->name, next->world->name) == 0) return true;
    }
    return false;
}

static void start_jobs(compaction *self) {
    while (self->running_count < RUNNING_MAX && !list_alone(&self->queued)) {
        job *next = CONTAINER_OF(self->queued.next, job, link);
        if (has_running_job_for_name(self, next)) return;
        list_remove(&next->link);
        list_append(&self->running, &next->link);
        self->running_count++;
        uv_queue_work(self->loop, &next->work, write_checkpoint, on_written);
    }
}

// The world is claimed, so nothing is being written to its file.
void compaction_enqueue(compaction *self, wal_file *world, proto_checkpoint *checkpoint) {
    job *added = checkpoint ? malloc(sizeof *added) : NULL;
    if (!added) {
        proto_checkpoint_release(checkpoint);
        end_attempt(self, world, ENOMEM);
        return;
    }
    *added = (job){.all = self,
                   .world = world,
                   .checkpoint = checkpoint,
                   .covered = world->size,
                   .covered_replay = world->replay_bytes};
    world->references++;
    list_append(&self->queued, &added->link);
    start_jobs(self);
}

static bool is_due(const compaction *self, const wal_file *world, uint64_t now_ns) {
    if (world->replay_bytes == 0 || world->compacting || world->gave_up) return false;
    const bool is_long =
        world->replay_bytes > WAL_BYTES_MIN && world->replay_bytes > world->checkpoint_bytes && !world->write_failed;
    return self->stopping || is_long || now_ns - world->replay_since_ns > WAL_AGE_MAX_NS;
}

bool compaction_poll(compaction *self) {
    list *worlds = &self->wal->worlds;
    const uint64_t now_ns = uv_hrtime();
    size_t pending = 0;
    for (list *link = worlds->next; link != worlds; link = link->next) {
        pending += CONTAINER_OF(link, wal_file, link)->compacting;
    }
    for (list *link = worlds->next; link != worlds && pending < PENDING_MAX; link = link->next) {
        wal_file *world = CONTAINER_OF(link, wal_file, link);
        if (!is_due(self, world, now_ns)) continue;
        world->compacting = true;
        pending++;
        proto_hub_request_checkpoint(self->hub, world->name);
    }
    return pending > 0 || self->running_count > 0;
}
