#include "store/recorder.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BUFFERED_BYTES_MAX = 64 * 1024 };

bool recorder_open(recorder *self, const char *path) {
    *self = (recorder){.path = path, .directory = -1};
    list_init(&self->unwritten);
    const int error = directory_open(path, &self->directory);
    if (error == 0) return true;
    stderr_log_error("cannot record in \"%s\": %s", path, strerror(error));
    recorder_close(self);
    return false;
}

void recorder_close(recorder *self) {
    if (self->directory >= 0) close(self->directory);
}

static void stop(const recorder *self, recording *stopped, int error) {
    stderr_log_error("the recording %s/%s stops here: %s", self->path, stopped->file.text, strerror(error));
    stopped->stopped = true;
}

// Creates a file such as NAME.20301231-235959.1.log, from the time in UTC and a number that makes the name unique.
static void begin(recorder *self, recording *begun, const char *world) {
    const time_t now = time(NULL);
    struct tm parts;
    char date[20] = "";
    if (gmtime_r(&now, &parts)) strftime(date, sizeof date, "%Y%m%d-%H%M%S", &parts);
    int error = EEXIST;
    while (error == EEXIST) {
        char suffix[48];
        snprintf(suffix, sizeof suffix, ".%s.%" PRIu64 ".log", date, ++self->serial);
        begun->file = file_name_of(world, suffix);
        error = file_write(self->directory, begun->file.text, O_CREAT | O_EXCL, 0, (span){0});
    }
    list_init(&begun->link);
    if (error) stop(self, begun, error);
}

// The recording's buffer is empty, so recorder_flush_all does not touch it while the loop lock is released.
static void write_directly(recorder *self, recording *to, span record) {
    assert(list_alone(&to->link));
    if (self->lock) loop_lock_release(self->lock);
    const int error = file_write(self->directory, to->file.text, 0, to->size, record);
    if (self->lock) loop_lock_acquire(self->lock);
    if (error) stop(self, to, error);
    to->size += (off_t)record.size;
}

void recorder_append(recorder *self, recording *to, const char *world, span record) {
    if (!to->file.text[0]) begin(self, to, world);
    if (record.size >= BUFFERED_BYTES_MAX) {
        recorder_flush(self, to);
        if (!to->stopped) write_directly(self, to, record);
        return;
    }
    if (to->stopped) return;
    if (list_alone(&to->link)) list_append(&self->unwritten, &to->link);
    if (!buffer_append(&to->buffered, record.bytes, record.size)) stop(self, to, ENOMEM);
    if (buffer_unread(&to->buffered).size >= BUFFERED_BYTES_MAX) recorder_flush(self, to);
}

void recorder_flush(recorder *self, recording *flushed) {
    if (!flushed->file.text[0] || list_alone(&flushed->link)) return;
    const span buffered = buffer_unread(&flushed->buffered);
    const int error = file_write(self->directory, flushed->file.text, 0, flushed->size, buffered);
    if (error) stop(self, flushed, error);
    flushed->size += (off_t)buffered.size;
    buffer_free(&flushed->buffered);
    list_remove(&flushed->link);
}

bool recorder_flush_all(recorder *self, uint64_t until_ns) {
    while (!list_alone(&self->unwritten) && uv_hrtime() < until_ns) {
        recorder_flush(self, CONTAINER_OF(self->unwritten.next, recording, link));
    }
    return list_alone(&self->unwritten);
}
