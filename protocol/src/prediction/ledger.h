/// The ledger sees to it that each event is told once, though its tick may be run many times, and that one which was
/// predicted and did not happen is withdrawn. After a rollback an event counts as the same if it is of the same bodies,
/// or has the same data, and is within a few ticks.
#ifndef ORRERY_PROTOCOL_PREDICTION_LEDGER_H
#define ORRERY_PROTOCOL_PREDICTION_LEDGER_H

#include "replication/publisher.h"

/// A happening is an event of the engine's, or a message of the rules'.
typedef struct happening {
    const sim_world *world;
    bool is_confirmed;
    const orr_event *event; ///< It is NULL for a message.
    proto_message *message; ///< This and `data` are NULL for an event of the engine's.
    const char *data;
} happening;

/// A zeroed ledger is empty.
typedef struct ledger {
    subscription *listener;     ///< Its options say which events are told.
    orr_body_id floor;          ///< A body above this was only predicted, and may get another id.
    sim_pointer_array entries;  ///< These were predicted, and are neither confirmed nor withdrawn. The oldest is first.
    sim_map by_key;             ///< It holds the same entries, until they are confirmed.
    sim_pointer_array outgoing; ///< The messages that have yet to be sent. NULL stands for one that was lost.
    bool failed;                ///< Whether memory has run out.
} ledger;

void proto_ledger_note(ledger *self, const happening *what);

/// Says that the predicted ticks are about to be run again.
void proto_ledger_begin_rollback(ledger *self);

/// Withdraws what the predicted world, which has reached this tick, has gone past without.
void proto_ledger_review(ledger *self, const sim_world *predicted);

/// Forgets the events up to a tick that the confirmed world has skipped to. Most of them will have happened.
void proto_ledger_skip_to(ledger *self, uint64_t tick);

void proto_ledger_withdraw_all(ledger *self, const sim_world *predicted);

/// Sends what is outgoing to the listener.
void proto_ledger_send(ledger *self);

void proto_ledger_free(ledger *self);

#endif
