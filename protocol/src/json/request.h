/// A request is a command's text and what has been parsed from it.
#ifndef ORRERY_PROTOCOL_JSON_REQUEST_H
#define ORRERY_PROTOCOL_JSON_REQUEST_H

#include "json/json.h"

#include <protocol/protocol.h>

typedef enum if_exists { REFUSE_EXISTING, USE_EXISTING, REPLACE_EXISTING } if_exists;

/// A route decides which world a command waits for. It is kept when the parsed command is not.
typedef struct route {
    const struct proto_command *command; ///< NULL until the request has been parsed, or if it names none.
    bool names_world;
    if_exists if_exists;
    char world[66]; ///< The name that it gives, cut to one byte more than a name may have.
} route;

struct proto_request {
    cJSON *json; ///< It is an object, or NULL while the request is only text or if it is `refused`.
    bool refused;
    sim_error error;   ///< It says why the request is refused.
    char *text;        ///< The text that `json` is parsed from.
    proto_text source; ///< It says where the text came from. Its `bytes` are NULL.
    bool checked;      ///< Whether the text has been found to be a JSON object within the limits.
    size_t pooled;     ///< The bytes that `json` is charged in the hub's parse_pool.
    route route;
    proto_request *next; ///< The next request in its session's queue.
};

/// Sets `json`, or else `refused` and `error`.
void proto_request_parse(proto_request *self, const proto_limits *limits);

/// Parses JSON that this program wrote, and so needs no check. @return NULL if memory ran out.
cJSON *proto_json_parse_own(const char *json);

/// Gives the memory that it takes as text.
size_t proto_request_bytes(const proto_request *self);

/// Gives the limits for scene files and logs, which no client sent.
proto_limits proto_limits_for_files(void);

/// Gives the `id` of a command, if it has one that can be given back.
const cJSON *proto_request_id(const cJSON *command);

#endif
