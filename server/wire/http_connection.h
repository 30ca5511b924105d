/// The HTTP side of a connection. It serves one request after another, with a session for each POST, until the
/// connection is upgraded to a WebSocket.
#ifndef ORRERY_SERVER_HTTP_CONNECTION_H
#define ORRERY_SERVER_HTTP_CONNECTION_H

#include "wire/http_reader.h"
#include "wire/transport.h"

typedef struct http_connection http_connection;

/// These functions behave like the ones with the same suffix in wire.h.
http_connection *http_connection_create(const wire_config *config, output *out, bool server_full);
void http_connection_destroy(http_connection *self);
input_event http_connection_read(http_connection *self, span *input, bool ended);
size_t http_connection_unfinished(const http_connection *self);
void http_connection_write(http_connection *self, proto_message *message);
bool http_connection_finish(http_connection *self, finish_reason reason);

/// Answers a request that cannot be read, and ends the connection.
input_event http_connection_refuse(http_connection *self, http_part error);

/// Returns whether the session that has just begun is a WebSocket's. If so, the rest of the input is frames.
bool http_connection_upgraded(const http_connection *self);

#endif
