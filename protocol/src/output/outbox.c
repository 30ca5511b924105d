#include "output/outbox.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SNAPSHOT_BYTES_MAX = 1 << 20, ROOM_MIN = 8, ROOM_KEPT_MAX = 1024 };

void outbox_notify(const outbox *self) {
    if (self->notify) self->notify(self->context);
}

void outbox_drop(outbox *self, const fault *why) {
    if (self->dropped) return;
    json_out out = {0};
    message_begin(&out);
    json_text(&out, "event", "closing");
    fault_write(&out, why);
    self->last_words = message_end(&out, MESSAGE_ERROR);
    self->dropped = true;
    outbox_notify(self);
}

static void drop(outbox *self, const char *cause) {
    fault why;
    fault_set(&why, LIMIT, NULL, "%s; read faster, or subscribe to less (the backlog's limit is %" PRIu64 " bytes)",
              cause, self->backlog_limit);
    outbox_drop(self, &why);
}

static void replace_ring(outbox *self, proto_message **ring, size_t room) {
    if (self->tally) self->tally->bytes = self->tally->bytes - self->room * sizeof *ring + room * sizeof *ring;
    free(self->ring);
    self->ring = ring;
    self->room = room;
}

static bool grow(outbox *self) {
    const size_t room = self->room ? 2 * self->room : ROOM_MIN;
    proto_message **ring = calloc(room, sizeof *ring);
    if (!ring) return false;
    for (uint64_t slot = self->first; slot < self->end; slot++) {
        ring[slot & (room - 1)] = self->ring[slot & (self->room - 1)];
    }
    replace_ring(self, ring, room);
    return true;
}

static bool add_slot(outbox *self, uint64_t *slot) {
    if (!self->dropped && self->end - self->first == self->room && !grow(self)) drop(self, "memory ran out");
    if (self->dropped) return false;
    *slot = self->end++;
    self->ring[*slot & (self->room - 1)] = NULL;
    return true;
}

static void fill_slot(outbox *self, uint64_t slot, proto_message *message) {
    if (!message) {
        drop(self, "memory ran out");
        return;
    }
    message->references++;
    self->ring[slot & (self->room - 1)] = message;
    if (self->tally) message_count(message, self->tally);
    if (slot == self->first || (self->tally && self->tally->bytes > self->tally->limit)) outbox_notify(self);
    const size_t size = message->json.size;
    if (message->kind == MESSAGE_SNAPSHOT) {
        self->snapshot_bytes += size;
        return;
    }
    self->backlog_bytes += size;
    if (size > self->largest_bytes) self->largest_bytes = size;
    if (self->backlog_bytes - self->largest_bytes > self->backlog_limit) drop(self, "too many messages went unread");
}

void outbox_send(outbox *self, proto_message *message) {
    uint64_t slot;
    if (add_slot(self, &slot)) fill_slot(self, slot, message);
}

bool outbox_hold(outbox *self) {
    self->holding = add_slot(self, &self->held);
    return self->holding;
}

// An outbox that was dropped meanwhile may have been emptied, held place and all.
void outbox_fill(outbox *self, proto_message *message) {
    if (self->held >= self->first) fill_slot(self, self->held, message);
    outbox_give_up(self);
}

void outbox_give_up(outbox *self) {
    self->holding = false;
    outbox_notify(self);
}

proto_message *outbox_take(outbox *self) {
    while (self->first < self->end) {
        if (self->holding && self->first == self->held && !self->dropped) return NULL;
        proto_message *message = self->ring[self->first++ & (self->room - 1)];
        if (!message) continue;
        *(message->kind == MESSAGE_SNAPSHOT ? &self->snapshot_bytes : &self->backlog_bytes) -= message->json.size;
        if (self->largest_bytes > self->backlog_bytes) self->largest_bytes = self->backlog_bytes;
        return message;
    }
    if (self->room > ROOM_KEPT_MAX) replace_ring(self, NULL, 0);
    proto_message *last = self->last_words;
    self->last_words = NULL;
    return last;
}

bool outbox_skips_snapshots(const outbox *self) {
    return self->congested || self->dropped || self->snapshot_bytes > SNAPSHOT_BYTES_MAX;
}

bool outbox_is_full(const outbox *self) {
    return self->backlog_bytes > self->backlog_limit / 2;
}

void outbox_free(outbox *self) {
    for (proto_message *message; (message = outbox_take(self));) proto_message_release(message);
    replace_ring(self, NULL, 0);
}
