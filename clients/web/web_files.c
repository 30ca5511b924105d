#include "web_files.h"

#include "module_files.h"
#include "playground_files.h"
#include "schema_files.h"
#include "sdk_files.h"

#include <string.h>

static const char *type_of(const char *name) {
    static const struct {
        const char *extension, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".wasm", "application/wasm"},
    };
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < sizeof types / sizeof *types; i++) {
        if (strcmp(extension, types[i].extension) == 0) return types[i].type;
    }
    return "text/plain; charset=utf-8";
}

bool web_file_find(const char *path, bool gzipped, web_file *found) {
    if (path[0] != '/') return false;
    const char *name = path[1] ? path + 1 : "index.html";
    const embedded_file *const tables[] = {playground_files, sdk_files, module_files, schema_files, NULL};
    for (size_t i = 0; tables[i]; i++) {
        for (const embedded_file *file = tables[i]; file->name; file++) {
            if (strcmp(file->name, name) != 0) continue;
            *found = gzipped ? (web_file){type_of(name), file->gzipped, file->gzipped_size}
                             : (web_file){type_of(name), file->data, file->size};
            return true;
        }
    }
    return false;
}
