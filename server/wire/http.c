#include "wire/http.h"

#include <ctype.h>
#include <http_parser.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TARGET_MAX = 2048, NAME_MAX_LENGTH = 31, VALUE_MAX = 319 };
enum { CARRY_ON = 0, REFUSE = -1 }; // What a callback tells the parser.

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_HOST] = "Host",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_EXPECT] = "Expect",
    [HEADER_UPGRADE] = "Upgrade",
    [HEADER_WEBSOCKET_KEY] = "Sec-WebSocket-Key",
    [HEADER_WEBSOCKET_VERSION] = "Sec-WebSocket-Version",
};

/// A request's head as it is gathered. The parser hands over every text in as many pieces as it arrived in.
typedef struct head {
    http_request request;
    char target[TARGET_MAX + 1];
    char name[NAME_MAX_LENGTH + 1];
    char values[HEADER_COUNT][VALUE_MAX + 1];
    char *value; ///< Where the present header's value goes, or NULL if it is not heeded.
    bool in_value, name_overlong;
} head;

struct http_reader {
    http_parser parser;
    head head;
    http_part part;
    span body;
    bool midway;
};

static bool extend(char *text, size_t length_max, const char *piece, size_t size) {
    const size_t length = strlen(text);
    if (size > length_max - length) return false;
    memcpy(text + length, piece, size);
    text[length + size] = '\0';
    return true;
}

static int report(http_reader *self, http_part part) {
    self->part = part;
    http_parser_pause(&self->parser, 1);
    return CARRY_ON;
}

static int refuse_oversized(http_reader *self) {
    self->part = HTTP_PART_OVERSIZED;
    return REFUSE;
}

static int on_begin(http_parser *parser) {
    http_reader *self = parser->data;
    self->head = (head){0};
    self->midway = true;
    return CARRY_ON;
}

static int on_target(http_parser *parser, const char *piece, size_t size) {
    http_reader *self = parser->data;
    return extend(self->head.target, TARGET_MAX, piece, size) ? CARRY_ON : refuse_oversized(self);
}

static int on_name(http_parser *parser, const char *piece, size_t size) {
    head *gathered = &((http_reader *)parser->data)->head;
    if (gathered->in_value) {
        gathered->name[0] = '\0';
        gathered->in_value = gathered->name_overlong = false;
    }
    if (!extend(gathered->name, NAME_MAX_LENGTH, piece, size)) gathered->name_overlong = true;
    return CARRY_ON;
}

// Fails for a repeated header, since a proxy in front may have believed the other copy.
static bool begin_value(head *gathered) {
    gathered->in_value = true;
    gathered->value = NULL;
    for (int i = 0; i < HEADER_COUNT && !gathered->name_overlong; i++) {
        if (strcasecmp(gathered->name, header_names[i]) != 0) continue;
        if (gathered->request.headers[i]) return false;
        gathered->request.headers[i] = gathered->value = gathered->values[i];
    }
    return true;
}

static int on_value(http_parser *parser, const char *piece, size_t size) {
    http_reader *self = parser->data;
    if (parser->flags & F_TRAILING) return CARRY_ON;
    if (!self->head.in_value && !begin_value(&self->head)) return REFUSE;
    if (!self->head.value || extend(self->head.value, VALUE_MAX, piece, size)) return CARRY_ON;
    if (self->head.value != self->head.values[HEADER_AUTHORIZATION]) return refuse_oversized(self);
    // Credentials this long are none of ours, and may be meant for a proxy in front.
    self->head.value[0] = '\0';
    self->head.value = NULL;
    return CARRY_ON;
}

// Cuts trailing white space, which the parser leaves on. Fails unless the rest is safe to repeat in a response.
static bool clean_value(char *value) {
    size_t length = strlen(value);
    while (length > 0 && isblank((unsigned char)value[length - 1])) value[--length] = '\0';
    while (isprint((unsigned char)*value)) value++;
    return *value == '\0';
}

static const char *cut_out_path(char *target) {
    struct http_parser_url url;
    http_parser_url_init(&url);
    if (http_parser_parse_url(target, strlen(target), 0, &url) != 0) return NULL;
    if (!(url.field_set & (1 << UF_PATH))) return "/";
    char *path = target + url.field_data[UF_PATH].off;
    path[url.field_data[UF_PATH].len] = '\0';
    return path;
}

static int on_head(http_parser *parser) {
    http_reader *self = parser->data;
    http_request *request = &self->head.request;
    for (int i = 0; i < HEADER_COUNT; i++) {
        if (!clean_value(self->head.values[i])) return REFUSE;
    }
    request->path = cut_out_path(self->head.target);
    if (!request->path || parser->http_major != 1) return REFUSE;

    request->method = http_method_str(parser->method);
    request->version_1_1 = parser->http_minor >= 1;
    request->keep_alive = request->version_1_1 && http_should_keep_alive(parser);
    request->upgrade = parser->upgrade;
    return report(self, HTTP_PART_HEAD);
}

static int on_body(http_parser *parser, const char *piece, size_t size) {
    http_reader *self = parser->data;
    self->body = (span){piece, size};
    return report(self, HTTP_PART_BODY);
}

static int on_end(http_parser *parser) {
    http_reader *self = parser->data;
    self->midway = false;
    return report(self, HTTP_PART_END);
}

static const http_parser_settings callbacks = {
    .on_message_begin = on_begin,
    .on_url = on_target,
    .on_header_field = on_name,
    .on_header_value = on_value,
    .on_headers_complete = on_head,
    .on_body = on_body,
    .on_message_complete = on_end,
};

http_reader *http_reader_create(void) {
    http_reader *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    http_parser_init(&self->parser, HTTP_REQUEST);
    self->parser.data = self;
    return self;
}

void http_reader_destroy(http_reader *self) {
    free(self);
}

http_part http_read(http_reader *self, span *input, span *body) {
    if (input->size == 0) return HTTP_PART_NONE; // To the parser, no bytes would mean the end of the stream.
    self->part = HTTP_PART_NONE;
    span_skip(input, http_parser_execute(&self->parser, &callbacks, input->bytes, input->size));
    *body = self->body;

    switch (HTTP_PARSER_ERRNO(&self->parser)) {
    case HPE_OK: return HTTP_PART_NONE;
    case HPE_PAUSED: http_parser_pause(&self->parser, 0); return self->part;
    case HPE_HEADER_OVERFLOW: return HTTP_PART_OVERSIZED;
    default: return self->part == HTTP_PART_OVERSIZED ? HTTP_PART_OVERSIZED : HTTP_PART_MALFORMED;
    }
}

bool http_reader_is_midway(const http_reader *self) {
    return self->midway;
}

const http_request *http_reader_request(const http_reader *self) {
    return &self->head.request;
}
