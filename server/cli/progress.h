/// A progress line on stderr. It appears only on a terminal, and only once a run has taken half a second.
#ifndef ORRERY_SERVER_PROGRESS_H
#define ORRERY_SERVER_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    uint64_t start_ns, next_ns;
    bool enabled, shown;
} progress;

progress progress_start(void);

/// Updates the line. This is cheap enough to call after every slice of work. `total` is 0 if it is not known.
void progress_show(progress *self, const char *unit, uint64_t done, uint64_t total);

/// Erases the line. Call it before printing anything else.
void progress_erase(progress *self);

#endif
