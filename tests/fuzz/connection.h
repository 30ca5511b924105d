#ifndef ORRERY_TESTS_FUZZ_CONNECTION_H
#define ORRERY_TESTS_FUZZ_CONNECTION_H

#include "fuzz.h"

#define UPGRADE_REQUEST                                                                                                \
    "GET /ws/main HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"                        \
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"

/// Plays all that a client sends, a piece at a time, to a connection with a hub behind it. The connection must come to
/// an end, and give commands only inside sessions.
void fuzz_connection(span stream, size_t piece_size);

#endif
