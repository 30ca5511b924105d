// The decoder of binary snapshots. The input is a stream of them, framed as on TCP.
#include "fuzz.h"

#include <protocol/binary.h>

#include <stdlib.h>
#include <string.h>

static void decode(orr_binary_view *view, span snapshot) {
    char *exact = malloc(snapshot.size + 1); // The copy has its own block, so that a read past its end is caught.
    memcpy(exact + 1, snapshot.bytes, snapshot.size);
    char name[ORR_BINARY_NAME_MAX + 1];
    const char *name_fault = orr_binary_world(exact + 1, snapshot.size, name);
    const orr_binary_view before = *view;
    if (orr_binary_decode(view, exact + 1, snapshot.size)) {
        REQUIRE(view->bodies == before.bodies && view->count == before.count && view->tick == before.tick);
    } else {
        size_t entered = 0;
        for (size_t i = 0; i < view->count; i++) {
            REQUIRE(view->bodies[i].id > (i > 0 ? view->bodies[i - 1].id : 0));
            entered += view->bodies[i].entered;
        }
        REQUIRE(!name_fault && view->count == before.count + entered - view->left_count);
    }
    free(exact);
}

void fuzz_try(span input) {
    orr_binary_view view = {0};
    while (input.size >= ORR_BINARY_PREFIX_SIZE) {
        const size_t size = (uint8_t)input.bytes[1];
        span_skip(&input, ORR_BINARY_PREFIX_SIZE);
        if (size >= input.size) break;
        decode(&view, (span){input.bytes, size});
        span_skip(&input, size + 1);
    }
    orr_binary_clear(&view);
}

void fuzz_sow(void) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, fuzz_busy_script));
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"subscribe\",\"format\":\"binary\",\"delta\":true}\n"
                                  "{\"cmd\":\"step\",\"ticks\":3}\n{\"cmd\":\"set\",\"body\":1,\"pos\":[3,3]}\n"
                                  "{\"cmd\":\"remove\",\"body\":2}\n{\"cmd\":\"reset\"}\n"));
    fuzz_seed(buffer_unread(&fixture.binary_snapshots));
    fixture_close(&fixture);
}
