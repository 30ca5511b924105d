// Fuzzes a connection from its first byte. The input's first byte is the size of the pieces that the rest arrives in.
#include "connection.h"

void fuzz_try(span input) {
    const size_t piece_size = 1 + fuzz_take_byte(&input);
    fuzz_connection(input, piece_size);
}

void fuzz_sow(void) {
    fuzz_seed(SPAN_OF("\7GET /healthz HTTP/1.1\r\nHost: localhost:7070\r\n\r\nHEAD / HTTP/1.0\r\nHost: [::1]\r\n\r\n"));
    fuzz_seed(SPAN_OF("\7OPTIONS /cmd HTTP/1.1\r\nHost: example.com\r\nOrigin: https://example.com\r\n\r\n"));
    fuzz_seed(SPAN_OF("\7POST /cmd/w?q HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: "
                      "14\r\n\r\n{\"cmd\":\"ping\"}"));
    fuzz_seed(SPAN_OF("\7POST /cmd HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
                      "7\r\n{\"cmd\":\r\n6\r\n\"add\"}\r\n0\r\n\r\n"));
    fuzz_seed(SPAN_OF("\7" UPGRADE_REQUEST));
    fuzz_seed(SPAN_OF("\7{\"cmd\":\"ping\"}\r\n"));
}
