/// A tick that is away with the host's crew. It keeps its world claimed until it lands.
#ifndef ORRERY_PROTOCOL_FLIGHT_H
#define ORRERY_PROTOCOL_FLIGHT_H

#include "replication/replication.h"

#include <protocol/tick_pool.h>

typedef struct flight {
    proto_tick tick;
    struct world *world;
    tick_report report;
    orr_status status;
    void (*landed)(struct world *home, bool advanced);
} flight;

/// Whether there is a crew, and the world's next tick is worth sending to it.
bool flight_is_possible(const struct world *home);

/// As world_advance, whose result goes to `landed` later. That function takes over the claim.
void flight_start(struct world *home, double dt, void (*landed)(struct world *home, bool advanced));

#endif
