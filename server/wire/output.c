#include "wire/output.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY_MIN = 8, CAPACITY_KEPT_MAX = 64 };

static void release(output_piece *piece) {
    if (piece->message) proto_message_release(piece->message);
    free(piece->copy);
}

static bool reserve(output *self) {
    const size_t count = self->end - self->first;
    if (2 * count >= self->capacity) {
        const size_t capacity = self->capacity ? 2 * self->capacity : CAPACITY_MIN;
        output_piece *pieces = realloc(self->pieces, capacity * sizeof *pieces);
        if (!pieces) return false;
        if (self->usage) self->usage->bytes += (capacity - self->capacity) * sizeof *pieces;
        self->pieces = pieces;
        self->capacity = capacity;
    }
    memmove(self->pieces, self->pieces + self->first, count * sizeof *self->pieces);
    self->first = 0;
    self->end = count;
    return true;
}

static void add(output *self, output_piece piece) {
    if (!piece.unsent.bytes || (self->end == self->capacity && !reserve(self))) {
        self->failed = true;
        release(&piece);
        return;
    }
    self->pieces[self->end++] = piece;
    self->bytes += piece.unsent.size;
}

void output_share(output *self, span bytes, proto_message *message) {
    add(self, (output_piece){.unsent = bytes, .message = message});
}

void output_copy(output *self, span bytes) {
    if (bytes.size == 0) return;
    char *copy = malloc(bytes.size);
    if (copy) memcpy(copy, bytes.bytes, bytes.size);
    add(self, (output_piece){.unsent = {copy, bytes.size}, .copy = copy});
}

void output_print(output *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *copy = malloc(size + 1);
    va_start(arguments, format);
    if (copy) vsnprintf(copy, size + 1, format, arguments);
    va_end(arguments);
    add(self, (output_piece){.unsent = {copy, size}, .copy = copy});
}

void output_consume(output *self, size_t count) {
    assert(count <= self->bytes);
    self->bytes -= count;
    for (; self->first < self->end; self->first++) {
        output_piece *piece = &self->pieces[self->first];
        if (count < piece->unsent.size) {
            span_skip(&piece->unsent, count);
            return;
        }
        count -= piece->unsent.size;
        release(piece);
    }
    self->first = self->end = 0;
    if (self->capacity > CAPACITY_KEPT_MAX) output_free(self);
}

void output_free(output *self) {
    for (size_t i = self->first; i < self->end; i++) release(&self->pieces[i]);
    free(self->pieces);
    if (self->usage) self->usage->bytes -= self->capacity * sizeof *self->pieces;
    *self = (output){.usage = self->usage, .failed = self->failed};
}
