// These tests keep logs in memory, in a sink that can be made to refuse.
#include "random_script.h"

#include <protocol/log.h>

static char log_bytes[1 << 22];
static size_t log_size;
static bool disk_is_full;

static const char *append(void *context, void **log, const char *world, const char *record, size_t size) {
    if (disk_is_full) return "no room";
    *log = log_bytes;
    if (strcmp(world, "main") != 0) return NULL;
    assert_true(size <= sizeof log_bytes - log_size);
    memcpy(log_bytes + log_size, record, size);
    log_size += size;
    return NULL;
}

static const char *end(void *context, void *log) {
    return disk_is_full ? "no room" : NULL;
}

static client *start_logging(void) {
    client *first = start_paused();
    leave(first);
    log_size = 0;
    disk_is_full = false;
    proto_hub_start_logs(first->hub, (proto_log_sink){append, end, .durable = true});
    return join(NULL);
}

static void assert_log_leads_to_the_world(client *me) {
    proto_replay report;
    proto_failure failure;
    if (!proto_hub_replay(me->hub, log_bytes, log_size, &report, &failure)) fail_msg("%s", failure.message);
    assert_string_equal(report.difference.message, "");
    assert_int_equal(report.hash, strtoull(hash_of(me), NULL, 16));
}

static void a_log_leads_to_the_world_whenever_the_disk_was_full(void **state) {
    for (uint32_t seed = 1; seed <= 12; seed++) {
        uint32_t random = seed;
        client *me = start_logging();
        populate(me, &random);
        must(me, "{'cmd':'configure','history':9}");
        for (uint64_t round = 1; round <= 8; round++) {
            client *guest = join(NULL);
            for (int i = 0; i < 20; i++) send_random_command(i % 2 ? me : guest, &random);
            const int tick = (int)number_at(must(me, "{'cmd':'step','dt':0.01,'ticks':3}"), "tick");
            if (round % 3 == 0) must(me, "{'cmd':'rewind','tick':%d}", tick - 2);
            must(me, "{'cmd':'resume'}");
            disk_is_full = draw(&random, 2);
            leave(guest);
            run_clock(me, round * SECOND_NS / 4);
            disk_is_full = false;
            must(me, "{'cmd':'pause'}");
        }
        assert_log_leads_to_the_world(me);
    }
}

static void a_change_that_cannot_be_written_does_not_apply(void **state) {
    static const char *const commands[] = {
        "'add'",
        "'set','body':1,'name':'b'",
        "'push','body':1,'impulse':[1,0],'at_tick':11",
        "'configure','history':0",
        "'resume'",
        "'step'",
        "'mark'",
        "'reset'",
        "'rewind','tick':5",
        "'load','scene':'demo'",
        "'fork'",
        "'destroy','world':'other'",
        "'create','world':'new'",
        "'create','world':'main','if_exists':'replace'",
    };
    client *me = start_logging();
    must(me, "{'cmd':'configure','history':1}");
    must(me, "{'cmd':'add','pos':[0,5]}");
    must(me, "{'cmd':'step','ticks':10}");
    must(me, "{'cmd':'fork','as':'other'}");
    const cJSON *scene = must(me, "{'cmd':'save'}");
    const cJSON *worlds = must(me, "{'cmd':'worlds'}");
    disk_is_full = true;
    for (size_t i = 0; i < COUNT(commands); i++) {
        assert_error(ask(me, "{'cmd':%s}", commands[i]), "io", NULL);
        assert_same(must(me, "{'cmd':'save','world':'main'}"), scene);
        assert_same(must(me, "{'cmd':'worlds'}"), worlds);
    }
    must(me, "{'cmd':'create','temporary':true,'scene':'demo'}");
    disk_is_full = false;
    must(me, "{'cmd':'use','world':'main'}");
    assert_string_equal(text_at(must(me, "{'cmd':'step','ticks':5}"), "hash"),
                        text_at(must(me, "{'cmd':'step','ticks':5,'world':'other'}"), "hash"));
    assert_log_leads_to_the_world(me);
}

static void a_log_may_be_cut_anywhere_after_its_checkpoint_but_not_altered(void **state) {
    client *me = start_logging();
    const size_t checkpoint_size = log_size;
    must(me, "{'cmd':'add',\r\n'name':'a\\u0000\\n'}");
    must(me, "{'cmd':'step','ticks':3}");
    must(me, "{'cmd':'remove','body':'a\\u0000\\n'}");
    assert_log_leads_to_the_world(me);
    proto_replay report;
    proto_failure failure;
    for (size_t size = 0; size <= log_size; size++) {
        assert_int_equal(proto_hub_replay(me->hub, log_bytes, size, &report, &failure), size >= checkpoint_size);
        if (size >= checkpoint_size)
            assert_null(memchr(log_bytes + report.valid_bytes, '\n', size - report.valid_bytes));
    }
    for (size_t at = 0; at < log_size - 1; at++) {
        log_bytes[at] ^= 1;
        assert_false(proto_hub_replay(me->hub, log_bytes, log_size, &report, &failure));
        log_bytes[at] ^= 1;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_log_leads_to_the_world_whenever_the_disk_was_full),
        TEST(a_change_that_cannot_be_written_does_not_apply),
        TEST(a_log_may_be_cut_anywhere_after_its_checkpoint_but_not_altered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
