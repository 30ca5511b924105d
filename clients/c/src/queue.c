#include "queue.h"

#include <stdlib.h>
#include <string.h>

char *orr_bytes_reserve(byte_queue *queue, size_t size) {
    const size_t held = orr_bytes_held(queue);
    if (queue->front > 0 && queue->front >= held) { // Moving costs no more than taking those bytes did.
        memmove(queue->bytes, queue->bytes + queue->front, held);
        queue->front = 0;
        queue->back = held;
    }
    if (queue->capacity - queue->back < size) {
        const size_t capacity = 2 * (queue->back + size);
        char *grown = realloc(queue->bytes, capacity);
        if (!grown) return NULL;
        queue->bytes = grown;
        queue->capacity = capacity;
    }
    return queue->bytes + queue->back;
}
