/// A session is one connection. Its commands run one at a time, in order.
#ifndef ORRERY_PROTOCOL_HUB_SESSION_H
#define ORRERY_PROTOCOL_HUB_SESSION_H

#include "auth/credentials.h"
#include "hub/world.h"

struct proto_session {
    proto_hub *hub;
    uint64_t client;
    proto_credentials credentials;
    sim_budget *account; ///< It is NULL for an admin, and before a token is shown.
    proto_outbox outbox;

    proto_request *first, *last; ///< These are not yet answered. The first is the one that runs or waits.
    size_t waiting, waiting_bytes;
    proto_queue_link place;
    proto_world *stepping; ///< The world in which its first command, a `step`, is under way.
    bool after_bad_json;
    bool input_ended;
    bool finished;  ///< Its input has ended and is all answered.
    bool closed;    ///< The host is done with it. It is freed once no turn or step is using it.
    unsigned turns; ///< How many turns are under way. The end of one may overlap the next.

    char path_name[WORLD_NAME_MAX + 1]; ///< The world that it was opened with, if any.
    bool awaits_path_world; ///< Whether that is its current world, though it did not exist when last sought.
    proto_world *current;
    sim_pointer_array subscriptions;
    sim_pointer_array owns_in; ///< The worlds where it may own grabs or temporary bodies, or have seats.
};

sim_actor proto_session_actor(const proto_session *self);

/// Gives it other credentials, and ends the subscriptions and seats that they are not for.
/// @return False, with nothing changed, if memory ran out.
bool proto_session_set_credentials(proto_session *self, const proto_credentials *shown);

/// Gives NULL if it has none.
proto_world *proto_session_current(proto_session *self);

/// `world` may be NULL. The world that it leaves is settled, and so may be gone.
void proto_session_use(proto_session *self, proto_world *world);

/// Forgets a world that is being destroyed.
void proto_session_forget(proto_session *self, const proto_world *world);

/// Ends one of its subscriptions. The world need not be claimed, and is left to be settled.
void proto_session_unsubscribe(subscription *held);

/// Notes that its input has ended and is all answered, and ends its grabs.
void proto_session_finish(proto_session *self);

/// Frees a closed session that no turn or step is using.
void proto_session_free(proto_session *self);

/// Drops its first command, whose reply has been sent.
void proto_session_next(proto_session *self);

#endif
