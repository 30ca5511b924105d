// These tests cover the bytes of binary snapshots, as docs/binary.md gives them, and what the decoder makes of bad
// ones.
#include "client.h"

#include <protocol/binary.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define DELTA_HEAD "\x01\x01w\x00\x02\0\0\0\0\0\0\xF0\x3F"

static const char full[] = "\x01\x01w\x01\x01\0\0\0\0\0\0\xE0\x3F\0\0\0\0\0\x40\x8F\x40"
                           "\x5B\xE8\x07\x00\xD0\x0F\xA0\x1F\x00\x9B\x01\x00\xCF\x0F\x00";
static const char delta[] = DELTA_HEAD "\x0D";

static void assert_next_is(client *self, const char *expected, size_t expected_size) {
    proto_message *message = proto_session_take(self->session);
    size_t size;
    const char *text = proto_message_text(message, &size);
    const uint8_t prefix[] = {0xFF, (uint8_t)expected_size, 0, 0, 0};
    assert_int_equal(size, sizeof prefix + expected_size);
    assert_memory_equal(text, prefix, sizeof prefix);
    assert_memory_equal(text + sizeof prefix, expected, expected_size);
    assert_int_equal(text[size], '\n');
    proto_message_release(message);
}

static void the_manuals_example_is_what_is_sent(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'create','world':'w','paused':true,'gravity':[0,0]}");
    must(me, "{'cmd':'add','bodies':[{'pos':[0.75,2],'vel':[0.5,0]},{'pos':[9,9],'mass':0},{'pos':[0,-1]}]}");
    client *watcher = join("w");
    must(watcher, "{'cmd':'subscribe','format':'binary','delta':true}");
    must(me, "{'cmd':'step','ticks':2,'dt':0.5}");
    assert_next_is(watcher, BYTES(full));
    assert_next_is(watcher, BYTES(delta));
}

static void the_manuals_example_decodes(void **state) {
    char name[ORR_BINARY_NAME_MAX + 1];
    assert_null(orr_binary_world(BYTES(delta), name));
    assert_string_equal(name, "w");

    orr_binary_view view = {0};
    assert_null(orr_binary_decode(&view, BYTES(full)));
    assert_null(orr_binary_decode(&view, BYTES(delta)));
    assert_true(view.tick == 2 && view.time == 1 && view.scale == 1000 && view.count == 2);
    const int64_t moving[ORR_BINARY_VALUES] = {1250, 2000, 0, 500, 0, 0};
    assert_memory_equal(view.bodies[0].value, moving, sizeof moving);
    assert_true(view.bodies[0].listed && !view.bodies[1].listed);
    assert_true(view.bodies[1].id == 3 && view.bodies[1].value[ORR_BINARY_Y] == -1000);
    orr_binary_clear(&view);
}

static void a_bad_snapshot_is_refused_with_its_cause_and_changes_nothing(void **state) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } cases[] = {
        {BYTES(""), "cut short"},
        {BYTES("\x02\x01w"), "unknown version"},
        {BYTES("\x01\x41w"), "world name"},
        {BYTES("\x01\x01w\x02"), "unknown flag"},
        {BYTES("\x01\x01w\x01\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), "scale"},
        {BYTES(DELTA_HEAD "\x0D\x4D\x02"), "cut short"},
        {BYTES(DELTA_HEAD "\x0D\x1E"), "makes no sense"},
        {BYTES(DELTA_HEAD "\x0D\x1D"), "makes no sense"}, // Body 2 cannot leave: it was never shown.
        {BYTES(DELTA_HEAD "\x2D\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F"), "out of range"},
        {BYTES(DELTA_HEAD "\x8D\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F"), "an id that is out of range"},
        {BYTES(DELTA_HEAD "\x8D\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"), "too long"},
    };
    orr_binary_view view = {0};
    assert_non_null(strstr(orr_binary_decode(&view, BYTES(delta)), "no full one came before"));
    assert_null(orr_binary_decode(&view, BYTES(full)));
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *fault = orr_binary_decode(&view, cases[i].bytes, cases[i].size);
        if (!fault || !strstr(fault, cases[i].cause)) fail_msg("case %zu: %s", i, fault ? fault : "accepted");
        assert_true(view.tick == 1 && view.count == 2 && view.bodies[0].value[ORR_BINARY_X] == 1000);
    }
    orr_binary_clear(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_manuals_example_is_what_is_sent),
        TEST(the_manuals_example_decodes),
        TEST(a_bad_snapshot_is_refused_with_its_cause_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
