#include "connection.h"

#include "wire/wire.h"

typedef struct connection {
    fuzz_fixture fixture;
    wire *wire;
    proto_session *session;
} connection;

static void answer(connection *self, const proto_text *text) {
    proto_session_submit(self->session, proto_parse(&self->fixture.limits, text));
    while (proto_hub_work(self->fixture.hub)) continue;
    for (proto_message *message; (message = proto_session_take(self->session));) wire_write(self->wire, message);
}

/// @return Whether to read on.
static bool act_on(connection *self, input_event next) {
    switch (next.kind) {
    case INPUT_BEGIN:
        REQUIRE(!self->session && (!next.world || proto_world_name_valid(next.world)));
        self->session = proto_session_open(self->fixture.hub, &(proto_session_def){.world = next.world});
        return true;
    case INPUT_COMMAND:
        REQUIRE(self->session);
        answer(self, &next.text);
        return true;
    case INPUT_END:
        REQUIRE(self->session);
        proto_session_close(self->session);
        self->session = NULL;
        return wire_finish(self->wire, FINISH_ANSWERED);
    default: return next.kind != INPUT_CLOSE;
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
    const wire_config config = {.message_bytes = 300, .origin_policy = {.origins = origins, .origin_count = 1}};
    output out = {0};
    connection self = {.wire = wire_create(&config, &out, false)};
    REQUIRE(fixture_open(&self.fixture, (span){0}));

    span arrived = {stream.bytes, 0};
    for (input_event next; act_on(&self, next = wire_read(self.wire, &arrived, stream.size == 0));) {
        if (next.kind != INPUT_NEEDS_MORE) continue;
        REQUIRE(stream.size > 0);
        const size_t more = piece_size < stream.size ? piece_size : stream.size;
        arrived.size += more;
        stream.size -= more;
    }
    proto_session_close(self.session);
    wire_destroy(self.wire);
    send_all(&out);
    fixture_close(&self.fixture);
}
