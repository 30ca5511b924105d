// Turns Lua's values into bytes, and finds what is wrong with those that cannot be.
#include "meter/numbers.h"
#include "meter/tables.h"
#include "script/guard.h"
#include "script/script.h"

#include <lauxlib.h>
#include <math.h>
#include <stdio.h>

enum { COPIED_BYTES_PER_UNIT = 256 };

typedef enum purpose { FOR_COMMAND, FOR_STORING, FOR_STATE } purpose;

typedef struct encoder {
    lua_State *L;
    rules_script *script;
    const char *name;
    purpose purpose;
} encoder;

/// A path leads from a value up to the root, which has no `table`.
typedef struct path {
    const struct path *outer;
    Table *table;
    TValue key;
    int depth;
    size_t start;          ///< Where the table's bytes begin.
    const char *old_start; ///< Where they began when state was last stored, or NULL.
} path;

// ---- Refusals

static void name_path(const encoder *self, const path *at, char name[NAME_CAPACITY]) {
    if (!at->table) {
        (void)snprintf(name, NAME_CAPACITY, "%s", self->name);
        return;
    }
    name_path(self, at->outer, name);
    rules_append_key(name, NAME_CAPACITY, &at->key);
}

// A script that has just been loaded knows no line of an earlier call, so none is told.
static int put_line_of(const encoder *self, Table *table) {
    return notes_of(table)->put_call == self->script->call ? notes_of(table)->put_line : 0;
}

// The line to blame is the one that wrote the value, or else the one that put the nearest table around it in state.
static int line_to_blame(const encoder *self, const path *at, int line) {
    for (; line == 0 && at->table; at = at->outer) line = put_line_of(self, at->table);
    return line != 0 ? line : self->script->state_line;
}

static _Noreturn void refuse(const encoder *self, const path *at, int line, const char *complaint) {
    char name[NAME_CAPACITY];
    name_path(self, at, name);
    if (self->purpose != FOR_STATE) luaL_error(self->L, "%s %s", name, complaint);
    rules_note_fault(&self->script->meter, RULES_ERROR, line_to_blame(self, at, line), "%s %s", name, complaint);
    rules_stop(self->L);
}

static _Noreturn void refuse_entry(const encoder *self, const path *at, const char *complaint) {
    refuse(self, at, at->table ? notes_of(at->table)->odd_line : 0, complaint);
}

// ---- Values

static void put(encoder *self, rules_item item) {
    if (item.tag == RULES_STRING) rules_charge_memory(self->L, item.string.size);
    rules_write(&self->script->out, item);
}

static void put_value(encoder *self, TValue *value, const path *at);

static void put_entries(encoder *self, Table *table, path *inside) {
    rules_script *script = self->script;
    const size_t first = script->entries.size / sizeof(table_entry);
    const uint32_t listed = (uint32_t)rules_length(self->L, table);
    const uint32_t keyed = (uint32_t)rules_list_entries(self->L, table, listed, &script->entries);
    rules_charge(self->L, 1 + (uint64_t)listed);
    const rules_tag tag = table->metatable == script->vector_metatable ? RULES_VECTOR : RULES_TABLE;
    put(self, (rules_item){tag, .listed = listed, .keyed = keyed});
    for (uint32_t i = 1; i <= listed; i++) {
        setivalue(&inside->key, i);
        put_value(self, (TValue *)luaH_getint(table, i), inside);
    }
    for (uint32_t i = 0; i < keyed; i++) {
        const table_entry entry = ((const table_entry *)(void *)script->entries.bytes)[first + i];
        inside->key = entry.key;
        if (!ttisinteger(&entry.key) && !ttisstring(&entry.key))
            refuse_entry(self, inside, "has a key that is neither a string nor an integer");
        put_value(self, &inside->key, inside);
        put_value(self, entry.value, inside);
    }
    script->entries.size = first * sizeof(table_entry);
    if (self->purpose == FOR_STATE) rules_fit_table(self->L, table, listed, keyed);
}

// A constant or an input that is put in state becomes a copy there, as it would by a save and a load.
static void replace_by_copy(const encoder *self, TValue *value, Table *holder) {
    lua_State *L = self->L;
    Table *original = hvalue(value);
    rules_charge(L, notes_of(original)->slots);
    lua_newtable(L);
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, original, &cursor, &entry);) {
        push_value(L, &entry.key);
        push_value(L, entry.value);
        lua_settable(L, -3);
    }
    if (original->metatable) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, KEPT_VECTOR_METATABLE);
        lua_setmetatable(L, -2);
    }
    const TValue *copy = stack_value(L, lua_gettop(L));
    setobj(L, value, copy);
    luaC_barrierback(L, obj2gco(holder), copy);
    lua_pop(L, 1);
}

static void put_state_table(encoder *self, TValue *value, const path *at) {
    rules_script *script = self->script;
    table_notes *notes = notes_of(hvalue(value));
    if (hvalue(value)->metatable && hvalue(value)->metatable != script->vector_metatable) {
        refuse(self, at, notes->odd_line != 0 ? notes->odd_line : put_line_of(self, hvalue(value)),
               "has a metatable, and state holds only plain tables");
    }
    if (notes->role == TABLE_SEALED) replace_by_copy(self, value, at->table ? at->table : script->globals);

    Table *table = hvalue(value);
    notes = notes_of(table);
    const bool was_here = notes->role == TABLE_IN_STATE;
    if (was_here && (notes->parent != at->table || notes->visit == script->visit))
        refuse(self, at, put_line_of(self, table),
               "is a table that is elsewhere in state too; store a copy, or a key to it");
    path inside = {at, table, .depth = at->depth + 1, .start = script->out.size,
                   .old_start = was_here ? at->old_start + notes->offset : NULL};
    notes->role = TABLE_IN_STATE;
    notes->parent = at->table;
    notes->visit = script->visit;
    if (was_here && !notes->dirty) {
        rules_append(&script->out, (rules_span){inside.old_start, notes->size});
    } else {
        put_entries(self, table, &inside);
    }
    notes->offset = (uint32_t)(inside.start - at->start);
    notes->size = (uint32_t)(script->out.size - inside.start);
    notes->dirty = false;
    notes->odd_line = 0;
}

static void put_table(encoder *self, TValue *value, const path *at) {
    if (at->depth == RULES_DEPTH_MAX) refuse(self, at, 0, "is nested too deep, or is within itself");
    if (self->purpose == FOR_STATE) {
        put_state_table(self, value, at);
    } else {
        put_entries(self, hvalue(value), &(path){at, hvalue(value), .depth = at->depth + 1});
    }
}

static void put_value(encoder *self, TValue *value, const path *at) {
    if (ttisinteger(value)) {
        put(self, (rules_item){RULES_INTEGER, .integer = ivalue(value)});
    } else if (ttisfloat(value)) {
        if (self->purpose != FOR_COMMAND && !isfinite(fltvalue(value)))
            refuse_entry(self, at, "is not a finite number");
        put(self, (rules_item){RULES_FLOAT, .number = rules_with_one_nan(fltvalue(value))});
    } else if (ttisstring(value)) {
        put(self, (rules_item){RULES_STRING, .string = span_of_string(value)});
    } else if (ttistable(value)) {
        put_table(self, value, at);
    } else if (ttisboolean(value) || ttisnil(value)) {
        put(self, (rules_item){.tag = ttisnil(value) ? RULES_NIL : ttistrue(value) ? RULES_TRUE : RULES_FALSE});
    } else {
        refuse_entry(self, at, "is a function, and only booleans, numbers, strings and tables can be kept or sent");
    }
}

static void put_root(encoder *self, TValue *value) {
    rules_script *script = self->script;
    rules_writer_clear(&script->entries);
    put_value(self, value, &(path){.old_start = script->state.bytes});
    if (script->out.failed) rules_stop_for_memory(self->L);
    rules_charge(self->L, script->out.size / COPIED_BYTES_PER_UNIT);
}

void rules_encode(lua_State *L, int index, const char *name, bool stored) {
    TValue value = *stack_value(L, index);
    put_root(&(encoder){L, script_of(L), name, stored ? FOR_STORING : FOR_COMMAND}, &value);
}

void rules_encode_state(lua_State *L) {
    rules_script *script = script_of(L);
    encoder self = {L, script, "state", FOR_STATE};
    TValue *state = (TValue *)luaH_get(script->globals, &script->state_name);
    if (!ttistable(state)) refuse(&self, &(path){0}, 0, "must stay a table");
    script->visit++;
    rules_writer_clear(&script->out);
    put_root(&self, state);
}
