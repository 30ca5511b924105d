/// The limits on one connection: its time to finish a request, its memory for input, and its commands a second.
#ifndef ORRERY_SERVER_QUOTA_H
#define ORRERY_SERVER_QUOTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct quota_pool {
    uint64_t timeout_ms, input_bytes, command_rate; ///< The limits. A rate of 0 means no limit.
    uint64_t held;                                  ///< The bytes of input that all connections hold.
} quota_pool;

/// A new connection's quota is zeroed, except for `pool`.
typedef struct quota {
    quota_pool *pool;
    size_t held;
    uint64_t due_ms;  ///< When the client times out, or 0 while the server is not waiting for it.
    uint64_t paid_ns; ///< When the commands so far would have ended, had they run at exactly the rate limit.
} quota;

/// What a connection is using at the end of a turn.
typedef struct quota_usage {
    size_t unread;     ///< Bytes that have not been parsed.
    size_t queued;     ///< Bytes of whole commands that have yet to be answered.
    size_t unfinished; ///< Bytes of a request whose end has not been read.
    bool needs_input;  ///< Whether all that the client has sent has been parsed.
    bool admitted;     ///< Whether the client has presented a token, or needs none.
} quota_usage;

/// Records the usage and checks it against the limits. @return Why the connection must close, or NULL.
const char *quota_check(quota *self, quota_usage now, uint64_t now_ms);

/// Returns whether the connection can queue this many bytes of commands with no risk of being closed for it.
bool quota_has_spare(const quota *self, size_t queued);

/// Restarts the timeout of a client that has finished a command.
void quota_reset_timeout(quota *self);

/// Applies the rate limit, which allows a burst of one second's commands.
/// @return 0 if a command may run now, in which case it is counted, or else the milliseconds to wait.
uint64_t quota_throttle(quota *self, uint64_t now_ns);

void quota_release(quota *self);

#endif
