/// A connection joins a client's stream to its sessions, and applies backpressure: commands go in one at a time, and
/// only as fast as the client reads the replies.
#ifndef ORRERY_SERVER_CONNECTION_H
#define ORRERY_SERVER_CONNECTION_H

#include "net/quota.h"
#include "net/scheduler.h"
#include "net/stream.h"
#include "wire/transport.h"

/// A connection past --max-connections is kept only until it has been sent an error. Beyond this many such connections,
/// new ones are closed at once.
enum { CONNECTIONS_REFUSING_MAX = 256 };

/// All of a server's connections, and what they share. The owner sets `scheduler`, `wire`, `limits` and the limits in
/// `streams` and `quotas`, and calls list_init on `members` and `streams.blocked`.
typedef struct connections {
    scheduler *scheduler;
    const wire_config *wire;
    const proto_limits *limits;
    stream_group streams;
    quota_pool quotas;
    list members;
    const stream *evicted; ///< The stream that is being closed to free output memory, or NULL.
    size_t admitted, refusing;
    uint64_t accepted, dropped; ///< Totals since the server started.
    uint64_t drained_ms;        ///< The loop time at which every session ends, or 0 until the server is stopping.
} connections;

/// Accepts the listener's waiting connection. @return False if memory ran out.
bool connections_accept(connections *all, uv_stream_t *listener);

/// Ends each session once its commands are answered, or in two seconds, and gives its client a moment to read.
void connections_stop(connections *all);

#endif
