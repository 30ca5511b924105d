/// Reads HTTP/1.x requests, a part at a time. This is the only user of http-parser.
#ifndef ORRERY_SERVER_HTTP_READER_H
#define ORRERY_SERVER_HTTP_READER_H

#include "util/buffer.h"

/// The headers that the server uses.
typedef enum http_header {
    HEADER_HOST,
    HEADER_ORIGIN,
    HEADER_AUTHORIZATION,
    HEADER_EXPECT,
    HEADER_TRANSFER_ENCODING,
    HEADER_CONTENT_ENCODING,
    HEADER_ACCEPT_ENCODING,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_COUNT,
} http_header;

typedef struct http_request {
    const char *method;                ///< Any token. A long one is truncated, but stays longer than any known method.
    const char *path;                  ///< The path without its query, not percent-decoded.
    const char *headers[HEADER_COUNT]; ///< Each value is printable ASCII, or NULL if it was not sent.
    bool version_1_1;
    bool keep_alive;
    bool upgrade; ///< The request has both Upgrade and "Connection: upgrade".
} http_request;

typedef enum http_part {
    HTTP_PART_NONE, ///< All the input has been read.
    HTTP_PART_HEAD,
    HTTP_PART_BODY, ///< One piece of the body, with any chunked encoding removed.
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

/// Returns whether a request has begun and not ended.
bool http_reader_is_midway(const http_reader *self);

/// Returns the current request, which is valid from HTTP_PART_HEAD until the read after HTTP_PART_END. After an error,
/// the members that were not read are zero.
const http_request *http_reader_request(const http_reader *self);

/// Returns whether a method or a header's name may contain this byte (RFC 9110, section 5.6.2).
bool http_is_token_character(char byte);

/// Returns whether `item` is in a header's comma-separated value, ignoring case. `list` may be NULL.
bool http_list_has(const char *list, const char *item);

#endif
