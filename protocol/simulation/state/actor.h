#ifndef ORRERY_PROTOCOL_SENDER_H
#define ORRERY_PROTOCOL_SENDER_H

#include "json/json.h"

/// Whom a command came from. It is kept with the command, so that running that later or again gives the same result.
typedef struct sender {
    uint64_t client; ///< 0 for a scene, or the server itself.
    uint64_t player; ///< 0 unless the token's role is play.
} sender;

/// Writes the member `client`, and `player` if there is one.
static inline void sender_write(json_out *out, sender who) {
    json_integer(out, "client", who.client);
    if (who.player != 0) json_integer(out, "player", who.player);
}

#endif
