#include "util/buffer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void span_skip(span *text, size_t count) {
    assert(count <= text->size);
    if (count == 0) return; // An empty span may be NULL.
    text->bytes += count;
    text->size -= count;
}

// Leaves at least as much free space as there is data, so that on average a byte is moved only a few times.
static bool reserve(buffer *self, size_t extra) {
    const size_t kept = self->end - self->start;
    const size_t wanted = 2 * kept + extra;
    if (wanted > self->capacity) {
        char *block = realloc(self->block, wanted);
        if (!block) return false;
        self->block = block;
        self->capacity = wanted;
    }
    if (self->start > 0) memmove(self->block, self->block + self->start, kept);
    self->start = 0;
    self->end = kept;
    return true;
}

bool buffer_append(buffer *self, const void *bytes, size_t size) {
    if (size == 0) return true;
    if (size > self->capacity - self->end && !reserve(self, size)) return false;
    memcpy(self->block + self->end, bytes, size);
    self->end += size;
    return true;
}

span buffer_unread(const buffer *self) {
    return (span){self->block ? self->block + self->start : "", self->end - self->start};
}

void buffer_skip(buffer *self, size_t count) {
    assert(count <= self->end - self->start);
    self->start += count;
}

void buffer_trim(buffer *self) {
    if (self->start == self->end) buffer_free(self);
}

void buffer_free(buffer *self) {
    free(self->block);
    *self = (buffer){0};
}
