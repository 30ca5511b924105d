/// Running the engine's steps on other threads. Only the step itself leaves the hub's thread: whatever comes before
/// and after it stays there. While a world's tick is away, commands to that world wait.
#ifndef ORRERY_PROTOCOL_CREW_H
#define ORRERY_PROTOCOL_CREW_H

#include <protocol/protocol.h>

/// One world's tick. Its members are kept from one tick of that world to the next.
typedef struct proto_tick {
    struct proto_tick *next; ///< For the crew's own use.
    uint64_t cost_ns;        ///< Of proto_tick_run, as the crew has measured it.
    bool large; ///< Set by the hub for a world so large that its tick may be long, whatever the last one took.
} proto_tick;

typedef struct proto_tick_pool {
    /// Has proto_tick_run called on any thread, and later proto_tick_finish on the hub's.
    void (*start)(void *context, proto_tick *tick);
    void *context;
    orr_workers workers; ///< Lent to each tick. Several may call them at once.
} proto_tick_pool;

/// From now on, running worlds tick there, and so do large worlds in a `step`. Every tick must be finished before the
/// crew is changed or the hub is destroyed. All zeros is no crew.
void proto_hub_set_tick_pool(proto_hub *hub, proto_tick_pool tick_pool);

void proto_tick_run(proto_tick *tick);
void proto_tick_finish(proto_tick *tick);

#endif
