#include "prediction/ledger.h"

#include "replication/event_filter.h"
#include "replication/event_json.h"

#include <math.h>
#include <stdlib.h>

#define SAME_WITHIN_SECONDS 0.1

typedef struct entry {
    uint64_t key;
    bool is_message;
    orr_event event;
    orr_body_id floor;   ///< It is the ledger's, when the event was first predicted.
    uint64_t tick;       ///< When it was last predicted to happen.
    bool is_expected;    ///< Whether the predicted world, as it now stands, has had it.
    bool is_settled;     ///< Whether it has been confirmed, so that it only waits to be freed.
    proto_message *told; ///< It is NULL if the listener did not want it.
} entry;

static uint64_t window_of(const sim_world *world) {
    return (uint64_t)ceil(SAME_WITHIN_SECONDS * orr_world_settings(world->state.engine).rate);
}

// ---- Finding an event again

static uint64_t key_of(const happening *what) {
    const orr_event *event = what->event;
    if (!event) return sim_hash_text(0, what->data);
    const uint64_t shapes = (uint64_t)(uint32_t)event->shape_a << 32 | (uint32_t)event->shape_b;
    return sim_hash_word(sim_hash_word(sim_hash_word(sim_hash_word(event->kind, event->a), event->b), event->id),
                         shapes);
}

// The confirmed world may have what the predicted one had already. The predicted world has each only once.
static bool is_open_to(const void *item, const void *wanted) {
    const entry *old = item;
    const happening *what = wanted;
    const uint64_t tick = sim_tick(what->world);
    return !old->is_settled && (what->is_confirmed || !old->is_expected) &&
           (tick > old->tick ? tick - old->tick : old->tick - tick) <= window_of(what->world);
}

static bool is_at_same_tick(const void *item, const void *wanted) {
    return is_open_to(item, wanted) && ((const entry *)item)->tick == sim_tick(((const happening *)wanted)->world);
}

static bool may_be_same(const entry *old, orr_body_id before, orr_body_id now) {
    return before == now || (before > old->floor && now > old->floor);
}

static entry *find_under_other_ids(const ledger *self, const happening *what) {
    const orr_event *event = what->event;
    if (!event || self->entries.count == 0) return NULL;
    const orr_body_id least_floor = ((const entry *)self->entries.items[0])->floor;
    for (size_t i = 0; (event->a > least_floor || event->b > least_floor) && i < self->entries.count; i++) {
        entry *old = self->entries.items[i];
        const bool is_renamed = old->event.a != event->a || old->event.b != event->b;
        if (!old->is_message && old->event.kind == event->kind && is_renamed &&
            may_be_same(old, old->event.a, event->a) && may_be_same(old, old->event.b, event->b) &&
            is_open_to(old, what)) {
            return old;
        }
    }
    return NULL;
}

static entry *find(const ledger *self, const happening *what, uint64_t key) {
    entry *found = sim_map_find(&self->by_key, key, is_at_same_tick, what);
    if (!found) found = sim_map_find(&self->by_key, key, is_open_to, what);
    return found ? found : find_under_other_ids(self, what);
}

// ---- Telling

static void add_outgoing(ledger *self, proto_message *message) {
    if (ARRAY_APPEND(&self->outgoing, message)) return;
    proto_message_release(message);
    self->failed = true;
}

// @return The message, which the ledger holds until it is sent; or NULL.
static proto_message *tell(ledger *self, const happening *what) {
    if (what->event && !proto_subscription_hears(self->listener, what->event)) return NULL;
    proto_message *plain = what->event ? proto_event_of_engine(what->world, what->event) : what->message;
    proto_json out = {.failed = !plain};
    if (plain) proto_json_append(&out, plain->json.bytes, plain->json.size - 1);
    if (what->event) proto_message_release(plain);
    proto_json_bool(&out, "predicted", !what->is_confirmed);
    proto_message *marked = proto_message_end(&out, MESSAGE_PLAIN);
    add_outgoing(self, marked);
    return self->failed ? NULL : marked;
}

static bool is_wanted(const ledger *self, const orr_event *event) {
    static const uint32_t bits[] = {[ORR_EVENT_COLLIDE] = WANTS_COLLIDE,
                                    [ORR_EVENT_SEPARATE] = WANTS_SEPARATE,
                                    [ORR_EVENT_ENTER] = WANTS_SENSOR,
                                    [ORR_EVENT_LEAVE] = WANTS_SENSOR,
                                    [ORR_EVENT_BREAK] = WANTS_BREAK};
    return self->listener &&
           (!event || (event->kind < COUNT_OF(bits) && (self->listener->options.events & bits[event->kind])));
}

static void add_entry(ledger *self, const happening *what, uint64_t key) {
    entry *added = ARRAY_RESERVE(&self->entries, 1) && sim_map_reserve(&self->by_key) ? malloc(sizeof *added) : NULL;
    self->failed |= !added;
    if (!added) return;
    *added = (entry){key,
                     !what->event,
                     what->event ? *what->event : (orr_event){0},
                     self->floor,
                     sim_tick(what->world),
                     .is_expected = true,
                     .told = tell(self, what)};
    if (added->told) added->told->references++;
    self->entries.items[self->entries.count++] = added;
    sim_map_insert(&self->by_key, key, added);
}

void proto_ledger_note(ledger *self, const happening *what) {
    if (!is_wanted(self, what->event)) return;
    const uint64_t key = key_of(what);
    entry *old = find(self, what, key);
    if (old) {
        old->tick = sim_tick(what->world);
        old->is_expected = true;
        old->is_settled = what->is_confirmed;
    } else if (what->is_confirmed) {
        tell(self, what);
    } else {
        add_entry(self, what, key);
    }
}

void proto_ledger_send(ledger *self) {
    for (size_t i = 0; i < self->outgoing.count; i++) {
        if (self->listener) proto_subscription_send(self->listener, self->outgoing.items[i]);
        proto_message_release(self->outgoing.items[i]);
    }
    self->outgoing.count = 0;
}

// ---- Withdrawing

// The listener's open pairs go back to what they were before the event.
static void undo_hearing(subscription *listener, orr_event event) {
    static const orr_event_kind opposites[] = {[ORR_EVENT_COLLIDE] = ORR_EVENT_SEPARATE,
                                               [ORR_EVENT_SEPARATE] = ORR_EVENT_COLLIDE,
                                               [ORR_EVENT_ENTER] = ORR_EVENT_LEAVE,
                                               [ORR_EVENT_LEAVE] = ORR_EVENT_ENTER};
    if (event.kind >= COUNT_OF(opposites)) return;
    event.kind = opposites[event.kind];
    event.speed = INFINITY;
    (void)proto_subscription_hears(listener, &event);
}

static void withdraw(ledger *self, entry *old, const sim_world *predicted) {
    old->is_settled = true;
    if (!old->told || !self->listener) return;
    if (!old->is_message) undo_hearing(self->listener, old->event);
    proto_json out = proto_event_begin(predicted, "withdrawn");
    proto_json_raw(&out, "of", "");
    proto_json_append(&out, old->told->json.bytes, old->told->json.size);
    add_outgoing(self, proto_message_end(&out, MESSAGE_PLAIN));
}

static void free_settled(ledger *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        entry *each = self->entries.items[i];
        if (each->is_settled) {
            sim_map_remove(&self->by_key, each->key, each);
            proto_message_release(each->told);
            free(each);
        } else {
            self->entries.items[kept++] = each;
        }
    }
    self->entries.count = kept;
}

void proto_ledger_begin_rollback(ledger *self) {
    for (size_t i = 0; i < self->entries.count; i++) ((entry *)self->entries.items[i])->is_expected = false;
}

// A paused world reaches no later tick in which the event might yet come.
void proto_ledger_review(ledger *self, const sim_world *predicted) {
    for (size_t i = 0; i < self->entries.count; i++) {
        entry *each = self->entries.items[i];
        const bool is_past = predicted->options.paused || sim_tick(predicted) >= each->tick + window_of(predicted);
        if (!each->is_expected && !each->is_settled && is_past) withdraw(self, each, predicted);
    }
    free_settled(self);
}

void proto_ledger_skip_to(ledger *self, uint64_t tick) {
    for (size_t i = 0; i < self->entries.count; i++) {
        entry *each = self->entries.items[i];
        each->is_settled |= each->tick <= tick;
    }
    free_settled(self);
}

void proto_ledger_withdraw_all(ledger *self, const sim_world *predicted) {
    for (size_t i = 0; i < self->entries.count; i++) {
        entry *each = self->entries.items[i];
        if (!each->is_settled) withdraw(self, each, predicted);
    }
    free_settled(self);
}

void proto_ledger_free(ledger *self) {
    proto_ledger_skip_to(self, UINT64_MAX);
    self->listener = NULL;
    proto_ledger_send(self);
    sim_map_free(&self->by_key);
    free(self->entries.items);
    free(self->outgoing.items);
}
