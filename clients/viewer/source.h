/// Where the world that is shown lives: on a server, or in this process.
#ifndef ORRERY_VIEWER_SOURCE_H
#define ORRERY_VIEWER_SOURCE_H

#include "mirror.h"

/// How long an update may work before it leaves the rest to the next, so that the window stays responsive.
enum { UPDATE_BUDGET_MS = 12 };

typedef struct source {
    void (*send)(struct source *self, const char *command);
    /// Brings the mirror up to date without waiting. @return False, with the mirror's `notice` set, if it cannot go on.
    bool (*update)(struct source *self, mirror *world);
    void (*close)(struct source *self);
} source;

/// These print an error and exit if they cannot start. `scene` is a built-in's name, or the path of a script.
source *source_remote(const char *host, uint16_t port, const char *world);
source *source_local(const char *scene);

enum { EXIT_USAGE = 2 };

#endif
