/// The files of `run --csv` and `--svg`.
#ifndef ORRERY_SERVER_TRACING_H
#define ORRERY_SERVER_TRACING_H

#include "cli/trails.h"

#include <protocol/protocol.h>
#include <stdio.h>

/// It starts zeroed but for the paths, either of which may be NULL.
typedef struct tracing {
    const char *csv_path, *svg_path;
    proto_hub *hub;
    FILE *csv, *svg;
    trails trails;
    bool out_of_memory;
} tracing;

/// For proto_hub_def, with the tracing as its context.
void tracing_note(void *context, const char *world, uint64_t epoch, orr_world *engine);

/// Refuses to write over `script` or `scene`, which may be NULL. @return False, having said why.
bool tracing_start(tracing *self, proto_hub *hub, const char *script, const char *scene);

/// Also after a start that failed. @return False, having said why, if a file is not whole.
bool tracing_finish(tracing *self);

#endif
