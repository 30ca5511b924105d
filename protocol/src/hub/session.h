/// One connection. Its commands run one at a time, in order.
#ifndef ORRERY_PROTOCOL_HUB_SESSION_H
#define ORRERY_PROTOCOL_HUB_SESSION_H

#include "auth/credentials.h"
#include "output/outbox.h"

struct proto_session {
    proto_hub *hub;
    uint64_t client;
    proto_credentials credentials;
    sim_budget *account; ///< NULL unless its role is play or watch.
    proto_outbox outbox;

    proto_request *first, *last; ///< Not yet answered. The first is the one that runs or waits.
    size_t waiting, waiting_bytes;
    proto_queue_link place;
    proto_world *stepping; ///< Where its first command, a `step`, is under way.
    bool after_bad_json;
    bool input_ended;
    bool finished;  ///< Its input has ended and is all answered.
    bool closed;    ///< The host is done with it. It is freed once no turn or step is using it.
    unsigned turns; ///< How many are under way: the last steps of one may overlap the next.

    char path_name[WORLD_NAME_MAX + 1]; ///< The world that it was opened with, if any.
    bool awaits_path_world; ///< Whether that is its current world, though it did not exist when last sought.
    proto_world *current;
    sim_pointer_array subscriptions;
    sim_pointer_array holdings; ///< The worlds where it may own grabs or temporary bodies.
};

sim_actor proto_session_actor(const proto_session *self);

/// Gives it another pass, and ends its subscriptions to the worlds that this one is not for.
/// @return False, with nothing changed, if memory ran out.
bool proto_session_set_credentials(proto_session *self, const proto_credentials *shown);

/// NULL if it has none.
proto_world *proto_session_current(proto_session *self);

/// `home` may be NULL. The world that it leaves is settled, and so may be gone.
void proto_session_use(proto_session *self, proto_world *world);

/// Notes that it is about to own something in a world. @return False if memory ran out.
bool proto_session_hold(proto_session *self, proto_world *world);

/// For a world that is being destroyed.
void proto_session_forget(proto_session *self, const proto_world *world);

/// Runs its next command, or the next slice of its step. It may be freed afterwards.
void proto_session_take_turn(proto_session *self);

/// Is done with its first command, whose reply has been sent.
void proto_session_next(proto_session *self);

#endif
