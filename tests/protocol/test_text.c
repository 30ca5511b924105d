// These tests cover turning bytes into commands, and numbers into text.
#include "client.h"

#include "json/number.h"
#include "json/validate.h"

static void append_command(char *out, size_t room, const proto_text *text) {
    const size_t used = strlen(out);
    const char *shown = text->oversized ? "(oversized)" : text->bytes;
    const int size = (int)(text->oversized ? strlen(shown) : text->size);
    (void)snprintf(out + used, room - used, "%d:%.*s|", (int)text->line, size, shown);
}

// However the stream is cut into reads, the commands must be the same.
static void assert_splits(proto_framing framing, const char *stream, const char *expected) {
    for (size_t chunk = 1; chunk <= strlen(stream); chunk++) {
        proto_splitter *splitter = proto_splitter_create(framing, 40);
        char found[512] = "";
        proto_text text;
        for (const char *bytes = stream; *bytes;) {
            size_t size = strlen(bytes) < chunk ? strlen(bytes) : chunk;
            while (proto_splitter_feed(splitter, &bytes, &size, &text)) append_command(found, sizeof found, &text);
        }
        if (proto_splitter_finish(splitter, &text)) append_command(found, sizeof found, &text);
        proto_splitter_destroy(splitter);
        assert_string_equal(found, expected);
    }
}

static void lines_skip_marks_blanks_and_comments(void **state) {
    assert_splits(PROTO_LINES, "\xEF\xBB\xBF{}\r\n\n \t\r\n# a\n  // b\n/x\n{\n}", "1:{}|6:/x|7:{|8:}|");
    assert_splits(PROTO_LINES, "{\r}\r\n", "1:{\r}|");
}

static void a_scripts_lines_may_end_in_cr(void **state) {
    assert_splits(PROTO_SCRIPT, "# a\r\n# b\r{}\r\r{}\n\r\n{}\r", "3:{}|5:{}|7:{}|");
    assert_splits(PROTO_SCRIPT, "{\r \"a\":1\r\n}\r{\"b\":\r{\"cmd\":1}", "1:{\n \"a\":1\n}|4:{\"b\":|5:{\"cmd\":1}|");
    assert_splits(PROTO_SCRIPT, "[\r{},\r// a\r{}]\r", "2:{}|4:{}|");
}

static void an_oversized_command_costs_one_error(void **state) {
    const char *forty = "0123456789012345678901234567890123456789";
    char stream[200];
    char expected[200];
    (void)snprintf(stream, sizeof stream, "%s\r\n%s%s\n{}\n", forty, forty, forty);
    (void)snprintf(expected, sizeof expected, "1:%s|2:(oversized)|3:{}|", forty);
    assert_splits(PROTO_LINES, stream, expected);
    (void)snprintf(stream, sizeof stream, "{\"a\":[\n%s,\n[{\"cmd\":1}]\n]}\n{}", forty);
    assert_splits(PROTO_SCRIPT, stream, "1:(oversized)|5:{}|");
}

static void a_scripts_command_may_spread_over_lines(void **state) {
    assert_splits(PROTO_SCRIPT, "{\n \"a\":\"}\\\"\",\n# }\n \"b\":[\n{},\n{}]}\n{}",
                  "1:{\n \"a\":\"}\\\"\",\n\n \"b\":[\n{},\n{}]}|7:{}|");
}

static void an_unfinished_command_does_not_swallow_the_next(void **state) {
    assert_splits(PROTO_SCRIPT, "{\"a\":1\n{}\n", "1:{\"a\":1|2:{}|");
    assert_splits(PROTO_SCRIPT, "{\"a\":\n{\"cmd\":1}\n", "1:{\"a\":|2:{\"cmd\":1}|");
    assert_splits(PROTO_SCRIPT, "{\"a\":[0,\n{\"cmd\":1}", "1:{\"a\":[0,|2:{\"cmd\":1}|");
    assert_splits(PROTO_SCRIPT, "{\"a\n{}\n{\"b\":", "1:{\"a|2:{}|3:{\"b\":|");
}

static void no_piece_of_a_pretty_printed_command_runs_alone(void **state) {
    client *me = start_paused();
    const char *stream =
        "{\"cmd\":\"batch\",\"commands\":[\n  {\"cmd\":\"add\"}\n]}\n{\"cmd\":\"ping\"}\n {\"cmd\":\"ping\"}\n";
    size_t size = strlen(stream);
    proto_splitter *splitter = proto_splitter_create(PROTO_LINES, 100);
    for (proto_text text; proto_splitter_feed(splitter, &stream, &size, &text);) {
        proto_session_submit(me->session, proto_parse(&me->limits, &text));
    }
    proto_splitter_destroy(splitter);
    assert_order(me, "error error error ok ok ");
    assert_int_equal(number_at(must(me, "{'cmd':'stats'}"), "body_count"), 0);
}

static void what_is_not_json_is_refused_though_cjson_would_take_it(void **state) {
    static const char *const values[] = {
        "01",
        "1.",
        "-.5",
        "1.e2",
        "-",
        "+1",
        "NaN",
        "[1,]",
        "'\\uZZZZ'",
        "'\\ud800'",
        "'\\udc00\\ud800'",
        "'a\tb'",
        "'\xFF'",
        "'\xC0\x80'",
        "'\xED\xA0\x80'",
        "'\xE2\x82'",
        "'\xF4\x90\x80\x80'",
        "\f1",
        "1}x",
        "1}{",
        "tru",
        "'",
    };
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(values); i++) {
        assert_error(ask(me, "{'cmd':'emit','data':%s}", values[i]), "bad_json", NULL);
    }
    submit_raw(me, "{\"cmd\":\"ping\"}\0x", 16);
    assert_error(read_all(me), "bad_json", NULL);
    submit_raw(me, "\xFF\xFE{\0}\0", 6);
    assert_non_null(strstr(text_at(read_all(me), "error.message"), "not UTF-8"));
    submit_raw(me, "{\0}\0", 4);
    assert_non_null(strstr(text_at(read_all(me), "error.message"), "not UTF-8"));
    submit_raw(me, NULL, 0);
    assert_error(read_all(me), "bad_json", NULL);
    assert_error(ask(me, "[{'cmd':'ping'}]"), "bad_json", NULL);
    assert_non_null(strstr(text_at(ask(me, "{'é':1,\n 'b' 2}"), "error.message"), "line 2, column 6"));
}

static void what_other_languages_allow_is_refused_by_name(void **state) {
    static const char *const cases[][2] = {{"NaN", "NaN"},
                                           {"[Infinity]", "Infinity"},
                                           {"-Infinity", "Infinity"},
                                           {"[1, ]", "no comma"},
                                           {"{'a':1,\n}", "no comma"}};
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const cJSON *reply = ask(me, "{'cmd':'emit','data':%s}", cases[i][0]);
        assert_non_null(strstr(text_at(reply, "error.message"), cases[i][1]));
    }
}

static void ids_and_data_come_back_as_they_came(void **state) {
    static const char *const values[] = {
        "9007199254740991",       "-9007199254740992",        "0.30000000000000004", "1e300", "1e-9",
        "\"a\\u0000b\\\\u0000\"", "\"\\\"\\n\\u001f é😀<b>\"",
    };
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(values); i++) {
        must(me, "{'cmd':'add','data':{'K':[%s,null,false],'k':{}}}", values[i]);
        submit(me, "{'cmd':'get','id':%s,'body':%zu}", values[i], i + 1);
        proto_message *reply = proto_session_take(me->session);
        size_t size;
        char expected[100];
        (void)snprintf(expected, sizeof expected, "{\"ok\":true,\"id\":%s,", values[i]);
        assert_non_null(strstr(proto_message_text(reply, &size), expected));
        (void)snprintf(expected, sizeof expected, "\"data\":{\"K\":[%s,null,false],\"k\":{}}", values[i]);
        assert_non_null(strstr(proto_message_text(reply, &size), expected));
        proto_message_release(reply);
    }
}

// Some releases of cJSON read only 63 characters of a number, so none that is longer may reach it.
static void a_number_of_any_length_keeps_its_value(void **state) {
    const struct {
        const char *before, *after; ///< Zeros go between them.
        double value;
    } numbers[] = {
        {"0.1", "", 0.1},
        {"-2.5", "e+2", -250},
        {"1e", "3", 1000},
        {"9007199254740993.", "1", 9007199254740994.0}, // Only the last digit rounds it up.
        {"12345678901234567890.", "", 12345678901234567890.0},
        {"-1.", "e-999", 0},
        {"-1.", "e999", -INFINITY},
    };
    const proto_limits limits = proto_limits_default();
    for (size_t i = 0; i < COUNT(numbers); i++) {
        for (int zeros = 30; zeros < 400; zeros++) {
            char text[500];
            const int size = snprintf(text, sizeof text, "%s%0*d%s", numbers[i].before, zeros, 0, numbers[i].after);
            for (int pass = 0; pass < 2; pass++) { // A log holds the scanned text, which is scanned again.
                sim_error why = {0};
                assert_true(proto_json_validate(text, &(proto_text){.size = (size_t)size}, &limits, &why));
                assert_in_range(strcspn(text, " "), 1, 63);
                cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
                assert_true(cJSON_GetNumberValue(json) == numbers[i].value);
                cJSON_Delete(json);
            }
        }
    }
}

static void numbers_are_short(void **state) {
    char text[NUMBER_SIZE_MAX + 1];
    const struct {
        float value;
        const char *text;
    } floats[] = {{0.1f, "0.1"}, {-9.81f, "-9.81"},   {1e5f, "100000"},
                  {-0.0f, "0"},  {1e-6f, "0.000001"}, {3e20f, "3e20"}};
    for (size_t i = 0; i < COUNT(floats); i++) {
        *proto_number_write_float(text, floats[i].value) = '\0';
        assert_string_equal(text, floats[i].text);
    }
}

static void numbers_read_back_exactly(void **state) {
    uint32_t seed = 1;
    char text[NUMBER_SIZE_MAX + 1];
    for (int i = 0; i < 50000; i++) {
        const double fraction = draw_real(&seed, -1, 1);
        const double digits = fraction + draw_real(&seed, 0, 1e-7);
        const int reach = i % 2 ? 20 : 1020;
        const double wide = ldexp(digits, (int)draw(&seed, 2 * reach) - reach);
        *proto_number_write_double(text, wide) = '\0';
        assert_true(strtod(text, NULL) == wide);
        const float narrow = (float)ldexp(digits, (int)draw(&seed, 260) - 140);
        *proto_number_write_float(text, narrow) = '\0';
        assert_true(strtof(text, NULL) == narrow && (float)strtod(text, NULL) == narrow);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(lines_skip_marks_blanks_and_comments),
        TEST(a_scripts_lines_may_end_in_cr),
        TEST(an_oversized_command_costs_one_error),
        TEST(a_scripts_command_may_spread_over_lines),
        TEST(an_unfinished_command_does_not_swallow_the_next),
        TEST(no_piece_of_a_pretty_printed_command_runs_alone),
        TEST(what_is_not_json_is_refused_though_cjson_would_take_it),
        TEST(what_other_languages_allow_is_refused_by_name),
        TEST(ids_and_data_come_back_as_they_came),
        TEST(a_number_of_any_length_keeps_its_value),
        TEST(numbers_are_short),
        TEST(numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
