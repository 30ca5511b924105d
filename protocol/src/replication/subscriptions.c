// Begins and ends the subscriptions to a world.
#include "replication/event_filter.h"
#include "replication/event_json.h"
#include "replication/lean.h"
#include "replication/snapshots.h"

#include <stdlib.h>

#define JSON_PRECISION 0.0001
#define BINARY_PRECISION 0.001

static void tell_presence(proto_publisher *publisher, unsigned kind, const proto_subscriber *who) {
    proto_publisher_tell(publisher, kind,
                         proto_event_presence(publisher->world, kind == WANTS_JOIN ? "join" : "leave", who));
}

static void free_ids(proto_publisher *publisher, sim_budget *account, uint64_t *ids, size_t count) {
    sim_account_refund(account, &publisher->runtime->memory, count * sizeof *ids);
    free(ids);
}

static void trim_lean(proto_publisher *publisher) {
    if (!publisher->lean) return;
    proto_unlock(publisher->runtime);
    proto_lean_trim(publisher);
    proto_lock(publisher->runtime);
}

subscription *proto_publisher_find(const proto_publisher *publisher, const sim_pointer_array *subscriptions) {
    for (size_t i = 0; i < subscriptions->count; i++) {
        subscription *each = subscriptions->items[i];
        if (each->publisher == publisher) return each;
    }
    return NULL;
}

// ---- Joining

static subscription *add_subscription(proto_publisher *publisher, const proto_subscriber *joining) {
    if (!ARRAY_RESERVE(&publisher->subscriptions, 1) || !ARRAY_RESERVE(joining->subscriptions, 1)) return NULL;
    subscription *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (subscription){.publisher = publisher, .subscriber = *joining};
    sim_account_pin(joining->account);
    tell_presence(publisher, WANTS_JOIN, joining);
    if (publisher->subscriptions.count == 0) {
        proto_publisher_forget_changes(publisher);
        publisher->asleep = orr_world_asleep(publisher->world->state.engine);
        publisher->revision_told = publisher->revision;
    }
    publisher->subscriptions.items[publisher->subscriptions.count++] = self;
    joining->subscriptions->items[joining->subscriptions->count++] = self;
    return self;
}

static void sort_by_filter(subscription *self) {
    sim_pointer_array *all = &self->publisher->subscriptions;
    sim_array_remove(all, self);
    size_t place = all->count++;
    for (; place > 0; place--) {
        const subscription *before = all->items[place - 1];
        if (proto_view_filter_compare(&before->options.filter, &self->options.filter) <= 0) break;
        all->items[place] = all->items[place - 1];
    }
    all->items[place] = self;
}

static bool copy_ids(proto_publisher *publisher, sim_budget *account, const sim_body_list *bodies, uint64_t **ids,
                     sim_error *error) {
    const size_t size = bodies->count * sizeof **ids;
    if (size == 0) return true;
    if (!sim_account_claim(account, &publisher->runtime->memory, size, error)) return false;
    *ids = malloc(size);
    if (!*ids) {
        free_ids(publisher, account, NULL, bodies->count);
        return FAIL_FOR_MEMORY(error);
    }
    proto_unlock(publisher->runtime);
    for (size_t i = 0; i < bodies->count; i++) (*ids)[i] = bodies->refs[i].id;
    qsort(*ids, bodies->count, sizeof **ids, sim_compare_ids);
    proto_lock(publisher->runtime);
    return true;
}

// One who runs the world itself is sent nothing that follows from its ticks.
static subscription_options completed(subscription_options options) {
    options.bodies.refs = NULL;
    options.events |= WANTS_STATE;
    if (options.filter.precision == 0)
        options.filter.precision = options.format == FORMAT_BINARY ? BINARY_PRECISION : JSON_PRECISION;
    if (options.format != FORMAT_INPUTS) return options;
    options.events &= ~(uint32_t)WANTS_FROM_TICKS;
    options.rate = 0;
    options.lean = false;
    return options;
}

bool proto_publisher_subscribe(proto_publisher *publisher, const proto_subscriber *joining,
                               const subscription_options *options, sim_error *error) {
    subscription *self = proto_publisher_find(publisher, joining->subscriptions);
    sim_budget *account = self ? self->subscriber.account : joining->account;
    uint64_t *ids = NULL;
    if (!copy_ids(publisher, account, &options->bodies, &ids, error)) return false;
    if (!self) self = add_subscription(publisher, joining);
    if (!self) {
        free_ids(publisher, account, ids, options->bodies.count);
        return FAIL_FOR_MEMORY(error);
    }
    free_ids(publisher, account, self->body_ids, self->options.bodies.count);
    self->options = completed(*options);
    self->body_ids = ids;
    // A second subscription is still owed the endings of the first one's pairs, if it wants such events.
    if (!(self->options.events & WANTS_SEPARATE)) proto_events_forget(self, &self->contacts);
    if (!(self->options.events & WANTS_SENSOR)) proto_events_forget(self, &self->overlaps);

    self->needs_world_event = true;
    self->is_refused = false;
    proto_publisher_tell_changes(publisher); // Only the others are told, since its own `world` event will have them.
    trim_lean(publisher);
    self->revision_seen = publisher->revision;
    self->teleports_seen = publisher->teleports.count;
    self->skipped = false;
    proto_snapshots_start_over(self);
    sort_by_filter(self);
    proto_publisher_ask_for_contacts(publisher);
    return true;
}

// ---- Leaving

void proto_subscription_leave(subscription *self) {
    sim_array_remove(self->subscriber.subscriptions, self);
    self->subscriber.outbox = NULL;
    self->publisher->leavers++;
}

static void free_subscription(subscription *self) {
    const proto_runtime *runtime = self->publisher->runtime;
    proto_unlock(runtime);
    proto_events_forget(self, &self->contacts);
    proto_events_forget(self, &self->overlaps);
    proto_snapshots_start_over(self);
    free_ids(self->publisher, self->subscriber.account, self->body_ids, self->options.bodies.count);
    sim_account_unpin(self->subscriber.account);
    free(self);
    proto_lock(runtime);
}

void proto_publisher_sweep(proto_publisher *publisher) {
    while (publisher->leavers > 0) {
        size_t index = 0;
        while (proto_subscription_at(publisher, index)->subscriber.outbox) index++;
        subscription *left = proto_subscription_at(publisher, index);
        sim_array_remove(&publisher->subscriptions, left);
        publisher->leavers--;
        tell_presence(publisher, WANTS_LEAVE, &left->subscriber);
        free_subscription(left);
        if (publisher->leavers == 0) trim_lean(publisher);
    }
    proto_publisher_ask_for_contacts(publisher);
}

void proto_publisher_tell_destroyed(proto_publisher *publisher) {
    if (publisher->subscriptions.count == 0) return;
    proto_publisher_end_epoch(publisher);
    proto_publisher_tell(publisher, 0, proto_event_destroyed(publisher->world));
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (each->subscriber.outbox) proto_subscription_leave(each);
    }
    for (; publisher->leavers > 0; publisher->leavers--)
        free_subscription(publisher->subscriptions.items[--publisher->subscriptions.count]);
}
