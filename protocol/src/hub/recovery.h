/// Recovery brings stored worlds back while the hub serves the others. Each is recovered when it is first settled: at
/// once if a command asks for it, and otherwise in its turn.
#ifndef ORRERY_PROTOCOL_HUB_RECOVERY_H
#define ORRERY_PROTOCOL_HUB_RECOVERY_H

#include "hub/queue.h"
#include "simulation/base/hash_map.h"

#include <protocol/protocol.h>

struct proto_world;

typedef struct recovery_state {
    size_t left;          ///< How many worlds have yet to come back.
    size_t running;       ///< How many of those are being recovered.
    proto_queue stored;   ///< The worlds that nobody has asked for yet.
    proto_queue sessions; ///< The sessions whose next command needs every world.
    sim_map metadata;     ///< It has one of each recovered metadata entry, so that forks share theirs again.
} recovery_state;

/// Tells whether the next of `stored` may begin.
bool proto_recovery_is_due(const recovery_state *self);

/// Has the sink recover a claimed world. If it cannot, the world is left unregistered, unless it is `main`.
void proto_recovery_run(struct proto_world *world);

/// Makes a stored world what its log led to. `replayed` is then fit only to be freed.
void proto_recovery_install(struct proto_world *world, struct proto_world *replayed);

/// Frees what recovery has kept.
void proto_recovery_end(proto_hub *hub);

#endif
