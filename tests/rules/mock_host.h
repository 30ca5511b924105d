/// This host keeps a script's `state` and generator, as a world would. Its handlers are `on_start` and `on_tick`. Its
/// commands are `echo`, which answers with its argument, `locate`, which answers {pos = [3, 4]}, and `refuse`.
#ifndef ORRERY_TESTS_RULES_MOCK_HOST_H
#define ORRERY_TESTS_RULES_MOCK_HOST_H

#include <rules/rules.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EACH(item, array) for (__typeof__(&*(array)) item = (array); item < (array) + COUNT(array); item++)

enum { ON_START, ON_TICK };
enum { TOP_LINE = 1, HANDLER_LINE = 4, BODY_LINE = 5 }; ///< These are lines of the source that host_with makes.

typedef struct mock_host {
    char *source;
    rules_script *script; ///< It is NULL if the source was refused.
    bool is_fresh;
    rules_writer state, printed, answer;
    uint64_t tick, generator;
    int64_t budget, memory; ///< Each call gets these. They start as 1,000,000 and 4 MiB.
    int64_t spent;          ///< What the last call took of the budget.
    rules_fault fault;      ///< That of the last call, or of opening.
    size_t heap;
} mock_host;

mock_host *host_open(const char *source);

/// Opens a script with `top` as its top level, and `start` and `body` as those of `on_start` and `on_tick`. Each must
/// be one line.
mock_host *host_with(const char *top, const char *start, const char *body);

/// Opens the script afresh, as a load would.
void host_reopen(mock_host *self);

void host_close(mock_host *self);

/// Each call has the input {ann = {x = 1}}. @return Whether there was no fault.
bool host_call(mock_host *self, uint32_t handler);

/// Fails the test if the call has a fault.
void host_must_call(mock_host *self, uint32_t handler);

/// Gives what has been printed, with a newline after each line.
const char *host_printed(mock_host *self);

/// Fails the test unless the last fault is of this kind, is at this line, and has `words` in its message.
void expect_fault(const mock_host *self, rules_fault_kind kind, int line, const char *words);

/// Fails the test unless `print(expressions)` in a handler prints `expected`, in which a space stands for a tab too.
void expect_printed(const char *expressions, const char *expected);

bool same_bytes(const rules_writer *left, const rules_writer *right);

#endif
