#include "inbox.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static inbox_result take_binary(byte_queue *queue, orr_message *message) {
    if (orr_bytes_held(queue) <= ORR_BINARY_PREFIX_SIZE) return INBOX_PARTIAL;
    const unsigned char *header = (unsigned char *)queue->bytes + queue->front;
    const size_t size = header[1] | (size_t)header[2] << 8 | (size_t)header[3] << 16 | (size_t)header[4] << 24;
    if (orr_bytes_held(queue) - ORR_BINARY_PREFIX_SIZE <= size) return INBOX_PARTIAL;

    char *payload = queue->bytes + queue->front + ORR_BINARY_PREFIX_SIZE;
    if (payload[size] != '\n') return INBOX_FOREIGN;
    payload[size] = '\0';
    queue->front += ORR_BINARY_PREFIX_SIZE + size + 1;
    *message = (orr_message){.kind = ORR_MESSAGE_BINARY, .bytes = payload, .size = size};
    return INBOX_MESSAGE;
}

static inbox_result take_line(inbox *self, orr_message *message) {
    char *line = self->queue.bytes + self->queue.front;
    const size_t held = orr_bytes_held(&self->queue);
    char *end = memchr(line + self->searched, '\n', held - self->searched);
    self->searched = end ? 0 : held;
    if (!end) return INBOX_PARTIAL;
    *end = '\0';
    self->queue.front += (size_t)(end - line) + 1;

    // The server writes `ok` or `event` first, so a message can be told apart without being parsed.
    const bool is_reply = starts_with(line, "{\"ok\":");
    *message = (orr_message){
        .kind = is_reply ? ORR_MESSAGE_REPLY : ORR_MESSAGE_EVENT,
        .is_error = starts_with(line, "{\"ok\":false") || starts_with(line, "{\"event\":\"failed\"") ||
                    starts_with(line, "{\"event\":\"closing\""),
        .bytes = line,
        .size = (size_t)(end - line),
    };
    return is_reply || starts_with(line, "{\"event\":") ? INBOX_MESSAGE : INBOX_FOREIGN;
}

inbox_result orr_inbox_take(inbox *self, orr_message *message) {
    if (orr_bytes_held(&self->queue) == 0) return INBOX_PARTIAL;
    switch ((unsigned char)self->queue.bytes[self->queue.front]) {
    case '{': return take_line(self, message);
    case ORR_BINARY_MARK: return take_binary(&self->queue, message);
    default: return INBOX_FOREIGN;
    }
}
