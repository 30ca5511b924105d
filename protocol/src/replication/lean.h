/// These functions keep what a publisher needs for its lean subscribers, while it has any, and share their events among
/// them. They are called without the hub's lock.
#ifndef ORRERY_PROTOCOL_REPLICATION_LEAN_H
#define ORRERY_PROTOCOL_REPLICATION_LEAN_H

#include "replication/publisher.h"

/// Appends the parts of the `world` event for the lean subscribers that need one. The changes so far must have been
/// told. @return False if memory ran out.
bool proto_lean_welcome(proto_publisher *publisher, sim_pointer_array *parts);

/// Tells whether a body may have entered a region since the last `change`.
bool proto_lean_is_behind(const proto_publisher *publisher);

/// Gives each lean subscription that has had its `world` event the `change` that it is owed, if any. The publisher's
/// changes must be in order, with one entry for each entity.
void proto_lean_prepare_changes(proto_publisher *publisher);

/// Frees what is kept for lean subscribers, as far as none that has had its `world` event needs it.
void proto_lean_trim(proto_publisher *publisher);

#endif
