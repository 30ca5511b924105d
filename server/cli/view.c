// `orrery view` executes the viewer, which is a separate program so that the server needs no graphics library.
#include "cli/cli.h"
#include "util/stderr_log.h"

#include <uv.h>

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

int view_main(int argc, char **argv, const char *kernel) {
    (void)argc, (void)kernel;
    static char viewer[] = "orrery-viewer";
    argv[0] = viewer;

    // The viewer in this program's directory is tried first, since it comes from the same build.
    char path[PATH_MAX + sizeof viewer];
    size_t size = PATH_MAX;
    char *slash = uv_exepath(path, &size) == 0 ? strrchr(path, '/') : NULL;
    if (slash) {
        memcpy(slash + 1, viewer, sizeof viewer);
        execv(path, argv);
    }
    execvp(viewer, argv);
    stderr_log_error("could not run %s: %s; install its package, or build with libsdl2-dev and libcairo2-dev", viewer,
                     strerror(errno));
    return STATUS_USAGE;
}
