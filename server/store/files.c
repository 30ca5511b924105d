// No file stays open, so however many worlds there are, they take no descriptors from the connections.
#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A network file system may report a failed write only here.
static int close_after(int file, int error) {
    return close(file) != 0 && error == 0 ? errno : error;
}

int file_read(int directory, const char *path, off_t offset, buffer *contents) {
    const int file = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return errno;
    if (offset > 0 && lseek(file, offset, SEEK_SET) < 0) return close_after(file, errno);
    for (;;) {
        char piece[64 * 1024];
        const ssize_t size = read(file, piece, sizeof piece);
        if (size <= 0) return close_after(file, size < 0 ? errno : 0);
        if (!buffer_append(contents, piece, (size_t)size)) return close_after(file, ENOMEM);
    }
}

static int write_all(int file, off_t offset, span bytes) {
    while (bytes.size > 0) {
        const ssize_t written = pwrite(file, bytes.bytes, bytes.size, offset);
        if (written < 0) return errno;
        span_skip(&bytes, (size_t)written);
        offset += written;
    }
    return 0;
}

static int truncate_after(int file, off_t end, int error) {
    return ftruncate(file, end) != 0 && error == 0 ? errno : error;
}

int file_write(int directory, const char *path, int flags, off_t offset, span bytes) {
    const int file = openat(directory, path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (file < 0) return errno;
    const int error = write_all(file, offset, bytes);
    return close_after(file, error ? truncate_after(file, offset, error) : 0);
}

int file_probe_space(int directory, const char *path, off_t end, off_t size) {
    const int file = openat(directory, path, O_RDWR | O_CLOEXEC);
    if (file < 0) return errno;
    return close_after(file, truncate_after(file, end, posix_fallocate(file, end, size)));
}

int file_sync(int directory, const char *path) {
    const int file = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return errno;
    return close_after(file, fsync(file) != 0 ? errno : 0);
}

// A new directory survives a power failure only once its parent has been synced.
static int make_directory(const char *path) {
    if (mkdir(path, 0777) != 0) return errno == EEXIST ? 0 : errno;
    const int made = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return made < 0 ? errno : close_after(made, file_sync(made, ".."));
}

int directory_open(const char *path, int *directory) {
    char parent[PATH_MAX];
    for (const char *end = path; *end && end - path < PATH_MAX - 1; end++) {
        if (end[1] != '/' && end[1] != '\0') continue;
        snprintf(parent, sizeof parent, "%.*s", (int)(end + 1 - path), path);
        const int error = make_directory(parent);
        if (error) return error;
    }
    *directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *directory < 0 || faccessat(*directory, ".", W_OK, AT_EACCESS) != 0 ? errno : 0;
}
