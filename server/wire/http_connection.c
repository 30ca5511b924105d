#include "wire/http_connection.h"

#include "wire/routes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct exchange {
    const wire_config *config;
    output *out;
    bool server_full;
    http_reader *reader;
    route route; ///< Of the present request.
    bool upgraded;
    proto_splitter *splitter; ///< Only while a POST is being answered.
    buffer body;              ///< The part of its body that the splitter has yet to see.
    bool body_complete;
    bool answering; ///< The head of its response has been written.
};

exchange *exchange_create(const wire_config *config, output *out, bool server_full) {
    exchange *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (exchange){.config = config, .out = out, .server_full = server_full, .reader = http_reader_create()};
    if (self->reader) return self;
    free(self);
    return NULL;
}

static void forget_post(exchange *self) {
    if (self->splitter) proto_splitter_destroy(self->splitter);
    self->splitter = NULL;
    self->body_complete = self->answering = false;
    buffer_free(&self->body);
}

void exchange_destroy(exchange *self) {
    forget_post(self);
    http_reader_destroy(self->reader);
    free(self);
}

bool exchange_upgraded(const exchange *self) {
    return self->upgraded;
}

static const http_request *request_of(const exchange *self) {
    return http_reader_request(self->reader);
}

static bool stays_open(const exchange *self) {
    return self->route.kind != ROUTE_REFUSE && !self->server_full && request_of(self)->keep_alive;
}

// The program keeps the C locale, whose names of days and months are those that HTTP asks for.
static void print_date(exchange *self) {
    if (!self->config->clock) return;
    const time_t now = self->config->clock(NULL);
    struct tm utc;
    char date[sizeof "Sun, 06 Nov 1994 08:49:37 GMT"];
    if (gmtime_r(&now, &utc) && strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", &utc) > 0) {
        output_print(self->out, "Date: %s\r\n", date);
    }
}

// The caller adds its own headers, and the blank line.
static void begin_head(exchange *self, const char *status) {
    output_print(self->out, "HTTP/1.1 %s\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n%s", status,
                 stays_open(self) ? "" : "Connection: close\r\n");
    print_date(self);
    if (self->route.origin) {
        output_print(self->out, "Access-Control-Allow-Origin: %s\r\nVary: Origin\r\n", self->route.origin);
    }
}

/// Writes the whole head of the route's response. @return Whether the body is to follow.
static bool send_head(exchange *self, span body) {
    const response *fixed = &self->route.response;
    const char *method = request_of(self)->method;

    begin_head(self, fixed->status);
    if (body.bytes) output_print(self->out, "Content-Type: %s\r\nContent-Length: %zu\r\n", fixed->type, body.size);
    output_print(self->out, "%s\r\n", fixed->headers ? fixed->headers : "");
    return body.bytes && !(method && strcmp(method, "HEAD") == 0);
}

static arrival send_response(exchange *self) {
    const char *text = self->route.response.body;
    const span body = {text, text ? strlen(text) : 0};
    if (send_head(self, body)) output_share(self->out, body, NULL);
    return stays_open(self) ? ARRIVED(NOTHING) : ARRIVED(CLOSE);
}

static arrival send_metrics(exchange *self) {
    char *text = self->config->metrics ? self->config->metrics(self->config->context) : NULL;
    if (!text) return ARRIVED(CLOSE);
    const span body = {text, strlen(text)};
    if (send_head(self, body)) output_copy(self->out, body);
    free(text);
    return stays_open(self) ? ARRIVED(NOTHING) : ARRIVED(CLOSE);
}

static arrival begin_post(exchange *self) {
    const http_request *request = request_of(self);
    self->splitter = proto_splitter_create(PROTO_SCRIPT, self->config->message_bytes);
    if (!self->splitter) return ARRIVED(CLOSE);

    const char *expect = request->headers[HEADER_EXPECT];
    if (request->version_1_1 && expect && strcasecmp(expect, "100-continue") == 0) {
        output_print(self->out, "HTTP/1.1 100 Continue\r\n\r\n");
    }
    return (arrival){.kind = ARRIVAL_BEGIN, .world = self->route.world, .token = self->route.token};
}

// Replies are streamed as the body is read, so neither is ever held whole. HTTP/1.0 has no chunks, and ends by closing.
static void answer_post(exchange *self) {
    if (self->answering) return;
    self->answering = true;
    begin_head(self, "200 OK");
    output_print(self->out, "Content-Type: application/x-ndjson\r\n%s\r\n",
                 request_of(self)->version_1_1 ? "Transfer-Encoding: chunked\r\n" : "");
}

static arrival upgrade(exchange *self) {
    self->upgraded = true;
    output_print(self->out,
                 "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 "Sec-WebSocket-Accept: %s\r\n\r\n",
                 self->route.accept);
    return (arrival){.kind = ARRIVAL_BEGIN, .world = self->route.world, .token = self->route.token};
}

static arrival on_head(exchange *self) {
    self->route = route_request(request_of(self), self->config, self->server_full);
    if (self->route.kind == ROUTE_REFUSE) return send_response(self);
    return self->route.kind == ROUTE_COMMANDS ? begin_post(self) : ARRIVED(NOTHING);
}

static arrival on_body(exchange *self, span piece) {
    if (self->splitter && !buffer_append(&self->body, piece.bytes, piece.size)) return ARRIVED(CLOSE);
    return ARRIVED(NOTHING);
}

static arrival on_end(exchange *self) {
    if (self->route.kind == ROUTE_WEBSOCKET) return upgrade(self);
    if (self->route.kind == ROUTE_RESPOND) return send_response(self);
    if (self->route.kind == ROUTE_METRICS) return send_metrics(self);

    self->body_complete = true;
    arrival last = ARRIVED(COMMAND);
    return proto_splitter_finish(self->splitter, &last.text) ? last : ARRIVED(NOTHING);
}

arrival exchange_refuse(exchange *self, http_part fault) {
    if (self->answering) return ARRIVED(CLOSE); // Too late for a status: the missing last chunk tells the client.
    self->route = route_unreadable(fault);
    return send_response(self);
}

static arrival split_body(exchange *self) {
    const span before = buffer_unread(&self->body);
    span rest = before;
    arrival next = ARRIVED(COMMAND);
    const bool found = proto_splitter_feed(self->splitter, &rest.bytes, &rest.size, &next.text);
    buffer_skip(&self->body, before.size - rest.size);
    return found ? next : ARRIVED(NOTHING);
}

arrival exchange_read(exchange *self, span *input, bool ended) {
    if (buffer_unread(&self->body).size > 0) return split_body(self);
    if (self->body_complete) return ARRIVED(END);

    span piece = {0};
    const http_part part = http_read(self->reader, input, &piece);
    switch (part) {
    case HTTP_PART_NONE: return ended ? ARRIVED(CLOSE) : ARRIVED(STARVED);
    case HTTP_PART_HEAD: return on_head(self);
    case HTTP_PART_BODY: return on_body(self, piece);
    case HTTP_PART_END: return on_end(self);
    default: return exchange_refuse(self, part);
    }
}

size_t exchange_unfinished(const exchange *self) {
    return http_reader_is_midway(self->reader) + (self->splitter ? proto_splitter_unfinished(self->splitter) : 0);
}

void exchange_write(exchange *self, proto_message *message) {
    const span line = message_line(message);
    const bool chunked = request_of(self)->version_1_1;

    answer_post(self);
    if (chunked) output_print(self->out, "%zx\r\n", line.size);
    output_share(self->out, line, message);
    if (chunked) output_share(self->out, SPAN_OF("\r\n"), NULL);
}

bool exchange_finish(exchange *self, ending why) {
    if (why == ENDING_STOPPING) return false; // With no last chunk, the client can tell that replies are missing.
    answer_post(self);
    if (request_of(self)->version_1_1) output_share(self->out, SPAN_OF("0\r\n\r\n"), NULL);
    if (why != ENDING_ANSWERED || !stays_open(self)) return false;
    forget_post(self);
    return true;
}
