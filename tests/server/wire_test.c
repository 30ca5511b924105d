// How the network cuts up a stream must make no difference, and no stream may break the order of arrivals.
#include "wire/wire.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char lines[] = "GET lost\r\n# note\n{\"a\":1}\n{\"b\":2}";

static const char posts[] =
    "POST /cmd/w?q HTTP/1.1\r\nHost: localhost \r\nX-A-Header-With-A-Very-Long-Name-Origin: x\r\n"
    "X-Empty:\r\nOrigin: http://localhost\r\nContent-Length: 16\r\n\r\n{\"a\":\n1}\n{\"b\":2}"
    "GET /healthz HTTP/1.1\r\n\r\n"
    "POST /cmd HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
    "3\r\n{\"c\r\n4\r\n\":3}\r\n0\r\nOrigin: in a trailer\r\n\r\n";

// The frames are masked with zeros: a fragment, a ping, the last fragment, a whole message, and a close.
static const char frames[] = "GET /ws/w HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                             "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
                             "\x01\x83\0\0\0\0one"
                             "\x89\x81\0\0\0\0?"
                             "\x80\x83\0\0\0\0two"
                             "\x81\x85\0\0\0\0three"
                             "\x88\x82\0\0\0\0\x03\xe8";

/// What came of a stream: each session as "world[command|command|]", and all the bytes that went back.
typedef struct transcript {
    buffer heard, said;
    bool in_session;
} transcript;

static void note(buffer *to, const char *text) {
    assert_true(buffer_append(to, text, strlen(text)));
}

/// @return Whether to read on.
static bool hear(transcript *result, wire *reader, arrival next) {
    switch (next.kind) {
    case ARRIVAL_BEGIN:
        assert_false(result->in_session);
        result->in_session = true;
        note(&result->heard, next.world ? next.world : "main");
        note(&result->heard, "[");
        return true;
    case ARRIVAL_COMMAND:
        assert_true(result->in_session);
        assert_true(buffer_append(&result->heard, next.text.bytes, next.text.size));
        note(&result->heard, "|");
        return true;
    case ARRIVAL_END:
        assert_true(result->in_session);
        result->in_session = false;
        note(&result->heard, "]");
        return wire_finish(reader, ENDING_ANSWERED);
    default: return next.kind != ARRIVAL_CLOSE;
    }
}

static transcript play(span stream, size_t piece_size) {
    const wire_config config = {.message_bytes = 100};
    transcript result = {0};
    output out = {0};
    wire *reader = wire_create(&config, &out, false);

    span input = {stream.bytes, 0};
    for (size_t withheld = stream.size;;) {
        const arrival next = wire_read(reader, &input, withheld == 0);
        if (!hear(&result, reader, next)) break;
        if (next.kind != ARRIVAL_STARVED) continue;
        assert_true(withheld > 0);
        const size_t more = piece_size < withheld ? piece_size : withheld;
        input.size += more;
        withheld -= more;
    }
    for (size_t i = out.first; i < out.end; i++) {
        assert_true(buffer_append(&result.said, out.pieces[i].unsent.bytes, out.pieces[i].unsent.size));
    }
    wire_destroy(reader);
    output_free(&out);
    return result;
}

static void forget(transcript *result) {
    buffer_free(&result->heard);
    buffer_free(&result->said);
}

static void assert_holds(const buffer *actual, span expected) {
    assert_int_equal(buffer_unread(actual).size, expected.size);
    assert_memory_equal(buffer_unread(actual).bytes, expected.bytes, expected.size);
}

static void assert_heard_however_cut(span stream, span expected) {
    transcript whole = play(stream, stream.size);
    for (size_t piece_size = 1; piece_size <= stream.size; piece_size++) {
        transcript cut = play(stream, piece_size);
        assert_holds(&cut.heard, expected);
        assert_holds(&cut.said, buffer_unread(&whole.said));
        forget(&cut);
    }
    forget(&whole);
}

static void lines_may_be_cut_anywhere(void **state) {
    assert_heard_however_cut(SPAN_OF(lines), SPAN_OF("main[GET lost|{\"a\":1}|{\"b\":2}|]"));
}

static void requests_may_be_cut_anywhere(void **state) {
    assert_heard_however_cut(SPAN_OF(posts), SPAN_OF("w[{\"a\":\n1}|{\"b\":2}|]main[{\"c\":3}|]"));
}

static void frames_may_be_cut_anywhere(void **state) {
    assert_heard_however_cut(SPAN_OF(frames), SPAN_OF("w[onetwo|three|]"));
}

// `play` checks that each stream comes to an end, with commands only inside sessions.
static void a_damaged_or_cut_off_stream_keeps_arrivals_in_order(void **state) {
    const span streams[] = {SPAN_OF(lines), SPAN_OF(posts), SPAN_OF(frames)};
    for (const span *stream = streams; stream < streams + sizeof streams / sizeof *streams; stream++) {
        char *damaged = malloc(stream->size);
        for (size_t bit = 0; bit < 8 * stream->size; bit++) {
            memcpy(damaged, stream->bytes, stream->size);
            damaged[bit / 8] = (char)(damaged[bit / 8] ^ (1 << bit % 8));
            transcript flipped = play((span){damaged, stream->size}, 1 + bit % 13);
            transcript cut_off = play((span){stream->bytes, bit / 8}, 1 + bit % 8);
            forget(&flipped);
            forget(&cut_off);
        }
        free(damaged);
    }
}

static void an_output_queue_gives_back_its_bytes_in_order_however_they_are_taken(void **state) {
    output out = {0};
    size_t taken = 0;
    for (size_t round = 0; round < 1000 || out.bytes > 0; round++) {
        if (round < 1000) {
            output_share(&out, SPAN_OF("012"), NULL);
            output_copy(&out, SPAN_OF("3456"));
            output_print(&out, "%d", 789);
        }
        assert_int_equal(out.pieces[out.first].unsent.bytes[0], '0' + taken % 10);
        const size_t count = round % 17 < out.bytes ? round % 17 : out.bytes;
        output_consume(&out, count);
        taken += count;
    }
    assert_int_equal(taken, 10 * 1000);
    output_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_may_be_cut_anywhere),
        cmocka_unit_test(requests_may_be_cut_anywhere),
        cmocka_unit_test(frames_may_be_cut_anywhere),
        cmocka_unit_test(a_damaged_or_cut_off_stream_keeps_arrivals_in_order),
        cmocka_unit_test(an_output_queue_gives_back_its_bytes_in_order_however_they_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
