/// Keeps other people's web pages from using a visitor's browser to reach the server.
///
/// A page can send a POST or open a WebSocket to any address, but the browser names it in Origin. A page can also have
/// its own DNS name point here, but then the browser puts that name in Host.
#ifndef ORRERY_SERVER_ORIGIN_CHECK_H
#define ORRERY_SERVER_ORIGIN_CHECK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct origin_policy {
    const char *const *origins; ///< From --allow-origin.
    size_t origin_count;
    bool exposed; ///< The server listens beyond loopback, so it has addresses and names that it does not know.
} origin_policy;

/// Whether this can be one of `origins`: "*", "null", or SCHEME://HOST with an optional port.
bool origin_is_valid(const char *origin);

/// `origin` and `host` are the request's headers, or NULL.
bool origin_policy_allows(const origin_policy *self, const char *origin, const char *host);

#endif
