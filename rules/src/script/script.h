/// This is all that the sandbox keeps for one script.
#ifndef ORRERY_RULES_SCRIPT_H
#define ORRERY_RULES_SCRIPT_H

#include "meter/meter.h"

/// The registry keeps these from being collected. The handlers follow them.
enum { KEPT_STATE_NAME = LUA_RIDX_LAST + 8, KEPT_TICK_NAME, KEPT_VECTOR_METATABLE, KEPT_HANDLERS };

struct rules_script {
    rules_meter meter; ///< It comes first, since Lua knows only its address.
    Table *globals, *vector_metatable;
    lua_CFunction pcall;
    TValue state_name;
    bool is_open; ///< Whether its top level has ended.
    uint64_t generator;
    rules_server *serve;
    void *context;

    rules_writer state;  ///< It is stored here as the last good call left it.
    bool state_is_dirty; ///< Whether Lua's tables may differ from that.
    int state_line;      ///< The line that last assigned the global itself.
    uint32_t visit;      ///< How many times it has been stored.
    uint32_t call;       ///< How many calls there have been.

    rules_writer out;     ///< The value that is being encoded.
    rules_writer entries; ///< A stack of table_entry, for the tables that are being gone through.
    size_t settled_heap;  ///< The heap after the last full collection.
};

static inline rules_script *script_of(lua_State *L) {
    return (rules_script *)rules_meter_of(L);
}

// ---- From bytes (decode.c). Each pushes one value, and moves past it.

void rules_push(lua_State *L, const char **at);
void rules_push_sealed(lua_State *L, const char **at, const char *name);
void rules_push_state(lua_State *L, const char **at);

/// Makes the metatable by which a vector answers to `x` and `y`.
void rules_open_vectors(lua_State *L);

// ---- To bytes (encode.c)

/// Appends the value at an index of the stack to `out`, or raises an error that calls it `name`. Only a value that is
/// to be `stored` must have finite numbers.
void rules_encode(lua_State *L, int index, const char *name, bool stored);

/// Encodes `state` in `out`. Only the tables that were written are gone through; the bytes of the others are copied.
void rules_encode_state(lua_State *L);

// ---- Sealing (seal.c)

/// Seals all that the globals lead to, through tables, metatables and upvalues.
void rules_seal(lua_State *L);

#endif
