// Makes a script: compiles it, runs its top level, and seals what that leaves.
#include "library/library.h"
#include "protected.h"
#include "script/guard.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

typedef struct opening {
    const rules_def *def;
    rules_opened *opened;
} opening;

// ---- The globals that are not there

static void refuse_if_reserved(lua_State *L, int key) {
    static const char *const reserved[] = {"state", "inputs", "tick"};
    for (size_t i = 0; lua_type(L, key) == LUA_TSTRING && i < sizeof reserved / sizeof *reserved; i++) {
        if (strcmp(lua_tostring(L, key), reserved[i]) == 0) rules_need_world(L, reserved[i]);
    }
}

static int get_global(lua_State *L) {
    refuse_if_reserved(L, 2);
    if (lua_type(L, 2) == LUA_TSTRING) rules_refuse_if_left_out(L, lua_tostring(L, 2));
    return 0;
}

static int set_global(lua_State *L) {
    refuse_if_reserved(L, 2);
    return rules_raw_set(L);
}

// ---- The top level

// A first line that begins with # is for the shell. Its end stays, so that the others keep their numbers.
static rules_span without_shebang(rules_span source) {
    while (source.size > 0 && source.bytes[0] == '#') {
        const char *end = memchr(source.bytes, '\n', source.size);
        source = end ? (rules_span){end, source.size - (size_t)(end - source.bytes)} : (rules_span){"", 0};
    }
    return source;
}

static void run_top_level(lua_State *L, rules_span source) {
    static const luaL_Reg watchers[] = {{"__index", get_global}, {"__newindex", set_global}, {NULL, NULL}};
    lua_pushglobaltable(L);
    lua_newtable(L);
    luaL_setfuncs(L, watchers, 0);
    lua_setmetatable(L, -2);

    source = without_shebang(source);
    if (luaL_loadbufferx(L, source.bytes, source.size, "=" CHUNK_NAME, "t") != LUA_OK) lua_error(L);
    lua_call(L, 0, 0);
    rules_charge(L, 0);
    lua_settop(L, 0);
}

static int push_global(lua_State *L, rules_span name) {
    lua_pushglobaltable(L);
    lua_pushlstring(L, name.bytes, name.size);
    const int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type;
}

static uint32_t keep_handlers(lua_State *L, rules_span names) {
    uint32_t defined = 0;
    rules_span name;
    for (int i = 0; rules_next_name(&names, &name); i++) {
        const int type = push_global(L, name);
        if (type != LUA_TNIL && type != LUA_TFUNCTION)
            luaL_error(L, "%s must be a function", lua_pushlstring(L, name.bytes, name.size));
        if (type == LUA_TFUNCTION) defined |= 1U << i;
        lua_rawseti(L, LUA_REGISTRYINDEX, KEPT_HANDLERS + i);
    }
    return defined;
}

static int open_protected(lua_State *L) {
    const opening *job = lua_touserdata(L, 1);
    rules_script *self = script_of(L);
    lua_pushglobaltable(L);
    self->globals = hvalue(stack_value(L, 2));
    lua_pushliteral(L, "state");
    self->state_name = *stack_value(L, 3);
    lua_rawseti(L, LUA_REGISTRYINDEX, KEPT_STATE_NAME);
    lua_pushliteral(L, "tick");
    lua_rawseti(L, LUA_REGISTRYINDEX, KEPT_TICK_NAME);
    rules_open_vectors(L);
    rules_open_base(L);
    rules_open_libraries(L);
    rules_open_services(L, job->def->commands);

    rules_meter_start(&self->meter, RULES_OPEN_BUDGET, RULES_OPEN_MEMORY);
    run_top_level(L, job->def->source);
    job->opened->handlers = keep_handlers(L, job->def->handlers);
    push_global(L, (rules_span){"INPUT", strlen("INPUT")});
    rules_encode(L, 1, "INPUT", true);
    rules_seal(L);
    self->is_open = true;
    return 0;
}

rules_script *rules_open(const rules_def *def, rules_opened *opened) {
    *opened = (rules_opened){.fault = {RULES_OUT_OF_MEMORY, 0, "memory ran out"}};
    rules_script *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (rules_script){.serve = def->serve, .context = def->context};
    rules_meter_start(&self->meter, INT64_MAX, INT64_MAX);
    lua_State *L = self->meter.L = lua_newstate(rules_allocate, &self->meter);
    // Any hook makes Lua stop before each instruction, and there vm_hooks.h counts it.
    if (L) L->hookmask = LUA_MASKCOUNT;
    const bool is_open = L && rules_run_protected(L, open_protected, &(opening){def, opened});
    if (L) opened->fault = self->meter.fault;
    if (!is_open) {
        rules_close(self);
        return NULL;
    }
    lua_gc(L, LUA_GCCOLLECT);
    opened->heap = self->settled_heap = self->meter.heap;
    opened->input = rules_written(&self->out);
    return self;
}

void rules_close(rules_script *self) {
    if (!self) return;
    if (self->meter.L) lua_close(self->meter.L);
    free(self->state.bytes);
    free(self->out.bytes);
    free(self->entries.bytes);
    free(self);
}
