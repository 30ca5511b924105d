#ifndef ORRERY_SIMULATION_STATE_ACTOR_H
#define ORRERY_SIMULATION_STATE_ACTOR_H

#include "json/json.h"

/// Whom a command came from. It is kept with the command, so that running that later or again gives the same result.
typedef struct sim_actor {
    uint64_t client; ///< 0 for a scene, or the server itself.
    uint64_t player; ///< 0 unless the token's role is play.
} sim_actor;

/// Writes the member `client`, and `player` if there is one.
static inline void proto_json_actor(proto_json *out, sim_actor actor) {
    proto_json_integer(out, "client", actor.client);
    if (actor.player != 0) proto_json_integer(out, "player", actor.player);
}

#endif
