#include "cli/tracing.h"

#include "cli/csv.h"
#include "svg.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void tracing_note(void *context, const char *world, uint64_t epoch, orr_world *engine) {
    tracing *self = context;
    if (self->csv) csv_write_tick(self->csv, self->hub, world, epoch, engine);
    if (self->svg && !trails_add(&self->trails, world, epoch, engine)) self->out_of_memory = true;
}

static bool is_same_file(const char *left, const char *right) {
    struct stat a;
    struct stat b;
    return right && stat(left, &a) == 0 && stat(right, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool open_output(const char *path, const char *const taken[3], FILE **file) {
    if (!path) return true;
    for (int i = 0; i < 3; i++) {
        if (!is_same_file(path, taken[i])) continue;
        stderr_log_error("\"%s\" is already in use in this run; give --csv and --svg files of their own", path);
        return false;
    }
    *file = fopen(path, "w");
    if (!*file) stderr_log_error("cannot write \"%s\": %s", path, strerror(errno));
    return *file != NULL;
}

bool tracing_start(tracing *self, proto_hub *hub, const char *script, const char *scene) {
    self->hub = hub;
    if (!open_output(self->csv_path, (const char *const[3]){script, scene, NULL}, &self->csv)) return false;
    if (self->csv) csv_write_heading(self->csv);
    return open_output(self->svg_path, (const char *const[3]){script, scene, self->csv_path}, &self->svg);
}

static bool close_output(FILE *file, const char *path, bool is_whole) {
    if (!file) return true;
    is_whole &= !ferror(file);
    is_whole &= fclose(file) == 0;
    if (!is_whole) stderr_log_error("could not write all of \"%s\"", path);
    return is_whole;
}

bool tracing_finish(tracing *self) {
    trails_sort(&self->trails);
    if (self->svg) svg_write(self->svg, self->hub, &self->trails);
    free(self->trails.points);
    const bool csv_is_whole = close_output(self->csv, self->csv_path, true);
    return close_output(self->svg, self->svg_path, !self->out_of_memory) && csv_is_whole;
}
