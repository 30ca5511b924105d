#include "output/message.h"

#include <stdlib.h>

enum { SHORT_MESSAGE_BYTES = 256 };

void message_begin(json_out *out) {
    json_room(out, SHORT_MESSAGE_BYTES);
    json_begin_object(out, NULL);
}

static bool end_line(json_out *out) {
    json_append(out, "\n", sizeof "\n");
    if (!out->failed) out->size -= sizeof "\n"; // The newline and the NUL stay behind the text, uncounted.
    return !out->failed;
}

static proto_message *wrap(json_out *out, message_kind kind) {
    proto_message *message = out->failed ? NULL : malloc(sizeof *message);
    if (message) {
        *message = (proto_message){.json = *out, .references = 1, .kind = kind};
    } else {
        free(out->bytes);
    }
    return message;
}

proto_message *message_of_bytes(json_out *out, message_kind kind) {
    end_line(out);
    return wrap(out, kind);
}

proto_message *message_end(json_out *out, message_kind kind) {
    json_end_object(out);
    return message_of_bytes(out, kind);
}

void message_reply_head(json_out *out, bool ok, const cJSON *id) {
    json_bool(out, "ok", ok);
    if (id) json_tree(out, "id", id);
}

proto_message *message_refusal(const cJSON *id, const fault *why) {
    json_out out = {0};
    message_begin(&out);
    message_reply_head(&out, false, id);
    fault_write(&out, why);
    return message_end(&out, MESSAGE_ERROR);
}

proto_message *message_begin_reply(const cJSON *id) {
    json_out out = {0};
    message_begin(&out);
    message_reply_head(&out, true, id);
    json_room(&out, SHORT_MESSAGE_BYTES * 3 / 4);
    return wrap(&out, MESSAGE_PLAIN);
}

bool message_end_reply(proto_message *reply) {
    json_end_object(&reply->json);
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

// Most of the room that a long message has to spare was never touched, and so takes no memory.
static size_t footprint(const proto_message *message) {
    return sizeof *message + SHORT_MESSAGE_BYTES + message->json.size;
}

void message_count(proto_message *message, proto_tally *tally) {
    if (message->tally) return;
    message->tally = tally;
    tally->bytes += footprint(message);
}

void proto_message_release(proto_message *message) {
    if (!message || --message->references > 0) return;
    if (message->tally) message->tally->bytes -= footprint(message);
    free(message->cache);
    free(message->json.bytes);
    free(message);
}
