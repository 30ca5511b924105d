/// A tick clock says when a running world ticks. A deadline is reckoned from an origin and a count, never from the one
/// before, so it does not drift. A world with nothing to do has no deadline; its tick is brought up to date when
/// someone looks.
#ifndef ORRERY_PROTOCOL_HUB_TICK_CLOCK_H
#define ORRERY_PROTOCOL_HUB_TICK_CLOCK_H

#include "simulation/base/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NS_PER_SECOND 1e9

struct proto_world;

typedef struct deadline {
    uint64_t due_ns;
    struct proto_world *world;
} deadline;

typedef ARRAY_OF(deadline) deadline_heap;

typedef struct tick_clock {
    double rate; ///< It is 0 while the world is not running.
    uint64_t origin_ns;
    uint64_t ticks;   ///< The ticks since the origin.
    bool idle;        ///< Whether ticks are passing uncounted.
    double tick_cost; ///< The host's seconds that a tick took of late; 0 until one has been timed.
    size_t place;     ///< Its position in the hub's heap of deadlines, from 1; or 0.
} tick_clock;

/// Counts the ticks that have passed while the world was idle. Call it before reading or changing a world.
void proto_clock_catch_up(struct proto_world *world);

/// Tells how many ticks proto_clock_catch_up would count.
uint64_t proto_clock_uncounted_ticks(const struct proto_world *world);

/// Tells whether the world's next tick is overdue.
bool proto_clock_is_behind(const struct proto_world *world);

/// Sets the world's deadline from the state it is in now. The end of a player's grace is a deadline too.
void proto_clock_plan(struct proto_world *world);

void proto_clock_cancel(struct proto_world *world);

/// Gives the time of the world's next tick, or PROTO_NEVER if it is not running.
uint64_t proto_clock_next_ns(const struct proto_world *world);

/// Gives up on the ticks that are too late to catch up with.
void proto_clock_drop_excess(struct proto_world *world);

/// Puts a world that is still behind after the others that are due, so that a heavy world cannot starve light ones.
void proto_clock_yield(struct proto_world *world);

#endif
