/// Prediction for the client of <orrery/client.h>: it runs the world ahead of the server, so that a player's input
/// shows at once (docs/prediction.md). It is a library of its own, orrery::prediction, and starts no thread either.
#ifndef ORRERY_PREDICTION_H
#define ORRERY_PREDICTION_H

#include <orrery/client.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes a client predict the world that it first subscribes to. Call it before the first command, `hello` included.
/// Events and views are then those of the predicted world, which runs inside orr_client_poll. So poll until that is
/// idle before each frame, and at least four times a second, whether or not the socket is readable. orr_client_finish
/// then takes effect in the poll after the last reply, and falls back on snapshots.
/// @return False if the connection has ended, as it does if the call comes too late or memory runs out.
/// orr_client_error says why.
bool orr_client_predict(orr_client *client);

/// A pose is where to draw a body that is not static.
typedef struct orr_pose {
    uint64_t id;
    uint64_t key;        ///< It stays the same when a rollback gives a predicted body another id.
    double x, y, angle;  ///< m and rad.
    double vx, vy, spin; ///< m/s and rad/s.
} orr_pose;

typedef struct orr_poses {
    const orr_pose *poses; ///< They are in id order.
    size_t count;
    double time; ///< The world's time that they show, in seconds.
} orr_poses;

typedef enum orr_poses_kind {
    ORR_POSES_PREDICTED, ///< The predicted world as of the last poll, between two ticks and with corrections smoothed.
    ORR_POSES_CONFIRMED, ///< The world as far as the server has confirmed it.
} orr_poses_kind;

/// Returns the poses to draw. They are valid until the next poll, or the next call for the same kind. After a fall back
/// on snapshots, both kinds are those of orr_client_view(client, NULL). There are none without orr_client_predict, or
/// if memory runs out, which ends the connection.
orr_poses orr_client_poses(orr_client *client, orr_poses_kind kind);

typedef struct orr_prediction {
    bool active;        ///< Whether a world is being predicted. The event `prediction` says why it is no longer.
    double lead;        ///< How many ticks the predicted world is ahead of the server's.
    double rtt;         ///< The round trip, in seconds.
    uint64_t rollbacks; ///< How often a prediction was wrong, and was run again.
    uint64_t desyncs;   ///< How often the confirmed world differed from the server's, and was fetched again.
} orr_prediction;

/// Returns how prediction is going. All is 0 without orr_client_predict.
orr_prediction orr_client_prediction(const orr_client *client);

#ifdef __cplusplus
}
#endif

#endif
