/// Tracing writes the files of `run --csv` and `run --svg`.
#ifndef ORRERY_SERVER_TRACING_H
#define ORRERY_SERVER_TRACING_H

#include "trails.h"

#include <protocol/protocol.h>
#include <stdio.h>

/// The struct starts zeroed, except for the paths, either of which may be NULL.
typedef struct tracing {
    const char *csv_path, *svg_path;
    proto_hub *hub;
    FILE *csv, *svg;
    trails trails;
    bool out_of_memory;
} tracing;

/// Records one tick. This is the `trace` callback of proto_hub_def, and `context` is the tracing.
void tracing_note(void *context, const char *world, uint64_t epoch, orr_world *engine);

/// Opens the files. It refuses to overwrite `script` or `scene`, which may be NULL. @return False after printing the
/// error.
bool tracing_start(tracing *self, proto_hub *hub, const char *script, const char *scene);

/// Writes and closes the files. Call it after a failed start too. @return False after printing the error.
bool tracing_finish(tracing *self);

#endif
