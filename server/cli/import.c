// `orrery import`: writes a scene from a Tiled map.
#include "cli/cli.h"
#include "cli/flags.h"
#include "cli/maps.h"
#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *left, const char *right) {
    struct stat a;
    struct stat b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static int write_in_place(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file) return errno;
    const int error = fputs(text, file) == EOF ? errno : 0;
    return fclose(file) != 0 && error == 0 ? errno : error;
}

// A file is replaced only once all of the new one is on the disk. A device or a pipe cannot be replaced.
static int write_whole(const char *path, const char *text) {
    struct stat old;
    char target[PATH_MAX];
    char draft[PATH_MAX + 32];
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) return write_in_place(path, text);
    if (exists && realpath(path, target)) path = target;
    if (snprintf(draft, sizeof draft, "%s.%ld.tmp", path, (long)getpid()) >= (int)sizeof draft) return ENAMETOOLONG;

    int error = file_write(AT_FDCWD, draft, O_CREAT | O_EXCL, 0, (span){text, strlen(text)});
    if (error == EEXIST) return error;
    if (!error && exists && chmod(draft, old.st_mode & ACCESSPERMS) != 0) error = errno;
    if (!error) error = file_sync(AT_FDCWD, draft);
    if (!error && rename(draft, path) != 0) error = errno;
    if (error) unlink(draft);
    return error;
}

static int write_scene(const char *path, const char *scene) {
    if (!path || strcmp(path, "-") == 0) {
        fputs(scene, stdout);
        return STATUS_OK;
    }
    const int error = write_whole(path, scene);
    if (error) stderr_log_error("cannot write \"%s\": %s", path, strerror(error));
    return error ? STATUS_FAILED : STATUS_OK;
}

static int import(level_def def, const char *output) {
    buffer contents = {0};
    const int error = file_read(AT_FDCWD, def.map.path, 0, &contents);
    if (error) stderr_log_error("cannot read \"%s\": %s", def.map.path, strerror(error));
    def.map.bytes = buffer_unread(&contents).bytes;
    def.map.size = buffer_unread(&contents).size;
    char *scene = error ? NULL : maps_import(def);
    const int status = scene ? write_scene(output, scene) : STATUS_USAGE;
    free(scene);
    buffer_free(&contents);
    return status;
}

int import_main(int argc, char **argv, const char *kernel) {
    (void)kernel;
    flag_set set = {.usage = "Usage: orrery import MAP [flags]\n\n"
                             "Writes a scene from an orthogonal map of the editor Tiled: .tmx, .tmj or .json.\n"
                             "With no --layer it takes the tiles' collision shapes, the objects with a bodyType, and\n"
                             "the object layers with \"collision\", \"solid\" or \"physics\" in their name or class.\n"
                             "Exits with 0; 1 if it cannot write; 2 for bad usage or a map that it cannot import.\n"};
    level_def def = {0};
    words layers = {0};
    const char *output = NULL;
    const flag flags[] = {
        {"pixels-per-metre", "N", "the scale (the width of a tile)", .real = &def.pixels_per_metre,
         .min = LEVEL_PIXELS_PER_METRE_MIN, .max = LEVEL_PIXELS_PER_METRE_MAX},
        {"layer", "NAME", "take all of this layer or group, and no other; may be repeated", .texts = &layers},
        {"output", "FILE", "write the scene there (stdout)", .text = &output, .letter = 'o'},
        {0},
    };
    int status = STATUS_OK;
    flags_add(&set, flags);
    if (!flags_read(&set, argc, argv, &def.map.path, &status)) return status;
    if (!def.map.path) {
        stderr_log_error("import needs a map; see orrery import --help");
        return STATUS_USAGE;
    }
    if (output && is_same_file(output, def.map.path)) {
        stderr_log_error("\"%s\" is the map itself; give -o another file", output);
        return STATUS_USAGE;
    }
    def.layers = layers.items;
    def.layer_count = layers.count;
    return import(def, output);
}
