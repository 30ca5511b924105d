/// A world's subscribers, and when each is told what. A running world tells of commands with its next tick, so that
/// within a tick the order is always `change`, other events, `snapshot`. Any other world tells at once.
#ifndef ORRERY_PROTOCOL_WATCH_H
#define ORRERY_PROTOCOL_WATCH_H

#include "replication/quantise.h"
#include "replication/teleports.h"
#include "simulation/fields/fields.h"
#include "simulation/state/metadata.h"

#include <protocol/protocol.h>

struct world;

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
typedef struct interests {
    double rate; ///< Below 0 for the world's own.
    uint8_t events;
    float min_speed;
    body_choice bodies;
    lens lens;
    snapshot_format format;
    bool delta;
} interests;

typedef struct subscription {
    struct world *world;
    proto_session *session;   ///< NULL once it has left, until the world is next settled.
    budget *account;          ///< Its session's, as it joined. May be NULL.
    sender who;               ///< As it joined.
    interests wants;          ///< Its `bodies` are its own, and sorted.
    table contacts, overlaps; ///< The pairs that it is owed a `separate` or a `leave` for.
    bool needs_world_event;
    uint64_t revision_seen, jumps_seen; ///< As of its last snapshot.
    bool skipped;                       ///< Whether it missed a snapshot that was due.
    bool catching_up;                   ///< Whether it is to be sent the newest when the world is next settled.
    frame *shown;                       ///< Of its last snapshot, if the next is to refer to it.
} subscription;

enum { CHANGE_PROPERTIES = 1, CHANGE_ADDED = 2, CHANGE_JUMPED = 4 };

typedef struct change {
    uint64_t id;
    thing kind;
    unsigned how;
} change;

typedef struct audience {
    pointer_list subscriptions; ///< In the order of their lenses.
    LIST_OF(change) changes;    ///< Not yet told.
    bool settings_changed;
    bool changes_lost; ///< For lack of memory.
    uint64_t revision; ///< Rises whenever a snapshot could differ.
    uint64_t revision_told;
    jumps jumps;
    bool asleep;      ///< As last told.
    size_t leavers;   ///< How many of the subscriptions have lost their sessions.
    bool catching_up; ///< Whether any of them is.
} audience;

typedef struct tick_report {
    double time_before, dt;
    bool was_awake;
} tick_report;

/// NULL if the session has none to this world.
subscription *watch_find(const struct world *home, const proto_session *session);

/// Replaces the session's earlier subscription. After a failure nothing has changed.
bool watch_subscribe(struct world *home, proto_session *session, const interests *wants, fault *why);

/// Ends a subscription for its session. The world need not be claimed, and is left to be settled.
void watch_leave(subscription *self);

/// Frees the subscriptions that have ended, and tells the other subscribers.
void watch_sweep(struct world *home);

size_t watch_subscriber_count(const struct world *home);

/// As outbox_send. It does nothing if the subscriber has left.
void subscription_send(const subscription *self, proto_message *message);

/// Closes the subscriber's session, which could not be kept up to date, and tells it why.
void subscription_drop(const subscription *self, const fault *why);

/// Notes a change for the next `change` event. A thing that is gone by then is told as removed.
void watch_note(struct world *home, thing kind, uint64_t id, unsigned how);

/// Whether subscribers are waiting for the next tick to hear of a command.
bool watch_has_news(const struct world *home);

/// Between ticks: tells whatever is not to wait for one.
void watch_tell_news(struct world *home);

/// Right after the engine's step.
void watch_tell_tick(struct world *home, const tick_report *report);

/// Sends an event to every subscriber, after the changes that came before it.
void watch_broadcast(struct world *home, proto_message *event);

/// Has the newest snapshot sent to a subscriber that skipped some. The world need not be claimed.
void watch_ask_to_catch_up(subscription *self);

/// Sends those snapshots, unless a tick is about to.
void watch_catch_up(struct world *home);

/// Before and after the world's state is replaced.
void watch_end_epoch(struct world *home);
void watch_begin_epoch(struct world *home);

/// Also ends every subscription.
void watch_tell_destroyed(struct world *home);

void audience_free(audience *self);

#endif
