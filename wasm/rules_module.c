// Makes the sandbox a module with a memory of its own. Its exports stand in for the three functions of rules.h that the
// host's module imports, and copy what passes between the two memories. A pointer that is "theirs" is into the host's.
// clients/js/src/orrery/sandbox.js is the other side of each import.
#include <rules/rules.h>
#include <stdlib.h>

#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))

IMPORT(read) void read_host(void *ours, const void *theirs, size_t size);
IMPORT(write) void write_host(void *theirs, const void *ours, size_t size);
IMPORT(reallocate) char *reallocate_host(char *theirs, size_t size);
IMPORT(serveRules) void serve_host(rules_server *serve, void *context, rules_request *theirs);

// ---- Lua's errors, which JavaScript throws and catches

typedef struct attempt {
    void (*function)(void *L, void *context);
    void *L, *context;
} attempt;

/// Calls `attempt`, and returns when that does or when it has been thrown out of.
IMPORT(catching) void call_catching(const attempt *work);
IMPORT(throw) _Noreturn void throw_to_catcher(void);

EXPORT(attempt) void make_attempt(const attempt *work) {
    work->function(work->L, work->context);
}

// A throw leaves the stack pointer where it was. This function has a frame, so its return sets that right.
__attribute__((noinline)) void rules_try(void (*function)(void *L, void *context), void *L, void *context) {
    call_catching(&(attempt){function, L, context});
}

_Noreturn void rules_throw(void) {
    throw_to_catcher();
}

// ---- Copying

typedef struct bridge {
    rules_script *script;
    rules_server *serve; ///< These two are the host's.
    void *context;
    char *lent;                 ///< This block of theirs holds what the host was last given.
    rules_writer given, answer; ///< These hold what the host gave for this call, and its last answer.
} bridge;

static const rules_fault NO_MEMORY = {RULES_OUT_OF_MEMORY, 0, "memory ran out"};

// Makes spans of theirs into spans of ours. @return False if memory ran out.
static bool borrow(rules_writer *copies, rules_span *const *spans, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += spans[i]->size;
    rules_writer_clear(copies);
    char *at = rules_extend(copies, total);
    for (size_t i = 0; at && i < count; at += spans[i++]->size) {
        if (spans[i]->size > 0) read_host(at, spans[i]->bytes, spans[i]->size);
        spans[i]->bytes = at;
    }
    return at != NULL;
}

// Does the reverse, and leaves room for a request before the bytes.
static bool lend(bridge *self, rules_span *span) {
    char *block = reallocate_host(self->lent, sizeof(rules_request) + span->size);
    if (!block) return false;
    self->lent = block;
    if (span->size > 0) write_host(block + sizeof(rules_request), span->bytes, span->size);
    span->bytes = block + sizeof(rules_request);
    return true;
}

static void serve(void *context, rules_request *request) {
    bridge *self = context;
    if (lend(self, &request->argument)) {
        write_host(self->lent, request, sizeof *request);
        serve_host(self->serve, self->context, (rules_request *)(void *)self->lent);
        read_host(request, self->lent, sizeof *request);
        if (borrow(&self->answer, (rules_span *[]){&request->answer}, 1)) return;
    }
    request->out_of_memory = true;
}

// ---- rules.h

EXPORT(rules_close) void close_bridge(bridge *self) {
    if (!self) return;
    rules_close(self->script);
    reallocate_host(self->lent, 0);
    free(self->given.bytes);
    free(self->answer.bytes);
    free(self);
}

static bool open_script(bridge *self, rules_def def, rules_opened *opened) {
    if (!borrow(&self->given, (rules_span *[]){&def.source, &def.handlers, &def.commands}, 3)) return false;
    self->serve = def.serve;
    self->context = def.context;
    def.serve = serve;
    def.context = self;
    self->script = rules_open(&def, opened);
    rules_writer_clear(&self->given);
    if (!self->script) return false;
    if (lend(self, &opened->input)) return true;
    opened->fault = NO_MEMORY;
    return false;
}

EXPORT(rules_open) bridge *open_bridge(const rules_def *their_def, rules_opened *their_opened) {
    rules_def def;
    read_host(&def, their_def, sizeof def);
    rules_opened opened = {.fault = NO_MEMORY};
    bridge *self = calloc(1, sizeof *self);
    const bool is_open = self && open_script(self, def, &opened);
    write_host(their_opened, &opened, sizeof opened);
    if (!is_open) close_bridge(self);
    return is_open ? self : NULL;
}

EXPORT(rules_run) void run_bridge(bridge *self, const rules_call *their_call, rules_result *their_result) {
    rules_call call;
    read_host(&call, their_call, sizeof call);
    self->serve = call.serve;
    self->context = call.context;
    call.serve = serve;
    call.context = self;
    rules_result result = {.budget = call.budget, .fault = NO_MEMORY};
    if (borrow(&self->given, (rules_span *[]){&call.arguments, &call.state, &call.inputs}, 3))
        rules_run(self->script, &call, &result);
    if (!lend(self, &result.state)) result.fault = NO_MEMORY;
    rules_writer_clear(&self->given);
    rules_writer_clear(&self->answer);
    write_host(their_result, &result, sizeof result);
}
