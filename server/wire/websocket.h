/// The frames of a WebSocket after its handshake (RFC 6455). This is the only user of wslay.
#ifndef ORRERY_SERVER_WEBSOCKET_H
#define ORRERY_SERVER_WEBSOCKET_H

#include "wire/transport.h"

typedef struct websocket websocket;

/// These functions behave like the ones with the same suffix in wire.h.
websocket *websocket_create(const wire_config *config, output *out);
void websocket_destroy(websocket *self);
input_event websocket_read(websocket *self, span *input, bool ended);
size_t websocket_unfinished(const websocket *self);
void websocket_write(websocket *self, proto_message *message);
void websocket_finish(websocket *self, finish_reason reason);

#endif
