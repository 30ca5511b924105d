#include "wire/http_connection.h"

#include "wire/routes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct http_connection {
    const wire_config *config;
    output *out;
    bool server_full;
    http_reader *reader;
    route route; ///< The route of the current request.
    bool upgraded;
    proto_splitter *splitter; ///< NULL except while a POST is being answered.
    buffer body;              ///< The part of the POST's body that the splitter has not seen.
    bool body_complete;
    bool answering; ///< Whether the head of the POST's response has been written.
};

http_connection *http_connection_create(const wire_config *config, output *out, bool server_full) {
    http_connection *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (http_connection){.config = config, .out = out, .server_full = server_full, .reader = http_reader_create()};
    if (self->reader) return self;
    free(self);
    return NULL;
}

static void forget_post(http_connection *self) {
    if (self->splitter) proto_splitter_destroy(self->splitter);
    self->splitter = NULL;
    self->body_complete = self->answering = false;
    buffer_free(&self->body);
}

void http_connection_destroy(http_connection *self) {
    forget_post(self);
    http_reader_destroy(self->reader);
    free(self);
}

bool http_connection_upgraded(const http_connection *self) {
    return self->upgraded;
}

static const http_request *request_of(const http_connection *self) {
    return http_reader_request(self->reader);
}

static bool stays_open(const http_connection *self) {
    return self->route.kind != ROUTE_REFUSE && !self->server_full && request_of(self)->keep_alive;
}

// The program keeps the C locale, whose names of days and months are those that HTTP asks for.
static void print_date(http_connection *self) {
    if (!self->config->clock) return;
    const time_t now = self->config->clock(NULL);
    struct tm utc;
    char date[sizeof "Sun, 06 Nov 1994 08:49:37 GMT"];
    if (gmtime_r(&now, &utc) && strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", &utc) > 0) {
        output_print(self->out, "Date: %s\r\n", date);
    }
}

// The caller adds its own headers, and the blank line.
static void begin_head(http_connection *self, const char *status) {
    output_print(self->out, "HTTP/1.1 %s\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n%s", status,
                 stays_open(self) ? "" : "Connection: close\r\n");
    print_date(self);
    if (self->route.origin) {
        output_print(self->out, "Access-Control-Allow-Origin: %s\r\nVary: Origin\r\n", self->route.origin);
    }
}

/// Writes the whole head of the route's response. @return Whether the body is to follow.
static bool send_head(http_connection *self, span body) {
    const response *fixed = &self->route.response;
    const char *method = request_of(self)->method;

    begin_head(self, fixed->status);
    if (body.bytes) output_print(self->out, "Content-Type: %s\r\nContent-Length: %zu\r\n", fixed->type, body.size);
    output_print(self->out, "%s\r\n", fixed->headers ? fixed->headers : "");
    return body.bytes && !(method && strcmp(method, "HEAD") == 0);
}

static input_event send_response(http_connection *self) {
    const response *fixed = &self->route.response;
    const span body = {fixed->body, fixed->body && fixed->size == 0 ? strlen(fixed->body) : fixed->size};
    if (send_head(self, body)) output_share(self->out, body, NULL);
    return stays_open(self) ? INPUT_EVENT(NOTHING) : INPUT_EVENT(CLOSE);
}

static input_event send_metrics(http_connection *self) {
    char *text = self->config->metrics ? self->config->metrics(self->config->context) : NULL;
    if (!text) return INPUT_EVENT(CLOSE);
    const span body = {text, strlen(text)};
    if (send_head(self, body)) output_copy(self->out, body);
    free(text);
    return stays_open(self) ? INPUT_EVENT(NOTHING) : INPUT_EVENT(CLOSE);
}

static input_event begin_post(http_connection *self) {
    const http_request *request = request_of(self);
    self->splitter = proto_splitter_create(PROTO_SCRIPT, self->config->message_bytes);
    if (!self->splitter) return INPUT_EVENT(CLOSE);

    const char *expect = request->headers[HEADER_EXPECT];
    if (request->version_1_1 && expect && strcasecmp(expect, "100-continue") == 0) {
        output_print(self->out, "HTTP/1.1 100 Continue\r\n\r\n");
    }
    return (input_event){.kind = INPUT_BEGIN, .world = self->route.world, .token = self->route.token};
}

// Replies are streamed as the body is read, so neither is ever held whole. HTTP/1.0 has no chunks, and ends by closing.
static void answer_post(http_connection *self) {
    if (self->answering) return;
    self->answering = true;
    begin_head(self, "200 OK");
    output_print(self->out, "Content-Type: application/x-ndjson\r\n%s\r\n",
                 request_of(self)->version_1_1 ? "Transfer-Encoding: chunked\r\n" : "");
}

static input_event upgrade(http_connection *self) {
    self->upgraded = true;
    output_print(self->out,
                 "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 "Sec-WebSocket-Accept: %s\r\n\r\n",
                 self->route.accept);
    return (input_event){.kind = INPUT_BEGIN, .world = self->route.world, .token = self->route.token};
}

static input_event on_head(http_connection *self) {
    self->route = route_request(request_of(self), self->config, self->server_full);
    if (self->route.kind == ROUTE_REFUSE) return send_response(self);
    return self->route.kind == ROUTE_COMMANDS ? begin_post(self) : INPUT_EVENT(NOTHING);
}

static input_event on_body(http_connection *self, span piece) {
    if (self->splitter && !buffer_append(&self->body, piece.bytes, piece.size)) return INPUT_EVENT(CLOSE);
    return INPUT_EVENT(NOTHING);
}

static input_event on_end(http_connection *self) {
    if (self->route.kind == ROUTE_WEBSOCKET) return upgrade(self);
    if (self->route.kind == ROUTE_RESPOND) return send_response(self);
    if (self->route.kind == ROUTE_METRICS) return send_metrics(self);

    self->body_complete = true;
    input_event last = INPUT_EVENT(COMMAND);
    return proto_splitter_finish(self->splitter, &last.text) ? last : INPUT_EVENT(NOTHING);
}

input_event http_connection_refuse(http_connection *self, http_part error) {
    // It is too late to send a status. The missing last chunk tells the client of the error.
    if (self->answering) return INPUT_EVENT(CLOSE);
    self->route = route_unreadable(error);
    return send_response(self);
}

static input_event split_body(http_connection *self) {
    const span before = buffer_unread(&self->body);
    span rest = before;
    input_event next = INPUT_EVENT(COMMAND);
    const bool found = proto_splitter_feed(self->splitter, &rest.bytes, &rest.size, &next.text);
    buffer_skip(&self->body, before.size - rest.size);
    return found ? next : INPUT_EVENT(NOTHING);
}

input_event http_connection_read(http_connection *self, span *input, bool ended) {
    if (buffer_unread(&self->body).size > 0) return split_body(self);
    if (self->body_complete) return INPUT_EVENT(END);

    span piece = {0};
    const http_part part = http_read(self->reader, input, &piece);
    switch (part) {
    case HTTP_PART_NONE: return ended ? INPUT_EVENT(CLOSE) : INPUT_EVENT(NEEDS_MORE);
    case HTTP_PART_HEAD: return on_head(self);
    case HTTP_PART_BODY: return on_body(self, piece);
    case HTTP_PART_END: return on_end(self);
    default: return http_connection_refuse(self, part);
    }
}

size_t http_connection_unfinished(const http_connection *self) {
    return http_reader_is_midway(self->reader) + (self->splitter ? proto_splitter_unfinished(self->splitter) : 0);
}

void http_connection_write(http_connection *self, proto_message *message) {
    const span line = message_line(message);
    const bool chunked = request_of(self)->version_1_1;

    answer_post(self);
    if (chunked) output_print(self->out, "%zx\r\n", line.size);
    output_share(self->out, line, message);
    if (chunked) output_share(self->out, SPAN_OF("\r\n"), NULL);
}

bool http_connection_finish(http_connection *self, finish_reason reason) {
    if (reason == FINISH_STOPPING) return false; // With no last chunk, the client can tell that replies are missing.
    answer_post(self);
    if (request_of(self)->version_1_1) output_share(self->out, SPAN_OF("0\r\n\r\n"), NULL);
    if (reason != FINISH_ANSWERED || !stays_open(self)) return false;
    forget_post(self);
    return true;
}
