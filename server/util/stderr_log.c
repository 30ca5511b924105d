#include "util/stderr_log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const level_names[] = {"error", "warn", "info", "debug"};
static stderr_level verbosity = LEVEL_INFO;

bool stderr_log_set_level(const char *name) {
    for (stderr_level level = LEVEL_ERROR; level <= LEVEL_DEBUG; level++) {
        if (strcmp(name, level_names[level]) != 0) continue;
        verbosity = level;
        return true;
    }
    return false;
}

void stderr_log(stderr_level level, const char *format, ...) {
    if (level > verbosity) return;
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
