/// Runs of bytes, borrowed and owned.
#ifndef ORRERY_SERVER_BUFFER_H
#define ORRERY_SERVER_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/// Someone else's bytes. A reader moves it past what it has read.
typedef struct span {
    const char *bytes;
    size_t size;
} span;

#define SPAN_OF(literal) ((span){(literal), sizeof(literal) - 1})

void span_skip(span *text, size_t count);

/// Bytes that are added at the back and used up from the front. All zeros is empty, and holds no memory.
typedef struct buffer {
    char *block;
    size_t start, end, capacity;
} buffer;

/// May move what is there. @return False, with nothing changed, if memory ran out.
bool buffer_append(buffer *self, const void *bytes, size_t size);

span buffer_unread(const buffer *self);

/// The skipped bytes stay where they are until the next buffer_append or buffer_trim.
void buffer_skip(buffer *self, size_t count);

/// Gives the memory back if all has been read, so that an idle connection holds none.
void buffer_trim(buffer *self);

void buffer_free(buffer *self);

#endif
