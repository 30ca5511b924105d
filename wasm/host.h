/// This is what the C files that JavaScript calls have in common.
#ifndef ORRERY_WASM_HOST_H
#define ORRERY_WASM_HOST_H

#include <protocol/binary.h>
#include <protocol/protocol.h>

#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))

/// Lends one message of a session or a predictor until it returns. It may not call the module.
IMPORT(deliver) void deliver(void *from, const char *bytes, size_t size, bool is_binary);

/// Delivers a message as a WebSocket would, and releases it.
static inline void hand_over(void *from, proto_message *message) {
    size_t size = 0;
    const char *bytes = proto_message_text(message, &size);
    const size_t prefix = (uint8_t)bytes[0] == ORR_BINARY_MARK ? ORR_BINARY_PREFIX_SIZE : 0;
    deliver(from, bytes + prefix, size - prefix, prefix > 0);
    proto_message_release(message);
}

#endif
