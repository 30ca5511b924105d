#include "meter.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local rules_meter *running;

void rules_meter_start(rules_meter *self, int64_t budget, int64_t memory) {
    running = self;
    self->budget = budget;
    self->memory = memory;
    self->fault.kind = RULES_OK;
}

void rules_owe(size_t units) {
    running->budget -= (int64_t)units;
}

// ---- Faults

int rules_current_line(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        if (lua_getinfo(L, "l", &frame) && frame.currentline > 0) return frame.currentline;
    }
    return 0;
}

void rules_note_fault(rules_meter *self, rules_fault_kind kind, int line, const char *format, ...) {
    if (self->fault.kind != RULES_OK) return;
    self->fault.kind = kind;
    self->fault.line = line;
    self->budget_left = self->budget > 0 ? self->budget : 0;
    self->budget = -1;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(self->fault.message, sizeof self->fault.message, format, arguments);
    va_end(arguments);
}

// Lua treats a memory error with no use of the stack or the heap, so one can be thrown from the middle of an
// instruction.
void rules_stop(lua_State *L) {
    rules_note_fault(rules_meter_of(L), RULES_OVER_BUDGET, rules_current_line(L), "the script ran past its budget");
    luaD_throw(L, LUA_ERRMEM);
}

static void note_no_memory(rules_meter *self) {
    rules_note_fault(self, RULES_OUT_OF_MEMORY, 0, "memory ran out");
}

void rules_stop_for_memory(lua_State *L) {
    note_no_memory(rules_meter_of(L));
    rules_stop(L);
}

// ---- Memory

static bool has_room(rules_meter *self, uint64_t bytes) {
    if (self->memory >= 0 && bytes <= (uint64_t)self->memory) return true;
    rules_note_fault(self, RULES_OVER_MEMORY, rules_current_line(self->L), "the script ran past its memory");
    return false;
}

static bool take(rules_meter *self, uint64_t bytes) {
    if (!has_room(self, bytes)) return false;
    self->memory -= (int64_t)bytes;
    self->budget -= (int64_t)(bytes / BYTES_PER_UNIT);
    return true;
}

void rules_charge_memory(lua_State *L, uint64_t bytes) {
    if (!take(rules_meter_of(L), bytes)) rules_stop(L);
}

static size_t price_of(size_t type, size_t size) {
    switch (type) {
    case LUA_TSTRING: return size > sizelstring(LUAI_MAXSHORTLEN) ? size - sizelstring(0) : 0;
    case LUA_TTABLE:
    case LUA_TFUNCTION: return OBJECT_PRICE;
    case LUA_TUPVAL: return ENTRY_PRICE;
    default: return 0;
    }
}

// For a new object Lua gives its type in place of the old size. The heap's count leaves out the notes.
void *rules_allocate(void *context, void *block, size_t old_size, size_t size) {
    rules_meter *self = context;
    if (size == 0) {
        self->heap -= block ? old_size : 0;
        free(block);
        return NULL;
    }
    const size_t type = block ? LUA_TNIL : old_size;
    const size_t price = price_of(type, size);
    if (price > 0 && !take(self, price)) return NULL;
    const size_t notes = type == LUA_TTABLE ? sizeof(table_notes) : type == LUA_TUPVAL ? sizeof(upvalue_notes) : 0;
    char *given = realloc(block, size + notes);
    if (!given) {
        note_no_memory(self);
        return NULL;
    }
    memset(given + size, 0, notes);
    self->heap += size - (block ? old_size : 0);
    return given;
}

// A buffer is at least half full, and the string that is made of it is charged.
void *rules_allocate_buffer(void *context, void *block, size_t old_size, size_t size) {
    (void)old_size;
    if (size == 0) {
        free(block);
        return NULL;
    }
    if (!has_room(context, size / 2)) return NULL;
    void *given = realloc(block, size);
    if (!given) note_no_memory(context);
    return given;
}
