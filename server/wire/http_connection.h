/// The HTTP side of a connection: one request after another, with a session for each POST, until it is upgraded.
#ifndef ORRERY_SERVER_EXCHANGE_H
#define ORRERY_SERVER_EXCHANGE_H

#include "wire/http_reader.h"
#include "wire/transport.h"

typedef struct exchange exchange;

/// The arguments are as for wire_create, and the functions below as their namesakes in wire.h.
exchange *exchange_create(const wire_config *config, output *out, bool server_full);
void exchange_destroy(exchange *self);
arrival exchange_read(exchange *self, span *input, bool ended);
size_t exchange_unfinished(const exchange *self);
void exchange_write(exchange *self, proto_message *message);
bool exchange_finish(exchange *self, ending why);

/// Answers a request that cannot be read, and ends the connection.
arrival exchange_refuse(exchange *self, http_part fault);

/// Whether the session that has just begun is a WebSocket's. If so, the rest of the input is frames.
bool exchange_upgraded(const exchange *self);

#endif
