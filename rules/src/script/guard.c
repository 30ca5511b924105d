#include "script/guard.h"

#include "meter/tables.h"
#include "script/script.h"

#include <lauxlib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAMED_DEPTH_MAX = 20 };

// ---- What is sealed

static void name_within(lua_State *L, Table *table, char name[NAME_CAPACITY], int depth) {
    const table_notes *notes = notes_of(table);
    if (!notes->parent || depth == NAMED_DEPTH_MAX) {
        (void)snprintf(name, NAME_CAPACITY, "%s", notes->parent ? "..." : notes->name);
        return;
    }
    name_within(L, notes->parent, name, depth + 1);
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, notes->parent, &cursor, &entry);) {
        if (!ttistable(entry.value) || hvalue(entry.value) != table) continue;
        rules_append_key(name, NAME_CAPACITY, &entry.key);
        return;
    }
    const size_t used = strlen(name);
    (void)snprintf(name + used, NAME_CAPACITY - used, "%s",
                   notes->parent->metatable == table ? "<metatable>" : "<key>");
}

void rules_name_sealed(lua_State *L, Table *table, char name[NAME_CAPACITY]) {
    name_within(L, table, name, 0);
}

static _Noreturn void refuse(lua_State *L, const char *kind, const char *name, const char *advice) {
    rules_note_fault(rules_meter_of(L), RULES_ERROR, rules_current_line(L),
                     "%s%s cannot be changed, since it outlives the call and is not in state; %s", kind, name, advice);
    rules_stop(L);
}

static _Noreturn void refuse_entry(lua_State *L, Table *table, const TValue *key) {
    char name[NAME_CAPACITY];
    rules_name_sealed(L, table, name);
    rules_append_key(name, sizeof name, key);
    if (table == script_of(L)->globals) refuse(L, "the global ", name, "make it local, or keep it in state");
    refuse(L, "", name, "change a copy, or keep it in state");
}

void rules_refuse_upvalue(lua_State *L, UpVal *upvalue) {
    const upvalue_notes *notes = upvalue_notes_of(upvalue);
    setobj(L, POINTER_OF(upvalue->v), &notes->value);
    refuse(L, "the upvalue ", notes->name, "keep it in state");
}

// ---- What is in state

static void mark_dirty(lua_State *L, Table *table) {
    script_of(L)->state_is_dirty = true;
    for (; table && !notes_of(table)->dirty; table = notes_of(table)->parent) notes_of(table)->dirty = true;
}

// A table that its parent lets go of is a plain one again, with all that is in it. So a table in state never has a
// parent that may be collected, and one that is met in a second place is an alias.
static void release(lua_State *L, const Table *parent, const TValue *value) {
    if (!ttistable(value)) return;
    table_notes *notes = notes_of(hvalue(value));
    if (notes->role != TABLE_IN_STATE || notes->parent != parent) return;
    notes->role = TABLE_PLAIN;
    rules_meter_of(L)->budget -= 1 + notes->slots / VALUES_PER_UNIT;
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, hvalue(value), &cursor, &entry);)
        release(L, hvalue(value), entry.value);
}

// What is wrong in state is found when the call ends, so the lines that could be to blame are kept until then.
static void note_line(lua_State *L, Table *table, const TValue *value) {
    if (ttistable(value)) {
        notes_of(hvalue(value))->put_call = script_of(L)->call;
        notes_of(hvalue(value))->put_line = rules_current_line(L);
    } else if (ttisfunction(value) || (ttisfloat(value) && !isfinite(fltvalue(value)))) {
        notes_of(table)->odd_line = rules_current_line(L);
    }
}

static void before_assigning_global(lua_State *L, Table *table, const TValue *key, const TValue *slot) {
    rules_script *script = script_of(L);
    if (table != script->globals || !ttisstring(key) || tsvalue(key) != tsvalue(&script->state_name))
        refuse_entry(L, table, key);
    script->state_is_dirty = true;
    script->state_line = rules_current_line(L);
    if (slot) release(L, NULL, slot);
}

// ---- Writes

void rules_before_replacing(lua_State *L, Table *table, const TValue *slot, const TValue *value) {
    table_notes *notes = notes_of(table);
    const TValue key = rules_key_of(L, table, slot);
    if (notes->role == TABLE_SEALED) before_assigning_global(L, table, &key, slot);
    if (ttisnil(value) && ttisinteger(&key) && (lua_Unsigned)ivalue(&key) - 1 < notes->prefix)
        notes->prefix = (uint32_t)(ivalue(&key) - 1);
    if (notes->role != TABLE_IN_STATE) return;
    mark_dirty(L, table);
    note_line(L, table, value);
    release(L, table, slot);
}

// Lua compares a long key's bytes at each lookup, and that is not charged.
void rules_before_inserting(lua_State *L, Table *table, const TValue *key, const TValue *value) {
    table_notes *notes = notes_of(table);
    if (notes->role == TABLE_SEALED) before_assigning_global(L, table, key, NULL);
    if (ttisnil(value)) return;
    if (ttislngstring(key) && span_of_string(key).size > KEY_BYTES_MAX) {
        rules_note_fault(rules_meter_of(L), RULES_ERROR, rules_current_line(L), "a key may have %d bytes at most",
                         KEY_BYTES_MAX);
        rules_stop(L);
    }
    rules_count_slots(L, table, 1);
    if (notes->role != TABLE_IN_STATE) return;
    mark_dirty(L, table);
    note_line(L, table, value);
    if (!ttisinteger(key) && !ttisstring(key)) notes->odd_line = rules_current_line(L);
}

int rules_raw_set(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    Table *table = hvalue(stack_value(L, 1));
    luaL_checkany(L, 3);
    lua_settop(L, 3);
    const TValue *slot = luaH_get(table, stack_value(L, 2));
    if (isempty(slot)) {
        rules_before_inserting(L, table, stack_value(L, 2), stack_value(L, 3));
    } else {
        rules_before_replacing(L, table, slot, stack_value(L, 3));
    }
    const Node *nodes = table->node;
    lua_rawset(L, 1);
    if (table->node != nodes) rules_leave_room(L, table);
    return 1;
}

void rules_before_setting_metatable(lua_State *L, Table *table) {
    table_notes *notes = notes_of(table);
    if (notes->role == TABLE_SEALED) {
        char name[NAME_CAPACITY];
        rules_name_sealed(L, table, name);
        refuse(L, "the metatable of ", name[0] ? name : "_G", "set it at the top level");
    }
    if (notes->role != TABLE_IN_STATE) return;
    mark_dirty(L, table);
    notes->odd_line = rules_current_line(L);
}
