/// Joins a client's stream to its sessions: commands go in one at a time, and only as fast as the replies are read.
#ifndef ORRERY_SERVER_CONNECTION_H
#define ORRERY_SERVER_CONNECTION_H

#include "net/scheduler.h"
#include "wire/transport.h"

/// Connections past the limit are held only to be told so. Past this many of them, they are closed without a word.
enum { CONNECTIONS_REFUSING_MAX = 256 };

/// All of a server's connections, and what they share. Fill in the first three, and list_init `members`.
typedef struct connections {
    scheduler *scheduler;
    const wire_config *wire;
    const proto_limits *limits;
    list members;
    size_t admitted, refusing;
} connections;

/// Takes the listener's waiting connection. @return False if memory ran out.
bool connections_accept(connections *all, uv_stream_t *listener);

/// Ends every session, and gives the clients a moment to read what they were owed.
void connections_stop(connections *all);

#endif
