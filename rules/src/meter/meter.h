/// The meter counts what a call does and makes, and stops it at a limit.
///
/// It counts what the script asks for and never what Lua happens to need, which depends on the size of a pointer, on
/// the collector and on earlier calls. So memory is the sum of all that a call makes, at fixed prices, whether or not
/// that is still in use. A short string is free, since Lua may have it already; the budget bounds those.
#ifndef ORRERY_RULES_METER_H
#define ORRERY_RULES_METER_H

#include "lua/internals.h"

#include <rules/rules.h>

/// One unit of the budget pays for an instruction, for copying or comparing so many bytes or values, or for going
/// through so many bytes one by one.
enum { BYTES_PER_UNIT = 64, VALUES_PER_UNIT = 4, SCANNED_BYTES_PER_UNIT = 16 };

/// These are the prices, in bytes, of a table or a function, and of an entry or an upvalue.
enum { OBJECT_PRICE = 64, ENTRY_PRICE = 32 };

typedef struct rules_meter {
    int64_t budget;      ///< It is below 0 from a fault on, so that the script can run no further instruction.
    int64_t memory;      ///< The bytes that are left.
    int64_t budget_left; ///< What was left of the budget at the fault.
    size_t heap;         ///< The memory that Lua really holds.
    lua_State *L;
    struct rules_buffer *buffers; ///< The latest of the buffers in which strings are being made.
    rules_fault fault;            ///< The first one counts.
} rules_meter;

static inline rules_meter *rules_meter_of(lua_State *L) {
    return G(L)->ud;
}

/// These are Lua's allocators. Their context is a meter.
void *rules_allocate(void *context, void *block, size_t old_size, size_t size);
void *rules_allocate_buffer(void *context, void *block, size_t old_size, size_t size);

/// Frees the buffers that Lua has failed to close, as it does when its stack is full.
void rules_free_buffers(rules_meter *self);

/// Makes this the thread's meter, and clears its fault.
void rules_meter_start(rules_meter *self, int64_t budget, int64_t memory);

/// Gives the line that is running, or 0.
int rules_current_line(lua_State *L);

/// Notes a fault, unless there is one already.
void rules_note_fault(rules_meter *self, rules_fault_kind kind, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/// Ends the call, for the fault that has been noted or else for its budget. `pcall` gains nothing by catching this.
_Noreturn void rules_stop(lua_State *L);
_Noreturn void rules_stop_for_memory(lua_State *L);

/// These two stop the call if it is past its limit. Charge before doing the work.
static inline void rules_charge(lua_State *L, uint64_t units) {
    rules_meter *meter = rules_meter_of(L);
    meter->budget -= units < INT32_MAX ? (int64_t)units : INT32_MAX;
    if (meter->budget < 0) rules_stop(L);
}

void rules_charge_memory(lua_State *L, uint64_t bytes);

/// Charges the thread's meter where Lua has no state at hand. The next instruction finds out.
void rules_owe(size_t units);

/// Gives the state of the thread's meter.
lua_State *rules_running(void);

/// This is rules_charge for the thread's meter.
static inline void rules_spend(uint64_t units) {
    rules_charge(rules_running(), units);
}

/// This is lua_checkstack, which charges for the values. Its answer does not depend on how large the stack has been.
int rules_check_stack(lua_State *L, int count);

#endif
