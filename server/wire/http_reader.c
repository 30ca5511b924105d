#include "wire/http_reader.h"

#include <ctype.h>
#include <http_parser.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { METHOD_MAX = 15, TARGET_MAX = 8000, PATH_MAX_LENGTH = 2048, NAME_MAX_LENGTH = 31, VALUE_MAX = 319 };
enum { CARRY_ON = 0, REFUSE = -1 }; // A callback returns one of these to the parser.

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_HOST] = "Host",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_EXPECT] = "Expect",
    [HEADER_TRANSFER_ENCODING] = "Transfer-Encoding",
    [HEADER_CONTENT_ENCODING] = "Content-Encoding",
    [HEADER_ACCEPT_ENCODING] = "Accept-Encoding",
    [HEADER_UPGRADE] = "Upgrade",
    [HEADER_WEBSOCKET_KEY] = "Sec-WebSocket-Key",
    [HEADER_WEBSOCKET_VERSION] = "Sec-WebSocket-Version",
};

/// A request's head while it is being read. The parser delivers each string in as many pieces as it arrived in.
typedef struct head {
    http_request request;
    char method[METHOD_MAX + 1];
    char target[PATH_MAX_LENGTH + 1]; ///< The target without its query, which nothing reads.
    size_t target_size;               ///< The size of the target, including the query.
    char name[NAME_MAX_LENGTH + 1];
    char values[HEADER_COUNT][VALUE_MAX + 1];
    char *value; ///< Where the current header's value goes, or NULL if the header is ignored.
    bool has_method, in_query, in_value, name_overlong;
} head;

struct http_reader {
    http_parser parser;
    head head;
    http_part part;
    span body;
    bool midway;
};

bool http_is_token_character(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("!#$%&'*+-.^_`|~", byte));
}

bool http_list_has(const char *list, const char *item) {
    while (list && *list) {
        list += strspn(list, ", ");
        const size_t length = strcspn(list, ", ");
        if (length == strlen(item) && strncasecmp(list, item, length) == 0) return true;
        list += length;
    }
    return false;
}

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

static int refuse(http_reader *self, http_part error) {
    self->part = error;
    return REFUSE;
}

static int on_target(http_parser *parser, const char *piece, size_t size) {
    http_reader *self = parser->data;
    head *gathered = &self->head;
    gathered->target_size += size;
    if (gathered->target_size > TARGET_MAX) return refuse(self, HTTP_PART_LONG_TARGET);
    if (gathered->in_query) return CARRY_ON;
    const char *query = memchr(piece, '?', size);
    gathered->in_query = query != NULL;
    const bool fits = extend(gathered->target, PATH_MAX_LENGTH, piece, query ? (size_t)(query - piece) : size);
    return fits ? CARRY_ON : refuse(self, HTTP_PART_LONG_TARGET);
}

static int on_name(http_parser *parser, const char *piece, size_t size) {
    head *gathered = &((http_reader *)parser->data)->head;
    // The parser lets spaces into a name, so "Origin : x" would pass for some other header (RFC 9112, section 5.1).
    if (memchr(piece, ' ', size)) return REFUSE;
    if (gathered->in_value) {
        gathered->name[0] = '\0';
        gathered->in_value = gathered->name_overlong = false;
    }
    if (!extend(gathered->name, NAME_MAX_LENGTH, piece, size)) gathered->name_overlong = true;
    return CARRY_ON;
}

// Fails for a repeated header, since a proxy in front may have believed the other copy.
static int begin_value(http_reader *self) {
    head *gathered = &self->head;
    gathered->in_value = true;
    gathered->value = NULL;
    for (int i = 0; i < HEADER_COUNT && !gathered->name_overlong; i++) {
        if (strcasecmp(gathered->name, header_names[i]) != 0) continue;
        if (gathered->request.headers[i] && i == HEADER_ACCEPT_ENCODING) break; // Any of its offers will do.
        if (gathered->request.headers[i])
            return refuse(self, i == HEADER_HOST ? HTTP_PART_BAD_HOST : HTTP_PART_MALFORMED);
        gathered->request.headers[i] = gathered->value = gathered->values[i];
    }
    return CARRY_ON;
}

static int on_value(http_parser *parser, const char *piece, size_t size) {
    http_reader *self = parser->data;
    if (parser->flags & F_TRAILING) return CARRY_ON;
    if (!self->head.in_value && begin_value(self) == REFUSE) return REFUSE;
    if (!self->head.value || extend(self->head.value, VALUE_MAX, piece, size)) return CARRY_ON;
    // Credentials this long cannot be one of this server's tokens, and may be meant for a proxy in front. An offer of
    // encodings need not be taken up.
    const bool may_be_ignored = self->head.value == self->head.values[HEADER_AUTHORIZATION] ||
                                self->head.value == self->head.values[HEADER_ACCEPT_ENCODING];
    if (!may_be_ignored) return refuse(self, HTTP_PART_OVERSIZED);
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

// Finds the path. A target that is a whole URL also takes the place of Host (RFC 9112, section 3.2.2).
static bool split_target(head *gathered) {
    char *target = gathered->target;
    struct http_parser_url url;
    http_parser_url_init(&url);
    if (http_parser_parse_url(target, strlen(target), 0, &url) != 0) return false;
    if (url.field_set & (1 << UF_HOST)) {
        const char *authority = target + url.field_data[UF_SCHEMA].len + strlen("://");
        char *host = gathered->values[HEADER_HOST];
        host[0] = '\0';
        if (!extend(host, VALUE_MAX, authority, strcspn(authority, "/#"))) return false;
        gathered->request.headers[HEADER_HOST] = host;
    }
    gathered->request.path = "/";
    if (url.field_set & (1 << UF_PATH)) {
        char *path = target + url.field_data[UF_PATH].off;
        path[url.field_data[UF_PATH].len] = '\0';
        gathered->request.path = path;
    }
    return true;
}

static bool has_valid_host(const http_request *request) {
    const char *host = request->headers[HEADER_HOST];
    return host ? !strpbrk(host, " \"#/<>?@\\^`{|}") : !request->version_1_1;
}

// RFC 9112, sections 6.1 and 6.3: unless chunked comes last, and in HTTP/1.1, the body's end cannot be known.
static http_part check_framing(const http_request *request) {
    const char *codings = request->headers[HEADER_TRANSFER_ENCODING];
    if (!codings) return HTTP_PART_HEAD;
    const char *comma = strrchr(codings, ',');
    const char *last = comma ? comma + 1 + strspn(comma + 1, " ") : codings;
    if (!request->version_1_1 || strcasecmp(last, "chunked") != 0) return HTTP_PART_MALFORMED;
    return comma ? HTTP_PART_UNKNOWN_CODING : HTTP_PART_HEAD;
}

static int on_head(http_parser *parser) {
    http_reader *self = parser->data;
    http_request *request = &self->head.request;
    if (parser->http_major != 1) return refuse(self, HTTP_PART_UNKNOWN_VERSION);
    request->version_1_1 = parser->http_minor >= 1;
    request->keep_alive = request->version_1_1 && http_should_keep_alive(parser);
    request->upgrade = parser->upgrade;

    for (int i = 0; i < HEADER_COUNT; i++) {
        if (!clean_value(self->head.values[i])) return REFUSE;
    }
    if (!has_valid_host(request)) return refuse(self, HTTP_PART_BAD_HOST);
    if (!split_target(&self->head)) return REFUSE;
    const http_part part = check_framing(request);
    return part == HTTP_PART_HEAD ? report(self, part) : refuse(self, part);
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

static void begin_request(http_reader *self) {
    self->head = (head){0};
    self->midway = true;
}

// A method is any token, but the parser knows only a fixed list. So the method is read here, and the parser is shown
// GET in its place: how a request's body is framed does not depend on its method. Returns false if it is malformed.
static bool read_method(http_reader *self, span *input) {
    head *gathered = &self->head;
    for (; input->size > 0 && !(self->midway && gathered->has_method); span_skip(input, 1)) {
        const char byte = input->bytes[0];
        if (!self->midway && (byte == '\r' || byte == '\n')) continue;
        if (!self->midway) begin_request(self);
        if (http_is_token_character(byte)) {
            extend(gathered->method, METHOD_MAX, &byte, 1);
        } else if (byte == ' ' && gathered->method[0]) {
            gathered->has_method = true;
            gathered->request.method = gathered->method;
            http_parser_execute(&self->parser, &callbacks, "GET ", strlen("GET "));
        } else {
            return false;
        }
    }
    return true;
}

http_part http_read(http_reader *self, span *input, span *body) {
    if (!read_method(self, input)) return HTTP_PART_MALFORMED;
    if (input->size == 0) return HTTP_PART_NONE; // To the parser, no bytes would mean the end of the stream.
    self->part = HTTP_PART_NONE;
    span_skip(input, http_parser_execute(&self->parser, &callbacks, input->bytes, input->size));
    *body = self->body;

    switch (HTTP_PARSER_ERRNO(&self->parser)) {
    case HPE_OK: return HTTP_PART_NONE;
    case HPE_PAUSED: http_parser_pause(&self->parser, 0); return self->part;
    case HPE_HEADER_OVERFLOW: return HTTP_PART_OVERSIZED;
    default: return self->part > HTTP_PART_MALFORMED ? self->part : HTTP_PART_MALFORMED;
    }
}

bool http_reader_is_midway(const http_reader *self) {
    return self->midway;
}

const http_request *http_reader_request(const http_reader *self) {
    return &self->head.request;
}
