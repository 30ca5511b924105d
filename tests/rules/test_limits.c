// Tries each way to run long or take memory.
#include "mock_host.h"

// These are at hand in every case. BIG has 100,000 bytes, and LIST 10,000 values.
#define CONSTANTS                                                                                                      \
    "local BIG, TWIN, LIST, CHAIN = ('a'):rep(1e5), ('a'):rep(1e5), {}, {} for i = 1, 1e4 do LIST[i] = -i end "        \
    "for i = 1, 1000 do CHAIN = setmetatable({}, {__index = CHAIN, __newindex = CHAIN}) end "                          \
    "local function spin() while true do end end "

// A fault is at its line, and leaves the script as it was.
static void expect_limit(const char *body, rules_fault_kind kind, const char *words) {
    char whole[1024];
    (void)snprintf(whole, sizeof whole, "state.begun = true %s", body);
    mock_host *host = host_with(CONSTANTS, "assert(next(state) == nil)", whole);
    for (int i = 0; i < 2; i++) {
        host_call(host, ON_TICK);
        expect_fault(host, kind, strstr(body, "spin") ? TOP_LINE : BODY_LINE, words);
        host_must_call(host, ON_START);
    }
    host_close(host);
}

static void what_would_never_end_runs_past_the_budget(void **state) {
    static const char *const bodies[] = {
        "while true do end",
        "::again:: goto again",
        "for i = 1, math.huge do end",
        "for _ in math.abs, 1 do end",
        "local function f() return f() end f()",
        "string.find(('a'):rep(200), 'a*a*a*a*a*a*a*b')",
        "string.match(('a'):rep(200), '.-.-.-.-.-.-.-b')",
        "string.gsub(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60), '')",
        "for _ in BIG:gmatch('(.*)%1b') do end",
        "BIG:find('%bab')",
        "BIG:find(('a'):rep(5e4) .. 'b', 1, true)",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "table.concat(setmetatable({}, {__index = rawlen}), '', 1, 1 << 60)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 24 end}))",
    };
    EACH(body, bodies) expect_limit(*body, RULES_OVER_BUDGET, "budget");
}

static void nothing_catches_the_end_of_the_budget(void **state) {
    static const char *const bodies[] = {
        "while true do pcall(spin) end",
        "return pcall(spin)",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin)",
        "local guard <close> = setmetatable({}, {__close = spin}) spin()",
        "local guard <close> = setmetatable({}, {__close = spin})",
        "table.sort({spin, spin, spin}, pcall)",
        "BIG:gsub('.', function() pcall(spin) end)",
        "tostring(setmetatable({}, {__tostring = spin}))",
    };
    EACH(body, bodies) expect_limit(*body, RULES_OVER_BUDGET, "budget");
}

static void what_is_too_large_runs_past_the_memory(void **state) {
    static const char *const bodies[] = {
        "local s = ('x'):rep(1e9)",
        "local s = ('x'):rep(math.maxinteger, 'y')",
        "pcall(string.rep, 'x', 1 << 40)",
        "local s = 'x' while true do s = s .. s end",
        "while true do pcall(function() return BIG .. BIG end) end",
        "local t = {} for i = 1, 1e9 do t[i] = i end",
        "local t while true do t = {t} end",
        "local f while true do local g = f f = function() return g end end",
        "BIG:gsub('.', BIG)",
        "table.concat(LIST, BIG)",
        "string.pack('c2000000000', '')",
        "local function nest() ('ab'):gsub('.', function(c) return c == 'a' and BIG or nest() end) end nest()",
        "local t = {} for i = 1, 100 do t[i] = BIG end world.echo(t)",
    };
    EACH(body, bodies) expect_limit(*body, RULES_OVER_MEMORY, "memory");
}

static void deep_recursion_is_an_error(void **state) {
    expect_limit("local function f() f() end f()", RULES_ERROR, "stack overflow");
    expect_limit("local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) return t.x", RULES_ERROR,
                 "stack overflow");
    expect_limit("local function f() ('a'):gsub('a', f) end f()", RULES_ERROR, "stack overflow");
    expect_limit("local t = {} setmetatable(t, {__index = t}) return t.x", RULES_ERROR, "chain too long");
    expect_limit("local t = {} setmetatable(t, {__call = t}) t()", RULES_ERROR, "attempt to call");
    expect_limit("BIG:byte(1, -1)", RULES_ERROR, "too long");
    expect_limit("table.unpack({}, 1, 1e6)", RULES_ERROR, "too many results");
    expect_limit("BIG:match(('a?'):rep(300))", RULES_ERROR, "too complex");
    expect_limit("local t = {} t.t = t world.echo(t)", RULES_ERROR, "within itself");
    expect_limit("return {[BIG] = 1}", RULES_ERROR, "a key may have");
}

static void work_in_one_instruction_is_charged_by_its_size(void **state) {
    static const struct {
        const char *body;
        int64_t least;
    } cases[] = {
        {"return BIG .. 'x'", 1500},
        {"return BIG == TWIN", 1500},
        {"return BIG < TWIN", 1500},
        {"local s = ('a\\0'):rep(1e4) return s < s", 10000},
        {"return BIG:sub(2)", 1500},
        {"return BIG:upper()", 6000},
        {"return BIG:reverse()", 6000},
        {"return BIG:byte(1, 4e4)", 10000},
        {"return BIG:find('b', 1, true)", 10000},
        {"return ('a'):find(BIG)", 10000},
        {"return ('a'):find('[' .. BIG .. ']')", 10000},
        {"return ('a'):gsub('(b?)', ('%1'):rep(1e4))", 20000},
        {"return ('%.1s'):format(BIG)", 1500},
        {"return ('%q'):format(('\\1'):rep(1e4))", 30000},
        {"return ('%.99f'):format(1e308)", 500},
        {"pcall(string.format, BIG .. '%d')", 6000},
        {"pcall(table.concat, {BIG, {}})", 6000},
        {"pcall(string.unpack, 'z', BIG)", 1500},
        {"return string.packsize((' '):rep(1e4))", 10000},
        {"return tonumber(BIG, 36)", 10000},
        {"return tonumber(BIG)", 10000},
        {"pcall(math.abs, BIG)", 10000},
        {"return utf8.len(BIG)", 6000},
        {"return utf8.offset(BIG, 9e4)", 6000},
        {"return utf8.char(BIG:byte(1, 1e4))", 20000},
        {"return table.concat(LIST)", 30000},
        {"table.unpack(LIST)", 10000},
        {"select(1, select(1, select(1, select(1, table.unpack(LIST)))))", 20000},
        {"table.sort(table.move(LIST, 1, 1e4, 1, {}))", 150000},
        {"next(LIST)", 2500},
        {"pairs(LIST)", 20000},
        {"return CHAIN.x", 1000},
        {"local x = 1e308 return x % 1e-308", 250},
        {"local function f(n) if n > 0 then f(n - 1) else for _ = 1, 100 do pcall(error) end end end f(1000)", 100000},
    };
    EACH(each, cases) {
        mock_host *host = host_with(CONSTANTS, "", each->body);
        host_must_call(host, ON_TICK);
        if (host->spent < each->least) fail_msg("%s costs only %lld", each->body, (long long)host->spent);
        host_close(host);
    }
    expect_printed("(''):rep(math.maxinteger) == ''", "true");
}

static mock_host *open_repeated(const char *first, const char *repeated, int count, const char *last) {
    rules_writer source = {0};
    rules_append(&source, (rules_span){first, strlen(first)});
    while (count-- > 0) rules_append(&source, (rules_span){repeated, strlen(repeated)});
    rules_append(&source, (rules_span){last, strlen(last) + 1});
    mock_host *host = host_open(source.bytes);
    free(source.bytes);
    return host;
}

static void the_top_level_and_the_compiler_have_limits_too(void **state) {
    mock_host *host = host_open("\nwhile true do end");
    expect_fault(host, RULES_OVER_BUDGET, 2, "budget");
    host_close(host);
    host = host_open("\nlocal s = ('x'):rep(1e8)");
    expect_fault(host, RULES_OVER_MEMORY, 2, "memory");
    host_close(host);
    host = open_repeated("x = a", " or a", 200000, "");
    expect_fault(host, RULES_OVER_BUDGET, 0, "budget");
    host_close(host);
    host = open_repeated("x = ", "(", 1000, "");
    assert_int_equal(host->fault.kind, RULES_ERROR);
    host_close(host);
    host = open_repeated("local a = {} a.a = a x = a", ".a", 100000, ".b.c"); // Lua would name `b` by recursion.
    assert_int_not_equal(host->fault.kind, RULES_OK);
    host_close(host);
}

static void the_budget_is_exact(void **state) {
    mock_host *host = host_with("", "", "state.s = ('%5.1f'):format(tick * 0 + 2):rep(99):gsub('%s', '')");
    host_must_call(host, ON_TICK);
    host_must_call(host, ON_TICK);
    host->budget = host->spent;
    host_must_call(host, ON_TICK);
    host->budget--;
    assert_false(host_call(host, ON_TICK));
    assert_int_equal(host->fault.kind, RULES_OVER_BUDGET);
    host_close(host);
}

static void state_counts_as_memory_and_may_shrink_when_too_large(void **state) {
    mock_host *host = host_with("", "state[1] = nil", "state[#state + 1] = ('x'):rep(1000)");
    host->memory = 20000;
    int calls = 0;
    while (host_call(host, ON_TICK)) calls++;
    expect_fault(host, RULES_OVER_MEMORY, BODY_LINE, "memory");
    assert_in_range(calls, 17, 19);
    host->memory = 100;
    host_must_call(host, ON_START);
    host_close(host);
}

static void garbage_does_not_stay_after_a_call(void **state) {
    mock_host *host = host_with("", "", "local t = {} for i = 1, 2e4 do t[i] = {} end");
    host_must_call(host, ON_TICK);
    assert_in_range(host->heap, 1, 50000);
    host_close(host);
}

// Closing a buffer takes one more call, which fails at the greatest depth. ASan would find the leak.
static void no_buffer_is_lost_when_the_stack_is_full(void **state) {
    mock_host *host = host_with("", "", "local function f() pcall(string.rep, 'x', 1000) pcall(f) end f()");
    host_must_call(host, ON_TICK);
    const int64_t first = host->spent;
    host_must_call(host, ON_TICK);
    assert_int_equal(host->spent, first);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_would_never_end_runs_past_the_budget),
        cmocka_unit_test(nothing_catches_the_end_of_the_budget),
        cmocka_unit_test(what_is_too_large_runs_past_the_memory),
        cmocka_unit_test(deep_recursion_is_an_error),
        cmocka_unit_test(work_in_one_instruction_is_charged_by_its_size),
        cmocka_unit_test(the_top_level_and_the_compiler_have_limits_too),
        cmocka_unit_test(the_budget_is_exact),
        cmocka_unit_test(state_counts_as_memory_and_may_shrink_when_too_large),
        cmocka_unit_test(garbage_does_not_stay_after_a_call),
        cmocka_unit_test(no_buffer_is_lost_when_the_stack_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
