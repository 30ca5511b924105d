/// This records which bodies have had their `pos` set, so that each subscriber's next snapshot can say so, whatever its
/// rate.
#ifndef ORRERY_PROTOCOL_REPLICATION_TELEPORTS_H
#define ORRERY_PROTOCOL_REPLICATION_TELEPORTS_H

#include "simulation/base/hash_map.h"

#include <orrery/orrery.h>

typedef struct proto_teleports {
    uint64_t count; ///< The number of teleports ever noted.
    sim_map latest; ///< It maps each body to what `count` was after its latest teleport.
} proto_teleports;

/// @return False if memory ran out.
bool proto_teleports_note(proto_teleports *self, orr_body_id id);
void proto_teleports_forget(proto_teleports *self, orr_body_id id);
void proto_teleports_forget_all(proto_teleports *self);

/// Tells whether the body has been teleported since `count` was `seen`.
bool proto_teleports_since(const proto_teleports *self, orr_body_id id, uint64_t seen);

#endif
