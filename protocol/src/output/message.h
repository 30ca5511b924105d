/// These functions make replies and events.
#ifndef ORRERY_PROTOCOL_OUTPUT_MESSAGE_H
#define ORRERY_PROTOCOL_OUTPUT_MESSAGE_H

#include "json/json.h"

#include <protocol/protocol.h>

typedef enum message_kind {
    MESSAGE_PLAIN,
    MESSAGE_ERROR,
    MESSAGE_SNAPSHOT, ///< This is the only kind that may be skipped.
} message_kind;

struct proto_message {
    proto_json json;
    size_t references;
    message_kind kind;
    void *cache;
    proto_output_usage *usage; ///< The usage in which it is counted, or NULL.
};

/// Opens the object of a message in `out`, which starts zeroed.
void proto_message_begin(proto_json *out);

/// Closes the object and takes over the buffer. @return A message with one reference, or NULL if memory ran out.
proto_message *proto_message_end(proto_json *out, message_kind kind);

/// Does the same for a buffer that is not an open object. What it holds is the message's text.
proto_message *proto_message_of_bytes(proto_json *out, message_kind kind);

/// Writes `ok` and, unless it is NULL, `id`.
void proto_message_reply_head(proto_json *out, bool ok, const cJSON *id);

/// Makes a whole reply to a command that failed. @return NULL if memory ran out.
proto_message *proto_message_refusal(const cJSON *id, const sim_error *error);

/// Starts a reply that is sure to have space for a few short members, so that a command which cannot be undone is not
/// left unanswered for lack of memory. Write to its `json`. @return NULL if memory ran out.
proto_message *proto_message_begin_reply(const cJSON *id);

/// Closes such a reply. @return False if memory ran out.
bool proto_message_end_reply(proto_message *reply);

/// Counts a finished message's memory until its last release, unless it is counted already.
void proto_message_count(proto_message *message, proto_output_usage *usage);

#endif
