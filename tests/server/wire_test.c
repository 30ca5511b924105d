// How the network cuts up a stream must make no difference, and no stream may break the order of input events.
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
    "\r\nGET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    "POST /cmd HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    "3\r\n{\"c\r\n4\r\n\":3}\r\n0\r\nOrigin: in a trailer\r\n\r\n";

// The frames are masked with zeros: a fragment, a ping, the last fragment, a binary message, and a close.
static const char frames[] = "GET /ws/w HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                             "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
                             "\x01\x83\0\0\0\0one"
                             "\x89\x81\0\0\0\0?"
                             "\x80\x83\0\0\0\0two"
                             "\x82\x85\0\0\0\0three"
                             "\x88\x82\0\0\0\0\x03\xe8";

/// The result of a stream: each session as "world[command|command|]", and all the bytes that went back.
typedef struct transcript {
    buffer heard, said;
    bool in_session;
} transcript;

static void note(buffer *to, const char *text) {
    assert_true(buffer_append(to, text, strlen(text)));
}

/// @return Whether to read on.
static bool record_event(transcript *result, wire *reader, input_event next) {
    switch (next.kind) {
    case INPUT_BEGIN:
        assert_false(result->in_session);
        result->in_session = true;
        note(&result->heard, next.world ? next.world : "main");
        note(&result->heard, "[");
        return true;
    case INPUT_COMMAND:
        assert_true(result->in_session);
        assert_true(buffer_append(&result->heard, next.text.bytes, next.text.size));
        note(&result->heard, "|");
        return true;
    case INPUT_END:
        assert_true(result->in_session);
        result->in_session = false;
        note(&result->heard, "]");
        return wire_finish(reader, FINISH_ANSWERED);
    default: return next.kind != INPUT_CLOSE;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it stands in for `time`.
static time_t stopped_clock(time_t *result) {
    return 784111777;
}

static transcript play(span stream, size_t piece_size) {
    const wire_config config = {.message_bytes = 100, .clock = stopped_clock};
    transcript result = {0};
    output out = {0};
    wire *reader = wire_create(&config, &out, false);

    span input = {stream.bytes, 0};
    for (size_t withheld = stream.size;;) {
        const input_event next = wire_read(reader, &input, withheld == 0);
        if (!record_event(&result, reader, next)) break;
        if (next.kind != INPUT_NEEDS_MORE) continue;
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

static void assert_says(transcript *result, const char *text) {
    assert_true(buffer_append(&result->said, "", 1));
    assert_non_null(strstr(buffer_unread(&result->said).bytes, text));
}

/// Sends `opening`, and then the rest of a foreign page's request whose body holds a command.
static void assert_refused_however_cut(span opening, const char *status) {
    buffer request = {0};
    assert_true(buffer_append(&request, opening.bytes, opening.size));
    note(&request, " HTTP/1.1\r\nHost: localhost\r\nOrigin: https://stranger.example\r\nContent-Length: 15\r\n\r\n"
                   "\n{\"cmd\":\"add\"}\n");
    const size_t piece_sizes[] = {1, 2, 3, 7, 1460, 8191, 8192, 8193, SIZE_MAX};
    for (size_t i = 0; i < sizeof piece_sizes / sizeof *piece_sizes; i++) {
        transcript result = play(buffer_unread(&request), piece_sizes[i]);
        assert_int_equal(buffer_unread(&result.heard).size, 0);
        assert_says(&result, status);
        forget(&result);
    }
    buffer_free(&request);
}

static void any_method_meets_the_origin_check(void **state) {
    for (const char *first = "!#$%&'*+-.^_`|~09azAZ"; *first; first++) {
        assert_refused_however_cut((span){(char[]){*first, ' ', '/'}, 3}, "HTTP/1.1 403 ");
        assert_refused_however_cut((span){(char[]){'a', *first, ' ', '/'}, 4}, "HTTP/1.1 403 ");
    }
    assert_refused_however_cut(SPAN_OF("patch /cmd"), "HTTP/1.1 403 ");
    assert_refused_however_cut(SPAN_OF("\r\n\nPost http://localhost/cmd?{}"), "HTTP/1.1 403 ");
    assert_refused_however_cut(SPAN_OF("OPTIONS *"), "HTTP/1.1 403 ");
}

static buffer padded(const char *before, size_t count, const char *after) {
    buffer text = {0};
    note(&text, before);
    for (size_t i = 0; i < count; i++) note(&text, "x");
    note(&text, after);
    return text;
}

static void no_length_of_method_or_target_makes_a_request_lines(void **state) {
    const size_t counts[] = {7000, 8177, 8178, 8179, 8180, 8191, 8192, 8193, 100000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        buffer openings[] = {padded("", counts[i], " /cmd"), padded("#", counts[i], " /cmd"),
                             padded("x /cmd?", counts[i], ""), padded("# /", counts[i], "")};
        for (size_t j = 0; j < sizeof openings / sizeof *openings; j++) {
            assert_refused_however_cut(buffer_unread(&openings[j]), counts[i] > 8190 ? "HTTP/1.1 414 " : "HTTP/1.1 4");
            buffer_free(&openings[j]);
        }
    }
}

static void tls_and_stun_are_refused(void **state) {
    assert_refused_however_cut(SPAN_OF("\x16\x03\x01\x02\x00\n{}\n"), "HTTP/1.1 400 ");
    assert_refused_however_cut(SPAN_OF("\x00\x03\x00\x40\x21\x12\xA4\x42\n{}\n"), "HTTP/1.1 400 ");
    assert_refused_however_cut(SPAN_OF("\x00\x60\x00\x01\x00\x4C\x21\x12\xA4\x42\n{}\n"), "HTTP/1.1 400 ");
}

static void a_first_line_that_is_no_request_is_answered_without_more_input(void **state) {
    const struct {
        const char *sent, *command;
        uint64_t line;
    } openings[] = {
        {"help\n", "help", 1},
        {"add ball\r\n", "add ball", 1},
        {"GET /\n", "GET /", 1},
        {"\x01\n", "\x01", 1},
        {"\r\n\n{}\n", "{}", 3},
        {"\xEF\xBB\xBF{}\n", "{}", 1},
        {"# /cmd speaks HTTP/1.1\n{}\n", "{}", 2},
        {"# not HTTP/1.1\n{}\n", "{}", 2},
        {"// GET /cmd HTTP/1.1\n{}\n", "{}", 2},
    };
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        const wire_config config = {.message_bytes = 100};
        output out = {0};
        wire *reader = wire_create(&config, &out, false);
        span input = {openings[i].sent, strlen(openings[i].sent)};
        assert_int_equal(wire_read(reader, &input, false).kind, INPUT_BEGIN);
        const input_event next = wire_read(reader, &input, false);
        assert_int_equal(next.kind, INPUT_COMMAND);
        assert_int_equal(next.text.size, strlen(openings[i].command));
        assert_memory_equal(next.text.bytes, openings[i].command, next.text.size);
        assert_int_equal(next.text.line, openings[i].line);
        wire_destroy(reader);
    }
}

static void a_long_first_line_that_is_no_request_costs_one_command_at_most(void **state) {
    buffer comment = padded("# ", 20000, "\n{}\n");
    buffer word = padded("", 20000, "\n{}\n");
    for (size_t piece_size = 1; piece_size < 100000; piece_size *= 9) {
        transcript skipped = play(buffer_unread(&comment), piece_size);
        transcript oversized = play(buffer_unread(&word), piece_size);
        assert_holds(&skipped.heard, SPAN_OF("main[{}|]"));
        assert_holds(&oversized.heard, SPAN_OF("main[|{}|]"));
        forget(&skipped);
        forget(&oversized);
    }
    buffer_free(&comment);
    buffer_free(&word);
}

static void responses_have_the_date_of_the_hosts_clock(void **state) {
    const span requests[] = {SPAN_OF("GET /healthz HTTP/1.0\r\n\r\n"), SPAN_OF("GET /nothing HTTP/1.0\r\n\r\n"),
                             SPAN_OF("POST /cmd HTTP/1.0\r\n\r\n"), SPAN_OF("GET / HTTP/1.0\r\n:\r\n\r\n")};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        transcript result = play(requests[i], SIZE_MAX);
        assert_says(&result, "\r\nDate: Sun, 06 Nov 1994 08:49:37 GMT\r\n");
        forget(&result);
    }
}

// `play` checks that each stream comes to an end, with commands only inside sessions.
static void a_damaged_or_cut_off_stream_keeps_input_events_in_order(void **state) {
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
        cmocka_unit_test(any_method_meets_the_origin_check),
        cmocka_unit_test(no_length_of_method_or_target_makes_a_request_lines),
        cmocka_unit_test(tls_and_stun_are_refused),
        cmocka_unit_test(a_first_line_that_is_no_request_is_answered_without_more_input),
        cmocka_unit_test(a_long_first_line_that_is_no_request_costs_one_command_at_most),
        cmocka_unit_test(responses_have_the_date_of_the_hosts_clock),
        cmocka_unit_test(a_damaged_or_cut_off_stream_keeps_input_events_in_order),
        cmocka_unit_test(an_output_queue_gives_back_its_bytes_in_order_however_they_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
