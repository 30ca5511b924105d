// Fuzzes the reader of write-ahead logs. Each input is read as it is, and again with its checksums put right, to get
// past them.
#include "fuzz.h"

#include <cjson/cJSON.h>
#include <protocol/log.h>

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { HEAD_SIZE = 9, TICK_MAX = 50 };

static void read_log(span log) {
    fuzz_fixture fixture;
    proto_replay report;
    proto_failure failure;
    REQUIRE(fixture_open(&fixture, (span){0}));
    const bool replayed = proto_hub_replay(fixture.hub, log.bytes, log.size, &report, &failure);
    REQUIRE(replayed ? report.valid_bytes <= log.size : failure.message[0] != '\0');
    if (proto_hub_recover(fixture.hub, "main", log.bytes, log.size, &report, &failure)) {
        fixture_run(&fixture, SPAN_OF("{\"cmd\":\"step\"}\n{\"cmd\":\"reset\"}"));
    }
    fixture_close(&fixture);
}

// A log may rightly ask for any number of ticks, and there is no time for that here.
static bool asks_for_many_ticks(span json) {
    cJSON *record = cJSON_ParseWithLength(json.bytes, json.size);
    const bool many = cJSON_GetNumberValue(cJSON_GetObjectItem(record, "tick")) > TICK_MAX;
    cJSON_Delete(record);
    return many;
}

void fuzz_try(span input) {
    buffer mended = {0};
    bool lengthy = false;
    for (span rest = input; rest.size > HEAD_SIZE;) {
        const char *end = memchr(rest.bytes + HEAD_SIZE, '\n', rest.size - HEAD_SIZE);
        if (!end) break;
        const span json = {rest.bytes + HEAD_SIZE, (size_t)(end - rest.bytes) - HEAD_SIZE};
        char head[HEAD_SIZE + 1];
        snprintf(head, sizeof head, "%08x ", (uint32_t)crc32_z(0, (const Bytef *)json.bytes, json.size));
        fuzz_append(&mended, head, HEAD_SIZE);
        fuzz_append(&mended, json.bytes, json.size + 1);
        lengthy |= asks_for_many_ticks(json);
        span_skip(&rest, HEAD_SIZE + json.size + 1);
    }
    read_log(input);
    if (!lengthy) read_log(buffer_unread(&mended));
    buffer_free(&mended);
}

static const char *append(void *context, void **log, const char *world, const char *record, size_t size) {
    (void)world;
    *log = context;
    fuzz_append(context, record, size);
    return NULL;
}

void fuzz_sow(void) {
    fuzz_fixture fixture;
    buffer log = {0};
    REQUIRE(fixture_open(&fixture, (span){0}));
    proto_hub_start_logs(fixture.hub, (proto_log_sink){.append = append, .context = &log});
    fixture_run(&fixture, fuzz_busy_script);
    fixture_run(&fixture, fuzz_busy_edits);
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"push\",\"body\":1,\"impulse\":[1,0],\"at_tick\":5}\n"
                                  "{\"cmd\":\"step\",\"ticks\":4}\n{\"cmd\":\"resume\"}\n"));
    proto_hub_flush_logs(fixture.hub);
    fuzz_seed(buffer_unread(&log));
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"mark\"}\n{\"cmd\":\"reset\"}\n{\"cmd\":\"remove\",\"body\":2}\n"));
    fuzz_seed(buffer_unread(&log));
    fixture_close(&fixture);
    buffer_free(&log);
}
