/// Keeps other people's web pages from using a visitor's browser to reach the server.
///
/// A page can send a POST or open a WebSocket to any address, but the browser names it in Origin. A page can also have
/// its own DNS name point here, but then the browser puts that name in Host.
#ifndef ORRERY_SERVER_GUARD_H
#define ORRERY_SERVER_GUARD_H

#include <stdbool.h>
#include <stddef.h>

typedef struct guard {
    const char *const *origins; ///< From --allow-origin.
    size_t origin_count;
    bool exposed; ///< The server listens beyond loopback, so it has addresses and names that it does not know.
} guard;

/// Whether this can be one of `origins`: "*", "null", or SCHEME://HOST with an optional port.
bool guard_origin_valid(const char *origin);

/// `origin` and `host` are the request's headers, or NULL.
bool guard_allows(const guard *self, const char *origin, const char *host);

#endif
