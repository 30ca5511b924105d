/// A tick that is away with the host's crew. It keeps its world claimed until it lands.
#ifndef ORRERY_PROTOCOL_HUB_ASYNC_TICK_H
#define ORRERY_PROTOCOL_HUB_ASYNC_TICK_H

#include "replication/replication.h"

#include <protocol/tick_pool.h>

typedef struct async_tick {
    proto_tick tick;
    struct proto_world *world;
    sim_tick_report report;
    orr_status status;
    void (*landed)(struct proto_world *world, bool advanced);
} async_tick;

/// Whether there is a crew, and the world's next tick is worth sending to it.
bool proto_async_tick_is_possible(const struct proto_world *world);

/// As world_advance, whose result goes to `landed` later. That function takes over the claim.
void proto_async_tick_start(struct proto_world *world, double dt,
                            void (*landed)(struct proto_world *world, bool advanced));

#endif
