#include "meter/meter.h"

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

lua_State *rules_running(void) {
    return running->L;
}

int rules_check_stack(lua_State *L, int count) {
    if (count > LUAI_MAXSTACK - LUA_MINSTACK - (POINTER_OF(L->top) - POINTER_OF(L->stack))) return 0;
    rules_charge(L, (uint64_t)count / VALUES_PER_UNIT);
    return lua_checkstack(L, count);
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

static bool take(rules_meter *self, uint64_t bytes) {
    if (self->memory < 0 || bytes > (uint64_t)self->memory) {
        rules_note_fault(self, RULES_OVER_MEMORY, rules_current_line(self->L), "the script ran past its memory");
        return false;
    }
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

// ---- Buffers

typedef struct rules_buffer {
    struct rules_buffer *outer;
    char bytes[];
} rules_buffer;

// A buffer is at least half full. That half counts as memory for as long as the buffer lasts.
void *rules_allocate_buffer(void *context, void *block, size_t old_size, size_t size) {
    rules_meter *self = context;
    rules_buffer **link = &self->buffers;
    while (block && (*link)->bytes != block) link = &(*link)->outer;
    rules_buffer *old = block ? *link : NULL;
    rules_buffer *outer = old ? old->outer : *link;
    if (size == 0) {
        self->memory += (int64_t)(old_size / 2);
        *link = outer;
        free(old);
        return NULL;
    }
    rules_charge_memory(self->L, size / 2 - old_size / 2);
    rules_charge(self->L, (size - old_size) / SCANNED_BYTES_PER_UNIT);
    rules_buffer *given = realloc(old, sizeof *given + size);
    if (!given) rules_stop_for_memory(self->L);
    given->outer = outer;
    *link = given;
    return given->bytes;
}

void rules_free_buffers(rules_meter *self) {
    while (self->buffers) (void)rules_allocate_buffer(self, self->buffers->bytes, 0, 0);
}
