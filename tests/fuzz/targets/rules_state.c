// The reader of the rules' stored state: what it accepts becomes Lua's tables, and those become the same bytes again.
#include "fuzz.h"

#include <rules/rules.h>

#include <string.h>

enum { TOUCH, SOW };

// Writing each entry makes the sandbox store it afresh.
static const char source[] =
    "local function rewrite(t)\n"
    "  for key, value in pairs(t) do t[key] = value if type(value) == 'table' then rewrite(value) end end\n"
    "end\n"
    "function touch() rewrite(state) end\n"
    "function sow() state = { 1, 2.5, 'three', { true, { false } }, [-7] = {}, [9] = 0, a = { b = '' }, ab = 1 } end\n";

static const char empty_table[1 + 2 * sizeof(uint32_t)] = {RULES_TABLE};

static rules_script *open_script(void) {
    static const char handlers[] = "touch sow ";
    rules_opened opened;
    rules_script *script =
        rules_open(&(rules_def){{source, strlen(source)}, .handlers = {handlers, strlen(handlers)}}, &opened);
    REQUIRE(script);
    return script;
}

// @return The new state, which is empty if it has not changed.
static rules_span run(rules_script *script, uint32_t handler, rules_span state) {
    const rules_call call = {.state = state,
                             .inputs = {empty_table, sizeof empty_table},
                             .budget = INT32_MAX,
                             .memory = INT32_MAX,
                             .handler = handler};
    rules_result result;
    rules_run(script, &call, &result);
    REQUIRE(result.fault.kind == RULES_OK);
    return result.state;
}

void fuzz_try(span input) {
    const rules_span state = {input.bytes, rules_measure_stored((rules_span){input.bytes, input.size})};
    REQUIRE(state.size <= input.size);
    if (state.size == 0 || !rules_is_table((rules_tag)state.bytes[0])) return;
    rules_script *script = open_script();
    REQUIRE(run(script, TOUCH, state).size == 0);
    REQUIRE(run(script, TOUCH, (rules_span){0}).size == 0);
    rules_close(script);
}

void fuzz_sow(void) {
    rules_script *script = open_script();
    const rules_span state = run(script, SOW, (rules_span){empty_table, sizeof empty_table});
    fuzz_seed((span){state.bytes, state.size});
    rules_close(script);
}
