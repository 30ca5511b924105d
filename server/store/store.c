#include "store/store.h"

#include "store/files.h"
#include "util/log.h"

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
    *self = (store){.path = path, .directory = -1, .adopting = true};
    list_init(&self->worlds);
    int error = directory_open(path, &self->directory);
    if (error == 0 && flock(self->directory, LOCK_EX | LOCK_NB) != 0) error = errno;
    if (error == 0) return true;
    log_line("cannot keep worlds in \"%s\": %s", path,
             error == EWOULDBLOCK ? "another server is using that directory" : strerror(error));
    store_close(self);
    return false;
}

void store_close(store *self) {
    for (list *link = self->worlds.next, *next; link != &self->worlds; link = next) {
        next = link->next;
        free(OWNER_OF(link, stored_world, link));
    }
    buffer_free(&self->refused);
    if (self->directory >= 0) close(self->directory);
}

// A client is told the file's name, but not where the server keeps it.
static const char *refuse(store *self, const char *name, int error) {
    snprintf(self->reason, sizeof self->reason, "%s" WORLD_SUFFIX ": %s", name,
             error == EEXIST ? "that file was not loaded and is in the way; move it out of the data directory"
                             : strerror(error));
    return self->reason;
}

static bool was_refused(const store *self, const char *name) {
    for (span rest = buffer_unread(&self->refused); rest.size > 0; span_skip(&rest, strlen(rest.bytes) + 1)) {
        if (strcmp(rest.bytes, name) == 0) return true;
    }
    return false;
}

// The file comes into being whole, so one that does not begin with a checkpoint is damaged and never merely torn.
static int create_file(store *self, const char *name, span record) {
    const file_name draft = file_name_of(name, DRAFT_SUFFIX);
    int error = file_write(self->directory, draft.text, O_CREAT | O_TRUNC, 0, record);
    if (error == 0 && renameat(self->directory, draft.text, self->directory, file_name_of(name, WORLD_SUFFIX).text)) {
        error = errno;
    }
    if (error) unlinkat(self->directory, draft.text, 0);
    self->directory_unsynced = true;
    return error;
}

static int extend_file(const store *self, stored_world *world, span record) {
    const file_name file = file_name_of(world->name, WORLD_SUFFIX);
    int error = world->full ? file_try_room(self->directory, file.text, world->size, HEADROOM_BYTES) : 0;
    if (error == 0) error = file_write(self->directory, file.text, 0, world->size, record);
    if (error && !world->full) log_line("cannot write %s/%s: %s", self->path, file.text, strerror(error));
    world->full = error != 0;
    if (error) return error;
    if (world->size == world->checkpoint_size) world->log_since_ns = uv_hrtime();
    world->size += (off_t)record.size;
    world->unsynced = true;
    return 0;
}

static int begin_file(store *self, stored_world **world, const char *name, span record) {
    struct stat found;
    const bool exists = fstatat(self->directory, file_name_of(name, WORLD_SUFFIX).text, &found, 0) == 0;
    if (!exists && errno != ENOENT) return errno;
    if (exists && (!self->adopting || was_refused(self, name))) return EEXIST;
    stored_world *begun = malloc(sizeof *begun);
    const int error = !begun ? ENOMEM : exists ? 0 : create_file(self, name, record);
    if (error) {
        free(begun);
        return error;
    }
    *begun = (stored_world){.size = exists ? found.st_size : (off_t)record.size, .log_since_ns = uv_hrtime()};
    begun->checkpoint_size = exists ? 0 : begun->size;
    begun->unsynced = true;
    snprintf(begun->name, sizeof begun->name, "%s", name);
    list_append(&self->worlds, &begun->link);
    *world = begun;
    return exists ? extend_file(self, begun, record) : 0;
}

const char *store_append(store *self, stored_world **world, const char *name, span record) {
    const int error = *world ? extend_file(self, *world, record) : begin_file(self, world, name, record);
    return error ? refuse(self, name, error) : NULL;
}

const char *store_end(store *self, stored_world *world) {
    if (unlinkat(self->directory, file_name_of(world->name, WORLD_SUFFIX).text, 0) != 0 && errno != ENOENT) {
        return refuse(self, world->name, errno);
    }
    self->directory_unsynced = true;
    list_remove(&world->link);
    world->ended = true;
    if (!world->busy) free(world);
    return NULL;
}
