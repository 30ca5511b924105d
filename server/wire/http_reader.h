/// Reads HTTP/1.x requests, a part at a time. The only user of http-parser.
#ifndef ORRERY_SERVER_HTTP_READER_H
#define ORRERY_SERVER_HTTP_READER_H

#include "util/buffer.h"

/// The headers that the server heeds.
typedef enum http_header {
    HEADER_HOST,
    HEADER_ORIGIN,
    HEADER_AUTHORIZATION,
    HEADER_EXPECT,
    HEADER_TRANSFER_ENCODING,
    HEADER_CONTENT_ENCODING,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_COUNT,
} http_header;

typedef struct http_request {
    const char *method;                ///< Any token. A long one is cut short, to more than any known method has.
    const char *path;                  ///< Without the query, and not decoded.
    const char *headers[HEADER_COUNT]; ///< Printable ASCII, or NULL if not sent.
    bool version_1_1;
    bool keep_alive;
    bool upgrade; ///< It has both Upgrade and "Connection: upgrade".
} http_request;

typedef enum http_part {
    HTTP_PART_NONE, ///< All the input has been read.
    HTTP_PART_HEAD,
    HTTP_PART_BODY, ///< One piece of it, with any chunking taken off.
    HTTP_PART_END,
    HTTP_PART_MALFORMED,
    HTTP_PART_BAD_HOST, ///< Host is missing, repeated or malformed.
    HTTP_PART_LONG_TARGET,
    HTTP_PART_OVERSIZED,      ///< The headers are too long.
    HTTP_PART_UNKNOWN_CODING, ///< Transfer-Encoding has more than chunked.
    HTTP_PART_UNKNOWN_VERSION,
} http_part;

typedef struct http_reader http_reader;

/// @return NULL if memory ran out.
http_reader *http_reader_create(void);
void http_reader_destroy(http_reader *self);

/// Reads up to the end of the next part. For HTTP_PART_BODY, `body` points into the input.
http_part http_read(http_reader *self, span *input, span *body);

/// Whether a request has begun and not ended.
bool http_reader_is_midway(const http_reader *self);

/// Valid from HTTP_PART_HEAD until the read after HTTP_PART_END. After a fault, what was not read of it is zero.
const http_request *http_reader_request(const http_reader *self);

/// Whether a method or a header's name may hold this (RFC 9110, section 5.6.2).
bool http_is_token_character(char byte);

/// Whether `item` is in a header's comma-separated value, in either case. `list` may be NULL.
bool http_list_has(const char *list, const char *item);

#endif
