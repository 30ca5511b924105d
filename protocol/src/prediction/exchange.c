#include "prediction/exchange.h"

#include <stdlib.h>
#include <string.h>

static errand *first_of(const errand_queue *queue) {
    return queue->first < queue->errands.count ? queue->errands.items[queue->first] : NULL;
}

static void pass_first(errand_queue *queue) {
    sim_pointer_array *errands = &queue->errands;
    if (++queue->first * 2 < errands->count) return;
    errands->count -= queue->first;
    memmove(errands->items, errands->items + queue->first, errands->count * sizeof *errands->items);
    queue->first = 0;
}

static void free_if_idle(errand *self) {
    if (self->is_owed || self->asked > 0) return;
    proto_message_release(self->reply);
    cJSON_Delete(self->command);
    free(self);
}

void proto_exchange_init(exchange *self) {
    self->commands.backlog_limit = self->messages.backlog_limit = UINT64_MAX;
}

errand *proto_exchange_open(exchange *self, errand_kind kind, bool is_owed) {
    const bool has_room = ARRAY_RESERVE(&self->owed.errands, 1) && ARRAY_RESERVE(&self->asked.errands, 1);
    errand *opened = has_room ? malloc(sizeof *opened) : NULL;
    self->failed |= !opened;
    if (!opened) return NULL;
    *opened = (errand){kind, ++self->last_serial, .is_owed = is_owed};
    if (is_owed) self->owed.errands.items[self->owed.errands.count++] = opened;
    return opened;
}

void proto_exchange_ask(exchange *self, errand *asked, proto_json *command, double now) {
    proto_message *message = proto_message_of_bytes(command, MESSAGE_PLAIN);
    if (asked && ARRAY_APPEND(&self->asked.errands, asked)) {
        asked->asked++;
        asked->sent = now;
        proto_outbox_send(&self->commands, message);
    } else {
        self->failed = true;
    }
    proto_message_release(message);
}

errand *proto_exchange_next_asked(exchange *self) {
    errand *next = first_of(&self->asked);
    if (!next) return NULL;
    pass_first(&self->asked);
    next->asked--;
    return next;
}

void proto_exchange_finish(exchange *self, errand *done, proto_message *reply) {
    done->is_done = true;
    done->reply = reply;
    free_if_idle(done);
    for (errand *next; (next = first_of(&self->owed)) && next->is_done;) {
        pass_first(&self->owed);
        if (next->reply) proto_outbox_send(&self->messages, next->reply);
        next->is_owed = false;
        free_if_idle(next);
    }
}

proto_message *proto_exchange_copy(exchange *self, const char *text, size_t size, message_kind kind) {
    proto_json out = {0};
    proto_json_append(&out, text, size);
    proto_message *message = proto_message_of_bytes(&out, kind);
    self->failed |= !message;
    return message;
}

void proto_exchange_tell(exchange *self, proto_message *event) {
    proto_outbox_send(&self->messages, event);
    proto_message_release(event);
}

void proto_exchange_free(exchange *self) {
    for (errand *each; (each = proto_exchange_next_asked(self));) free_if_idle(each);
    for (errand *each; (each = first_of(&self->owed));) {
        pass_first(&self->owed);
        each->is_owed = false;
        free_if_idle(each);
    }
    free(self->owed.errands.items);
    free(self->asked.errands.items);
    proto_outbox_free(&self->commands);
    proto_outbox_free(&self->messages);
}
