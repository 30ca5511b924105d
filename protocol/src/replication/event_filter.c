#include "replication/event_filter.h"

#include "hub/hub.h"
#include "replication/event_json.h"

#include <stdlib.h>

typedef struct open_pair {
    orr_body_id a, b;
    size_t count; ///< A body in a corner touches "body 0" twice.
} open_pair;

enum { PAIR_BYTES = sizeof(open_pair) + 4 * sizeof(sim_map_slot) }; // A table is at least a quarter full as it grows.

static void refund(subscription *subscriber, size_t pairs) {
    sim_account_refund(subscriber->account, &subscriber->world->hub->memory, pairs * PAIR_BYTES);
}

void proto_events_forget(subscription *subscriber, sim_map *pairs) {
    refund(subscriber, pairs->count);
    sim_map_free_items(pairs);
}

static uint64_t key_of(const orr_event *event) {
    return event->a * 0xD6E8FEB86659FD93U + event->b;
}

static bool is_pair_of(const void *item, const void *wanted) {
    const open_pair *pair = item;
    const orr_event *event = wanted;
    return pair->a == event->a && pair->b == event->b;
}

// A subscriber that could not be kept track of is dropped, since it would miss the ending.
static void begin_pair(subscription *subscriber, sim_map *pairs, const orr_event *event) {
    open_pair *pair = sim_map_find(pairs, key_of(event), is_pair_of, event);
    sim_error error;
    if (pair) {
        pair->count++;
    } else if (!sim_account_claim(subscriber->account, &subscriber->world->hub->memory, PAIR_BYTES, &error)) {
        proto_subscription_drop(subscriber, &error);
    } else if (sim_map_reserve(pairs) && (pair = malloc(sizeof *pair))) {
        *pair = (open_pair){event->a, event->b, 1};
        sim_map_insert(pairs, key_of(event), pair);
    } else {
        refund(subscriber, 1);
        proto_subscription_send(subscriber, NULL);
    }
}

// Returns whether the pair was open.
static bool end_pair(subscription *subscriber, sim_map *pairs, const orr_event *event) {
    open_pair *pair = sim_map_find(pairs, key_of(event), is_pair_of, event);
    if (!pair) return false;
    if (--pair->count == 0) {
        sim_map_remove(pairs, key_of(event), pair);
        free(pair);
        refund(subscriber, 1);
    }
    return true;
}

static bool lists(const sim_body_list *bodies, orr_body_id id) {
    return bodies->count > 0 && bsearch(&id, bodies->ids, bodies->count, sizeof id, sim_compare_ids);
}

static bool asked_for(const subscription_options *options, unsigned kind, const orr_event *event) {
    if (!(options->events & kind)) return false;
    return !options->bodies.given || lists(&options->bodies, event->a) || lists(&options->bodies, event->b);
}

// Decides whether a subscriber is sent an event, and keeps its pairs up to date.
static bool hears(subscription *subscriber, const orr_event *event) {
    const subscription_options *options = &subscriber->options;
    switch (event->kind) {
    case ORR_EVENT_COLLIDE:
        if (!asked_for(options, WANTS_COLLIDE, event) || event->speed < options->min_speed) return false;
        if (options->events & WANTS_SEPARATE) begin_pair(subscriber, &subscriber->contacts, event);
        return true;
    case ORR_EVENT_SEPARATE:
        if (end_pair(subscriber, &subscriber->contacts, event)) return true;
        return !(options->events & WANTS_COLLIDE) && asked_for(options, WANTS_SEPARATE, event);
    case ORR_EVENT_ENTER:
        if (!asked_for(options, WANTS_SENSOR, event)) return false;
        begin_pair(subscriber, &subscriber->overlaps, event);
        return true;
    case ORR_EVENT_LEAVE: return end_pair(subscriber, &subscriber->overlaps, event);
    case ORR_EVENT_BREAK: return asked_for(options, WANTS_BREAK, event);
    default: return false; // Removals are told by `change`.
    }
}

void proto_events_tell(proto_world *world) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        hub_unlock(world->hub); // A tick can have a great many events, so others may go on between them.
        hub_lock(world->hub);
        proto_message *message = NULL;
        for (size_t s = 0; s < world->publisher.subscriptions.count; s++) {
            subscription *subscriber = world->publisher.subscriptions.items[s];
            if (!hears(subscriber, &events[i])) continue;
            if (!message) message = proto_event_of_engine(world, &events[i]);
            proto_subscription_send(subscriber, message);
        }
        proto_message_release(message);
    }
}

static void end_all(subscription *subscriber, sim_map *pairs, orr_event_kind ending) {
    size_t cursor = 0;
    for (const open_pair *pair; (pair = sim_map_next(pairs, &cursor));) {
        const orr_event event = {.kind = ending, .a = pair->a, .b = pair->b};
        hub_unlock(subscriber->world->hub);
        proto_message *message = proto_event_of_engine(subscriber->world, &event);
        hub_lock(subscriber->world->hub);
        for (size_t i = 0; i < pair->count; i++) proto_subscription_send(subscriber, message);
        proto_message_release(message);
    }
    proto_events_forget(subscriber, pairs);
}

void proto_events_end_pairs(subscription *subscriber) {
    end_all(subscriber, &subscriber->contacts, ORR_EVENT_SEPARATE);
    end_all(subscriber, &subscriber->overlaps, ORR_EVENT_LEAVE);
}
