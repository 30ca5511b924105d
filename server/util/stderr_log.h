/// The program's diagnostic log on stderr, which --log-level filters. The write-ahead log is in store/.
#ifndef ORRERY_SERVER_STDERR_LOG_H
#define ORRERY_SERVER_STDERR_LOG_H

#include <stdbool.h>

typedef enum stderr_level { LEVEL_ERROR, LEVEL_WARN, LEVEL_INFO, LEVEL_DEBUG } stderr_level;

/// Hides messages that are less severe than the named level, which is "info" by default. Call it before any thread
/// starts.
/// @return False if there is no such level.
bool stderr_log_set_level(const char *name);

/// Writes one line to stderr. Control characters become '?', so no argument can forge a line or steer a terminal.
__attribute__((format(printf, 2, 3))) void stderr_log(stderr_level level, const char *format, ...);

/// Writes an error, which no level hides.
#define stderr_log_error(...) stderr_log(LEVEL_ERROR, __VA_ARGS__)

#endif
