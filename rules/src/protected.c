#include "protected.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS_MAX = 4, LEVELS_MAX = 20 };

// Passes the place that Lua puts before a message. @return Its line, or 0.
static int take_line(const char **message) {
    static const char prefix[] = CHUNK_NAME ":";
    if (strncmp(*message, prefix, sizeof prefix - 1) != 0) return 0;
    char *end;
    const long long line = strtoll(*message + sizeof prefix - 1, &end, 10);
    if (line <= 0 || line > INT32_MAX || strncmp(end, ": ", 2) != 0) return 0;
    *message = end + 2;
    return (int)line;
}

static void list_callers(lua_State *L, int blamed, char *text, size_t capacity) {
    int count = 0;
    size_t size = 0;
    lua_Debug frame;
    for (int level = 0; level < LEVELS_MAX && count < CALLERS_MAX && lua_getstack(L, level, &frame); level++) {
        if (!lua_getinfo(L, "l", &frame) || frame.currentline <= 0 || frame.currentline == blamed) continue;
        blamed = frame.currentline;
        size += (size_t)snprintf(text + size, capacity - size, count++ == 0 ? " (called from line %d" : ", from %d",
                                 blamed);
    }
    (void)snprintf(text + size, capacity - size, "%s", count > 0 ? ")" : "");
}

// Lua calls this where an error was raised, while the lines of its callers are still known.
static int note_error(lua_State *L) {
    const char *message = lua_isstring(L, -1) ? lua_tostring(L, -1) : "error was called with no message";
    const int named = take_line(&message);
    const int line = named != 0 ? named : rules_current_line(L);
    char callers[96];
    list_callers(L, line, callers, sizeof callers);
    rules_note_fault(rules_meter_of(L), RULES_ERROR, line, "%s%s", message, callers);
    return 1;
}

bool rules_run_protected(lua_State *L, lua_CFunction function, void *context) {
    rules_meter *meter = rules_meter_of(L);
    const locale_t hosts_locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    lua_pushcfunction(L, note_error);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, context);
    if (lua_pcall(L, 1, 0, 1) != LUA_OK) {
        rules_note_fault(meter, RULES_ERROR, 0, "%s",
                         lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "the script failed");
    }
    lua_settop(L, 0);
    rules_free_buffers(meter);
    freelocale(uselocale(hosts_locale));
    return meter->fault.kind == RULES_OK;
}
