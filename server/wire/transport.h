/// The terms in which every transport speaks to its connection.
#ifndef ORRERY_SERVER_TRANSPORT_H
#define ORRERY_SERVER_TRANSPORT_H

#include "wire/origin_check.h"
#include "wire/output.h"

#include <time.h>

typedef struct wire_config {
    uint64_t message_bytes; ///< The longest command.
    origin_policy origin_policy;
    const proto_tokens *tokens; ///< NULL if none is needed.
    /// The text of /metrics, for free(), or NULL. The function may be NULL too.
    char *(*metrics)(void *context);
    void *context;
    /// Gives the Date of each HTTP response, and is called as `time` is. With NULL, responses have no Date.
    time_t (*clock)(time_t *result);
} wire_config;

typedef enum input_kind {
    INPUT_NEEDS_MORE, ///< Nothing more can be read until more input comes.
    INPUT_NOTHING,    ///< Nothing for the session, but read again.
    INPUT_BEGIN,      ///< A session begins, in `world`, with `token`.
    INPUT_COMMAND,    ///< The session has a command, in `text`.
    INPUT_END,        ///< The session has no more commands. Read no more until it has been finished.
    INPUT_CLOSE,      ///< Send what is in the output and close.
} input_kind;

/// What came of reading. Its pointers are valid until the next read, provided that the input does not move.
typedef struct input_event {
    input_kind kind;
    const char *world; ///< NULL for `main`.
    const char *token; ///< NULL if none was shown.
    proto_text text;
} input_event;

#define INPUT_EVENT(what) ((input_event){.kind = INPUT_##what})

/// Why a session is finished.
typedef enum finish_reason {
    FINISH_ANSWERED, ///< Its input ended, and all has been answered.
    FINISH_DROPPED,  ///< It fell too far behind, or went past a limit.
    FINISH_STOPPING, ///< The server is stopping.
} finish_reason;

/// A message's JSON with its newline.
static inline span message_line(const proto_message *message) {
    size_t size = 0;
    const char *text = proto_message_text(message, &size);
    return (span){text, size + 1};
}

/// An error that the server gives by itself. Both arguments are literals, so no client's text can get into one.
#define ERROR_MEMBER(code, message) "\"error\":{\"code\":\"" code "\",\"message\":\"" message "\"}"

#define SERVER_FULL ERROR_MEMBER("limit", "the server has too many connections; try later, or raise --max-connections")

#endif
