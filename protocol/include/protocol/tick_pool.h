/// A tick pool runs the engine's steps on other threads. Only the step itself leaves the hub's thread: whatever comes
/// before and after it stays there. While a world's tick is in the pool, commands to that world wait.
#ifndef ORRERY_PROTOCOL_TICK_POOL_H
#define ORRERY_PROTOCOL_TICK_POOL_H

#include <protocol/protocol.h>

/// This is one world's tick. Its members are kept from one tick of that world to the next.
typedef struct proto_tick {
    struct proto_tick *next; ///< The tick pool may use this as it likes.
    uint64_t cost_ns;        ///< The time that proto_tick_run took, as the tick pool measured it.
    bool large; ///< The hub sets it for a world so large that its tick may be long, whatever the last one took.
} proto_tick;

typedef struct proto_tick_pool {
    /// Has proto_tick_run called on any thread, and later proto_tick_finish on the hub's.
    void (*start)(void *context, proto_tick *tick);
    void *context;
    orr_workers workers; ///< They are lent to each tick. Several ticks may call them at once.
} proto_tick_pool;

/// From now on, running worlds tick in this pool, and so do large worlds in a `step`. Every tick must be finished
/// before the pool is changed or the hub is destroyed. All zeros means no pool.
void proto_hub_set_tick_pool(proto_hub *hub, proto_tick_pool tick_pool);

void proto_tick_run(proto_tick *tick);
void proto_tick_finish(proto_tick *tick);

#endif
