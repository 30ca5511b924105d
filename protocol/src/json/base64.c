#include "json/base64.h"

#include <nettle/base64.h>
#include <string.h>

void proto_json_base64(proto_json *out, const char *key, const void *bytes, size_t size) {
    proto_json_raw(out, key, "\"");
    char *encoded = proto_json_reserve(out, BASE64_ENCODE_RAW_LENGTH(size));
    if (!encoded) return;
    base64_encode_raw(encoded, size, bytes);
    out->size += BASE64_ENCODE_RAW_LENGTH(size);
    proto_json_append(out, "\"", 1);
}

bool proto_base64_decode(proto_json *out, const char *text) {
    const size_t encoded_size = strlen(text);
    size_t size = BASE64_DECODE_LENGTH(encoded_size);
    char *bytes = proto_json_reserve(out, size + 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (!bytes || !base64_decode_update(&decoder, &size, (uint8_t *)bytes, encoded_size, text)) return false;
    out->size += size;
    return true;
}
