#include "store/write_ahead_log.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

// After a failed write, the disk must have this much free space, so that a `step` which starts can also record its end.
enum { HEADROOM_BYTES = 64 * 1024 };

file_name file_name_of(const char *world, const char *suffix) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", world, suffix);
    return name;
}

// The kernel releases the flock when the process ends, however it ends.
bool wal_open(wal *self, const char *path) {
    *self = (wal){.path = path, .directory = -1};
    list_init(&self->worlds);
    list_init(&self->recovered);
    int error = directory_open(path, &self->directory);
    if (error == 0 && flock(self->directory, LOCK_EX | LOCK_NB) != 0) error = errno;
    if (error == 0) return true;
    stderr_log_error("cannot keep worlds in \"%s\": %s", path,
                     error == EWOULDBLOCK ? "another server is using that directory" : strerror(error));
    wal_close(self);
    return false;
}

void wal_file_release(wal_file *world) {
    assert(world->references > 0);
    if (--world->references > 0) return;
    uv_mutex_destroy(&world->mutex);
    free(world);
}

static void release_all(list *worlds) {
    for (list *link = worlds->next, *next; link != worlds; link = next) {
        next = link->next;
        wal_file_release(CONTAINER_OF(link, wal_file, link));
    }
}

void wal_close(wal *self) {
    release_all(&self->worlds);
    release_all(&self->recovered);
    if (self->directory >= 0) close(self->directory);
}

void wal_release_loop(const wal *self) {
    if (self->lock) loop_lock_release(self->lock);
}

void wal_acquire_loop(const wal *self) {
    if (self->lock) loop_lock_acquire(self->lock);
}

// A client is told the file's name, but not where the server keeps it.
static const char *describe_error(wal *self, const char *name, int error) {
    snprintf(self->reason, sizeof self->reason, "%s" WORLD_SUFFIX ": %s", name,
             error == EEXIST ? "that file was not loaded and is in the way; move it out of the data directory"
                             : strerror(error));
    return self->reason;
}

static wal_file *create_entry(const char *name, size_t size) {
    wal_file *world = malloc(sizeof *world);
    if (!world) return NULL;
    *world = (wal_file){.replay_since_ns = uv_hrtime(), .unsynced = true, .references = 1, .size = (off_t)size};
    snprintf(world->name, sizeof world->name, "%s", name);
    if (uv_mutex_init(&world->mutex) == 0) return world;
    free(world);
    return NULL;
}

bool wal_adopt(wal *self, const char *name, size_t size) {
    wal_file *world = create_entry(name, size);
    if (!world) return false;
    world->replay_bytes = world->size;
    list_append(&self->recovered, &world->link);
    return true;
}

static wal_file *take_recovered(wal *self, const char *name) {
    for (list *link = self->recovered.next; link != &self->recovered; link = link->next) {
        wal_file *world = CONTAINER_OF(link, wal_file, link);
        if (strcmp(world->name, name) != 0) continue;
        list_remove(link);
        list_append(&self->worlds, link);
        return world;
    }
    return NULL;
}

// The file appears atomically, by a rename. So a file that does not begin with a checkpoint is damaged, and not just
// torn.
static int create_file(const wal *self, const char *name, span record) {
    const file_name file = file_name_of(name, WORLD_SUFFIX);
    const file_name temporary = file_name_of(name, NEW_FILE_SUFFIX);
    struct stat found;
    if (fstatat(self->directory, file.text, &found, 0) == 0) return EEXIST;
    if (errno != ENOENT) return errno;
    int error = file_write(self->directory, temporary.text, O_CREAT | O_TRUNC, 0, record);
    if (error == 0 && renameat(self->directory, temporary.text, self->directory, file.text) != 0) error = errno;
    if (error) unlinkat(self->directory, temporary.text, 0);
    return error;
}

static int begin_file(wal *self, wal_file **world, const char *name, span record) {
    wal_file *created = create_entry(name, record.size);
    if (!created) return ENOMEM;
    wal_release_loop(self);
    const int error = create_file(self, name, record);
    wal_acquire_loop(self);
    if (error) {
        wal_file_release(created);
        return error;
    }
    created->checkpoint_bytes = created->size;
    list_append(&self->worlds, &created->link);
    self->directory_unsynced = true;
    *world = created;
    return 0;
}

static int extend_file(const wal *self, wal_file *world, span record) {
    const file_name file = file_name_of(world->name, WORLD_SUFFIX);
    const bool had_failed = world->write_failed;
    wal_release_loop(self);
    uv_mutex_lock(&world->mutex);
    int error = had_failed ? file_probe_space(self->directory, file.text, world->size, HEADROOM_BYTES) : 0;
    if (error == 0) error = file_write(self->directory, file.text, 0, world->size, record);
    if (error == 0) world->size += (off_t)record.size;
    uv_mutex_unlock(&world->mutex);
    wal_acquire_loop(self);

    if (error && !had_failed) stderr_log_error("cannot write %s/%s: %s", self->path, file.text, strerror(error));
    world->write_failed = error != 0;
    if (error) return error;
    if (world->replay_bytes == 0) world->replay_since_ns = uv_hrtime();
    world->replay_bytes += (off_t)record.size;
    world->unsynced = true;
    return 0;
}

const char *wal_append(wal *self, wal_file **world, const char *name, span record) {
    if (!*world) *world = take_recovered(self, name);
    const int error = *world ? extend_file(self, *world, record) : begin_file(self, world, name, record);
    return error ? describe_error(self, name, error) : NULL;
}

const char *wal_remove(wal *self, wal_file *world) {
    wal_release_loop(self);
    uv_mutex_lock(&world->mutex);
    const bool unlinked = unlinkat(self->directory, file_name_of(world->name, WORLD_SUFFIX).text, 0) == 0;
    const int error = unlinked || errno == ENOENT ? 0 : errno;
    world->removed = error == 0;
    uv_mutex_unlock(&world->mutex);
    wal_acquire_loop(self);
    if (error) return describe_error(self, world->name, error);
    self->directory_unsynced = true;
    list_remove(&world->link);
    wal_file_release(world);
    return NULL;
}
