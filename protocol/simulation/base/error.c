#include "simulation/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const sim_error_code_names[ERROR_CODES] = {
    [BAD_JSON] = "bad_json",
    [UNKNOWN_COMMAND] = "unknown_command",
    [UNKNOWN_FIELD] = "unknown_field",
    [MISSING_FIELD] = "missing_field",
    [BAD_VALUE] = "bad_value",
    [NOT_FOUND] = "not_found",
    [EXISTS] = "exists",
    [CONFLICT] = "conflict",
    [LIMIT] = "limit",
    [UNAUTHORIZED] = "unauthorized",
    [FORBIDDEN] = "forbidden",
    [IO] = "io",
    [FAILED] = "failed",
};

void sim_error_set(sim_error *self, sim_error_code code, const char *field, const char *format, ...) {
    self->code = code;
    self->in_list = false;
    self->line = 0;
    (void)snprintf(self->field, sizeof self->field, "%s", field ? field : "");
    va_list values;
    va_start(values, format);
    (void)vsnprintf(self->message, sizeof self->message, format, values); // NOLINT(clang-analyzer-valist.*)
    va_end(values);
}

static const char out_of_memory[] = "out of memory; remove bodies or worlds, or ask for less at once";

void sim_error_set_for_memory(sim_error *self) {
    sim_error_set(self, LIMIT, NULL, "%s", out_of_memory);
}

bool sim_error_is_for_memory(const sim_error *self) {
    return self->code == LIMIT && strstr(self->message, out_of_memory);
}

void sim_error_place(sim_error *self, const char *list, size_t index) {
    const sim_error inner = *self;
    sim_error_set(self, inner.code, inner.field[0] ? inner.field : list, "%s[%zu]: %s", list, index, inner.message);
    self->in_list = true;
    self->index = index;
    self->line = inner.line;
}
