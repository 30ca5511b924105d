// Gives a script `world`, `after` and `print`, each of which is a request to the host.
#include "library/library.h"

#include <lauxlib.h>
#include <string.h>

enum { PRINT_COST = 500, LINE_BYTES_MAX = 4096 };

#define TICKS_MAX (INT64_C(1) << 40)

bool rules_next_name(rules_span *list, rules_span *name) {
    const char *end = list->size > 0 ? memchr(list->bytes, ' ', list->size) : NULL;
    if (!end) return false;
    *name = (rules_span){list->bytes, (size_t)(end - list->bytes)};
    *list = (rules_span){end + 1, list->size - name->size - 1};
    return true;
}

void rules_need_world(lua_State *L, const char *what) {
    if (!script_of(L)->is_open)
        luaL_error(L, "%s cannot be used at the top level, which runs again after each load; use it in on_start", what);
}

// A call that stands as a statement keeps no answer. Nor does a `pcall` of one, if at most its first result is taken.
static bool is_answer_kept(lua_State *L) {
    const CallInfo *caller = L->ci->previous;
    const TValue *function = s2v(POINTER_OF(caller->func));
    const bool is_protected = ttislcf(function) && fvalue(function) == script_of(L)->pcall;
    return is_protected ? caller->nresults == LUA_MULTRET || caller->nresults > 1 : L->ci->nresults != 0;
}

// Raises the host's refusal as an error, which begins with `name`.
static rules_span ask(lua_State *L, uint32_t service, rules_span argument, const char *name) {
    rules_script *script = script_of(L);
    rules_charge(L, 0);
    rules_request request = {argument, .budget = script->meter.budget, .service = service,
                             .wants_answer = is_answer_kept(L)};
    script->serve(script->context, &request);
    script->meter.budget = request.budget;
    if (request.out_of_memory) rules_stop_for_memory(L);
    rules_charge(L, 0);
    if (request.refused) {
        lua_pushlstring(L, request.answer.bytes, request.answer.size);
        luaL_error(L, "%s: %s", name, lua_tostring(L, -1));
    }
    return request.answer;
}

// Its upvalues are the command's index and its name.
int rules_run_command(lua_State *L) {
    const char *name = lua_tostring(L, lua_upvalueindex(2));
    rules_need_world(L, name);
    if (lua_gettop(L) == 0) lua_newtable(L);
    if (lua_gettop(L) != 1 || !lua_istable(L, 1))
        return luaL_error(L, "%s takes one table of fields, and is called as %s{ ... }", name, name);
    rules_writer *out = &script_of(L)->out;
    rules_writer_clear(out);
    rules_encode(L, 1, name, false);
    const uint32_t service = RULES_COMMAND + (uint32_t)lua_tointeger(L, lua_upvalueindex(1));
    rules_span answer = ask(L, service, rules_written(out), name);
    if (answer.size == 0) return 0;
    rules_push(L, &answer.bytes);
    return 1;
}

static int after(lua_State *L) {
    rules_need_world(L, "after");
    const lua_Integer ticks = luaL_checkinteger(L, 1);
    luaL_argcheck(L, ticks >= 0 && ticks <= TICKS_MAX, 1, "ticks must be from 0 to 2^40");
    luaL_argcheck(L, lua_type(L, 2) == LUA_TSTRING, 2, "a timer has a name, which on_timer is called with");
    lua_settop(L, 3);
    rules_writer *out = &script_of(L)->out;
    rules_writer_clear(out);
    rules_write(out, (rules_item){RULES_INTEGER, .integer = ticks});
    rules_encode(L, 2, "the timer's name", true);
    rules_encode(L, 3, "data", true);
    ask(L, RULES_AFTER, rules_written(out), "after");
    return 0;
}

static int print(lua_State *L) {
    const int count = lua_gettop(L);
    rules_charge(L, PRINT_COST + (uint64_t)count);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count && luaL_bufflen(&line) < LINE_BYTES_MAX; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    rules_span text;
    text.bytes = lua_tolstring(L, -1, &text.size);
    if (text.size > LINE_BYTES_MAX) text.size = LINE_BYTES_MAX;
    ask(L, RULES_PRINT, text, "print");
    return 0;
}

static int refuse_unknown_command(lua_State *L) {
    return luaL_error(L, "world has no function \"%s\"; it has the commands that may be in a batch, and emit",
                      luaL_tolstring(L, 2, NULL));
}

void rules_open_services(lua_State *L, rules_span commands) {
    lua_getglobal(L, "pcall");
    script_of(L)->pcall = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    lua_register(L, "after", after);
    lua_register(L, "print", print);
    lua_newtable(L);
    rules_span name;
    for (lua_Integer index = 0; rules_next_name(&commands, &name); index++) {
        lua_pushlstring(L, name.bytes, name.size);
        lua_pushinteger(L, index);
        lua_pushfstring(L, "world.%s", lua_tostring(L, -2));
        lua_pushcclosure(L, rules_run_command, 2);
        lua_settable(L, -3);
    }
    lua_newtable(L);
    lua_pushcfunction(L, refuse_unknown_command);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setglobal(L, "world");
}
