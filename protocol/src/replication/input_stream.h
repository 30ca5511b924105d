/// An input stream observes a world for the subscribers whose format is `inputs`, and who run the world themselves. It
/// sends them a `sync` event with the exact state, and then `inputs` events with all that has happened since, in order
/// (docs/prediction.md). Each is encoded once. The functions here are called with the hub's lock.
#ifndef ORRERY_PROTOCOL_REPLICATION_INPUT_STREAM_H
#define ORRERY_PROTOCOL_REPLICATION_INPUT_STREAM_H

#include "wal/edit_record.h"

struct proto_publisher;

/// A zeroed stream has no subscribers, and costs nothing.
typedef struct proto_input_stream {
    sim_observer observer;
    bool is_open; ///< Whether a subscriber has had its `sync`.
    bool is_lost; ///< Whether something could not be noted, so that they all need another.

    proto_json entries;    ///< What has not been sent yet, as the inside of a list.
    uint64_t ticks;        ///< The ticks that follow those entries.
    double dt;             ///< The length of those ticks, and of all since the last entry that gave one.
    bool has_edits, moved; ///< Whether there is an edit among them, and a tick that was not idle.
    bool paused;           ///< This and the next are as of the last event.
    double time;
    uint64_t hashed_tick;

    proto_edit_record record; ///< The open transaction.
    proto_json input;         ///< Its entry, if it is an input.
} proto_input_stream;

void proto_input_stream_attach(struct proto_publisher *publisher);

/// Refuses a world whose setting forbids the stream.
bool proto_input_stream_is_allowed(const sim_world *world, sim_error *error);

/// Sends what is due, and the `sync` event to those who need one.
void proto_input_stream_tell(struct proto_publisher *publisher);

void proto_input_stream_free(proto_input_stream *self);

#endif
