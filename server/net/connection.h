/// Joins a client's stream to its sessions: commands go in one at a time, and only as fast as the replies are read.
#ifndef ORRERY_SERVER_CONNECTION_H
#define ORRERY_SERVER_CONNECTION_H

#include "net/quota.h"
#include "net/scheduler.h"
#include "net/stream.h"
#include "wire/transport.h"

/// Connections past the limit are held only to be told so. Past this many of them, they are closed without a word.
enum { CONNECTIONS_REFUSING_MAX = 256 };

/// All of a server's connections, and what they share. Fill in the first three and the limits of the next two, and
/// list_init `members` and `streams.blocked`.
typedef struct connections {
    scheduler *scheduler;
    const wire_config *wire;
    const proto_limits *limits;
    stream_group streams;
    quota_pool quotas;
    list members;
    const stream *evicted; ///< The one that is closing to make room for output, or NULL.
    size_t admitted, refusing;
    uint64_t accepted, dropped; ///< So far.
    uint64_t drained_ms;        ///< The loop's time at which every session ends, or 0 while the server goes on.
} connections;

/// Takes the listener's waiting connection. @return False if memory ran out.
bool connections_accept(connections *all, uv_stream_t *listener);

/// Ends each session once its commands are answered, or in two seconds, and gives its client a moment to read.
void connections_stop(connections *all);

#endif
