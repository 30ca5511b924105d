/// When running worlds tick. A deadline is reckoned from an origin and a count, never from the one before, so it does
/// not drift. A world with nothing to do has no deadline; its tick is brought up to date when someone looks.
#ifndef ORRERY_PROTOCOL_PACE_H
#define ORRERY_PROTOCOL_PACE_H

#include "simulation/base/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct world;

typedef struct deadline {
    uint64_t due_ns;
    struct world *world;
} deadline;

typedef LIST_OF(deadline) deadline_heap;

typedef struct pace {
    double rate; ///< 0 while the world is not running.
    uint64_t origin_ns;
    uint64_t ticks;   ///< Since the origin.
    bool idle;        ///< Whether ticks are passing uncounted.
    double tick_cost; ///< The host's seconds that a tick took of late; 0 until one has been timed.
    size_t place;     ///< In the hub's heap of deadlines, from 1; or 0.
} pace;

/// Counts the ticks that have passed while the world was idle. Call it before reading or changing a world.
void pace_catch_up(struct world *home);

/// How many ticks pace_catch_up would count.
uint64_t pace_uncounted_ticks(const struct world *home);

/// Whether the world's next tick is overdue.
bool pace_is_behind(const struct world *home);

/// Sets the world's deadline from the state it is in now.
void pace_plan(struct world *home);

void pace_cancel(struct world *home);

#endif
