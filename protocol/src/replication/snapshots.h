/// These functions decide who is sent a `snapshot` event, and when. This is the hot path: the world is read once for
/// each filter, and encoded once for each group of like subscribers.
#ifndef ORRERY_PROTOCOL_REPLICATION_SNAPSHOTS_H
#define ORRERY_PROTOCOL_REPLICATION_SNAPSHOTS_H

#include "replication/publisher.h"

/// Sends one to each subscriber that has not seen this revision: if its rate calls for one in the tick just run, or,
/// with no `report`, whatever its rate.
void proto_snapshots_send(proto_publisher *publisher, const sim_tick_report *report);

/// Forgets what a subscriber was last sent, so that its next snapshot stands alone.
void proto_snapshots_start_over(subscription *self);

#endif
