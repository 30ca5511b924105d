// Tries each way to keep something outside `state`.
#include "mock_host.h"

#define TOP                                                                                                            \
    "local count, hidden = 0, {n = 0} LEVEL = {coins = {{x = 1}, {x = 2}}, order = {3, 1, 2}} "                        \
    "OBJECT = setmetatable({}, {__index = {n = 0}}) PROXY = setmetatable({}, {__newindex = hidden}) "                  \
    "do local calls = 0 function counter() calls = calls + 1 end function peek() return calls end end"

// This finds any trace of the writes below.
#define UNCHANGED                                                                                                      \
    "assert(count == 0 and hidden.n == 0 and peek() == 0 and score == nil and math.pi > 3 and string.mine == nil) "    \
    "assert(#LEVEL.coins == 2 and LEVEL.coins[2].x == 2 and table.concat(LEVEL.order) == '312' and OBJECT.n == 0) "    \
    "assert(getmetatable(LEVEL) == nil and inputs.ann.x == 1 and world.echo{1}[1] == 1 and ('a'):len() == 1) "         \
    "assert(type(on_tick) == 'function' and tick > 0 and next(state) == nil)"

static void each_write_is_refused_by_name_and_leaves_nothing(void **state) {
    static const struct {
        const char *body, *name;
    } cases[] = {
        {"score = 1", "the global score "},
        {"_G.score = 1", "the global score "},
        {"rawset(_G, 'score', 1)", "the global score "},
        {"LEVEL = nil", "the global LEVEL "},
        {"function on_tick() end", "the global on_tick "},
        {"tick = 0", "the global tick "},
        {"inputs = {}", "the global inputs "},
        {"count = count + 1", "the upvalue count "},
        {"(function() count = 1 end)()", "the upvalue count "},
        {"_ENV = {}", "the upvalue _ENV "},
        {"hidden.n = 1", "hidden.n "},
        {"PROXY.n = 1", "hidden.n "},
        {"LEVEL.coins[2].x = 5", "LEVEL.coins[2].x "},
        {"LEVEL.coins[2] = nil", "LEVEL.coins[2] "},
        {"rawset(LEVEL.coins, 3, {})", "LEVEL.coins[3] "},
        {"table.insert(LEVEL.coins, {})", "LEVEL.coins[3] "},
        {"table.remove(LEVEL.coins)", "LEVEL.coins[2] "},
        {"table.sort(LEVEL.order)", "LEVEL.order[1] "},
        {"table.move({9}, 1, 1, 1, LEVEL.order)", "LEVEL.order[1] "},
        {"setmetatable(LEVEL, {})", "the metatable of LEVEL "},
        {"setmetatable(_G, nil)", "the metatable of _G "},
        {"getmetatable(OBJECT).__index.n = 1", "OBJECT<metatable>.__index.n "},
        {"math.pi = 3", "math.pi "},
        {"string.mine = 1", "string.mine "},
        {"getmetatable('').__index = {}", "getmetatable(\"\").__index "},
        {"world.echo = nil", "world.echo "},
        {"inputs.ann.x = 2", "inputs.ann.x "},
        {"pcall(function() score = 1 end)", "the global score "},
        {"state.level = LEVEL state.level.coins = nil", "LEVEL.coins "},
    };
    EACH(each, cases) {
        mock_host *host = host_with(TOP, UNCHANGED, each->body);
        host_call(host, ON_TICK);
        expect_fault(host, RULES_ERROR, BODY_LINE, each->name);
        expect_fault(host, RULES_ERROR, BODY_LINE, "cannot be changed");
        host_must_call(host, ON_START);
        host_close(host);
    }
}

static void a_closure_cannot_count(void **state) {
    mock_host *host = host_with(TOP, UNCHANGED, "counter()");
    host_call(host, ON_TICK);
    expect_fault(host, RULES_ERROR, TOP_LINE, "the upvalue calls ");
    host_must_call(host, ON_START);
    host_close(host);
}

static void the_top_level_cannot_keep_an_iterator_or_use_the_world(void **state) {
    static const struct {
        const char *top, *words;
        int line;
    } cases[] = {
        {"WORDS = {next = ('a b'):gmatch('%a')}", "WORDS.next holds an iterator", 0},
        {"local each = pairs{1, 2} function f() return each() end", "each holds an iterator", 0},
        {"state = {}", "state cannot be used at the top level", TOP_LINE},
        {"local now = tick", "tick cannot be used at the top level", TOP_LINE},
        {"world.echo{}", "world.echo cannot be used at the top level", TOP_LINE},
        {"after(1, 'x')", "after cannot be used at the top level", TOP_LINE},
    };
    EACH(each, cases) {
        mock_host *host = host_with(each->top, "", "");
        assert_null(host->script);
        expect_fault(host, RULES_ERROR, each->line, each->words);
        host_close(host);
    }
}

static void what_a_call_makes_may_change_freely(void **state) {
    mock_host *host =
        host_with(TOP, UNCHANGED,
                  "local n, t = 0, setmetatable({}, getmetatable(OBJECT)) local function add() n = n + 1 end "
                  "add() t.n = t.n + n local reply = world.locate() reply.pos.x = t.n assert(reply.pos[1] == 1)");
    host_must_call(host, ON_TICK);
    host_must_call(host, ON_START);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_write_is_refused_by_name_and_leaves_nothing),
        cmocka_unit_test(a_closure_cannot_count),
        cmocka_unit_test(the_top_level_cannot_keep_an_iterator_or_use_the_world),
        cmocka_unit_test(what_a_call_makes_may_change_freely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
