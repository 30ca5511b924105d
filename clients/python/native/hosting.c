#include "hosting.h"

#include <stdio.h>
#include <stdlib.h>

// ---- A thread's settings

static locale_t c_locale;

__attribute__((constructor)) static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

py_settings py_enter(void) {
    py_settings outer = {.locale = uselocale(c_locale)};
    fegetenv(&outer.floats);
    fesetenv(FE_DFL_ENV);
    return outer;
}

void py_leave(const py_settings *outer) {
    fesetenv(&outer->floats);
    uselocale(outer->locale);
}

// ---- Lines

void py_lines_add(py_lines *self, const char *line, size_t size) {
    pthread_mutex_lock(&self->mutex);
    proto_json_append(&self->text, line, size);
    pthread_mutex_unlock(&self->mutex);
}

void py_lines_note_rules(void *context, const char *world, bool is_error, const char *text) {
    proto_json line = {0};
    proto_json_begin_list(&line, NULL);
    proto_json_text(&line, NULL, world);
    proto_json_bool(&line, NULL, is_error);
    proto_json_text(&line, NULL, text);
    proto_json_end_list(&line);
    proto_json_append(&line, "\n", 1);
    if (!line.failed) py_lines_add(context, line.bytes, line.size);
    free(line.bytes);
}

const char *py_lines_take(py_lines *self) {
    if (self->text.size == 0) return NULL;
    self->text.bytes[self->text.size - 1] = '\0';
    self->text.size = 0;
    self->text.failed = false;
    return self->text.bytes;
}

// ---- Hubs and errors

proto_hub_def py_hub_def(py_lines *said) {
    proto_hub_def def = proto_hub_def_default();
    def.version = ORRERY_VERSION;
    def.clockless = def.paused = true;
    def.limits.message_bytes = def.limits.backlog_bytes = def.limits.values = def.limits.memory_bytes;
    def.limits.nesting = PROTO_NESTING_MAX;
    def.rules_said = py_lines_note_rules;
    def.rules_context = said;
    return def;
}

void py_error_set(py_error *self, const sim_error *cause) {
    *self = (py_error){.code = sim_error_code_names[cause->code],
                       .index = cause->in_list ? (int64_t)cause->index : -1,
                       .line = cause->line};
    (void)snprintf(self->field, sizeof self->field, "%s", cause->field);
    (void)snprintf(self->message, sizeof self->message, "%s", cause->message);
}
