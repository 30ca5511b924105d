/// A tick that is away with the host's crew. Until it lands, nothing on the hub's thread may touch the world's engine.
#ifndef ORRERY_PROTOCOL_FLIGHT_H
#define ORRERY_PROTOCOL_FLIGHT_H

#include "watch.h"

#include <protocol/crew.h>

/// What can be said of a world even while it is away.
typedef struct outline {
    orr_progress progress;
    uint64_t bodies;
    bool asleep;
} outline;

typedef struct flight {
    proto_tick tick;
    struct world *world;
    bool away;
    outline before;
    tick_report report;
    orr_status status;
    void (*landed)(struct world *home, bool advanced);
} flight;

/// Whether there is a crew, and the world's next tick is worth sending to it.
bool flight_is_possible(const struct world *home);

/// As world_advance, whose result goes to `landed` later.
void flight_start(struct world *home, double dt, void (*landed)(struct world *home, bool advanced));

/// Blocks until the world is not away. Not for a temporary world with no step, which landing may destroy.
void flight_await(struct world *home);

outline flight_outline(const struct world *home);

#endif
