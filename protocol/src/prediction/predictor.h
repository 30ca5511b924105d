/// This is all that a predictor holds. predictor.c runs it; from_client.c and from_server.c take what each side says.
#ifndef ORRERY_PROTOCOL_PREDICTION_PREDICTOR_H
#define ORRERY_PROTOCOL_PREDICTION_PREDICTOR_H

#include "auth/credentials.h"
#include "prediction/exchange.h"
#include "prediction/server_clock.h"
#include "prediction/twins.h"

typedef enum predictor_mode {
    UNSUBSCRIBED,
    SYNCING, ///< It waits for the exact state, and ignores the stream until then.
    PREDICTING,
    LAPSED,      ///< It has lost the stream while nobody looked, and syncs when it is next advanced.
    FALLEN_BACK, ///< The client has the server's own snapshots.
} predictor_mode;

/// A backlog entry is an `inputs` event or, with no event, the reply to a guess. They keep the server's order.
typedef struct backlog_entry {
    cJSON *event;
    double received;
    uint64_t serial;
    bool ok;
} backlog_entry;

struct proto_predictor {
    exchange exchange;
    twins twins;
    server_clock clock;
    predictor_mode mode;
    proto_role role;

    char world[WORLD_NAME_MAX + 1]; ///< The world that is predicted. It is empty until that is known.
    bool is_elsewhere;              ///< Whether the connection's current world is another.
    cJSON *subscription;            ///< The client's latest `subscribe` to that world.
    bool is_subscription_new;       ///< Whether the predicted world has yet to take it.
    errand *barrier;                ///< It is NULL unless a subscription is beginning.
    sim_pointer_array held;         ///< The errands of the inputs that wait for a tick of their own.
    ARRAY_OF(backlog_entry) backlog;

    double advanced_at, sampled_at; ///< When it was last advanced, and last sent a command whose reply has a tick.
    double behind;                  ///< The share of a tick by which the picture is before the predicted world.
    double work, work_since;        ///< The host's time in the predictor, since then.
    unsigned heavy_periods, setbacks;
    double setback_at;
    uint64_t desyncs;
    picture ghost;
};

// ---- predictor.c

/// Tells whether the host has advanced it lately.
bool proto_predictor_is_watched(const proto_predictor *self, double now);

/// Gives the earliest tick that a command sent now is sure to be in time for.
uint64_t proto_predictor_next_tick(proto_predictor *self, double now);

/// Has the confirmed world take the backlog.
void proto_predictor_confirm(proto_predictor *self, double now);

/// Brings the predicted world up to date, and tells the client.
void proto_predictor_show(proto_predictor *self, double now);

void proto_predictor_clear_backlog(proto_predictor *self);

// ---- subscribing.c

/// Sends the client's subscription, for the input stream unless the predictor has fallen back. `asked` may be NULL.
void proto_predictor_subscribe(proto_predictor *self, errand *asked, double now);

/// Asks for the exact state again.
void proto_predictor_resync(proto_predictor *self, double now);

/// Stops predicting, and tells the client why. The client's subscription is sent as `asked`, which may be NULL.
void proto_predictor_fall_back(proto_predictor *self, errand *asked, const char *reason, double now);

void proto_predictor_take_sync(proto_predictor *self, const cJSON *event, double now);

/// Forgets the world, as when the client unsubscribes.
void proto_predictor_stop(proto_predictor *self, double now);

/// Sends a ping as this errand, for the predicted world once that is known.
void proto_predictor_ping(proto_predictor *self, errand *asked, double now);

// ---- inputs.c

/// Takes over an `input` of the client's, if it can be predicted. @return False if it is to be sent as it is.
bool proto_predictor_take_input(proto_predictor *self, cJSON *command, double now);

/// Sends the inputs that were held back, as far as their turn has come, or all of them.
void proto_predictor_release_inputs(proto_predictor *self, bool all, double now);

#endif
