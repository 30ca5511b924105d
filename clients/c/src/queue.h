/// A queue of bytes, which are added at the back and taken from the front.
#ifndef ORRERY_CLIENT_QUEUE_H
#define ORRERY_CLIENT_QUEUE_H

#include <stddef.h>

typedef struct byte_queue {
    char *bytes;
    size_t front, back, capacity;
} byte_queue;

static inline size_t orr_bytes_held(const byte_queue *queue) {
    return queue->back - queue->front;
}

/// Reserves space, which may move the queued bytes.
/// @return Where to write `size` bytes before adding to `back`, or NULL.
char *orr_bytes_reserve(byte_queue *queue, size_t size);

#endif
