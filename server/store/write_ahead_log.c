#include "store/write_ahead_log.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

// A disk that was full must have this much to spare, so that a step which is let begin can also record its end.
enum { HEADROOM_BYTES = 64 * 1024 };

file_name file_name_of(const char *world, const char *suffix) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", world, suffix);
    return name;
}

// The lock goes with the process, however it ends.
bool store_open(store *self, const char *path) {
    *self = (store){.path = path, .directory = -1};
    list_init(&self->worlds);
    list_init(&self->recovered);
    int error = directory_open(path, &self->directory);
    if (error == 0 && flock(self->directory, LOCK_EX | LOCK_NB) != 0) error = errno;
    if (error == 0) return true;
    log_line("cannot keep worlds in \"%s\": %s", path,
             error == EWOULDBLOCK ? "another server is using that directory" : strerror(error));
    store_close(self);
    return false;
}

void stored_world_release(stored_world *world) {
    if (--world->references > 0) return;
    uv_mutex_destroy(&world->mutex);
    free(world);
}

static void release_all(list *worlds) {
    for (list *link = worlds->next, *next; link != worlds; link = next) {
        next = link->next;
        stored_world_release(OWNER_OF(link, stored_world, link));
    }
}

void store_close(store *self) {
    release_all(&self->worlds);
    release_all(&self->recovered);
    if (self->directory >= 0) close(self->directory);
}

void store_unlock(const store *self) {
    if (self->lock) loop_lock_release(self->lock);
}

void store_lock(const store *self) {
    if (self->lock) loop_lock_acquire(self->lock);
}

// A client is told the file's name, but not where the server keeps it.
static const char *refuse(store *self, const char *name, int error) {
    snprintf(self->reason, sizeof self->reason, "%s" WORLD_SUFFIX ": %s", name,
             error == EEXIST ? "that file was not loaded and is in the way; move it out of the data directory"
                             : strerror(error));
    return self->reason;
}

static stored_world *create_entry(const char *name, size_t size) {
    stored_world *world = malloc(sizeof *world);
    if (!world) return NULL;
    *world = (stored_world){.log_since_ns = uv_hrtime(), .unsynced = true, .references = 1, .size = (off_t)size};
    snprintf(world->name, sizeof world->name, "%s", name);
    if (uv_mutex_init(&world->mutex) == 0) return world;
    free(world);
    return NULL;
}

bool store_adopt(store *self, const char *name, size_t size) {
    stored_world *world = create_entry(name, size);
    if (!world) return false;
    world->log_bytes = world->size;
    list_append(&self->recovered, &world->link);
    return true;
}

static stored_world *take_recovered(store *self, const char *name) {
    for (list *link = self->recovered.next; link != &self->recovered; link = link->next) {
        stored_world *world = OWNER_OF(link, stored_world, link);
        if (strcmp(world->name, name) != 0) continue;
        list_remove(link);
        list_append(&self->worlds, link);
        return world;
    }
    return NULL;
}

// The file comes into being whole, so one that does not begin with a checkpoint is damaged and never merely torn.
static int create_file(const store *self, const char *name, span record) {
    const file_name file = file_name_of(name, WORLD_SUFFIX);
    const file_name draft = file_name_of(name, DRAFT_SUFFIX);
    struct stat found;
    if (fstatat(self->directory, file.text, &found, 0) == 0) return EEXIST;
    if (errno != ENOENT) return errno;
    int error = file_write(self->directory, draft.text, O_CREAT | O_TRUNC, 0, record);
    if (error == 0 && renameat(self->directory, draft.text, self->directory, file.text) != 0) error = errno;
    if (error) unlinkat(self->directory, draft.text, 0);
    return error;
}

static int begin_file(store *self, stored_world **world, const char *name, span record) {
    stored_world *begun = create_entry(name, record.size);
    if (!begun) return ENOMEM;
    store_unlock(self);
    const int error = create_file(self, name, record);
    store_lock(self);
    if (error) {
        stored_world_release(begun);
        return error;
    }
    begun->checkpoint_bytes = begun->size;
    list_append(&self->worlds, &begun->link);
    self->directory_unsynced = true;
    *world = begun;
    return 0;
}

static int extend_file(const store *self, stored_world *world, span record) {
    const file_name file = file_name_of(world->name, WORLD_SUFFIX);
    const bool was_full = world->full;
    store_unlock(self);
    uv_mutex_lock(&world->mutex);
    int error = was_full ? file_try_room(self->directory, file.text, world->size, HEADROOM_BYTES) : 0;
    if (error == 0) error = file_write(self->directory, file.text, 0, world->size, record);
    if (error == 0) world->size += (off_t)record.size;
    uv_mutex_unlock(&world->mutex);
    store_lock(self);

    if (error && !was_full) log_line("cannot write %s/%s: %s", self->path, file.text, strerror(error));
    world->full = error != 0;
    if (error) return error;
    if (world->log_bytes == 0) world->log_since_ns = uv_hrtime();
    world->log_bytes += (off_t)record.size;
    world->unsynced = true;
    return 0;
}

const char *store_append(store *self, stored_world **world, const char *name, span record) {
    if (!*world) *world = take_recovered(self, name);
    const int error = *world ? extend_file(self, *world, record) : begin_file(self, world, name, record);
    return error ? refuse(self, name, error) : NULL;
}

const char *store_end(store *self, stored_world *world) {
    store_unlock(self);
    uv_mutex_lock(&world->mutex);
    const bool unlinked = unlinkat(self->directory, file_name_of(world->name, WORLD_SUFFIX).text, 0) == 0;
    const int error = unlinked || errno == ENOENT ? 0 : errno;
    world->ended = error == 0;
    uv_mutex_unlock(&world->mutex);
    store_lock(self);
    if (error) return refuse(self, world->name, error);
    self->directory_unsynced = true;
    list_remove(&world->link);
    stored_world_release(world);
    return NULL;
}
