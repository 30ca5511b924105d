#include "util/stderr_log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const level_names[] = {"error", "warn", "info", "debug"};
static log_level least_grave = LEVEL_INFO;

bool log_choose_level(const char *name) {
    for (log_level level = LEVEL_ERROR; level <= LEVEL_DEBUG; level++) {
        if (strcmp(name, level_names[level]) != 0) continue;
        least_grave = level;
        return true;
    }
    return false;
}

void log_at(log_level level, const char *format, ...) {
    if (level > least_grave) return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    for (char *c = line; *c; c++) {
        if (iscntrl((unsigned char)*c)) *c = '?';
    }
    if (level == LEVEL_ERROR) {
        fprintf(stderr, "orrery: %s\n", line);
    } else {
        fprintf(stderr, "orrery: %s: %s\n", level_names[level], line);
    }
}
