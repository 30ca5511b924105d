#include "simulation/base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *const fault_code_names[FAULT_CODES] = {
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

void fault_set(fault *self, fault_code code, const char *field, const char *format, ...) {
    self->code = code;
    self->in_list = false;
    (void)snprintf(self->field, sizeof self->field, "%s", field ? field : "");
    va_list values;
    va_start(values, format);
    (void)vsnprintf(self->message, sizeof self->message, format, values); // NOLINT(clang-analyzer-valist.*)
    va_end(values);
}

void fault_place(fault *self, const char *list, size_t index) {
    const fault inner = *self;
    fault_set(self, inner.code, inner.field[0] ? inner.field : list, "%s[%zu]: %s", list, index, inner.message);
    self->in_list = true;
    self->index = index;
}

void fault_write(json_out *out, const fault *self) {
    json_begin_object(out, "error");
    json_text(out, "code", fault_code_names[self->code]);
    if (self->field[0]) json_text(out, "field", self->field);
    if (self->in_list) json_integer(out, "index", self->index);
    json_text(out, "message", self->message);
    json_end_object(out);
}
