/// The types that all three transports share with the connection that drives them.
#ifndef ORRERY_SERVER_TRANSPORT_H
#define ORRERY_SERVER_TRANSPORT_H

#include "wire/origin_check.h"
#include "wire/output.h"

#include <time.h>

typedef struct wire_config {
    uint64_t message_bytes; ///< The longest command.
    origin_policy origin_policy;
    const proto_tokens *tokens; ///< NULL if clients need no token.
    /// Returns the text of /metrics, which the caller frees, or NULL. The pointer itself may be NULL.
    char *(*metrics)(void *context);
    void *context;
    /// Gives the Date of each HTTP response, and is called as `time` is. With NULL, responses have no Date.
    time_t (*clock)(time_t *result);
} wire_config;

typedef enum input_kind {
    INPUT_NEEDS_MORE, ///< Nothing more can be read until more input comes.
    INPUT_NOTHING,    ///< There is nothing for the session yet, and the caller should read again.
    INPUT_BEGIN,      ///< A session begins, in `world`, with `token`.
    INPUT_COMMAND,    ///< The session has a command, in `text`.
    INPUT_END,        ///< The session has no more commands. Call wire_finish before reading again.
    INPUT_CLOSE,      ///< The caller should send the output and close.
} input_kind;

/// The result of one read. Its pointers are valid until the next read, provided that the input does not move.
typedef struct input_event {
    input_kind kind;
    const char *world; ///< NULL for `main`.
    const char *token; ///< The bearer token, or NULL.
    proto_text text;
} input_event;

#define INPUT_EVENT(what) ((input_event){.kind = INPUT_##what})

/// Why a session is finished.
typedef enum finish_reason {
    FINISH_ANSWERED, ///< The input ended, and every command has been answered.
    FINISH_DROPPED,  ///< The client fell too far behind, or went past a limit.
    FINISH_STOPPING, ///< The server is stopping.
} finish_reason;

/// Returns a message's JSON with its newline.
static inline span message_line(const proto_message *message) {
    size_t size = 0;
    const char *text = proto_message_text(message, &size);
    return (span){text, size + 1};
}

/// Builds an error that comes from the server and not from the hub. Both arguments are literals, so no client's text
/// can get into one.
#define ERROR_MEMBER(code, message) "\"error\":{\"code\":\"" code "\",\"message\":\"" message "\"}"

#define SERVER_FULL ERROR_MEMBER("limit", "the server has too many connections; try later, or raise --max-connections")

#endif
