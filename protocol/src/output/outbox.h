/// A session's messages, in the order they are to be sent, and what happens when they are not taken.
#ifndef ORRERY_PROTOCOL_OUTBOX_H
#define ORRERY_PROTOCOL_OUTBOX_H

#include "output/message.h"

typedef struct outbox {
    proto_message **ring; ///< NULL in a slot that is held for a reply, or was given up.
    size_t room;
    uint64_t first, end; ///< Slots are numbered from the session's start.
    uint64_t held;       ///< The slot of the reply that is being made, while `holding`.
    bool holding;

    size_t backlog_bytes; ///< Of all but the snapshots.
    size_t largest_bytes; ///< Of the one of those that does not count.
    size_t snapshot_bytes;
    uint64_t backlog_limit;
    proto_tally *tally; ///< It counts the ring too. May be NULL.
    bool congested;

    bool dropped;
    proto_message *last_words; ///< The `closing` event, which comes after the ring.

    void (*notify)(void *context);
    void *context;
} outbox;

void outbox_notify(const outbox *self);

/// Adds a reference. NULL stands for a message that could not be made: the client would miss it, so it is dropped.
void outbox_send(outbox *self, proto_message *message);

/// Holds a place for a reply, ahead of the events that its command will cause. Nothing behind that place is taken until
/// it is filled or given up. @return False if the outbox is dropped.
bool outbox_hold(outbox *self);

/// As outbox_send, into the held place.
void outbox_fill(outbox *self, proto_message *message);
void outbox_give_up(outbox *self);

/// Takes no more messages, and ends those that it has with a `closing` event.
void outbox_drop(outbox *self, const fault *why);

proto_message *outbox_take(outbox *self);

bool outbox_skips_snapshots(const outbox *self);

/// Whether so much is untaken that the session's commands should wait.
bool outbox_is_full(const outbox *self);

void outbox_free(outbox *self);

#endif
