/// The parse pool bounds the memory of parsed commands. A long command is parsed only while it runs, and long commands
/// take turns to be parsed when together they could outgrow `input_bytes`.
#ifndef ORRERY_PROTOCOL_HUB_PARSE_POOL_H
#define ORRERY_PROTOCOL_HUB_PARSE_POOL_H

#include "hub/queue.h"

#include <protocol/protocol.h>

typedef struct parse_pool {
    uint64_t bytes;      ///< The most that the long commands which are parsed now can take.
    proto_queue waiting; ///< The sessions that wait for space in the pool.
} parse_pool;

/// Tells whether the request may be parsed now. One always may, however long it is.
bool proto_parse_pool_has_capacity(const proto_hub *hub, const proto_request *request);

/// Parses the request, unless that is done.
void proto_parse_pool_begin(proto_hub *hub, proto_request *request);

/// Tells whether the parsed request is too large to be kept while it waits.
bool proto_parse_pool_is_costly(const proto_request *request);

/// Leaves the request as text.
void proto_parse_pool_end(proto_hub *hub, proto_request *request);

#endif
