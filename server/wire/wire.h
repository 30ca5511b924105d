/// One connection's bytes, whichever transport they turn out to be: commands come out of what is read, and messages go
/// into an output queue. There is no socket, clock or world in here.
///
/// A TCP or WebSocket connection carries one session. An HTTP connection carries one for each POST.
#ifndef ORRERY_SERVER_WIRE_H
#define ORRERY_SERVER_WIRE_H

#include "wire/transport.h"

typedef struct wire wire;

/// `config` and `out` must outlive it. With `server_full`, the client is only told so, in its own transport.
/// @return NULL if memory ran out.
wire *wire_create(const wire_config *config, output *out, bool server_full);
void wire_destroy(wire *self);

/// Reads up to the next thing that the session must know, and moves `input` past it. What is left must be offered
/// again. `ended` says that nothing follows `input`. Handshakes, pongs and refusals go straight to the output.
input_event wire_read(wire *self, span *input, bool ended);

/// About how many bytes it holds of a request or a command that has yet to end. 0 between them.
size_t wire_unfinished(const wire *self);

/// Frames one of the session's messages into the output, and takes over the reference.
void wire_write(wire *self, proto_message *message);

/// Whether a subscriber stays on after its input has ended, as it does over TCP lines.
bool wire_outlasts_input(const wire *self);

/// Whether pings may come between the commands, as over WebSocket. They are answered only as the input is read.
bool wire_has_pings(const wire *self);

/// Follows the session's last message. @return Whether to read on, for another session.
bool wire_finish(wire *self, finish_reason reason);

#endif
