/// Why a command failed.
#ifndef ORRERY_PROTOCOL_FAULT_H
#define ORRERY_PROTOCOL_FAULT_H

#include "json/json.h"

typedef enum fault_code {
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
} fault_code;

enum { FAULT_CODES = FAILED + 1 };

extern const char *const fault_code_names[FAULT_CODES];

typedef struct fault {
    fault_code code;
    bool in_list; ///< Whether `index` says anything.
    size_t index;
    char field[72];    ///< Empty if no one field is to blame.
    char message[400]; ///< Names the cause and the way out.
} fault;

/// `field` may be NULL.
void fault_set(fault *self, fault_code code, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/// Sets a fault and gives false, for `return FAIL(...)`.
#define FAIL(...) (fault_set(__VA_ARGS__), false)
#define FAIL_FOR_MEMORY(self) FAIL(self, LIMIT, NULL, "out of memory; remove bodies or worlds, or ask for less at once")

/// Says that the fault arose in one entry of a list. Of nested lists, `index` ends up telling of the outermost.
void fault_place(fault *self, const char *list, size_t index);

/// Writes the member `error`.
void fault_write(json_out *out, const fault *self);

#endif
