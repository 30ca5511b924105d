/// What one connection may take of the server: time to finish a request, memory for it, and commands a second.
#ifndef ORRERY_SERVER_QUOTA_H
#define ORRERY_SERVER_QUOTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct quota_pool {
    uint64_t timeout_ms, input_bytes, command_rate; ///< The limits. A rate of 0 is none.
    uint64_t held;                                  ///< The input of all connections together.
} quota_pool;

/// All zeros, but for `pool`, is a new connection's.
typedef struct quota {
    quota_pool *pool;
    size_t held;
    uint64_t due_ms;  ///< When the client's time is up, or 0 while the server awaits nothing of it.
    uint64_t paid_ns; ///< When the commands so far would have run, at just the rate.
} quota;

/// How a connection stands after a turn.
typedef struct quota_usage {
    size_t unread;     ///< Bytes that have yet to be looked at.
    size_t queued;     ///< Bytes of whole commands that have yet to be answered.
    size_t unfinished; ///< Bytes of a request whose end has not been read.
    bool needs_input;  ///< All that the client has sent has been looked at.
    bool admitted;     ///< It has shown a token, or needs none.
} quota_usage;

/// @return Why the connection must close, or NULL.
const char *quota_check(quota *self, quota_usage now, uint64_t now_ms);

/// Whether the connection may take in commands ahead of their turn, with no risk of being closed for it.
bool quota_has_spare(const quota *self, size_t queued);

/// Gives a client that has finished a command its full time for the next.
void quota_reset_timeout(quota *self);

/// Counts a command, if it may run now. A second's worth may come at once. @return 0, or how many ms it must wait.
uint64_t quota_throttle(quota *self, uint64_t now_ns);

void quota_release(quota *self);

#endif
