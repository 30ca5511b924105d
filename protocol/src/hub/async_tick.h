/// An asynchronous tick runs on the host's tick pool. It keeps its world claimed until it has finished.
#ifndef ORRERY_PROTOCOL_HUB_ASYNC_TICK_H
#define ORRERY_PROTOCOL_HUB_ASYNC_TICK_H

#include "simulation/state/observer.h"

#include <protocol/tick_pool.h>

typedef struct async_tick {
    proto_tick tick;
    struct proto_world *world;
    sim_tick_report report;
    bool advanced;
    void (*finished)(struct proto_world *world, bool advanced);
} async_tick;

/// Tells whether there is a pool, and the world's next tick is worth sending to it.
bool proto_async_tick_is_possible(const struct proto_world *world);

/// It acts as proto_world_advance, whose result goes to `finished` later. That function takes over the claim.
void proto_async_tick_start(struct proto_world *world, double dt,
                            void (*finished)(struct proto_world *world, bool advanced));

#endif
