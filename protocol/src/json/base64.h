/// Bytes stand in JSON as a string in base64.
#ifndef ORRERY_PROTOCOL_JSON_BASE64_H
#define ORRERY_PROTOCOL_JSON_BASE64_H

#include "json/json.h"

void proto_json_base64(proto_json *out, const char *key, const void *bytes, size_t size);

/// Appends the bytes that a text stands for. @return False if it is not base64, or if `out` has failed.
bool proto_base64_decode(proto_json *out, const char *text);

#endif
