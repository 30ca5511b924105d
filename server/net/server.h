/// net/ is the running server: its sockets, its connections and the scheduling of its event loop.
///
/// This file is the entry point. It owns the listener, the signal handlers and the graceful shutdown.
#ifndef ORRERY_SERVER_SERVER_H
#define ORRERY_SERVER_SERVER_H

#include "net/address.h"
#include "store/log_sink.h"
#include "wire/transport.h"

typedef struct server_config {
    address address;
    proto_limits limits;
    origin_policy origin_policy;
    const proto_tokens *tokens;
    uint32_t threads;
    uint64_t timeout_ms;
    uint64_t stop_ms;   ///< How long after a signal the process ends, whatever it is doing.
    uint64_t expiry_ms; ///< How long an idle world lives, or 0 for ever.
} server_config;

/// Raises the limit on open files as far as `wanted` connections need.
/// @return How many connections there can be, at most `wanted`.
uint64_t server_reserve_connections(uint64_t wanted);

/// Serves the hub until SIGINT or SIGTERM. If work is still under way `stop_ms` after that, it ends the process.
/// @return False after printing the error, if it could not start or could not store its worlds.
bool server_run(const server_config *config, proto_hub *hub, log_sink *sink);

#endif
