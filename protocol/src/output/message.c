#include "output/message.h"

#include <stdlib.h>

enum { SHORT_MESSAGE_BYTES = 256 };

void proto_message_begin(proto_json *out) {
    proto_json_reserve(out, SHORT_MESSAGE_BYTES);
    proto_json_begin_object(out, NULL);
}

static bool end_line(proto_json *out) {
    proto_json_append(out, "\n", sizeof "\n");
    if (!out->failed) out->size -= sizeof "\n"; // The newline and the NUL stay behind the text, uncounted.
    return !out->failed;
}

static proto_message *wrap(proto_json *out, message_kind kind) {
    proto_message *message = out->failed ? NULL : malloc(sizeof *message);
    if (message) {
        *message = (proto_message){.json = *out, .references = 1, .kind = kind};
    } else {
        free(out->bytes);
    }
    return message;
}

proto_message *proto_message_of_bytes(proto_json *out, message_kind kind) {
    end_line(out);
    return wrap(out, kind);
}

proto_message *proto_message_end(proto_json *out, message_kind kind) {
    proto_json_end_object(out);
    return proto_message_of_bytes(out, kind);
}

void proto_message_reply_head(proto_json *out, bool ok, const cJSON *id) {
    proto_json_bool(out, "ok", ok);
    if (id) proto_json_tree(out, "id", id);
}

proto_message *proto_message_refusal(const cJSON *id, const sim_error *error) {
    proto_json out = {0};
    proto_message_begin(&out);
    proto_message_reply_head(&out, false, id);
    proto_json_error(&out, error);
    return proto_message_end(&out, MESSAGE_ERROR);
}

proto_message *proto_message_begin_reply(const cJSON *id) {
    proto_json out = {0};
    proto_message_begin(&out);
    proto_message_reply_head(&out, true, id);
    proto_json_reserve(&out, SHORT_MESSAGE_BYTES * 3 / 4);
    return wrap(&out, MESSAGE_PLAIN);
}

bool proto_message_end_reply(proto_message *reply) {
    proto_json_end_object(&reply->json);
    return end_line(&reply->json);
}

const char *proto_message_text(const proto_message *message, size_t *size) {
    *size = message->json.size;
    return message->json.bytes;
}

bool proto_message_is_error(const proto_message *message) {
    return message->kind == MESSAGE_ERROR;
}

void **proto_message_cache(proto_message *message) {
    return &message->cache;
}

// Most of the capacity that a long message has to spare was never touched, and so takes no memory.
static size_t footprint(const proto_message *message) {
    return sizeof *message + SHORT_MESSAGE_BYTES + message->json.size;
}

void proto_message_count(proto_message *message, proto_output_usage *usage) {
    if (message->usage) return;
    message->usage = usage;
    usage->bytes += footprint(message);
}

void proto_message_release(proto_message *message) {
    if (!message || --message->references > 0) return;
    if (message->usage) message->usage->bytes -= footprint(message);
    free(message->cache);
    free(message->json.bytes);
    free(message);
}
