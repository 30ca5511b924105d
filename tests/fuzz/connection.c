#include "connection.h"

#include "wire/wire.h"

typedef struct connection {
    rig bench;
    wire *wire;
    proto_session *session;
} connection;

static void answer(connection *self, const proto_text *text) {
    proto_session_submit(self->session, proto_parse(&self->bench.limits, text));
    while (proto_hub_work(self->bench.hub)) continue;
    for (proto_message *message; (message = proto_session_take(self->session));) wire_write(self->wire, message);
}

/// @return Whether to read on.
static bool act_on(connection *self, arrival next) {
    switch (next.kind) {
    case ARRIVAL_BEGIN:
        REQUIRE(!self->session && (!next.world || proto_world_name_valid(next.world)));
        self->session = proto_session_open(self->bench.hub, &(proto_session_def){.world = next.world});
        return true;
    case ARRIVAL_COMMAND:
        REQUIRE(self->session);
        answer(self, &next.text);
        return true;
    case ARRIVAL_END:
        REQUIRE(self->session);
        proto_session_close(self->session);
        self->session = NULL;
        return wire_finish(self->wire, ENDING_ANSWERED);
    default: return next.kind != ARRIVAL_CLOSE;
    }
}

// Copying each piece lets the sanitizer see whether it still points at anything.
static void send_all(output *out) {
    buffer sent = {0};
    for (size_t i = out->first; i < out->end; i++) {
        fuzz_append(&sent, out->pieces[i].unsent.bytes, out->pieces[i].unsent.size);
    }
    REQUIRE(!out->failed && buffer_unread(&sent).size == out->bytes);
    buffer_free(&sent);
    output_free(out);
}

void fuzz_connection(span stream, size_t piece_size) {
    static const char *const origins[] = {"https://example.com"};
    const wire_config config = {.message_bytes = 300, .guard = {.origins = origins, .origin_count = 1}};
    output out = {0};
    connection self = {.wire = wire_create(&config, &out, false)};
    REQUIRE(rig_open(&self.bench, (span){0}));

    span arrived = {stream.bytes, 0};
    for (arrival next; act_on(&self, next = wire_read(self.wire, &arrived, stream.size == 0));) {
        if (next.kind != ARRIVAL_STARVED) continue;
        REQUIRE(stream.size > 0);
        const size_t more = piece_size < stream.size ? piece_size : stream.size;
        arrived.size += more;
        stream.size -= more;
    }
    proto_session_close(self.session);
    wire_destroy(self.wire);
    send_all(&out);
    rig_close(&self.bench);
}
