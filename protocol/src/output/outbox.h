/// An outbox holds a session's messages in the order in which they are to be sent, and decides what happens when they
/// are not taken.
#ifndef ORRERY_PROTOCOL_OUTPUT_OUTBOX_H
#define ORRERY_PROTOCOL_OUTPUT_OUTBOX_H

#include "output/message.h"
#include "simulation/base/array.h"

typedef struct proto_outbox {
    proto_message **ring; ///< A slot is NULL if it is held for a reply, or was given up.
    size_t capacity;
    uint64_t first, end; ///< Slots are numbered from the session's start.
    uint64_t held;       ///< The slot of the reply that is being made, while `holding`.
    bool holding;

    size_t backlog_bytes; ///< The size of all the messages but the snapshots.
    size_t largest_bytes; ///< The size of the largest of those, which does not count against the limit.
    size_t snapshot_bytes;
    uint64_t backlog_limit;
    proto_output_usage *usage; ///< It counts the ring too, and may be NULL.
    bool congested;

    bool dropped;
    proto_message *close_event; ///< The `closing` event, which comes after the ring.

    void (*notify)(void *context);
    void *context;
} proto_outbox;

void proto_outbox_notify(const proto_outbox *self);

/// Adds a reference. NULL stands for a message that could not be made: the client would miss it, so the client is
/// dropped.
void proto_outbox_send(proto_outbox *self, proto_message *message);

/// Sends the parts of one event. Against the backlog's limit they count as one message would.
void proto_outbox_send_parts(proto_outbox *self, const sim_pointer_array *parts);

/// Holds a place for a reply, ahead of the events that its command will cause. Nothing behind that place is taken until
/// it is filled or given up. @return False if the outbox is dropped.
bool proto_outbox_hold(proto_outbox *self);

/// Acts as proto_outbox_send, but puts the message in the held place.
void proto_outbox_fill(proto_outbox *self, proto_message *message);
void proto_outbox_give_up(proto_outbox *self);

/// Takes no more messages, and ends those that it has with a `closing` event.
void proto_outbox_drop(proto_outbox *self, const sim_error *error);

proto_message *proto_outbox_take(proto_outbox *self);

bool proto_outbox_skips_snapshots(const proto_outbox *self);

/// Tells whether so much is untaken that the session's commands should wait.
bool proto_outbox_is_full(const proto_outbox *self);

void proto_outbox_free(proto_outbox *self);

#endif
