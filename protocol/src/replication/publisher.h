/// A publisher observes a world for its subscribers, and decides when each is told what. A running world reports
/// commands with its next tick, so that within a tick the order is always `change`, other events, `snapshot`. Any other
/// world reports them at once. The functions here are called with the hub's lock, and give it up while they encode.
#ifndef ORRERY_PROTOCOL_REPLICATION_PUBLISHER_H
#define ORRERY_PROTOCOL_REPLICATION_PUBLISHER_H

#include "output/outbox.h"
#include "replication/input_stream.h"
#include "replication/quantise.h"
#include "replication/teleports.h"
#include "runtime/runtime.h"
#include "simulation/fields/fields.h"

#include <protocol/protocol.h>

/// These are the bits of `events`, in the order of its words.
enum {
    WANTS_COLLIDE = 1,
    WANTS_SEPARATE = 2,
    WANTS_SENSOR = 4,
    WANTS_BREAK = 8,
    WANTS_SLEEP = 16,
    WANTS_JOIN = 32,
    WANTS_LEAVE = 64,
    WANTS_PLAYER_JOIN = 128,
    WANTS_PLAYER_LEAVE = 256,
    WANTS_RULES = 512,
    WANTS_STATE = 1024, ///< Every subscriber has this bit, unless it runs the world itself.

    /// Whoever runs the world makes these events for itself.
    WANTS_FROM_TICKS = WANTS_COLLIDE | WANTS_SEPARATE | WANTS_SENSOR | WANTS_BREAK | WANTS_SLEEP | WANTS_STATE,
};

typedef enum snapshot_format { FORMAT_JSON, FORMAT_BINARY, FORMAT_INPUTS } snapshot_format;

/// The options are what a subscriber asked for.
typedef struct subscription_options {
    double rate; ///< A rate below 0 stands for the world's own.
    uint32_t events;
    float min_speed;
    sim_body_list bodies;
    view_filter filter;
    snapshot_format format;
    bool delta, lean;
} subscription_options;

/// A subscriber is a session, as far as a publisher knows it.
typedef struct proto_subscriber {
    proto_outbox *outbox;             ///< It is NULL from when the subscriber leaves until its subscription is swept.
    sim_pointer_array *subscriptions; ///< All its subscriptions, to any world.
    sim_budget *account;              ///< This and the rest are as they were when it joined. The account may be NULL.
    sim_actor actor;
    char player_name[PLAYER_NAME_MAX + 1];
} proto_subscriber;

typedef struct subscription {
    struct proto_publisher *publisher;
    proto_subscriber subscriber;
    subscription_options options; ///< Its `bodies` have no refs; `body_ids` stands for them.
    uint64_t *body_ids;           ///< They are sorted.
    sim_map contacts, overlaps;   ///< The pairs that it is owed a `separate` or a `leave` for.
    bool needs_world_event;
    bool is_refused;                        ///< Whether its format is `inputs`, and the world has since forbidden that.
    bool is_owed_change;                    ///< Whether a `change` has been made for it, and is about to be sent.
    proto_message *change;                  ///< It holds a reference to that, or is NULL if memory ran out.
    uint64_t revision_seen, teleports_seen; ///< These are as of its last snapshot.
    bool skipped;                           ///< Whether it missed a snapshot that was due.
    bool catching_up;                       ///< Whether it has asked to be sent the newest.
    quantised_state *shown;                 ///< The state in its last snapshot, if the next is to refer to that.
} subscription;

typedef struct entity_change {
    uint64_t id;
    sim_entity_kind kind;
    unsigned how;
} entity_change;

typedef struct proto_publisher {
    sim_observer observer;
    proto_runtime *runtime;
    sim_world *world;
    sim_pointer_array subscriptions; ///< They are in the order of their filters.

    ARRAY_OF(entity_change) changes; ///< These have not been told yet.
    bool settings_changed;
    bool changes_lost;     ///< Whether memory ran out for one.
    size_t changes_before; ///< This and the next are what undoing the open transaction returns to.
    bool settings_changed_before;
    unsigned player_news;        ///< The WANTS_ bit for a join or a leave in the open transaction, or 0.
    proto_message *player_event; ///< Its event, which is sent if the transaction is committed.
    struct proto_lean *lean;     ///< It is NULL unless there are lean subscribers.
    proto_input_stream stream;

    uint64_t revision; ///< It rises whenever a snapshot could differ.
    uint64_t revision_told;
    proto_teleports teleports;
    bool asleep;      ///< Whether the subscribers were last told that the world sleeps.
    size_t leavers;   ///< How many of the subscriptions have lost their subscribers.
    bool catching_up; ///< Whether any subscription is catching up.
} proto_publisher;

void proto_publisher_attach(proto_publisher *publisher);
void proto_publisher_free(proto_publisher *publisher);

// ---- Subscribing (subscriptions.c)

/// Finds the one among a subscriber's subscriptions that is to this publisher, or gives NULL.
subscription *proto_publisher_find(const proto_publisher *publisher, const sim_pointer_array *subscriptions);

/// Replaces the subscriber's earlier subscription. After a failure nothing has changed.
bool proto_publisher_subscribe(proto_publisher *publisher, const proto_subscriber *joining,
                               const subscription_options *options, sim_error *error);

/// Ends a subscription for its subscriber. The world need not be claimed, and proto_publisher_sweep does the rest.
void proto_subscription_leave(subscription *self);

/// Frees the subscriptions that have ended, and tells the other subscribers.
void proto_publisher_sweep(proto_publisher *publisher);

/// Tells the subscribers that the world is being destroyed, and ends every subscription.
void proto_publisher_tell_destroyed(proto_publisher *publisher);

static inline size_t proto_publisher_subscriber_count(const proto_publisher *publisher) {
    return publisher->subscriptions.count - publisher->leavers;
}

static inline subscription *proto_subscription_at(const proto_publisher *publisher, size_t index) {
    return publisher->subscriptions.items[index];
}

/// It acts as proto_outbox_send, unless the subscriber has left.
static inline void proto_subscription_send(const subscription *self, proto_message *message) {
    if (self->subscriber.outbox) proto_outbox_send(self->subscriber.outbox, message);
}

/// Gives a subscription a `change` that no outbox has yet, or NULL if memory ran out. It needs no lock.
static inline void proto_subscription_owe_change(subscription *self, proto_message *event) {
    if (event) event->references++;
    self->is_owed_change = true;
    self->change = event;
}

/// Closes the session of a subscriber that could not be kept up to date, and tells it why.
static inline void proto_subscription_drop(const subscription *self, const sim_error *error) {
    if (self->subscriber.outbox) proto_outbox_drop(self->subscriber.outbox, error);
}

// ---- Telling (publisher.c)

/// Sends an event to those that want any of `wanted`, or to all if that is 0. It gives up the caller's reference.
void proto_publisher_tell(proto_publisher *publisher, unsigned wanted, proto_message *event);

/// Sends a `change` event, if anything has changed since the last.
void proto_publisher_tell_changes(proto_publisher *publisher);

/// Notes that an entity has changed, for a publisher that does not observe its world.
void proto_publisher_note_change(proto_publisher *publisher, entity_change change);

/// Has every subscriber begin again with a `world` event, as after a new epoch.
void proto_publisher_start_over(proto_publisher *publisher);

/// Forgets the changes that have not been told.
void proto_publisher_forget_changes(proto_publisher *publisher);

/// Sends all that the subscribers are owed before the state is replaced.
void proto_publisher_end_epoch(proto_publisher *publisher);

/// Has the engine work out contact events just while somebody wants them.
void proto_publisher_ask_for_contacts(proto_publisher *publisher);

/// Tells whether subscribers are waiting for the next tick to hear of a command.
bool proto_publisher_has_news(const proto_publisher *publisher);

/// Tells, between ticks, whatever is not to wait for one.
void proto_publisher_tell_news(proto_publisher *publisher);

/// Answers the subscriptions that are catching up. It sends them the newest snapshot unless a tick is about to.
void proto_publisher_catch_up(proto_publisher *publisher, bool tick_is_coming);

#endif
