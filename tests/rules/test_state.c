// Stores `state`, and reads it again.
#include "mock_host.h"

#define TOP "LEVEL = {coins = {1, 2}}"

// The check holds both in the script that wrote, and in one that has only the bytes.
static void expect_kept(const char *start, const char *check) {
    mock_host *host = host_with(TOP, start, check);
    host_must_call(host, ON_START);
    host_must_call(host, ON_TICK);
    host_reopen(host);
    host_must_call(host, ON_TICK);
    host_close(host);
}

static void values_and_keys_keep_their_types(void **state) {
    expect_kept(
        "state = {1, 1.0, -0.0, math.mininteger, 5e-324, false, 'a\\0b'}",
        "assert(math.type(state[1]) == 'integer' and math.type(state[2]) == 'float' and 1 / state[3] < 0) "
        "assert(state[4] == math.mininteger and state[5] == 5e-324 and state[6] == false and state[7] == 'a\\0b')");
    expect_kept(
        "state[1] = 'a' state['1'] = 'b' state[3.0] = 'c' state[-1] = 'd' state[''] = {}",
        "assert(state[1] .. state['1'] .. state[3] .. state[-1] == 'abcd' and #state == 1 and next(state['']) == nil)");
}

static void a_vector_stays_a_vector(void **state) {
    expect_kept("state.at = world.locate().pos state.at.y = 5",
                "assert(state.at.x == 3 and state.at[2] == 5 and #state.at == 2)");
}

static void a_constant_or_an_input_is_stored_as_a_copy(void **state) {
    expect_kept("state.a, state.b, state.input = LEVEL, LEVEL, inputs.ann",
                "state.a.coins[1] = 9 state.input.x = 9 assert(state.b.coins[1] == 1 and LEVEL.coins[1] == 1 and "
                "inputs.ann.x == 1)");
}

static void a_table_may_move(void **state) {
    expect_kept("state.a, state.b = {{1}}, {}",
                "state.a, state.b = state.b, state.a state = {inner = state} state = state.inner "
                "assert((state.a[1] or state.b[1])[1] == 1)");
}

static void the_bytes_do_not_depend_on_how_state_was_built(void **state) {
    mock_host *one = host_with("", "", "state = {1, 2, a = 1, b = 2, [9] = 3}");
    mock_host *other = host_with("", "",
                                 "for i = 99, 1, -1 do state[i] = i end state.b, state.a = 2, 1 "
                                 "for i = 3, 99 do state[i] = nil end state[9] = 3");
    host_must_call(one, ON_TICK);
    host_must_call(other, ON_TICK);
    assert_true(same_bytes(&one->state, &other->state));
    host_close(one);
    host_close(other);
}

static void what_cannot_be_stored_is_named_with_its_line_and_undone(void **state) {
    static const struct {
        const char *body, *words;
    } cases[] = {
        {"state.b = state.a", "state.b is a table that is elsewhere in state too"},
        {"state.A = state.a.list", "is a table that is elsewhere in state too"},
        {"local t = {} state.b = {t, t}", "state.b[2] is a table that is elsewhere"},
        {"state.a.list[2] = state", "state.a.list[2] is a table that is elsewhere"},
        {"local t = {} t.t = t state.b = t", "state.b.t is a table that is elsewhere"},
        {"setmetatable(state.a, {})", "state.a has a metatable"},
        {"state.b = {setmetatable({}, {})}", "state.b[1] has a metatable"},
        {"state.a.f = print", "state.a.f is a function"},
        {"state.a.list[1] = 0 / 0", "state.a.list[1] is not a finite number"},
        {"state.b = {far = math.huge}", "state.b.far is not a finite number"},
        {"state.a[0.5] = 1", "has a key that is neither"},
        {"state[true] = 1", "has a key that is neither"},
        {"state = nil", "state must stay a table"},
        {"state = 1", "state must stay a table"},
        {"for _ = 1, 100 do state = {state} end", "nested too deep"},
        {"state.a.list[1] = 2 error('no')", "no"},
        {"state.a = nil world.refuse{}", "world.refuse: not today"},
    };
    EACH(each, cases) {
        mock_host *host =
            host_with("",
                      "if tick == 0 then state.a = {list = {1}} end "
                      "assert(next(state, 'a') == nil and next(state.a) == 'list' and state.a.list[1] == 1)",
                      each->body);
        host_must_call(host, ON_START);
        host_call(host, ON_TICK);
        expect_fault(host, RULES_ERROR, BODY_LINE, each->words);
        host_must_call(host, ON_START);
        host_close(host);
    }
}

static void a_small_write_to_a_large_state_is_cheap(void **state) {
    mock_host *host = host_with("", "state.map = {} for i = 1, 10000 do state.map[i] = i end", "state.n = tick");
    host_must_call(host, ON_START);
    host_must_call(host, ON_TICK);
    assert_in_range(host->spent, 1, 500);
    host_close(host);
}

static void a_table_that_was_emptied_gives_its_memory_back(void **state) {
    mock_host *host =
        host_with("", "for i = 1, 20000 do state[-i] = true end", "for k in pairs(state) do state[k] = nil end");
    host_must_call(host, ON_START);
    const size_t full = host->heap;
    host_must_call(host, ON_TICK);
    assert_in_range(host->heap, 1, full / 2);
    host_close(host);
}

static void only_what_a_script_could_have_stored_is_read(void **state) {
    mock_host *host = host_with("", "", "state = {true, a = 'x', b = 1.5}");
    host_must_call(host, ON_TICK);
    const rules_span good = rules_written(&host->state);
    for (size_t size = 0; size < good.size; size++)
        assert_int_equal(rules_measure_stored((rules_span){good.bytes, size}), 0);

    static const struct {
        size_t at;
        char byte;
    } faults[] = {{0, RULES_VECTOR + 1}, {9, RULES_NIL}, {15, 'b'}, {15, 'c'}, {16, 'x'}, {39, 0x7F}};
    EACH(fault, faults) {
        const char kept = good.bytes[fault->at];
        host->state.bytes[fault->at] = fault->byte;
        assert_int_equal(rules_measure_stored(good), 0);
        host->state.bytes[fault->at] = kept;
    }
    assert_int_equal(rules_measure_stored(good), 40);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_keys_keep_their_types),
        cmocka_unit_test(a_vector_stays_a_vector),
        cmocka_unit_test(a_constant_or_an_input_is_stored_as_a_copy),
        cmocka_unit_test(a_table_may_move),
        cmocka_unit_test(the_bytes_do_not_depend_on_how_state_was_built),
        cmocka_unit_test(what_cannot_be_stored_is_named_with_its_line_and_undone),
        cmocka_unit_test(a_small_write_to_a_large_state_is_cheap),
        cmocka_unit_test(a_table_that_was_emptied_gives_its_memory_back),
        cmocka_unit_test(only_what_a_script_could_have_stored_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
