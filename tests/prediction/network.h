/// This is a server and some predicting clients on a simulated network, with a virtual clock. Whatever a test does,
/// each tick of each confirmed world is compared with the server's, and each reply must come once and in its turn.
#ifndef ORRERY_TESTS_PREDICTION_NETWORK_H
#define ORRERY_TESTS_PREDICTION_NETWORK_H

#include "client.h"
#include "prediction/predictor.h"

enum { PEERS_MAX = 4, OUTCOMES = 128 };

typedef struct packet {
    double due;
    char *text;
} packet;

/// A line carries packets one way, in order.
typedef struct line {
    ARRAY_OF(packet) packets;
    size_t first;
    double stalled_until;
    uint64_t bytes;
} line;

typedef struct outcome {
    uint64_t tick, hash;
} outcome;

typedef struct peer {
    // A test may change these at any time. The times are in seconds.
    double delay, jitter; ///< Each way.
    double drift;         ///< The share by which its clock is fast.
    double frame;         ///< The time between its frames.
    double work;          ///< What it says that each frame took.
    bool is_hidden;
    bool may_differ;               ///< Whether its confirmed world has been spoiled.
    void (*meddle)(char *message); ///< It may alter what the server sends, or is NULL.

    char name[8];
    proto_predictor *predictor;
    proto_session *session;
    line up, down;
    double clock, next_frame;
    sim_observer checker, recorder;
    outcome confirmed, predicted[OUTCOMES];
    uint64_t checked_ticks;
    int sent, answered;

    cJSON *events; ///< All but snapshots and changes, while `keeps_events`.
    bool keeps_events;
    cJSON *last_reply, *state;
    cJSON *bodies; ///< The mirror: each body as the `world` and `change` events have it, under its id.
    int snapshots;
} peer;

typedef struct network {
    client *admin; ///< It has no delay.
    double now;
    double server_stalled_until;
    uint32_t seed;
    peer peers[PEERS_MAX];
    size_t peer_count;
    sim_observer recorder;
    sim_map hashes; ///< The server's, by epoch and tick.
} network;

extern network net;

/// Starts a server whose `main` runs these rules, which are written as they are.
void open_network(const char *rules, uint32_t seed);
int close_network(void **state);
#define NETWORK_TEST(name) cmocka_unit_test_teardown(name, close_network)

void give_rules(const char *rules);

/// Connects a peer, which subscribes with these fields and joins. It does not wait.
peer *add_peer(double delay, double jitter, const char *subscription);

/// Drops what is on the way, and connects anew.
void reconnect(peer *self, const char *subscription);

/// Submits a command, written with ' for ".
void say(peer *self, const char *format, ...) PRINTF_LIKE(2);

void run_for(double seconds);

/// Runs until just after a peer's next frame.
void run_frame(peer *self);

sim_world *server_world(void);
sim_world *predicted_world(const peer *self);

/// Gives NULL if the body is not drawn.
const proto_pose *pose_of(peer *self, const char *name);

/// Counts the events of this name in which the member at `path`, if that is not NULL, is this JSON.
int count_heard(const peer *self, const char *name, const char *path, const char *json);

/// Pauses the server, and checks that each peer comes to have its world, its bodies and its state.
void assert_all_agree(void);

#endif
