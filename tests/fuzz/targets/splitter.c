// The line splitter: where the network cuts a stream must make no difference. The first byte chooses the framing, and
// the size of the pieces.
#include "fuzz.h"

#include <string.h>

enum { MESSAGE_BYTES = 100 };

static void note(buffer *texts, const proto_text *text) {
    REQUIRE(text->size <= MESSAGE_BYTES + 1); // It spares a byte for a CR, and leaves the exact limit to the parser.
    const uint64_t traits[] = {text->size, text->line, text->indented, text->oversized};
    fuzz_append(texts, traits, sizeof traits);
    fuzz_append(texts, text->bytes, text->size);
}

static buffer split(span stream, proto_framing framing, size_t piece_size) {
    buffer texts = {0};
    proto_splitter *splitter = proto_splitter_create(framing, MESSAGE_BYTES);
    proto_text text;
    while (stream.size > 0) {
        span piece = {stream.bytes, piece_size < stream.size ? piece_size : stream.size};
        span_skip(&stream, piece.size);
        while (proto_splitter_feed(splitter, &piece.bytes, &piece.size, &text)) note(&texts, &text);
        REQUIRE(piece.size == 0);
    }
    if (proto_splitter_finish(splitter, &text)) note(&texts, &text);
    proto_splitter_destroy(splitter);
    return texts;
}

void fuzz_try(span input) {
    const unsigned choice = fuzz_take_byte(&input);
    const proto_framing framing = choice % 2 ? PROTO_SCRIPT : PROTO_LINES;
    buffer whole = split(input, framing, SIZE_MAX);
    buffer cut = split(input, framing, 1 + choice / 2);
    const span expected = buffer_unread(&whole);
    const span actual = buffer_unread(&cut);
    REQUIRE(actual.size == expected.size);
    REQUIRE(actual.size == 0 || memcmp(actual.bytes, expected.bytes, actual.size) == 0);
    buffer_free(&whole);
    buffer_free(&cut);
}

void fuzz_sow(void) {
    fuzz_seed(SPAN_OF("\x00\xEF\xBB\xBF{\"a\":1}\r\n\n# note\n// note\n  {\"b\":\"\\\"}\"}"));
    fuzz_seed(SPAN_OF("\x01\xEF\xBB\xBF{\"a\":\n  [1,\n2]}\r\n# note\n{\"b\":\"\\\"}\"} {\"c\":"));
    fuzz_seed(SPAN_OF("\x03[{\"a\":1},\n{\"b\":2}]"));
}
