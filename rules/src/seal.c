// Seals what a script's top level has made, so that no call can keep anything in it.
#include "library/library.h"
#include "meter/tables.h"
#include "script/guard.h"

#include <stdio.h>

/// The values that have been met, and whose contents have not, wait in the script's stack of entries.
typedef struct waiting {
    TValue value;
    Table *parent;
    const char *name;
} waiting;

static void meet(lua_State *L, const TValue *value, Table *parent, const char *name) {
    if (!ttistable(value) && !ttisclosure(value)) return;
    if (ttistable(value)) {
        table_notes *notes = notes_of(hvalue(value));
        if (notes->role == TABLE_SEALED) return;
        *notes = (table_notes){parent, name, notes->prefix, notes->slots, .role = TABLE_SEALED};
    }
    const waiting met = {*value, parent, name};
    rules_append(&script_of(L)->entries, (rules_span){(const char *)&met, sizeof met});
}

static void meet_table(lua_State *L, Table *table, Table *parent, const char *name) {
    if (!table) return;
    TValue value;
    sethvalue(L, &value, table);
    meet(L, &value, parent, name);
}

static void seal_table(lua_State *L, Table *table) {
    (void)rules_length(L, table);
    meet_table(L, table->metatable, table, NULL);
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, table, &cursor, &entry);) {
        meet(L, entry.value, table, NULL);
        meet(L, &entry.key, table, NULL);
    }
}

static void seal_function(lua_State *L, const LClosure *function) {
    for (int i = 0; i < function->nupvalues; i++) {
        UpVal *upvalue = function->upvals[i];
        if (upvalue_notes_of(upvalue)->name) continue;
        const char *name = getstr(function->p->upvalues[i].name);
        *upvalue_notes_of(upvalue) = (upvalue_notes){name, *POINTER_OF(upvalue->v)};
        meet(L, POINTER_OF(upvalue->v), NULL, name);
    }
}

static _Noreturn void refuse_iterator(lua_State *L, const waiting *iterator) {
    char name[NAME_CAPACITY];
    if (iterator->parent) {
        rules_name_sealed(L, iterator->parent, name);
    } else {
        (void)snprintf(name, sizeof name, "%s", iterator->name);
    }
    table_entry entry;
    for (size_t cursor = 0; iterator->parent && rules_next_entry(L, iterator->parent, &cursor, &entry);) {
        if (!luaV_rawequalobj(entry.value, &iterator->value)) continue;
        rules_append_key(name, sizeof name, &entry.key);
        break;
    }
    rules_note_fault(rules_meter_of(L), RULES_ERROR, 0,
                     "%s holds an iterator, which would keep its place outside state; make it inside a handler", name);
    rules_stop(L);
}

// The walk is by breadth, so that each table is named by the shortest way to it.
void rules_seal(lua_State *L) {
    rules_script *script = script_of(L);
    rules_writer *queue = &script->entries;
    rules_writer_clear(queue);
    meet_table(L, script->globals, NULL, "");
    meet_table(L, G(L)->mt[LUA_TSTRING], NULL, "getmetatable(\"\")");
    for (size_t done = 0; done < queue->size; done += sizeof(waiting)) {
        const waiting each = *(const waiting *)(void *)(queue->bytes + done);
        if (ttistable(&each.value)) {
            seal_table(L, hvalue(&each.value));
        } else if (ttisLclosure(&each.value)) {
            seal_function(L, clLvalue(&each.value));
        } else if (clCvalue(&each.value)->f != rules_run_command) {
            refuse_iterator(L, &each);
        }
    }
    if (queue->failed) rules_stop_for_memory(L);
    rules_writer_clear(queue);
}
