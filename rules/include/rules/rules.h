/// This is the sandbox in which a world's rules run. It knows Lua and nothing of worlds: its host names the handlers
/// and the commands, and serves what a script asks for.
///
/// A script keeps nothing between calls but `state`. What a call does, what it is charged and whether it fails follow
/// from the source, the `rules_call` and the host's answers alone, on every platform and whatever was called before.
/// One thread at a time may use a script.
#ifndef ORRERY_RULES_RULES_H
#define ORRERY_RULES_RULES_H

#include <rules/value.h>

typedef struct rules_script rules_script;

// ---- What a script asks of its host

enum {
    RULES_PRINT,   ///< The argument is a line of text, and no value.
    RULES_AFTER,   ///< The argument is three values: an integer of ticks, a string, and the data.
    RULES_COMMAND, ///< Add a command's index. The argument is a table, and so is the answer.
};

typedef struct rules_request {
    rules_span argument;
    rules_span answer; ///< The host sets it, and keeps the bytes until the next request. A refusal's is a text.
    int64_t budget;    ///< The host subtracts what the request costs. Below 0, the call has run past its budget.
    uint32_t service;
    bool wants_answer;
    bool refused;
    bool out_of_memory;
} rules_request;

typedef void rules_server(void *context, rules_request *request);

// ---- Faults

typedef enum rules_fault_kind {
    RULES_OK,
    RULES_ERROR,
    RULES_OVER_BUDGET,
    RULES_OVER_MEMORY,
    RULES_OUT_OF_MEMORY, ///< The machine's memory ran out. This alone need not happen again in a replay.
} rules_fault_kind;

typedef struct rules_fault {
    rules_fault_kind kind;
    int line;          ///< It counts from 1, or is 0 if no line is to blame.
    char message[320]; ///< It names neither the file nor the line.
} rules_fault;

// ---- Opening

/// A script's top level has these limits whatever the world's settings are, since it is run again after each load.
enum { RULES_OPEN_BUDGET = 10000000, RULES_OPEN_MEMORY = 32 << 20 };

typedef struct rules_def {
    rules_span source;
    rules_span handlers; ///< The names of the functions that the host may call, each followed by a space.
    rules_span commands; ///< The names of the functions of `world`, likewise.
    rules_server *serve; ///< It is asked only to print.
    void *context;
} rules_def;

typedef struct rules_opened {
    rules_span input;  ///< The value of the script's INPUT. It lasts until the first call.
    uint32_t handlers; ///< It has a bit for each handler that the script defines.
    size_t heap;       ///< The memory that the script holds, which differs between platforms.
    rules_fault fault;
} rules_opened;

/// Compiles a script and runs its top level. @return NULL, with the fault in `opened`.
rules_script *rules_open(const rules_def *def, rules_opened *opened);

/// NULL is allowed.
void rules_close(rules_script *self);

// ---- Calling

typedef struct rules_call {
    rules_span arguments; ///< Any number of values.
    /// These two are tables. One that is empty stands for what the script has: the `state` that its last good call
    /// left, or the `inputs` that it was last given. The first call gives both, as does one after memory ran out.
    rules_span state, inputs;
    uint64_t tick;
    uint64_t generator; ///< The state of `math.random`.
    int64_t budget;     ///< How many instructions it may run.
    int64_t memory;     ///< How many bytes `state` and all that the call makes may take.
    uint32_t handler;   ///< The index of a handler that the script defines.
    rules_server *serve;
    void *context;
} rules_call;

typedef struct rules_result {
    rules_span state; ///< The new `state`, until the next call; it is empty if that has not changed.
    uint64_t generator;
    int64_t budget; ///< What is left of it, from 0.
    size_t heap;
    rules_fault fault; ///< After a fault only `budget` and `heap` count, and the script has its old `state`.
} rules_result;

void rules_run(rules_script *self, const rules_call *call, rules_result *result);

#endif
