/// Making replies and events.
#ifndef ORRERY_PROTOCOL_MESSAGE_H
#define ORRERY_PROTOCOL_MESSAGE_H

#include "simulation/base/error.h"

#include <protocol/protocol.h>

typedef enum message_kind {
    MESSAGE_PLAIN,
    MESSAGE_ERROR,
    MESSAGE_SNAPSHOT, ///< The only kind that may be skipped.
} message_kind;

struct proto_message {
    json_out json;
    size_t references;
    message_kind kind;
    void *cache;
    proto_tally *tally; ///< Where it is counted, or NULL.
};

/// Opens the object of a message in `out`, which starts zeroed.
void message_begin(json_out *out);

/// Closes the object and takes over the buffer. @return A message with one reference, or NULL if memory ran out.
proto_message *message_end(json_out *out, message_kind kind);

/// The same for a buffer that is not an open object. What it holds is the message's text.
proto_message *message_of_bytes(json_out *out, message_kind kind);

/// Writes `ok` and, unless it is NULL, `id`.
void message_reply_head(json_out *out, bool ok, const cJSON *id);

/// A whole reply to a command that failed, or NULL.
proto_message *message_refusal(const cJSON *id, const fault *why);

/// Starts a reply that is sure to have room for a few short members, so that a command which cannot be undone is not
/// left unanswered for lack of memory. Write to its `json`. @return NULL if memory ran out.
proto_message *message_begin_reply(const cJSON *id);

/// Closes such a reply. @return False if memory ran out.
bool message_end_reply(proto_message *reply);

/// Counts a finished message's memory until its last release, unless it is counted already.
void message_count(proto_message *message, proto_tally *tally);

#endif
