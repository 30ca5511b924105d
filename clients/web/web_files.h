/// The playground, the JavaScript SDK with its WebAssembly module, and the protocol's schema, as compiled into the
/// program.
#ifndef ORRERY_WEB_FILES_H
#define ORRERY_WEB_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct web_file {
    const char *type; ///< For Content-Type.
    const char *bytes;
    size_t size;
} web_file;

/// `path` is that of a URL, such as "/" or "/orrery.js". Returns false if there is no such file.
bool web_file_find(const char *path, bool gzipped, web_file *found);

#endif
