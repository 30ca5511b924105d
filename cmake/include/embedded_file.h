#ifndef ORRERY_EMBEDDED_FILE_H
#define ORRERY_EMBEDDED_FILE_H

#include <stddef.h>

/// A file that orrery_embed compiled into the program.
typedef struct embedded_file {
    const char *name; ///< Its path from the table's base directory, such as "demo.jsonl".
    const char *data; ///< Followed by a NUL that `size` does not count.
    size_t size;
    const char *gzipped; ///< NULL unless the table was made with GZIP.
    size_t gzipped_size;
} embedded_file;

#endif
