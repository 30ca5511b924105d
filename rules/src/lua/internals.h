/// These are Lua's internal headers, and what the sandbox keeps beside Lua's own objects.
#ifndef ORRERY_RULES_LUA_INTERNALS_H
#define ORRERY_RULES_LUA_INTERNALS_H

#include "lua/config.h"

#include <lua.h>

#include <ldebug.h>
#include <ldo.h>
#include <lgc.h>
#include <lobject.h>
#include <lstate.h>
#include <lstring.h>
#include <ltable.h>
#include <ltm.h>
#include <lvm.h>

#include <stdbool.h>
#include <stdint.h>

// Lua 5.4.5 wrapped its pointers into the stack in a union.
#if LUA_VERSION_RELEASE_NUM < 50405
#define POINTER_OF(member) (member)
#else
#define POINTER_OF(member) ((member).p)
#endif

typedef enum table_role {
    TABLE_PLAIN,    ///< It does not outlive the call, unless that puts it in `state`.
    TABLE_IN_STATE, ///< It was in `state` when the call began, and its parent still holds it.
    TABLE_SEALED,   ///< It outlives the call and is not in `state`, so it may not be written.
} table_role;

/// The allocator puts zeroed notes behind each table. `prefix` and `slots` decide what is charged, so they are made
/// exact in every table that outlives a call.
typedef struct table_notes {
    Table *parent;         ///< The table that holds it, in `state` or among the sealed ones.
    const char *name;      ///< The variable that holds a sealed table which has no parent.
    uint32_t prefix;       ///< The keys from 1 to this are known to have values.
    uint32_t slots;        ///< How many entries it has had.
    uint32_t offset, size; ///< Where its bytes lie among its parent's, in the stored `state`.
    uint32_t visit;        ///< The latest storing of `state` that met it.
    uint32_t put_call;     ///< The call that last put it in `state`.
    int put_line;          ///< The line that did so.
    int odd_line;          ///< The line that last gave it an entry which `state` cannot hold.
    uint8_t role;
    bool dirty; ///< Whether it, or a table within it, has been written since `state` was stored.
} table_notes;

static inline table_notes *notes_of(Table *table) {
    return (table_notes *)(table + 1);
}

/// It puts these behind each upvalue.
typedef struct upvalue_notes {
    const char *name; ///< It is NULL unless the upvalue is sealed.
    TValue value;     ///< What a sealed upvalue holds.
} upvalue_notes;

static inline upvalue_notes *upvalue_notes_of(UpVal *upvalue) {
    return (upvalue_notes *)(upvalue + 1);
}

/// Gives the value at an index of the running C function's stack, from 1.
static inline TValue *stack_value(lua_State *L, int index) {
    return s2v(POINTER_OF(L->ci->func) + index);
}

/// Pushes a value that is known to be in use. The stack must have room.
static inline void push_value(lua_State *L, const TValue *value) {
    setobj2s(L, POINTER_OF(L->top), value);
    POINTER_OF(L->top)++;
}

#endif
