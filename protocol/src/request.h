/// A command's text, parsed.
#ifndef ORRERY_PROTOCOL_REQUEST_H
#define ORRERY_PROTOCOL_REQUEST_H

#include "fault.h"

#include <protocol/protocol.h>

struct proto_request {
    cJSON *json; ///< An object; or NULL, and `why` tells the reason.
    fault why;
    char *text;  ///< What `json` was parsed from.
    size_t size; ///< Of the text.
    uint64_t line;
    bool indented;
    proto_request *next; ///< In a session's queue.
};

/// For scene files and logs, which no client sent.
proto_limits limits_for_files(void);

/// The `id` of a command, if it has one that can be given back.
const cJSON *request_id(const cJSON *command);

#endif
