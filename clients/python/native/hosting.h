/// This is what world.c and worlds.c share as hosts of a hub inside a Python process.
#ifndef ORRERY_PYTHON_HOSTING_H
#define ORRERY_PYTHON_HOSTING_H

#include "exports.h"
#include "json/json.h"

#include <fenv.h>
#include <locale.h>
#include <protocol/protocol.h>
#include <pthread.h>

/// The program around us may have chosen a decimal comma, another rounding, or to flush subnormal numbers to zero. Any
/// of those would change results, so a thread puts its own settings aside between py_enter and py_leave.
typedef struct py_settings {
    locale_t locale;
    fenv_t floats;
} py_settings;

py_settings py_enter(void);
void py_leave(const py_settings *outer);

/// Lines wait here for Python to take them. Any thread may add one.
typedef struct py_lines {
    pthread_mutex_t mutex;
    proto_json text;
} py_lines;

#define PY_NO_LINES ((py_lines){.mutex = PTHREAD_MUTEX_INITIALIZER, .text.is_file = true})

/// `line` ends in a newline.
void py_lines_add(py_lines *self, const char *line, size_t size);

/// Adds the line [WORLD, IS_ERROR, TEXT]. This is the `rules_said` of proto_hub_def, and `context` is the lines.
void py_lines_note_rules(void *context, const char *world, bool is_error, const char *text);

/// Empties the lines. @return Their text, valid until the next is added, or NULL if there are none.
const char *py_lines_take(py_lines *self);

/// Gives the def of a hub that has no clock, whose messages only memory limits, and whose rules speak to `said`.
proto_hub_def py_hub_def(py_lines *said);

void py_error_set(py_error *self, const sim_error *cause);

#endif
