/// A predictor stands between a client and its socket, and runs the world ahead of the server (docs/prediction.md).
///
///     client -> proto_predictor_submit       proto_predictor_take_command -> socket
///     client <- proto_predictor_take_message      proto_predictor_receive <- socket
///
/// The client sends and is sent what it would be without one. Its first `subscribe` says which world is predicted, and
/// the events that it asks for then come from the predicted world. A predictor lasts for one connection. It opens no
/// socket and reads no clock: `now` is the host's, in seconds, and never goes back. Take both kinds of output after
/// each call that is given `now`. One thread at a time may use a predictor.
#ifndef ORRERY_PROTOCOL_PREDICTION_H
#define ORRERY_PROTOCOL_PREDICTION_H

#include <protocol/protocol.h>

typedef struct proto_predictor proto_predictor;

/// @return NULL if memory ran out.
proto_predictor *proto_predictor_create(void);

/// NULL is allowed.
void proto_predictor_destroy(proto_predictor *self);

/// Takes a command of the client's. It gets one reply, in the order submitted.
void proto_predictor_submit(proto_predictor *self, const char *command, size_t size, double now);

/// Takes a JSON message of the server's. The host passes a binary snapshot straight to the client.
void proto_predictor_receive(proto_predictor *self, const char *message, size_t size, double now);

/// Brings the predicted world up to `now`. Call it before each frame is drawn, and at least four times a second. A
/// predictor that is not called for a second, as in a hidden tab, does no work until it is called again.
/// @return Whether the next frame may look different.
bool proto_predictor_advance(proto_predictor *self, double now);

/// Says how long the last call took. If such time is most of all that passes, the predictor falls back on snapshots.
void proto_predictor_note_work(proto_predictor *self, double seconds);

/// Falls back on snapshots for a reason of the host's, which the client is told. It does nothing a second time.
void proto_predictor_give_up(proto_predictor *self, const char *reason, double now);

/// Falls back on snapshots, so that the predictor has no more to ask than what it now sends. Call it before the
/// connection is half-closed, once all that the client sent is answered.
void proto_predictor_finish(proto_predictor *self, double now);

/// Withdraws the events that will now never be confirmed. Call it when the connection is lost, and take the messages.
void proto_predictor_end(proto_predictor *self);

/// These give the next for the server and the next for the client, or NULL. The caller releases each.
proto_message *proto_predictor_take_command(proto_predictor *self);
proto_message *proto_predictor_take_message(proto_predictor *self);

typedef struct proto_prediction {
    bool active; ///< Whether the world is being predicted. If not, the client has the server's own events.
    bool failed; ///< Whether memory ran out for a message, so that the connection must be closed.
    double lead; ///< How many ticks the predicted world is ahead of the server's.
    double rtt;  ///< The round trip, in seconds.
    uint64_t rollbacks, desyncs;
    uint64_t inputs, late_inputs; ///< How many of the client's inputs the server has confirmed, and how many came late.
} proto_prediction;

proto_prediction proto_predictor_status(const proto_predictor *self);

/// A pose is where to draw a body that is not static. All its members are doubles, so a list can be read as one array.
typedef struct proto_pose {
    double id;
    double key; ///< It stays the same when a rollback gives a predicted body another id.
    double x, y, angle, vx, vy, spin;
    double correction; ///< How far this is from where the predicted world has it, while a rollback is smoothed over.
} proto_pose;

typedef struct proto_poses {
    const proto_pose *poses; ///< They are in order of id, and last until the next call on the predictor.
    size_t count;
    double time; ///< The world's time that they show, in seconds.
} proto_poses;

/// Gives the predicted world as of the last advance, between two ticks; or the confirmed world as it stands.
proto_poses proto_predictor_poses(proto_predictor *self, bool confirmed);

#endif
