/// Byte strings: a span borrows its bytes, and a buffer owns them.
#ifndef ORRERY_SERVER_BUFFER_H
#define ORRERY_SERVER_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/// A view of bytes that something else owns. A reader advances it past what it has read.
typedef struct span {
    const char *bytes;
    size_t size;
} span;

#define SPAN_OF(literal) ((span){(literal), sizeof(literal) - 1})

void span_skip(span *text, size_t count);

/// A queue of bytes, appended at the back and consumed from the front. A zeroed buffer is empty and holds no memory.
typedef struct buffer {
    char *block;
    size_t start, end, capacity;
} buffer;

/// Appends bytes, which may move the existing ones. @return False, with nothing changed, if memory ran out.
bool buffer_append(buffer *self, const void *bytes, size_t size);

span buffer_unread(const buffer *self);

/// Consumes bytes from the front. The skipped bytes stay where they are until the next buffer_append or buffer_trim.
void buffer_skip(buffer *self, size_t count);

/// Frees the memory if all has been read, so that an idle connection holds none.
void buffer_trim(buffer *self);

void buffer_free(buffer *self);

#endif
