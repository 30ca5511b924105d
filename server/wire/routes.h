/// Decides what an HTTP request gets.
#ifndef ORRERY_SERVER_ROUTES_H
#define ORRERY_SERVER_ROUTES_H

#include "wire/accept_key.h"
#include "wire/http_reader.h"
#include "wire/transport.h"

/// A response that never varies.
typedef struct response {
    const char *status;  ///< Such as "200 OK".
    const char *headers; ///< Each ending in CRLF. May be NULL.
    const char *body;    ///< May be NULL.
    const char *type;    ///< Of the body, for Content-Type.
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
    const char *token;  ///< Or NULL.
    const char *origin; ///< The page that may read the response, or NULL.
    char accept[ACCEPT_KEY_SIZE];
} route;

/// `server_full` says that the connection is one too many.
route route_request(const http_request *request, const wire_config *config, bool server_full);

/// For a request that could not be read: `error` is HTTP_PART_MALFORMED or one of those after it.
route route_unreadable(http_part error);

#endif
