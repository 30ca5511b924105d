/// The engine's events, filtered for each subscriber so that every beginning it hears of gets its ending.
#ifndef ORRERY_PROTOCOL_HAPPENINGS_H
#define ORRERY_PROTOCOL_HAPPENINGS_H

#include "hub/world.h"

/// Sends the events of the latest tick.
void happenings_tell(world *home);

/// Sends every `separate` and `leave` that a subscriber is owed.
void happenings_end_pairs(subscription *listener);

/// Forgets one of a subscriber's tables of open pairs.
void happenings_forget(subscription *listener, table *pairs);

#endif
