/// wire/ implements the transports (TCP lines, WebSocket and HTTP) without I/O: it has no socket, clock or world.
///
/// A wire decodes one connection's input into commands, and encodes messages into its output queue, in whichever
/// transport the client turns out to speak. A TCP or WebSocket connection carries one session. An HTTP connection
/// carries one for each POST.
#ifndef ORRERY_SERVER_WIRE_H
#define ORRERY_SERVER_WIRE_H

#include "wire/transport.h"

typedef struct wire wire;

/// Creates a wire, which `config` and `out` must outlive. With `server_full`, the client gets only an error, in its own
/// transport.
/// @return NULL if memory ran out.
wire *wire_create(const wire_config *config, output *out, bool server_full);
void wire_destroy(wire *self);

/// Reads up to the next input event, and moves `input` past it. What is left must be offered again. `ended` says that
/// nothing follows `input`. Handshakes, pongs and refusals go straight to the output.
input_event wire_read(wire *self, span *input, bool ended);

/// Returns roughly how many bytes of an incomplete request or command the wire holds, or 0 if there is none.
size_t wire_unfinished(const wire *self);

/// Frames one of the session's messages into the output, and takes over the reference.
void wire_write(wire *self, proto_message *message);

/// Returns whether a subscriber stays connected after its input has ended, as it does over TCP lines.
bool wire_outlasts_input(const wire *self);

/// Returns whether pings may come between the commands, as over WebSocket. They are answered only as the input is read.
bool wire_has_pings(const wire *self);

/// Ends the session's output, after its last message. @return Whether the connection may carry another session.
bool wire_finish(wire *self, finish_reason reason);

#endif
