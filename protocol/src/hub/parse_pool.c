#include "hub/parse_pool.h"

#include "hub/hub.h"
#include "json/request.h"

enum {
    TREE_BYTES_PER_BYTE = 40,       // cJSON takes this much for a list of one-digit numbers, which is its worst case.
    KEPT_BYTES_MAX = 512,           // Every connection may have a parsed command of this length waiting.
    UNPOOLED_BYTES_MAX = 192 << 10, // A command of this length never waits for space in the pool.
};

static size_t pooled_bytes(const proto_request *request) {
    const size_t size = request->source.size;
    return request->json || request->refused || size <= UNPOOLED_BYTES_MAX ? 0 : size * TREE_BYTES_PER_BYTE;
}

bool proto_parse_pool_has_capacity(const proto_hub *hub, const proto_request *request) {
    const size_t wanted = pooled_bytes(request);
    return wanted == 0 || hub->parsing.bytes == 0 || hub->parsing.bytes + wanted <= hub->limits.input_bytes;
}

void proto_parse_pool_begin(proto_hub *hub, proto_request *request) {
    const size_t wanted = pooled_bytes(request);
    request->pooled += wanted;
    hub->parsing.bytes += wanted;
    hub_unlock(hub);
    proto_request_parse(request, &hub->limits);
    hub_lock(hub);
}

bool proto_parse_pool_is_costly(const proto_request *request) {
    return request->json && request->source.size > KEPT_BYTES_MAX;
}

void proto_parse_pool_end(proto_hub *hub, proto_request *request) {
    hub_unlock(hub);
    cJSON_Delete(request->json);
    hub_lock(hub);
    request->json = NULL;
    if (request->pooled == 0) return;
    hub->parsing.bytes -= request->pooled;
    request->pooled = 0;
    proto_queue_move_all(&hub->parsing.waiting, &hub->ready);
}
