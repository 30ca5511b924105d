// The frames that follow a good handshake. The first byte is the size of the pieces that they arrive in.
#include "connection.h"

void fuzz_try(span input) {
    const size_t piece_size = 1 + fuzz_take_byte(&input);
    buffer stream = {0};
    fuzz_append(&stream, UPGRADE_REQUEST, sizeof UPGRADE_REQUEST - 1);
    fuzz_append(&stream, input.bytes, input.size);
    fuzz_connection(buffer_unread(&stream), piece_size);
    buffer_free(&stream);
}

// The seeds' frames are masked with zeros.
void fuzz_sow(void) {
    fuzz_seed(SPAN_OF("\7\x01\x87\0\0\0\0{\"cmd\":\x89\x81\0\0\0\0?\x80\x87\0\0\0\0\"ping\"}\x88\x82\0\0\0\0\x03\xe8"));
    fuzz_seed(
        SPAN_OF("\7\x81\xA5\0\0\0\0{\"cmd\":\"subscribe\",\"format\":\"binary\"}\x81\x8D\0\0\0\0{\"cmd\":\"add\"}"));
    fuzz_seed(SPAN_OF("\7\x81\xFE\x01\x00\0\0\0\0\xC3\xA9"));
}
