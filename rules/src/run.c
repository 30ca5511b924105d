// Calls one of a script's handlers.
#include "protected.h"
#include "script/script.h"

#include <lauxlib.h>
#include <string.h>

enum {
    CALL_COST = 20,
    RELOADED_BYTES_PER_UNIT = 8,
    GARBAGE_MAX = 256 << 10, // A world may sleep after any call, so more garbage than this is collected at once.
};

typedef struct job {
    const rules_call *call;
    int defined_line; ///< The line on which the handler begins.
    bool changed;     ///< Whether `out` holds another state.
} job;

// Whether Lua's tables are at hand or must be made again depends on earlier calls, so this is not charged.
static void set_globals(lua_State *L, const rules_call *call) {
    rules_script *self = script_of(L);
    if (call->state.size > 0) {
        rules_writer_clear(&self->state);
        rules_append(&self->state, call->state);
        if (self->state.failed) rules_stop_for_memory(L);
        self->state_is_dirty = true;
    }
    lua_pushglobaltable(L);
    if (self->state_is_dirty) {
        push_value(L, &self->state_name);
        rules_push_state(L, &(const char *){self->state.bytes});
        lua_rawset(L, -3);
        self->state_is_dirty = false;
    }
    if (call->inputs.size > 0) {
        lua_pushliteral(L, "inputs");
        rules_push_sealed(L, &(const char *){call->inputs.bytes}, "inputs");
        lua_rawset(L, -3);
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, KEPT_TICK_NAME);
    lua_pushinteger(L, (lua_Integer)call->tick);
    lua_rawset(L, -3);
    lua_settop(L, 0);
}

static int call_protected(lua_State *L) {
    job *work = lua_touserdata(L, 1);
    const rules_call *call = work->call;
    rules_script *self = script_of(L);
    set_globals(L, call);

    const int64_t stored = (int64_t)self->state.size;
    rules_meter_start(&self->meter, call->budget - CALL_COST, call->memory > stored ? call->memory - stored : 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, KEPT_HANDLERS + call->handler);
    if (ttisLclosure(stack_value(L, 1))) work->defined_line = clLvalue(stack_value(L, 1))->p->linedefined;
    for (const char *at = call->arguments.bytes;
         call->arguments.size > 0 && at < call->arguments.bytes + call->arguments.size;)
        rules_push(L, &at);
    lua_call(L, lua_gettop(L) - 1, 0);
    rules_charge(L, 0);
    if (!self->state_is_dirty) return 0;

    // What the call made has become garbage or state by now. A state that is too large may still shrink.
    const int64_t most = call->memory > stored ? call->memory : stored;
    self->meter.memory = most;
    rules_encode_state(L);
    self->meter.memory = most;
    if ((int64_t)self->out.size > most) rules_charge_memory(L, self->out.size);
    work->changed = rules_compare_spans(rules_written(&self->out), rules_written(&self->state)) != 0;
    self->state_is_dirty = false;
    return 0;
}

static void collect_if_large(rules_script *self) {
    if (self->meter.heap < 2 * self->settled_heap + GARBAGE_MAX) return;
    lua_gc(self->meter.L, LUA_GCCOLLECT);
    self->settled_heap = self->meter.heap;
}

void rules_run(rules_script *self, const rules_call *call, rules_result *result) {
    rules_meter *meter = &self->meter;
    self->generator = call->generator;
    self->serve = call->serve;
    self->context = call->context;
    self->state_line = 0;
    self->call++;
    rules_meter_start(meter, INT64_MAX, INT64_MAX);
    job work = {.call = call};
    result->state = (rules_span){0};
    result->fault.kind = RULES_OK;
    if (rules_run_protected(meter->L, call_protected, &work)) {
        result->budget = meter->budget;
    } else {
        result->fault = meter->fault;
        if (result->fault.line == 0) result->fault.line = work.defined_line;
        const int64_t reloading = self->state_is_dirty ? (int64_t)(self->state.size / RELOADED_BYTES_PER_UNIT) : 0;
        const int64_t left = meter->budget_left < call->budget ? meter->budget_left : call->budget;
        result->budget = left > reloading ? left - reloading : 0;
    }
    if (work.changed) {
        const rules_writer old = self->state;
        self->state = self->out;
        self->out = old;
        result->state = rules_written(&self->state);
    }
    rules_writer_clear(&self->out);
    rules_writer_clear(&self->entries);
    collect_if_large(self);
    result->generator = self->generator;
    result->heap = meter->heap + self->state.capacity;
}
