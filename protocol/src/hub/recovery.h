/// Brings stored worlds back while the hub serves the others. Each is recovered when it is first settled: at once if a
/// command asks for it, and otherwise in its turn.
#ifndef ORRERY_PROTOCOL_RECOVERY_H
#define ORRERY_PROTOCOL_RECOVERY_H

#include "hub/queue.h"
#include "simulation/base/hash_map.h"

#include <protocol/protocol.h>

struct world;

typedef struct recovery {
    size_t left;           ///< How many worlds have yet to come back.
    size_t running;        ///< How many of those are being recovered.
    waiting_line stored;   ///< The worlds that nobody has asked for yet.
    waiting_line sessions; ///< The sessions whose next command needs every world.
    table labels;          ///< One of each label that has come back, so that forks share theirs again.
} recovery;

/// Whether the next of `stored` may begin.
bool recovery_is_due(const recovery *self);

/// Has the scribe recover a claimed world. If it cannot, the world is left unlisted, unless it is `main`.
void recovery_run(struct world *home);

/// Makes a stored world what its log led to. `replayed` is then fit only to be freed.
void recovery_install(struct world *home, struct world *replayed);

/// Frees what recovery has kept.
void recovery_end(proto_hub *hub);

#endif
