#include "wire/routes.h"

#include <protocol/tokens.h>
#include <string.h>
#include <strings.h>
#include <web_files.h>

#define FAILURE(code, message) "{\"ok\":false," ERROR_MEMBER(code, message) "}\n"
#define WHAT_THERE_IS "this server has the playground at /, POST /cmd, WebSocket on /ws, GET /healthz and /metrics"
// The playground loads nothing from elsewhere and has no inline script, and no other site may frame it.
#define FILE_HEADERS                                                                                                   \
    "Content-Security-Policy: default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; "             \
    "frame-ancestors 'self'\r\nVary: Accept-Encoding\r\n"

static route refuse(const char *status, const char *headers, const char *body) {
    return (route){.kind = ROUTE_REFUSE, .response = {status, headers, body, .type = "application/json"}};
}

static route respond(const char *status, const char *headers, const char *body) {
    return (route){.kind = ROUTE_RESPOND, .response = {status, headers, body, .type = "application/json"}};
}

static bool method_is(const http_request *request, const char *method) {
    return strcmp(request->method, method) == 0;
}

static bool header_is(const http_request *request, http_header header, const char *value) {
    return request->headers[header] && strcasecmp(request->headers[header], value) == 0;
}

static route only_to_get(const http_request *request, route chosen) {
    if (method_is(request, "GET") || method_is(request, "HEAD")) return chosen;
    return refuse("405 Method Not Allowed", "Allow: GET, HEAD\r\n",
                  FAILURE("bad_value", "this path takes GET; post commands to /cmd"));
}

static route route_health(const http_request *request) {
    return only_to_get(request, respond("200 OK", NULL, "{\"ok\":true}\n"));
}

static route route_file(const http_request *request) {
    const bool gzipped = http_list_has(request->headers[HEADER_ACCEPT_ENCODING], "gzip");
    web_file file;
    if (!web_file_find(request->path, gzipped, &file)) {
        return refuse("404 Not Found", NULL, FAILURE("not_found", "no such path; " WHAT_THERE_IS));
    }
    const char *headers = gzipped ? FILE_HEADERS "Content-Encoding: gzip\r\n" : FILE_HEADERS;
    return only_to_get(
        request, (route){.kind = ROUTE_RESPOND, .response = {"200 OK", headers, file.bytes, file.type, file.size}});
}

static route route_post(const http_request *request) {
    const char *coding = request->headers[HEADER_CONTENT_ENCODING];
    // Clients name a character set here by mistake, and their bodies are plain. Only real compression is refused.
    static const char *const compressions[] = {"gzip", "x-gzip", "deflate", "compress", "br", "zstd"};
    for (size_t i = 0; i < sizeof compressions / sizeof *compressions; i++) {
        if (!http_list_has(coding, compressions[i])) continue;
        return refuse("415 Unsupported Media Type", "Accept-Encoding: identity\r\n",
                      FAILURE("bad_value", "send the commands uncompressed, with no Content-Encoding"));
    }
    return (route){.kind = ROUTE_COMMANDS};
}

static route route_commands(const http_request *request) {
    if (method_is(request, "POST")) return route_post(request);
    if (method_is(request, "OPTIONS")) { // A browser asks before it posts JSON to another origin.
        return respond("204 No Content",
                       "Access-Control-Allow-Methods: POST\r\n"
                       "Access-Control-Allow-Headers: Content-Type, Authorization\r\n"
                       "Access-Control-Max-Age: 600\r\n",
                       NULL);
    }
    return refuse("405 Method Not Allowed", "Allow: POST, OPTIONS\r\n",
                  FAILURE("bad_value", "/cmd takes POST, with commands as the body"));
}

static route route_websocket(const http_request *request) {
    if (!method_is(request, "GET")) {
        return refuse("405 Method Not Allowed", "Allow: GET\r\n",
                      FAILURE("bad_value", "/ws takes a WebSocket handshake; post commands to /cmd"));
    }
    if (!request->version_1_1 || !request->upgrade || !http_list_has(request->headers[HEADER_UPGRADE], "websocket") ||
        !header_is(request, HEADER_WEBSOCKET_VERSION, "13")) {
        return refuse("426 Upgrade Required",
                      "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n",
                      FAILURE("bad_value", "/ws takes a WebSocket handshake, version 13, over HTTP/1.1"));
    }
    route upgrade = {.kind = ROUTE_WEBSOCKET};
    const char *key = request->headers[HEADER_WEBSOCKET_KEY];
    if (key && accept_key(key, upgrade.accept)) return upgrade;
    return refuse("400 Bad Request", NULL, FAILURE("bad_value", "Sec-WebSocket-Key must be 16 bytes in base64"));
}

static route route_metrics(const http_request *request) {
    return only_to_get(request,
                       (route){.kind = ROUTE_METRICS, .response = {"200 OK", .type = "text/plain; version=0.0.4"}});
}

static const struct {
    const char *path;
    route (*decide)(const http_request *request);
    bool takes_world; ///< PATH/WORLD is served too.
} paths[] = {
    {"/cmd", route_commands, true},
    {"/ws", route_websocket, true},
    {"/healthz", route_health, false},
    {"/metrics", route_metrics, false},
};

static route in_world(route chosen, const char *world) {
    if (world[0] == '\0') return chosen;
    if (!proto_world_name_valid(world)) {
        return refuse("400 Bad Request", NULL,
                      FAILURE("bad_value", "the world in the path must be 1 to 64 letters, digits, _ or -"));
    }
    chosen.world = world;
    return chosen;
}

static route route_path(const http_request *request) {
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        const size_t length = strlen(paths[i].path);
        if (strncmp(request->path, paths[i].path, length) != 0) continue;
        const char *rest = request->path + length;
        if (rest[0] == '\0') return paths[i].decide(request);
        if (rest[0] == '/' && paths[i].takes_world) return in_world(paths[i].decide(request), rest + 1);
    }
    return route_file(request);
}

static const char *bearer_token(const http_request *request) {
    static const char scheme[] = "Bearer ";
    const char *value = request->headers[HEADER_AUTHORIZATION];
    if (!value || strncasecmp(value, scheme, strlen(scheme)) != 0) return NULL;
    value += strlen(scheme);
    return value + strspn(value, " ");
}

// A client that sends no token in the header may still send one in `hello`.
static route with_token(route chosen, const char *token, const proto_tokens *tokens) {
    const bool has_session = chosen.kind == ROUTE_COMMANDS || chosen.kind == ROUTE_WEBSOCKET;
    if (chosen.kind != ROUTE_METRICS && !(has_session && token)) return chosen;
    const proto_token_scope scope = proto_tokens_scope(tokens, token);
    if (scope == PROTO_NO_WORLD) {
        return refuse("401 Unauthorized", "WWW-Authenticate: Bearer\r\n",
                      FAILURE("unauthorized", "send Authorization: Bearer with a token that this server knows"));
    }
    if (chosen.kind == ROUTE_METRICS && scope != PROTO_ALL_WORLDS) {
        return refuse("403 Forbidden", NULL, FAILURE("forbidden", "/metrics needs a token for all worlds"));
    }
    chosen.token = token;
    return chosen;
}

static bool is_standard_method(const http_request *request) {
    static const char *const methods[] = {"GET",     "HEAD",    "POST",  "PUT",  "DELETE",
                                          "CONNECT", "OPTIONS", "TRACE", "PATCH"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        if (method_is(request, methods[i])) return true;
    }
    return false;
}

static route route_allowed(const http_request *request, const wire_config *config, bool server_full) {
    // A page can read the 503 only if the preflight before its request has succeeded.
    if (server_full && !method_is(request, "OPTIONS")) {
        return refuse("503 Service Unavailable", NULL, "{\"ok\":false," SERVER_FULL "}\n");
    }
    if (!is_standard_method(request)) {
        return refuse("501 Not Implemented", NULL,
                      FAILURE("bad_value", "no such method, and methods are in upper case; " WHAT_THERE_IS));
    }
    return with_token(route_path(request), bearer_token(request), config->tokens);
}

route route_request(const http_request *request, const wire_config *config, bool server_full) {
    const char *origin = request->headers[HEADER_ORIGIN];
    if (!origin_policy_allows(&config->origin_policy, origin, request->headers[HEADER_HOST])) {
        return refuse("403 Forbidden", NULL,
                      FAILURE("forbidden", "the request's Origin or Host is foreign; name it with --allow-origin"));
    }
    route chosen = route_allowed(request, config, server_full);
    chosen.origin = origin;
    return chosen;
}

route route_unreadable(http_part error) {
    switch (error) {
    case HTTP_PART_BAD_HOST:
        return refuse("400 Bad Request", NULL,
                      FAILURE("bad_value", "the request needs one Host header, with a name or an address"));
    case HTTP_PART_LONG_TARGET:
        return refuse("414 URI Too Long", NULL, FAILURE("limit", "the request's URL is too long"));
    case HTTP_PART_OVERSIZED:
        return refuse("431 Request Header Fields Too Large", NULL,
                      FAILURE("limit", "the request's headers are too long"));
    case HTTP_PART_UNKNOWN_CODING:
        return refuse("501 Not Implemented", NULL,
                      FAILURE("bad_value", "the only Transfer-Encoding that this server takes is chunked"));
    case HTTP_PART_UNKNOWN_VERSION:
        return refuse("505 HTTP Version Not Supported", NULL,
                      FAILURE("bad_value", "this server speaks HTTP/1.1 and HTTP/1.0"));
    default: return refuse("400 Bad Request", NULL, FAILURE("bad_value", "the request is not well-formed HTTP/1.1"));
    }
}
