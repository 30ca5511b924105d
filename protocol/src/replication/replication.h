/// A world's subscribers, and when each is told what. A running world tells of commands with its next tick, so that
/// within a tick the order is always `change`, other events, `snapshot`. Any other world tells at once.
#ifndef ORRERY_PROTOCOL_REPLICATION_REPLICATION_H
#define ORRERY_PROTOCOL_REPLICATION_REPLICATION_H

#include "replication/quantise.h"
#include "replication/teleports.h"
#include "simulation/fields/fields.h"
#include "simulation/state/metadata.h"

#include <protocol/protocol.h>

struct proto_world;

/// The bits of `events`, in the order of its words.
enum {
    WANTS_COLLIDE = 1,
    WANTS_SEPARATE = 2,
    WANTS_SENSOR = 4,
    WANTS_BREAK = 8,
    WANTS_SLEEP = 16,
    WANTS_JOIN = 32,
    WANTS_LEAVE = 64,
};

typedef enum snapshot_format { FORMAT_JSON, FORMAT_BINARY } snapshot_format;

/// What a subscriber asked for.
typedef struct subscription_options {
    double rate; ///< Below 0 for the world's own.
    uint8_t events;
    float min_speed;
    sim_body_list bodies;
    view_filter filter;
    snapshot_format format;
    bool delta;
} subscription_options;

typedef struct subscription {
    struct proto_world *world;
    proto_session *session;       ///< NULL once it has left, until the world is next settled.
    sim_budget *account;          ///< Its session's, as it joined. May be NULL.
    sim_actor actor;              ///< As it joined.
    subscription_options options; ///< Its `bodies` are its own, and sorted.
    sim_map contacts, overlaps;   ///< The pairs that it is owed a `separate` or a `leave` for.
    bool needs_world_event;
    uint64_t revision_seen, teleports_seen; ///< As of its last snapshot.
    bool skipped;                           ///< Whether it missed a snapshot that was due.
    bool catching_up;                       ///< Whether it is to be sent the newest when the world is next settled.
    quantised_state *shown;                 ///< Of its last snapshot, if the next is to refer to it.
} subscription;

enum { CHANGE_PROPERTIES = 1, CHANGE_ADDED = 2, CHANGE_TELEPORTED = 4 };

typedef struct change {
    uint64_t id;
    sim_entity_kind kind;
    unsigned how;
} change;

typedef struct proto_publisher {
    sim_pointer_array subscriptions; ///< In the order of their lenses.
    ARRAY_OF(change) changes;        ///< Not yet told.
    bool settings_changed;
    bool changes_lost; ///< For lack of memory.
    uint64_t revision; ///< Rises whenever a snapshot could differ.
    uint64_t revision_told;
    proto_teleports teleports;
    bool asleep;      ///< As last told.
    size_t leavers;   ///< How many of the subscriptions have lost their sessions.
    bool catching_up; ///< Whether any of them is.
} proto_publisher;

typedef struct sim_tick_report {
    double time_before, dt;
    bool was_awake;
} sim_tick_report;

/// NULL if the session has none to this world.
subscription *proto_publisher_find(const struct proto_world *world, const proto_session *session);

/// Replaces the session's earlier subscription. After a failure nothing has changed.
bool proto_publisher_subscribe(struct proto_world *world, proto_session *session, const subscription_options *options,
                               sim_error *error);

/// Ends a subscription for its session. The world need not be claimed, and is left to be settled.
void proto_publisher_leave(subscription *self);

/// Frees the subscriptions that have ended, and tells the other subscribers.
void proto_publisher_sweep(struct proto_world *world);

size_t proto_publisher_subscriber_count(const struct proto_world *world);

/// As outbox_send. It does nothing if the subscriber has left.
void proto_subscription_send(const subscription *self, proto_message *message);

/// Closes the subscriber's session, which could not be kept up to date, and tells it why.
void proto_subscription_drop(const subscription *self, const sim_error *error);

/// Notes a change for the next `change` event. A thing that is gone by then is told as removed.
void proto_publisher_note(struct proto_world *world, sim_entity_kind kind, uint64_t id, unsigned how);

/// Whether subscribers are waiting for the next tick to hear of a command.
bool proto_publisher_has_news(const struct proto_world *world);

/// Between ticks: tells whatever is not to wait for one.
void proto_publisher_tell_news(struct proto_world *world);

/// Right after the engine's step.
void proto_publisher_tell_tick(struct proto_world *world, const sim_tick_report *report);

/// Sends an event to every subscriber, after the changes that came before it.
void proto_publisher_broadcast(struct proto_world *world, proto_message *event);

/// Has the newest snapshot sent to a subscriber that skipped some. The world need not be claimed.
void proto_publisher_ask_to_catch_up(subscription *self);

/// Sends those snapshots, unless a tick is about to.
void proto_publisher_catch_up(struct proto_world *world);

/// Before and after the world's state is replaced.
void proto_publisher_end_epoch(struct proto_world *world);
void proto_publisher_begin_epoch(struct proto_world *world);

/// Also ends every subscription.
void proto_publisher_tell_destroyed(struct proto_world *world);

void proto_publisher_free(proto_publisher *self);

#endif
