#include "cli/maps.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

// A map from elsewhere could name a device or a pipe, which might never end.
static const char *read_named(void *context, level_file *file) {
    buffer *contents = context;
    struct stat status;
    if (stat(file->path, &status) != 0) return strerror(errno);
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    buffer_free(contents);
    const int error = file_read(AT_FDCWD, file->path, 0, contents);
    file->bytes = buffer_unread(contents).bytes;
    file->size = buffer_unread(contents).size;
    return error ? strerror(error) : NULL;
}

static void log_note(void *context, bool is_warning, const char *text) {
    (void)context;
    stderr_log(is_warning ? LEVEL_WARN : LEVEL_INFO, "%s", text);
}

char *maps_import(level_def def) {
    buffer contents = {0};
    level_failure failure;
    def.size_max = LEVEL_SIZE_MAX;
    def.read = read_named;
    def.note = log_note;
    def.context = &contents;
    char *scene = level_import(&def, &failure);
    if (!scene) stderr_log_error("%s", failure.message);
    buffer_free(&contents);
    return scene;
}
