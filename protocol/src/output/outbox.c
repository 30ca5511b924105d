#include "output/outbox.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SNAPSHOT_BYTES_MAX = 1 << 20, CAPACITY_MIN = 8, CAPACITY_KEPT_MAX = 1024 };

void proto_outbox_notify(const proto_outbox *self) {
    if (self->notify) self->notify(self->context);
}

void proto_outbox_drop(proto_outbox *self, const sim_error *error) {
    if (self->dropped) return;
    proto_json out = {0};
    proto_message_begin(&out);
    proto_json_text(&out, "event", "closing");
    proto_json_error(&out, error);
    self->close_event = proto_message_end(&out, MESSAGE_ERROR);
    self->dropped = true;
    proto_outbox_notify(self);
}

static void drop(proto_outbox *self, const char *cause) {
    sim_error error;
    sim_error_set(&error, LIMIT, NULL,
                  "%s; read faster, or subscribe to less (the backlog's limit is %" PRIu64 " bytes)", cause,
                  self->backlog_limit);
    proto_outbox_drop(self, &error);
}

static void replace_ring(proto_outbox *self, proto_message **ring, size_t capacity) {
    if (self->usage) self->usage->bytes = self->usage->bytes - self->capacity * sizeof *ring + capacity * sizeof *ring;
    free(self->ring);
    self->ring = ring;
    self->capacity = capacity;
}

static bool grow(proto_outbox *self) {
    const size_t capacity = self->capacity ? 2 * self->capacity : CAPACITY_MIN;
    proto_message **ring = calloc(capacity, sizeof *ring);
    if (!ring) return false;
    for (uint64_t slot = self->first; slot < self->end; slot++) {
        ring[slot & (capacity - 1)] = self->ring[slot & (self->capacity - 1)];
    }
    replace_ring(self, ring, capacity);
    return true;
}

static bool add_slot(proto_outbox *self, uint64_t *slot) {
    if (!self->dropped && self->end - self->first == self->capacity && !grow(self)) drop(self, "memory ran out");
    if (self->dropped) return false;
    *slot = self->end++;
    self->ring[*slot & (self->capacity - 1)] = NULL;
    return true;
}

static void fill_slot(proto_outbox *self, uint64_t slot, proto_message *message) {
    if (!message) {
        drop(self, "memory ran out");
        return;
    }
    message->references++;
    self->ring[slot & (self->capacity - 1)] = message;
    if (self->usage) proto_message_count(message, self->usage);
    if (slot == self->first || (self->usage && self->usage->bytes > self->usage->limit)) proto_outbox_notify(self);
    const size_t size = message->json.size;
    if (message->kind == MESSAGE_SNAPSHOT) {
        self->snapshot_bytes += size;
        return;
    }
    self->backlog_bytes += size;
    if (size > self->largest_bytes) self->largest_bytes = size;
    if (self->backlog_bytes - self->largest_bytes > self->backlog_limit) drop(self, "too many messages went unread");
}

void proto_outbox_send(proto_outbox *self, proto_message *message) {
    uint64_t slot;
    if (add_slot(self, &slot)) fill_slot(self, slot, message);
}

void proto_outbox_send_parts(proto_outbox *self, const sim_pointer_array *parts) {
    size_t size = 0;
    for (size_t i = 0; i < parts->count && !self->dropped; i++) {
        size += ((const proto_message *)parts->items[i])->json.size;
        if (size > self->largest_bytes) self->largest_bytes = size;
        proto_outbox_send(self, parts->items[i]);
    }
}

bool proto_outbox_hold(proto_outbox *self) {
    self->holding = add_slot(self, &self->held);
    return self->holding;
}

// An outbox that was dropped meanwhile may have been emptied, held place and all.
void proto_outbox_fill(proto_outbox *self, proto_message *message) {
    if (self->held >= self->first) fill_slot(self, self->held, message);
    proto_outbox_give_up(self);
}

void proto_outbox_give_up(proto_outbox *self) {
    self->holding = false;
    proto_outbox_notify(self);
}

proto_message *proto_outbox_take(proto_outbox *self) {
    while (self->first < self->end) {
        if (self->holding && self->first == self->held && !self->dropped) return NULL;
        proto_message *message = self->ring[self->first++ & (self->capacity - 1)];
        if (!message) continue;
        *(message->kind == MESSAGE_SNAPSHOT ? &self->snapshot_bytes : &self->backlog_bytes) -= message->json.size;
        if (self->largest_bytes > self->backlog_bytes) self->largest_bytes = self->backlog_bytes;
        return message;
    }
    if (self->capacity > CAPACITY_KEPT_MAX) replace_ring(self, NULL, 0);
    proto_message *last = self->close_event;
    self->close_event = NULL;
    return last;
}

bool proto_outbox_skips_snapshots(const proto_outbox *self) {
    return self->congested || self->dropped || self->snapshot_bytes > SNAPSHOT_BYTES_MAX;
}

bool proto_outbox_is_full(const proto_outbox *self) {
    return self->backlog_bytes > self->backlog_limit / 2;
}

void proto_outbox_free(proto_outbox *self) {
    for (proto_message *message; (message = proto_outbox_take(self));) proto_message_release(message);
    replace_ring(self, NULL, 0);
}
