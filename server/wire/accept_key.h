/// The accept key of a WebSocket handshake (RFC 6455, section 4.2.2). This is the server's only user of nettle.
#ifndef ORRERY_SERVER_ACCEPT_KEY_H
#define ORRERY_SERVER_ACCEPT_KEY_H

#include <stdbool.h>

enum { ACCEPT_KEY_SIZE = 28 + 1 };

/// Writes the Sec-WebSocket-Accept for a Sec-WebSocket-Key. @return False unless `key` is 16 bytes in base64.
bool accept_key(const char *key, char accept[ACCEPT_KEY_SIZE]);

#endif
