#include "wire/sniff.h"

#include "wire/http_reader.h"

#include <string.h>

#define TLS_HANDSHAKE "\x16\x03"
#define STUN_COOKIE "\x21\x12\xA4\x42"

enum { STUN_COOKIE_END_MAX = 10 }; // The cookie follows four bytes of header, and over ICE two more of framing.

static bool has_behind(const sniffer *self, size_t distance, const char *text) {
    return memcmp(self->tail + sizeof self->tail - distance, text, strlen(text)) == 0;
}

static void remember(sniffer *self, char byte) {
    if (self->size++ == 0) self->first = byte;
    memmove(self->tail, self->tail + 1, sizeof self->tail - 1);
    self->tail[sizeof self->tail - 1] = byte;
}

static bool is_request_line(const sniffer *self) {
    const size_t version = strlen(" HTTP/1.1") + has_behind(self, 1, "\r");
    if (!has_behind(self, version, " HTTP/")) return false;
    // A method may begin with #, as a comment does. A comment that only mentions HTTP stays a comment.
    return self->first != '#' || (self->spaces == 2 && self->has_path);
}

// A web page can influence a TLS session ticket and a STUN user name, and either could contain a line with a command.
static sniffed sniff_binary(const sniffer *self) {
    if (self->size == 2 && has_behind(self, 2, TLS_HANDSHAKE)) return SNIFFED_HTTP;
    if (has_behind(self, 4, STUN_COOKIE)) return SNIFFED_HTTP;
    return self->size < STUN_COOKIE_END_MAX ? SNIFFED_NEEDS_MORE : SNIFFED_LINES;
}

static sniffed sniff_byte(sniffer *self, char byte) {
    if (byte == '\n') return is_request_line(self) ? SNIFFED_HTTP : SNIFFED_LINES;
    remember(self, byte);
    if ((unsigned char)self->first < ' ') return sniff_binary(self);
    if (byte == ' ' && self->size > 1) self->spaces++;
    if (byte == '/' && self->spaces == 1) self->has_path = true;
    return self->spaces > 0 || http_is_token_character(byte) ? SNIFFED_NEEDS_MORE : SNIFFED_LINES;
}

sniffed sniff(sniffer *self, span more) {
    sniffed transport = SNIFFED_NEEDS_MORE;
    for (size_t i = 0; i < more.size && transport == SNIFFED_NEEDS_MORE; i++) {
        transport = sniff_byte(self, more.bytes[i]);
    }
    return transport;
}
