/// An error says why an edit or a command failed.
#ifndef ORRERY_SIMULATION_BASE_ERROR_H
#define ORRERY_SIMULATION_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

typedef enum sim_error_code {
    BAD_JSON,
    UNKNOWN_COMMAND,
    UNKNOWN_FIELD,
    MISSING_FIELD,
    BAD_VALUE,
    NOT_FOUND,
    EXISTS,
    CONFLICT,
    LIMIT,
    UNAUTHORIZED,
    FORBIDDEN,
    IO,
    FAILED,
} sim_error_code;

enum { ERROR_CODES = FAILED + 1 };

extern const char *const sim_error_code_names[ERROR_CODES];

typedef struct sim_error {
    sim_error_code code;
    bool in_list; ///< Whether `index` is valid.
    size_t index;
    int line;          ///< The line of a script of rules that is to blame, or 0.
    char field[72];    ///< It is empty if no one field is to blame.
    char message[400]; ///< It names the cause and the way out.
} sim_error;

/// `field` may be NULL.
void sim_error_set(sim_error *self, sim_error_code code, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/// Sets an error and gives false, for `return FAIL(...)`.
#define FAIL(...) (sim_error_set(__VA_ARGS__), false)
#define FAIL_FOR_MEMORY(self) (sim_error_set_for_memory(self), false)

void sim_error_set_for_memory(sim_error *self);
bool sim_error_is_for_memory(const sim_error *self);

/// Says that the error arose in one entry of a list. Of nested lists, `index` ends up referring to the outermost.
void sim_error_place(sim_error *self, const char *list, size_t index);

#endif
