#include "wire/wire.h"

#include "wire/exchange.h"
#include "wire/sniff.h"
#include "wire/websocket.h"

#include <stdlib.h>

struct wire {
    const wire_config *config;
    output *out;
    bool server_full;
    // None of these is there until the first bytes have been seen. The first that is there has the connection.
    proto_splitter *lines;
    websocket *frames;
    exchange *http;
    bool lines_ended;
};

wire *wire_create(const wire_config *config, output *out, bool server_full) {
    wire *self = malloc(sizeof *self);
    if (self) *self = (wire){.config = config, .out = out, .server_full = server_full};
    return self;
}

void wire_destroy(wire *self) {
    if (!self) return;
    if (self->lines) proto_splitter_destroy(self->lines);
    if (self->frames) websocket_destroy(self->frames);
    if (self->http) exchange_destroy(self->http);
    free(self);
}

static arrival read_opening(wire *self, span opening, bool ended) {
    const sniffed transport = sniff(opening, ended);
    if (transport == SNIFFED_TOO_LITTLE) return ARRIVED(STARVED);
    if (transport == SNIFFED_HTTP) {
        self->http = exchange_create(self->config, self->out, self->server_full);
        return self->http ? ARRIVED(NOTHING) : ARRIVED(CLOSE);
    }
    if (self->server_full) {
        output_share(self->out, SPAN_OF("{\"event\":\"closing\"," SERVER_FULL "}\n"), NULL);
        return ARRIVED(CLOSE);
    }
    self->lines = proto_splitter_create(PROTO_LINES, self->config->message_bytes);
    return self->lines ? ARRIVED(BEGIN) : ARRIVED(CLOSE);
}

static arrival read_line(wire *self, span *input, bool ended) {
    if (self->lines_ended) return ARRIVED(END);
    arrival next = ARRIVED(COMMAND);
    if (proto_splitter_feed(self->lines, &input->bytes, &input->size, &next.text)) return next;
    if (!ended) return ARRIVED(STARVED);
    self->lines_ended = true;
    return proto_splitter_finish(self->lines, &next.text) ? next : ARRIVED(END);
}

static arrival read_http(wire *self, span *input, bool ended) {
    const arrival next = exchange_read(self->http, input, ended);
    if (!exchange_upgraded(self->http)) return next;
    self->frames = websocket_create(self->config, self->out);
    return self->frames ? next : ARRIVED(CLOSE);
}

arrival wire_read(wire *self, span *input, bool ended) {
    if (self->lines) return read_line(self, input, ended);
    if (self->frames) return websocket_read(self->frames, input, ended);
    if (self->http) return read_http(self, input, ended);
    return read_opening(self, *input, ended);
}

size_t wire_unfinished(const wire *self) {
    if (self->lines) return proto_splitter_unfinished(self->lines);
    if (self->frames) return websocket_unfinished(self->frames);
    return self->http ? exchange_unfinished(self->http) : 0;
}

void wire_write(wire *self, proto_message *message) {
    if (self->lines) {
        output_share(self->out, message_line(message), message);
    } else if (self->frames) {
        websocket_write(self->frames, message);
    } else {
        exchange_write(self->http, message);
    }
}

bool wire_outlasts_input(const wire *self) {
    return self->lines != NULL;
}

bool wire_has_pings(const wire *self) {
    return self->frames != NULL;
}

bool wire_finish(wire *self, ending why) {
    if (self->lines) return false;
    if (!self->frames) return exchange_finish(self->http, why);
    websocket_finish(self->frames, why);
    return false;
}
