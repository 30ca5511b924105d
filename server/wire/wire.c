#include "wire/wire.h"

#include "wire/http_connection.h"
#include "wire/sniff.h"
#include "wire/websocket.h"

#include <stdlib.h>

enum { REQUEST_LINE_MAX = 8192 };

struct wire {
    const wire_config *config;
    output *out;
    bool server_full;
    // These are NULL until the transport is known. The first that is not NULL handles the connection.
    proto_splitter *lines;
    websocket *frames;
    http_connection *http;
    bool lines_ended;
    // These are used until the transport is known.
    sniffer first_line;
    size_t sniffed_size;     ///< Bytes that the sniffer has seen, and that are still in the input.
    proto_splitter *opening; ///< The input consumed so far, in case the transport is TCP lines, or NULL.
};

wire *wire_create(const wire_config *config, output *out, bool server_full) {
    wire *self = malloc(sizeof *self);
    if (self) *self = (wire){.config = config, .out = out, .server_full = server_full};
    return self;
}

void wire_destroy(wire *self) {
    if (!self) return;
    proto_splitter_destroy(self->opening);
    proto_splitter_destroy(self->lines);
    if (self->frames) websocket_destroy(self->frames);
    if (self->http) http_connection_destroy(self->http);
    free(self);
}

// Moves bytes that contain no complete command from the input to the splitter. Returns false if memory ran out.
static bool set_aside(wire *self, span *input, size_t size) {
    if (!self->opening) self->opening = proto_splitter_create(PROTO_LINES, self->config->message_bytes);
    if (!self->opening) return false;
    proto_text none;
    input->size -= size;
    proto_splitter_feed(self->opening, &input->bytes, &size, &none);
    return true;
}

static input_event begin_http(wire *self) {
    proto_splitter_destroy(self->opening);
    self->opening = NULL;
    self->http = http_connection_create(self->config, self->out, self->server_full);
    if (!self->http) return INPUT_EVENT(CLOSE);
    if (self->first_line.size <= REQUEST_LINE_MAX) return INPUT_EVENT(NOTHING);
    return http_connection_refuse(self->http, HTTP_PART_LONG_TARGET);
}

static input_event begin_lines(wire *self) {
    if (self->server_full) {
        output_share(self->out, SPAN_OF("{\"event\":\"closing\"," SERVER_FULL "}\n"), NULL);
        return INPUT_EVENT(CLOSE);
    }
    self->lines = self->opening ? self->opening : proto_splitter_create(PROTO_LINES, self->config->message_bytes);
    self->opening = NULL;
    return self->lines ? INPUT_EVENT(BEGIN) : INPUT_EVENT(CLOSE);
}

static size_t line_ends_at_start(span text) {
    size_t size = 0;
    while (size < text.size && (text.bytes[size] == '\r' || text.bytes[size] == '\n')) size++;
    return size;
}

static input_event read_opening(wire *self, span *input, bool ended) {
    // Either transport may begin with empty lines (RFC 9112, section 2.2).
    const size_t empty = self->first_line.size == 0 ? line_ends_at_start(*input) : 0;
    if (empty > 0 && !set_aside(self, input, empty)) return INPUT_EVENT(CLOSE);

    span unseen = *input;
    if (self->sniffed_size > 0) span_skip(&unseen, self->sniffed_size);
    const sniffed transport = sniff(&self->first_line, unseen);
    if (transport == SNIFFED_HTTP) return begin_http(self);
    if (transport == SNIFFED_LINES || ended) return begin_lines(self);

    // The input need not hold more than a request line that could be served.
    const bool overlong = self->first_line.size > REQUEST_LINE_MAX;
    if (overlong && input->size > 0 && !set_aside(self, input, input->size)) return INPUT_EVENT(CLOSE);
    self->sniffed_size = input->size;
    return INPUT_EVENT(NEEDS_MORE);
}

static input_event read_line(wire *self, span *input, bool ended) {
    if (self->lines_ended) return INPUT_EVENT(END);
    input_event next = INPUT_EVENT(COMMAND);
    if (proto_splitter_feed(self->lines, &input->bytes, &input->size, &next.text)) return next;
    if (!ended) return INPUT_EVENT(NEEDS_MORE);
    self->lines_ended = true;
    return proto_splitter_finish(self->lines, &next.text) ? next : INPUT_EVENT(END);
}

static input_event read_http(wire *self, span *input, bool ended) {
    const input_event next = http_connection_read(self->http, input, ended);
    if (!http_connection_upgraded(self->http)) return next;
    self->frames = websocket_create(self->config, self->out);
    return self->frames ? next : INPUT_EVENT(CLOSE);
}

input_event wire_read(wire *self, span *input, bool ended) {
    if (self->lines) return read_line(self, input, ended);
    if (self->frames) return websocket_read(self->frames, input, ended);
    if (self->http) return read_http(self, input, ended);
    return read_opening(self, input, ended);
}

size_t wire_unfinished(const wire *self) {
    if (self->lines) return proto_splitter_unfinished(self->lines);
    if (self->frames) return websocket_unfinished(self->frames);
    if (self->http) return http_connection_unfinished(self->http);
    const size_t held = self->opening ? proto_splitter_unfinished(self->opening) : 0;
    return held + (self->first_line.size > self->sniffed_size); // The splitter holds no bytes of a comment.
}

void wire_write(wire *self, proto_message *message) {
    if (self->lines) {
        output_share(self->out, message_line(message), message);
    } else if (self->frames) {
        websocket_write(self->frames, message);
    } else {
        http_connection_write(self->http, message);
    }
}

bool wire_outlasts_input(const wire *self) {
    return self->lines != NULL;
}

bool wire_has_pings(const wire *self) {
    return self->frames != NULL;
}

bool wire_finish(wire *self, finish_reason reason) {
    if (self->lines) return false;
    if (!self->frames) return http_connection_finish(self->http, reason);
    websocket_finish(self->frames, reason);
    return false;
}
