#ifndef ORRERY_SERVER_LOG_H
#define ORRERY_SERVER_LOG_H

/// Writes one line to stderr. Control characters become '?', so no argument can forge a line or steer a terminal.
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

#endif
