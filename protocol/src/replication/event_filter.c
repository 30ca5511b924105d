#include "replication/event_filter.h"

#include "replication/event_json.h"
#include "simulation/rules/calls.h"

#include <stdlib.h>

typedef struct open_pair {
    orr_body_id a, b;
    int32_t shape_a, shape_b;
    size_t count; ///< A body in a corner touches "body 0" twice.
} open_pair;

enum { PAIR_BYTES = sizeof(open_pair) + 4 * sizeof(sim_map_slot) }; // A map is at least a quarter full as it grows.

static void refund(subscription *self, size_t pairs) {
    sim_account_refund(self->subscriber.account, &self->publisher->runtime->memory, pairs * PAIR_BYTES);
}

void proto_events_forget(subscription *self, sim_map *pairs) {
    refund(self, pairs->count);
    sim_map_free_items(pairs);
}

// A body enters a sensor as a whole, whichever of its shapes comes first or leaves last.
static int32_t shape_b_of(const orr_event *event) {
    return event->kind == ORR_EVENT_ENTER || event->kind == ORR_EVENT_LEAVE ? ORR_NO_SHAPE : event->shape_b;
}

static uint64_t key_of(const orr_event *event) {
    const uint64_t mix = 0xD6E8FEB86659FD93U;
    return ((event->a * mix + event->b) * mix + (uint32_t)event->shape_a) * mix + (uint32_t)shape_b_of(event);
}

static bool is_pair_of(const void *item, const void *wanted) {
    const open_pair *pair = item;
    const orr_event *event = wanted;
    return pair->a == event->a && pair->b == event->b && pair->shape_a == event->shape_a &&
           pair->shape_b == shape_b_of(event);
}

// A subscriber that could not be kept track of is dropped, since it would miss the ending.
static void begin_pair(subscription *self, sim_map *pairs, const orr_event *event) {
    open_pair *pair = sim_map_find(pairs, key_of(event), is_pair_of, event);
    sim_error error;
    if (pair) {
        pair->count++;
    } else if (!sim_account_claim(self->subscriber.account, &self->publisher->runtime->memory, PAIR_BYTES, &error)) {
        proto_subscription_drop(self, &error);
    } else if (sim_map_reserve(pairs) && (pair = malloc(sizeof *pair))) {
        *pair = (open_pair){event->a, event->b, event->shape_a, shape_b_of(event), 1};
        sim_map_insert(pairs, key_of(event), pair);
    } else {
        refund(self, 1);
        proto_subscription_send(self, NULL);
    }
}

// Returns whether the pair was open.
static bool end_pair(subscription *self, sim_map *pairs, const orr_event *event) {
    open_pair *pair = sim_map_find(pairs, key_of(event), is_pair_of, event);
    if (!pair) return false;
    if (--pair->count == 0) {
        sim_map_remove(pairs, key_of(event), pair);
        free(pair);
        refund(self, 1);
    }
    return true;
}

static bool selects_body(const subscription *self, orr_body_id id) {
    const size_t count = self->options.bodies.count;
    return count > 0 && bsearch(&id, self->body_ids, count, sizeof id, sim_compare_ids);
}

static bool asked_for(const subscription *self, unsigned kind, const orr_event *event) {
    if (!(self->options.events & kind)) return false;
    return !self->options.bodies.given || selects_body(self, event->a) || selects_body(self, event->b);
}

bool proto_subscription_hears(subscription *self, const orr_event *event) {
    const subscription_options *options = &self->options;
    switch (event->kind) {
    case ORR_EVENT_COLLIDE:
        if (!asked_for(self, WANTS_COLLIDE, event) || event->speed < options->min_speed) return false;
        if (options->events & WANTS_SEPARATE) begin_pair(self, &self->contacts, event);
        return true;
    case ORR_EVENT_SEPARATE:
        if (end_pair(self, &self->contacts, event)) return true;
        return !(options->events & WANTS_COLLIDE) && asked_for(self, WANTS_SEPARATE, event);
    case ORR_EVENT_ENTER:
        if (!asked_for(self, WANTS_SENSOR, event)) return false;
        begin_pair(self, &self->overlaps, event);
        return true;
    case ORR_EVENT_LEAVE: return end_pair(self, &self->overlaps, event);
    case ORR_EVENT_BREAK: return asked_for(self, WANTS_BREAK, event);
    default: return false; // The `change` event reports removals.
    }
}

void proto_events_tell(proto_publisher *publisher) {
    uint32_t count = 0;
    const orr_event *events = sim_tick_events(publisher->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        proto_unlock(publisher->runtime); // A tick can have a great many events, so others may go on between them.
        proto_lock(publisher->runtime);
        proto_message *message = NULL;
        for (size_t s = 0; s < publisher->subscriptions.count; s++) {
            subscription *self = publisher->subscriptions.items[s];
            if (!proto_subscription_hears(self, &events[i])) continue;
            if (!message) message = proto_event_of_engine(publisher->world, &events[i]);
            proto_subscription_send(self, message);
        }
        proto_message_release(message);
    }
}

static void end_all(subscription *self, sim_map *pairs, orr_event_kind ending) {
    size_t cursor = 0;
    for (const open_pair *pair; (pair = sim_map_next(pairs, &cursor));) {
        const orr_event event = {
            .kind = ending, .a = pair->a, .b = pair->b, .shape_a = pair->shape_a, .shape_b = pair->shape_b};
        proto_unlock(self->publisher->runtime);
        proto_message *message = proto_event_of_engine(self->publisher->world, &event);
        proto_lock(self->publisher->runtime);
        for (size_t i = 0; i < pair->count; i++) proto_subscription_send(self, message);
        proto_message_release(message);
    }
    proto_events_forget(self, pairs);
}

void proto_events_end_pairs(subscription *self) {
    end_all(self, &self->contacts, ORR_EVENT_SEPARATE);
    end_all(self, &self->overlaps, ORR_EVENT_LEAVE);
}
