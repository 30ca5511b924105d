/// The engine's events are filtered for each subscriber so that every beginning it hears of gets its ending.
#ifndef ORRERY_PROTOCOL_REPLICATION_EVENT_FILTER_H
#define ORRERY_PROTOCOL_REPLICATION_EVENT_FILTER_H

#include "replication/publisher.h"

/// Sends the events of the latest tick.
void proto_events_tell(proto_publisher *publisher);

/// Decides whether a subscriber is sent an event, and keeps its pairs up to date.
bool proto_subscription_hears(subscription *self, const orr_event *event);

/// Sends every `separate` and `leave` that a subscriber is owed.
void proto_events_end_pairs(subscription *self);

/// Forgets one of a subscriber's maps of open pairs.
void proto_events_forget(subscription *self, sim_map *pairs);

#endif
