/// Sends the `message` event of an `emit`, whether a client or a world's rules made it.
#ifndef ORRERY_PROTOCOL_HUB_EMIT_H
#define ORRERY_PROTOCOL_HUB_EMIT_H

#include "hub/world.h"

/// A sender is all zeros for the world's own rules.
typedef struct proto_sender {
    sim_actor actor;
    const char *player_name; ///< It may be NULL.
} proto_sender;

typedef struct proto_recipients {
    const char **names; ///< Sending puts them in order.
    size_t count;
} proto_recipients;

/// Makes the `message` event. @return NULL if memory ran out.
proto_message *proto_emit_event(const proto_world *world, proto_sender from, const proto_recipients *to,
                                const char *data);

/// Sends `data`, which is JSON text, to the subscribers who are the players in `to`, or to all if `to` is NULL. Call it
/// with the world's claim, without the hub's lock, and outside a transaction, since what is sent cannot be undone.
/// @return False if memory ran out.
bool proto_world_emit(proto_world *world, proto_sender from, const proto_recipients *to, const char *data);

#endif
