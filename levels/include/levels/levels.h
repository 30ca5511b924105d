/// Makes a scene from a map of the editor Tiled, as docs/levels.md describes. Nothing here opens a file: the host lends
/// a function that does.
#ifndef ORRERY_LEVELS_LEVELS_H
#define ORRERY_LEVELS_LEVELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LEVEL_PIXELS_PER_METRE_MIN 1e-3
#define LEVEL_PIXELS_PER_METRE_MAX 1e6

/// This is the usual `size_max`. So many tiles are 128 MiB once they are inflated.
#define LEVEL_SIZE_MAX ((uint64_t)1 << 25)

typedef struct level_file {
    const char *path;
    const char *bytes; ///< They need not end in NUL.
    size_t size;
} level_file;

typedef struct level_def {
    level_file map;
    double pixels_per_metre;   ///< 0 means the width of the map's tiles.
    const char *const *layers; ///< The names of the layers to take. With none, the map decides.
    size_t layer_count;
    uint64_t size_max; ///< The most tiles that all layers may hold, and the most points that their shapes may have.

    /// Fills in the bytes of a tileset or a template, which must last until its next call.
    /// @return NULL, or why the file cannot be read.
    const char *(*read)(void *context, level_file *file);
    /// This is told, a line at a time, what was taken and what was left out.
    void (*note)(void *context, bool is_warning, const char *text);
    void *context;
} level_def;

typedef struct level_failure {
    char message[1000]; ///< It names the file and the cause.
} level_failure;

/// Tells a map from a script or a saved scene.
bool level_is_map(const level_file *file);

/// @return The scene as JSON text, for the caller to free; or NULL, with `failure` filled in.
char *level_import(const level_def *def, level_failure *failure);

#endif
