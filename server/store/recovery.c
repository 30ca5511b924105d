#include "store/recovery.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <protocol/log.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// After an inexact replay the world continues from a state that it never had, so this keeps a copy of the original
// file.
static bool keep_original(const wal *from, const char *world, span contents, const proto_replay *report) {
    char suffix[40];
    snprintf(suffix, sizeof suffix, ".%lld.log", (long long)time(NULL));
    const file_name copy = file_name_of(world, suffix);
    int error = file_write(from->directory, copy.text, O_CREAT | O_TRUNC, 0, contents);
    if (error == 0) error = file_sync(from->directory, copy.text);
    if (error == 0) error = file_sync(from->directory, ".");
    if (error) {
        stderr_log_error("%s/%s" WORLD_SUFFIX " does not replay exactly, and cannot be copied: %s", from->path, world,
                         strerror(error));
        return false;
    }
    stderr_log_error(
        "%s/%s" WORLD_SUFFIX ", written with physics %" PRIu64 ", differs at tick %" PRIu64
        " under physics %d; its commands ran again at their ticks, and %" PRIu64 " failed; a copy is in %s",
        from->path, world, report->physics, report->difference.tick, ORR_PHYSICS, report->failed_commands, copy.text);
    return true;
}

static bool truncate_torn_tail(const wal *from, const char *file, size_t size, size_t valid_size) {
    const int descriptor = openat(from->directory, file, O_WRONLY | O_CLOEXEC);
    const bool is_truncated = descriptor >= 0 && ftruncate(descriptor, (off_t)valid_size) == 0;
    stderr_log(LEVEL_WARN, "%s/%s ends in a torn record of %zu bytes, which %s%s", from->path, file, size - valid_size,
               is_truncated ? "was cut off" : "cannot be cut off: ", is_truncated ? "" : strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return is_truncated;
}

static void recover_from(wal *from, proto_hub *hub, const char *world, const char *file, span contents) {
    proto_replay report;
    proto_failure failure;
    if (!proto_hub_recover(hub, world, contents.bytes, contents.size, &report, &failure)) {
        stderr_log_error("%s/%s:%" PRIu64 ": %s; the file is left as it is, and its world is not loaded", from->path,
                         file, failure.line, failure.message);
        return;
    }
    wal_release_loop(from);
    const bool is_usable =
        (report.difference.line == 0 || keep_original(from, world, contents, &report)) &&
        (report.valid_bytes == contents.size || truncate_torn_tail(from, file, contents.size, report.valid_bytes));
    wal_acquire_loop(from);
    if (is_usable && !wal_adopt(from, world, report.valid_bytes)) {
        stderr_log_error("cannot go on with %s/%s: %s", from->path, file, strerror(ENOMEM));
    }
}

void recovery_read_world(wal *from, proto_hub *hub, const char *world) {
    const file_name file = file_name_of(world, WORLD_SUFFIX);
    buffer contents = {0};
    wal_release_loop(from);
    const int error = file_read(from->directory, file.text, 0, &contents);
    wal_acquire_loop(from);
    if (error) {
        stderr_log_error("cannot read %s/%s: %s; its world is not loaded", from->path, file.text, strerror(error));
    } else {
        recover_from(from, hub, world, file.text, buffer_unread(&contents));
    }
    wal_release_loop(from);
    buffer_free(&contents);
    wal_acquire_loop(from);
}

// Registers a world's file with the hub, deletes a leftover temporary file, and ignores any other. Returns false if
// memory ran out.
static bool register_file(const wal *from, proto_hub *hub, const char *file) {
    const char *suffix = file + strcspn(file, ".");
    char world[WORLD_NAME_SIZE + 1];
    snprintf(world, sizeof world, "%.*s", (int)(suffix - file), file);
    if (!proto_world_name_valid(world)) return true;
    if (strcmp(suffix, NEW_FILE_SUFFIX) == 0 || strcmp(suffix, CHECKPOINT_SUFFIX) == 0)
        unlinkat(from->directory, file, 0);
    return strcmp(suffix, WORLD_SUFFIX) != 0 || proto_hub_expect(hub, world);
}

bool recovery_find_worlds(const wal *from, proto_hub *hub) {
    struct dirent **entries = NULL;
    const int count = scandir(from->path, &entries, NULL, alphasort);
    int error = count < 0 ? errno : 0;
    for (int i = 0; i < count; i++) {
        if (error == 0 && !register_file(from, hub, entries[i]->d_name)) error = ENOMEM;
        free(entries[i]);
    }
    free(entries);
    if (error) stderr_log_error("cannot read the directory \"%s\": %s", from->path, strerror(error));
    return error == 0;
}
