/// Routing decides the response to an HTTP request, including the checks of its origin and its bearer token.
#ifndef ORRERY_SERVER_ROUTES_H
#define ORRERY_SERVER_ROUTES_H

#include "wire/accept_key.h"
#include "wire/http_reader.h"
#include "wire/transport.h"

/// A response that never varies.
typedef struct response {
    const char *status;  ///< The status line, such as "200 OK".
    const char *headers; ///< Extra headers, each ending in CRLF, or NULL.
    const char *body;    ///< The body, or NULL.
    const char *type;    ///< The body's Content-Type.
    size_t size;         ///< The body's size, or 0 if it is a string.
} response;

typedef enum route_kind {
    ROUTE_REFUSE,    ///< Send `response` at once, and close.
    ROUTE_RESPOND,   ///< Send `response`.
    ROUTE_METRICS,   ///< Send `response`, with the metrics as its body.
    ROUTE_COMMANDS,  ///< Run the body in `world`.
    ROUTE_WEBSOCKET, ///< Upgrade with `accept`, in `world`.
} route_kind;

typedef struct route {
    route_kind kind;
    response response;
    const char *world;  ///< NULL for `main`. This and the next two point into the request.
    const char *token;  ///< The bearer token, or NULL.
    const char *origin; ///< The page that may read the response, or NULL.
    char accept[ACCEPT_KEY_SIZE];
} route;

/// Routes a request. `server_full` says that the connection is past --max-connections.
route route_request(const http_request *request, const wire_config *config, bool server_full);

/// Routes a request that could not be read. `error` is HTTP_PART_MALFORMED or a later value.
route route_unreadable(http_part error);

#endif
