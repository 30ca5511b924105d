/// A command's text, parsed.
#ifndef ORRERY_PROTOCOL_JSON_REQUEST_H
#define ORRERY_PROTOCOL_JSON_REQUEST_H

#include "json/json.h"

#include <protocol/protocol.h>

typedef enum if_exists { REFUSE_EXISTING, USE_EXISTING, REPLACE_EXISTING } if_exists;

/// What decides which world a command waits for. It is kept when the parsed command is not.
typedef struct route {
    const struct proto_command *command; ///< NULL until the request has been parsed, or if it names none.
    bool names_world;
    if_exists if_exists;
    char world[66]; ///< The name that it gives, cut to one byte more than a name may have.
} route;

struct proto_request {
    cJSON *json; ///< An object; or NULL, while it is only text or if it is `refused`.
    bool refused;
    sim_error error;   ///< Why it is refused.
    char *text;        ///< What `json` is parsed from.
    proto_text source; ///< Where the text came from. Its `bytes` are NULL.
    bool checked;      ///< Whether the text has been found to be a JSON object within the limits.
    size_t pooled;     ///< What `json` counts for in the hub's parse_pool.
    route route;
    proto_request *next; ///< In a session's queue.
};

/// Sets `json`, or else `refused` and `why`.
void proto_request_parse(proto_request *self, const proto_limits *limits);

/// The memory that it takes as text.
size_t proto_request_bytes(const proto_request *self);

/// For scene files and logs, which no client sent.
proto_limits proto_limits_for_files(void);

/// The `id` of a command, if it has one that can be given back.
const cJSON *proto_request_id(const cJSON *command);

#endif
