/// This header comes before lvm.c and lapi.c. It turns the places where they run an instruction, write a table or an
/// upvalue, or do work that grows with a value, into calls of the sandbox.
#ifndef ORRERY_RULES_VM_HOOKS_H
#define ORRERY_RULES_VM_HOOKS_H

#include "meter/meter.h"
#include "meter/tables.h"
#include "script/guard.h"

#include <lfunc.h>
#include <string.h>

// ---- Instructions

static inline int count_instruction(lua_State *L, const Instruction *pc) {
    L->ci->u.l.savedpc = pc + 1;
    if (--rules_meter_of(L)->budget < 0) rules_stop(L);
    return 1;
}

#define luaG_traceexec(L, pc) count_instruction(L, pc)

// An instruction may follow a chain of metatables, or move any number of values.
#define luaH_get(table, key) (rules_meter_of(L)->budget--, luaH_get(table, key))
#define luaD_poscall(L, ci, count) (rules_meter_of(L)->budget -= (count) / VALUES_PER_UNIT, luaD_poscall(L, ci, count))
#define luaT_getvarargs(L, ci, where, wanted)                                                                          \
    (rules_meter_of(L)->budget -= (ci)->u.l.nextraargs / VALUES_PER_UNIT, luaT_getvarargs(L, ci, where, wanted))

#define luaF_newLclosure(L, upvalues)                                                                                  \
    (rules_charge_memory(L, (upvalues) * sizeof(int64_t)), rules_meter_of(L)->budget -= (upvalues),                    \
     luaF_newLclosure(L, upvalues))

// ---- Strings

#undef MAX_SIZE
#define MAX_SIZE ((size_t)INT32_MAX)

#define luaS_eqlngstr(left, right) (rules_owe((left)->u.lnglen / BYTES_PER_UNIT), luaS_eqlngstr(left, right))
#define luaO_str2num(text, number) (rules_owe(strlen(text)), luaO_str2num(text, number))
#define strcoll(left, right) (rules_owe(strlen(left) / BYTES_PER_UNIT + 1), strcmp(left, right))

// Lua's cache of C strings goes by address, and would make it a matter of chance whether a long one is charged.
#define luaS_new(L, text) luaS_newlstr(L, text, strlen(text))

// ---- Tables

#undef luaV_finishfastset
#define luaV_finishfastset(L, table, slot, value)                                                                      \
    {                                                                                                                  \
        if (notes_of(hvalue(table))->role != TABLE_PLAIN || ttisnil(value))                                            \
            rules_before_replacing(L, hvalue(table), slot, value);                                                     \
        setobj2t(L, (TValue *)(slot), value);                                                                          \
        luaC_barrierback(L, gcvalue(table), value);                                                                    \
    }

static inline void insert_entry(lua_State *L, Table *table, const TValue *key, const TValue *slot, TValue *value) {
    rules_before_inserting(L, table, key, value);
    const Node *nodes = table->node;
    luaH_finishset(L, table, key, slot, value);
    if (table->node != nodes) rules_leave_room(L, table);
}

#define luaH_finishset(L, table, key, slot, value) insert_entry(L, table, key, slot, value)
#define luaH_resize(L, table, listed, keyed)                                                                           \
    (rules_count_slots(L, table, (size_t)(listed) + (keyed)), luaH_resize(L, table, listed, keyed))
#define luaH_resizearray(L, table, listed)                                                                             \
    (rules_count_slots(L, table, (listed)-luaH_realasize(table)), luaH_resizearray(L, table, listed))
#define luaH_getn(table) rules_length(L, table)

// ---- Upvalues. In lvm.c this barrier follows the one instruction that writes an upvalue.

#ifdef RULES_HOOKS_UPVALUES
static inline void after_writing_upvalue(lua_State *L, UpVal *upvalue, const TValue *value) {
    if (upvalue_notes_of(upvalue)->name) rules_refuse_upvalue(L, upvalue);
    luaC_barrier(L, upvalue, value);
}

#undef luaC_barrier
#define luaC_barrier(L, upvalue, value) after_writing_upvalue(L, upvalue, value)
#endif

#endif
