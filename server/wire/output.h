/// One client's output queue, as pieces for a vectored write. Messages are referenced and never copied.
#ifndef ORRERY_SERVER_OUTPUT_H
#define ORRERY_SERVER_OUTPUT_H

#include "util/buffer.h"

#include <protocol/protocol.h>

typedef struct output_piece {
    span unsent;            ///< These bytes do not move until they are consumed.
    proto_message *message; ///< Released once the piece is sent, or NULL.
    char *copy;             ///< Freed once the piece is sent, or NULL.
} output_piece;

/// A zeroed queue is empty.
typedef struct output {
    output_piece *pieces;
    size_t first, end, capacity; ///< The pieces from `first` up to `end` are waiting.
    size_t bytes;                ///< The total size of the waiting pieces.
    proto_output_usage *usage;   ///< Where the memory of `pieces` is counted, or NULL.
    bool failed;                 ///< Memory ran out and a piece was lost, so the rest must not be sent.
} output;

/// Adds bytes that are constant, or that belong to a message which this piece or a later one holds.
/// Takes over the reference to `message`, which may be NULL.
void output_share(output *self, span bytes, proto_message *message);

void output_copy(output *self, span bytes);
__attribute__((format(printf, 2, 3))) void output_print(output *self, const char *format, ...);

/// Drops the first `count` bytes, which have been sent.
void output_consume(output *self, size_t count);

void output_free(output *self);

#endif
