// Tests the functions that a script is given, against Lua itself where they should be the same.
#define _POSIX_C_SOURCE 200809L
#include "mock_host.h"

#include <locale.h>

static char *output_of(const char *command) {
    FILE *output = popen(command, "r");
    char *text = NULL;
    size_t capacity = 0;
    assert_true(getdelim(&text, &capacity, '\0', output) > 0);
    assert_int_equal(pclose(output), 0);
    return text;
}

static void expect_same_as_lua(const char *name) {
    char command[1024];
    (void)snprintf(command, sizeof command, "cd '" SCRIPTS "' && cat prelude.lua %s.lua", name);
    char *source = output_of(command);
    (void)snprintf(command, sizeof command,
                   "cd '" SCRIPTS "' && lua5.4 -e 'state = {} dofile\"prelude.lua\" dofile\"%s.lua\" on_start()'",
                   name);
    char *expected = output_of(command);
    mock_host *host = host_open(source);
    host->budget = host->memory = 1 << 30;
    host_must_call(host, ON_START);
    const char *got = host_printed(host);
    for (size_t at = 0, line = 0; got[at] || expected[at]; at++) {
        if (got[at] != expected[at])
            fail_msg("Lua prints\n%.300s\nand rules print\n%.300s", expected + line, got + line);
        if (got[at] == '\n') line = at + 1;
    }
    host_close(host);
    free(source);
    free(expected);
}

static void patterns_match_as_in_lua(void **state) {
    expect_same_as_lua("patterns");
}

static void strings_are_cut_and_formatted_as_in_lua(void **state) {
    expect_same_as_lua("strings");
}

static void lists_are_sorted_and_moved_as_in_lua(void **state) {
    expect_same_as_lua("tables");
}

static void expect_error(const char *body, const char *words) {
    mock_host *host = host_with("", "", body);
    host_call(host, ON_TICK);
    expect_fault(host, RULES_ERROR, BODY_LINE, words);
    host_close(host);
}

static void expect_success(const char *top, const char *body) {
    mock_host *host = host_with(top, "", body);
    host_must_call(host, ON_TICK);
    host_close(host);
}

static void no_sign_or_payload_of_a_nan_shows(void **state) {
    expect_printed("0/0, -(0/0), 0/0 .. '', -(0/0) .. '', math.sqrt(-1)", "nan nan nan nan nan");
    expect_printed("('%f %g %e %a %q %s'):format(0/0, 0/0, 0/0, 0/0, 0/0, 0/0)", "nan nan nan nan (0/0) nan");
    expect_printed("('%f %a'):format(-(0/0), -(0/0))", "nan nan");
    expect_printed("('%x'):format(('<i8'):unpack(('<d'):pack((('d'):unpack(('\\255'):rep(8))))))", "7ff8000000000000");
    expect_printed("('fn'):pack(0/0, 0/0) == ('fn'):pack(-(0/0), -(0/0))", "true");
}

static void no_address_shows(void **state) {
    expect_printed("{}, print, tostring(on_tick), ('%s'):format(state)",
                   "table: hidden function: hidden function: hidden table: hidden");
    expect_error("string.format('%p', {})", "rules cannot see addresses");
}

static void what_c_libraries_differ_in_is_the_same_or_refused(void **state) {
    expect_printed("('%a %q'):format(5e-324, 0.75)", "0x1p-1074 0x1.8p-1");
    expect_error("string.format('%.3a', 1)", "modifiers");
    expect_error("string.format('%#.3g', 999.5)", "rules have no '%#.3g'");
    expect_printed("('l'):packsize(), ('L'):packsize(), ('T'):packsize(), #('s'):pack('')", "8 8 8 4");
    expect_error("string.pack('s8', '')", "4 bytes at most");
    expect_error("math.fmod({}, {})", "#1");
}

static void the_hosts_locale_makes_no_difference(void **state) {
    char folder[] = "/tmp/orrery-locale-XXXXXX";
    assert_non_null(mkdtemp(folder));
    char command[512];
    (void)snprintf(command, sizeof command,
                   "cd %s && printf 'CHARMAP\\n<U002C> \\\\x2c\\nEND CHARMAP\\n' >map && "
                   "printf 'LC_NUMERIC\\ndecimal_point \"<U002C>\"\\nEND LC_NUMERIC\\n' | localedef -cf ./map ./comma "
                   "2>/dev/null; ls",
                   folder);
    free(output_of(command));
    setenv("LOCPATH", folder, true);
    const bool is_set = setlocale(LC_NUMERIC, "comma") != NULL;
    (void)snprintf(command, sizeof command, "rm -rv %s", folder);
    free(output_of(command));
    assert_true(is_set);
    expect_printed("1.5, tonumber('2.5'), tonumber('2,5'), ('%.1f'):format(3.5)", "1.5 2.5 nil 3.5");
    assert_string_equal(localeconv()->decimal_point, ",");
    (void)setlocale(LC_NUMERIC, "C");
}

static void what_is_left_out_says_so(void **state) {
    expect_error("return os.time()", "rules have no os");
    expect_error("io.write('x')", "rules have no io");
    expect_error("require 'socket'", "rules have no require");
    expect_error("coroutine.wrap(print)", "rules have no coroutine");
    expect_error("debug.traceback()", "rules have no debug");
    expect_error("load('return 1')", "rules have no load");
    expect_error("collectgarbage()", "rules have no collectgarbage");
    expect_error("string.dump(print)", "'dump'");
    expect_error("world.quit{}", "world has no function \"quit\"");
    expect_success("debug = true function load() return 1 end", "assert(debug and load() == 1 and other == nil)");
}

static void random_numbers_are_splitmix64_on_the_hosts_generator(void **state) {
    mock_host *host = host_with("", "math.randomseed(1234567)", "print(('%u'):format(math.random(0) - 1))");
    host->generator = 1234567;
    host_must_call(host, ON_TICK);
    host_reopen(host);
    host_must_call(host, ON_TICK);
    host_must_call(host, ON_START);
    host_must_call(host, ON_TICK);
    assert_string_equal(host_printed(host), "6457827717110365317\n3203168211198807973\n6457827717110365317\n");
    host_close(host);
}

static void random_numbers_fill_their_range_evenly(void **state) {
    expect_success(
        "",
        "local seen = {0, 0, 0, 0, 0} for _ = 1, 5000 do local n = math.random(-2, 2) + 3 seen[n] = seen[n] + 1 end "
        "for n = 1, 5 do assert(math.abs(seen[n] - 1000) < 120) end");
    expect_success(
        "", "local sum = 0 for _ = 1, 5000 do local x = math.random() assert(x >= 0 and x < 1) sum = sum + x end "
            "assert(math.abs(sum - 2500) < 80)");
    expect_printed("math.random(1), math.random(7, 7), math.type(math.random(math.mininteger, math.maxinteger))",
                   "1 7 integer");
    expect_error("math.random(2, 1)", "interval is empty");
    expect_error("math.random(1, 2, 3)", "wrong number of arguments");
    expect_error("math.randomseed()", "number expected");
}

static void the_top_level_has_no_random_numbers(void **state) {
    static const char *const tops[] = {"local x = math.random()", "math.randomseed(1)"};
    EACH(top, tops) {
        mock_host *host = host_with(*top, "", "");
        expect_fault(host, RULES_ERROR, TOP_LINE, "cannot be used at the top level");
        host_close(host);
    }
}

static void sorting_is_stable(void **state) {
    expect_success(
        "", "local t = {} for i = 1, 500 do t[i] = {key = math.random(9), i = i} end "
            "table.sort(t, function(a, b) return a.key < b.key end) "
            "for i = 2, 500 do local a, b = t[i - 1], t[i] assert(a.key < b.key or a.key == b.key and a.i < b.i) end");
}

static void sorting_keeps_every_value_whatever_the_order_does(void **state) {
    expect_success(
        "local function check(order) local t = {} for i = 1, 200 do t[i] = i end pcall(table.sort, t, order) "
        "table.sort(t) for i = 1, 201 do assert(t[i] == (i <= 200 and i or nil)) end end",
        "check(function() return true end) check(function() return math.random(2) == 1 end) "
        "check(function(a, b) assert(math.random(500) > 1) return a > b end)");
}

static void tables_are_gone_through_in_the_order_of_their_keys(void **state) {
    expect_success(
        "local function keys(...) local all = '' for k in ... do all = all .. tostring(k) .. ' ' end return all end",
        "local t = {b = 1, a = 1, [10] = 1, 1, [-1] = 1, [true] = 1, [0.5] = 1} "
        "assert(keys(pairs(t)) == '-1 1 10 a b 0.5 true ' and keys(next, t) == keys(pairs(t)))");
    expect_printed("#{1, 2, nil, 4}, rawlen{nil, 2}", "2 0");
    expect_error("pairs{[{}] = 1}", "no order");
}

static void the_collector_cannot_be_seen(void **state) {
    expect_success("", "local weak, runs = setmetatable({{}}, {__mode = 'v'}), 0 "

                       "local counted = {__gc = function() runs = runs + 1 end} "
                       "for _ = 1, 20000 do setmetatable({}, counted) end assert(weak[1] and runs == 0)");
}

static void an_open_script_is_small(void **state) {
    mock_host *host = host_with("", "", "");
    assert_in_range(host->heap, 1, 20000);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_in_lua),
        cmocka_unit_test(strings_are_cut_and_formatted_as_in_lua),
        cmocka_unit_test(lists_are_sorted_and_moved_as_in_lua),
        cmocka_unit_test(no_sign_or_payload_of_a_nan_shows),
        cmocka_unit_test(no_address_shows),
        cmocka_unit_test(what_c_libraries_differ_in_is_the_same_or_refused),
        cmocka_unit_test(the_hosts_locale_makes_no_difference),
        cmocka_unit_test(what_is_left_out_says_so),
        cmocka_unit_test(random_numbers_are_splitmix64_on_the_hosts_generator),
        cmocka_unit_test(random_numbers_fill_their_range_evenly),
        cmocka_unit_test(the_top_level_has_no_random_numbers),
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(sorting_keeps_every_value_whatever_the_order_does),
        cmocka_unit_test(tables_are_gone_through_in_the_order_of_their_keys),
        cmocka_unit_test(the_collector_cannot_be_seen),
        cmocka_unit_test(an_open_script_is_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
