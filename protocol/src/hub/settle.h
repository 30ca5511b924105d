/// To settle a world is to follow up whatever was done to it or asked of it, and to give up the claim on it.
#ifndef ORRERY_PROTOCOL_HUB_SETTLE_H
#define ORRERY_PROTOCOL_HUB_SETTLE_H

#include "hub/world.h"

/// The world must be claimed. This also sets its next tick. @return False if the world has been destroyed.
bool proto_world_settle(proto_world *world);

/// Settles a world now if it is unclaimed, and so may destroy it.
void proto_world_settle_if_free(proto_world *world);

/// It acts as proto_world_queue_settle if there is a host, whose lock must not be given up here, and otherwise as
/// proto_world_settle_if_free.
void proto_world_settle_soon(proto_world *world);

/// Ends a claimed world's step, its subscriptions and its scheduled commands, tells their clients, and frees it.
void proto_world_destroy(proto_world *world);

/// Removes the grabs and temporary bodies whose clients have left, and clears `has_orphans`. If memory runs out it
/// changes nothing, and the world's next settling tries again.
void proto_orphans_remove(proto_world *world);

#endif
