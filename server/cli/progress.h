/// A line on stderr that shows a long run to be alive. It appears only on a terminal, and not for a short run.
#ifndef ORRERY_SERVER_PROGRESS_H
#define ORRERY_SERVER_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    uint64_t start_ns, next_ns;
    bool enabled, shown;
} progress;

progress progress_start(void);

/// Cheap enough to call after every slice of work. `total` is 0 if it is not known.
void progress_show(progress *self, const char *unit, uint64_t done, uint64_t total);

/// Call before printing anything else.
void progress_erase(progress *self);

#endif
