#include "replication/event_filter.h"

#include "hub/hub.h"
#include "replication/event_json.h"

#include <stdlib.h>

typedef struct open_pair {
    orr_body_id a, b;
    size_t count; ///< A body in a corner touches "body 0" twice.
} open_pair;

enum { PAIR_BYTES = sizeof(open_pair) + 4 * sizeof(table_slot) }; // A table is at least a quarter full as it grows.

static void refund(subscription *listener, size_t pairs) {
    account_refund(listener->account, &listener->world->hub->memory, pairs * PAIR_BYTES);
}

void happenings_forget(subscription *listener, table *pairs) {
    refund(listener, pairs->count);
    table_free_items(pairs);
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
static void begin_pair(subscription *listener, table *pairs, const orr_event *event) {
    open_pair *pair = table_find(pairs, key_of(event), is_pair_of, event);
    fault why;
    if (pair) {
        pair->count++;
    } else if (!account_claim(listener->account, &listener->world->hub->memory, PAIR_BYTES, &why)) {
        subscription_drop(listener, &why);
    } else if (table_reserve(pairs) && (pair = malloc(sizeof *pair))) {
        *pair = (open_pair){event->a, event->b, 1};
        table_insert(pairs, key_of(event), pair);
    } else {
        refund(listener, 1);
        subscription_send(listener, NULL);
    }
}

// Returns whether the pair was open.
static bool end_pair(subscription *listener, table *pairs, const orr_event *event) {
    open_pair *pair = table_find(pairs, key_of(event), is_pair_of, event);
    if (!pair) return false;
    if (--pair->count == 0) {
        table_remove(pairs, key_of(event), pair);
        free(pair);
        refund(listener, 1);
    }
    return true;
}

static bool lists(const body_choice *bodies, orr_body_id id) {
    return bodies->count > 0 && bsearch(&id, bodies->ids, bodies->count, sizeof id, compare_ids);
}

static bool asked_for(const interests *wants, unsigned kind, const orr_event *event) {
    if (!(wants->events & kind)) return false;
    return !wants->bodies.given || lists(&wants->bodies, event->a) || lists(&wants->bodies, event->b);
}

// Decides whether a subscriber is sent an event, and keeps its pairs up to date.
static bool hears(subscription *listener, const orr_event *event) {
    const interests *wants = &listener->wants;
    switch (event->kind) {
    case ORR_EVENT_COLLIDE:
        if (!asked_for(wants, WANTS_COLLIDE, event) || event->speed < wants->min_speed) return false;
        if (wants->events & WANTS_SEPARATE) begin_pair(listener, &listener->contacts, event);
        return true;
    case ORR_EVENT_SEPARATE:
        if (end_pair(listener, &listener->contacts, event)) return true;
        return !(wants->events & WANTS_COLLIDE) && asked_for(wants, WANTS_SEPARATE, event);
    case ORR_EVENT_ENTER:
        if (!asked_for(wants, WANTS_SENSOR, event)) return false;
        begin_pair(listener, &listener->overlaps, event);
        return true;
    case ORR_EVENT_LEAVE: return end_pair(listener, &listener->overlaps, event);
    case ORR_EVENT_BREAK: return asked_for(wants, WANTS_BREAK, event);
    default: return false; // Removals are told by `change`.
    }
}

void happenings_tell(world *home) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(home->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        hub_unlock(home->hub); // A tick can have a great many events, so others may go on between them.
        hub_lock(home->hub);
        proto_message *message = NULL;
        for (size_t s = 0; s < home->audience.subscriptions.count; s++) {
            subscription *listener = home->audience.subscriptions.items[s];
            if (!hears(listener, &events[i])) continue;
            if (!message) message = event_happening(home, &events[i]);
            subscription_send(listener, message);
        }
        proto_message_release(message);
    }
}

static void end_all(subscription *listener, table *pairs, orr_event_kind ending) {
    size_t cursor = 0;
    for (const open_pair *pair; (pair = table_next(pairs, &cursor));) {
        const orr_event event = {.kind = ending, .a = pair->a, .b = pair->b};
        hub_unlock(listener->world->hub);
        proto_message *message = event_happening(listener->world, &event);
        hub_lock(listener->world->hub);
        for (size_t i = 0; i < pair->count; i++) subscription_send(listener, message);
        proto_message_release(message);
    }
    happenings_forget(listener, pairs);
}

void happenings_end_pairs(subscription *listener) {
    end_all(listener, &listener->contacts, ORR_EVENT_SEPARATE);
    end_all(listener, &listener->overlaps, ORR_EVENT_LEAVE);
}
