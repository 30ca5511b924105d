/// File operations that read or write everything that they are asked to. Each function returns 0, or an errno.
#ifndef ORRERY_SERVER_FILES_H
#define ORRERY_SERVER_FILES_H

#include "util/buffer.h"

#include <sys/types.h>

/// Appends to `contents` all that a file has from `offset` on. `directory` may be AT_FDCWD.
int file_read(int directory, const char *path, off_t offset, buffer *contents);

/// Writes at `offset`, which is the file's end, in a file that is opened with `flags` as well as for writing. After a
/// failure the file ends at `offset` again.
int file_write(int directory, const char *path, int flags, off_t offset, span bytes);

/// Checks whether the disk would take `size` more bytes in a file that ends at `end`.
int file_probe_space(int directory, const char *path, off_t end, off_t size);

/// Calls fsync on a file, or on the directory itself if `path` is ".".
int file_sync(int directory, const char *path);

/// Opens a directory, making it and its parents if need be.
int directory_open(const char *path, int *directory);

#endif
