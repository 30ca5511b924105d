/// The origin check stops a foreign web page from using a visitor's browser to reach the server.
///
/// A page can send a POST or open a WebSocket to any address (cross-site request forgery), but the browser then names
/// the page in Origin. A page can also point its own DNS name at this server (DNS rebinding), but the browser then puts
/// that name in Host.
#ifndef ORRERY_SERVER_ORIGIN_CHECK_H
#define ORRERY_SERVER_ORIGIN_CHECK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct origin_policy {
    const char *const *origins; ///< The values of --allow-origin.
    size_t origin_count;
    bool exposed; ///< The server listens beyond loopback, so it has addresses and names that it does not know.
} origin_policy;

/// Returns whether the text is valid in `origins`: "*", "null", or SCHEME://HOST with an optional port.
bool origin_is_valid(const char *origin);

/// Returns whether a request may be served. `origin` and `host` are the request's headers, or NULL.
bool origin_policy_allows(const origin_policy *self, const char *origin, const char *host);

#endif
