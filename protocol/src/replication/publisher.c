#include "replication/replication.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "replication/event_filter.h"
#include "replication/event_json.h"
#include "replication/snapshots.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_CHANGES_MAX = 64 };

static subscription *subscriber(const proto_world *world, size_t index) {
    return world->publisher.subscriptions.items[index];
}

size_t proto_publisher_subscriber_count(const proto_world *world) {
    return world->publisher.subscriptions.count - world->publisher.leavers;
}

void proto_subscription_send(const subscription *self, proto_message *message) {
    if (self->session) proto_outbox_send(&self->session->outbox, message);
}

void proto_subscription_drop(const subscription *self, const sim_error *error) {
    if (self->session) proto_outbox_drop(&self->session->outbox, error);
}

// Sends to those that want any of `wanted`, or to all if that is 0, and gives up the caller's reference.
static void tell(proto_world *world, unsigned wanted, proto_message *event) {
    for (size_t i = 0; i < world->publisher.subscriptions.count; i++) {
        const subscription *each = subscriber(world, i);
        const bool options = wanted == 0 || (each->options.events & wanted);
        if (options && !each->needs_world_event) proto_subscription_send(each, event);
    }
    proto_message_release(event);
}

static void tell_presence(proto_world *world, unsigned kind, sim_actor actor) {
    tell(world, kind, proto_event_presence(world, kind == WANTS_JOIN ? "join" : "leave", actor));
}

// ---- Changes

void proto_publisher_note(proto_world *world, sim_entity_kind kind, uint64_t id, unsigned how) {
    proto_publisher *self = &world->publisher;
    if (self->subscriptions.count == 0) return;
    if (!ARRAY_APPEND(&self->changes, ((change){id, kind, how}))) self->changes_lost = true;
}

static int compare_changes(const void *left, const void *right) {
    const change *a = left;
    const change *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : sim_compare_ids(&a->id, &b->id);
}

// Leaves one entry for each thing that there is something to say of, in order, and hands jumps to the snapshots.
static void condense_changes(proto_world *world) {
    proto_publisher *self = &world->publisher;
    change *changes = self->changes.items;
    if (self->changes.count > 1) qsort(changes, self->changes.count, sizeof *changes, compare_changes);
    size_t kept = 0;
    for (size_t i = 0; i < self->changes.count;) {
        change merged = changes[i];
        for (; i < self->changes.count && compare_changes(&merged, &changes[i]) == 0; i++) merged.how |= changes[i].how;
        const bool exists = proto_world_has(world, merged.kind, merged.id);
        if (merged.kind == BODY && !exists) proto_teleports_forget(&self->teleports, merged.id);
        if (exists && (merged.how & CHANGE_TELEPORTED) && !proto_teleports_note(&self->teleports, merged.id))
            self->changes_lost = true;
        const bool came_and_went = !exists && (merged.how & CHANGE_ADDED);
        if (merged.how != CHANGE_TELEPORTED && !came_and_went) changes[kept++] = merged;
    }
    self->changes.count = kept;
}

static void forget_changes(proto_publisher *self) {
    if (self->changes.capacity > IDLE_CHANGES_MAX) {
        free(self->changes.items);
        self->changes.items = NULL;
        self->changes.capacity = 0;
    }
    self->changes.count = 0;
    self->settings_changed = self->changes_lost = false;
}

static void tell_changes(proto_world *world) {
    proto_publisher *self = &world->publisher;
    if (self->changes.count == 0 && !self->settings_changed && !self->changes_lost) return;
    hub_unlock(world->hub);
    condense_changes(world);
    const bool has_news = self->subscriptions.count > 0 && (self->changes.count > 0 || self->settings_changed);
    proto_message *event = has_news && !self->changes_lost ? proto_event_change(world) : NULL;
    hub_lock(world->hub);
    if (has_news || self->changes_lost) tell(world, 0, event);
    forget_changes(self);
}

// ---- Subscribing

subscription *proto_publisher_find(const proto_world *world, const proto_session *session) {
    for (size_t i = 0; i < session->subscriptions.count; i++) {
        subscription *each = session->subscriptions.items[i];
        if (each->world == world) return each;
    }
    return NULL;
}

// The engine works out contact events only while somebody wants them.
static void ask_for_contacts(proto_world *world) {
    bool wanted = false;
    for (size_t i = 0; i < world->publisher.subscriptions.count && !wanted; i++) {
        wanted = subscriber(world, i)->options.events & (WANTS_COLLIDE | WANTS_SEPARATE);
    }
    orr_world_report_contacts(world->state.engine, wanted);
}

static subscription *add_subscription(proto_world *world, proto_session *session) {
    proto_publisher *publisher = &world->publisher;
    if (!ARRAY_RESERVE(&publisher->subscriptions, 1) || !ARRAY_RESERVE(&session->subscriptions, 1)) return NULL;
    subscription *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (subscription){
        .world = world, .session = session, .account = session->account, .actor = proto_session_actor(session)};
    sim_account_pin(self->account);
    tell_presence(world, WANTS_JOIN, self->actor);
    if (publisher->subscriptions.count == 0) {
        forget_changes(publisher);
        publisher->asleep = orr_world_asleep(world->state.engine);
        publisher->revision_told = publisher->revision;
    }
    publisher->subscriptions.items[publisher->subscriptions.count++] = self;
    session->subscriptions.items[session->subscriptions.count++] = self;
    return self;
}

static void sort_by_filter(subscription *self) {
    sim_pointer_array *seats = &self->world->publisher.subscriptions;
    sim_array_remove(seats, self);
    size_t place = seats->count++;
    for (; place > 0 &&
           proto_view_filter_compare(&subscriber(self->world, place - 1)->options.filter, &self->options.filter) > 0;
         place--) {
        seats->items[place] = seats->items[place - 1];
    }
    seats->items[place] = self;
}

static void free_ids(const proto_world *world, sim_budget *account, uint64_t *ids, size_t count) {
    sim_account_refund(account, &world->hub->memory, count * sizeof *ids);
    free(ids);
}

static bool copy_ids(const proto_world *world, sim_budget *account, const sim_body_list *bodies, uint64_t **ids,
                     sim_error *error) {
    const size_t size = bodies->count * sizeof **ids;
    if (size == 0) return true;
    if (!sim_account_claim(account, &world->hub->memory, size, error)) return false;
    *ids = malloc(size);
    if (!*ids) {
        free_ids(world, account, NULL, bodies->count);
        return FAIL_FOR_MEMORY(error);
    }
    hub_unlock(world->hub);
    qsort(memcpy(*ids, bodies->ids, size), bodies->count, sizeof **ids, sim_compare_ids);
    hub_lock(world->hub);
    return true;
}

bool proto_publisher_subscribe(proto_world *world, proto_session *session, const subscription_options *options,
                               sim_error *error) {
    subscription *self = proto_publisher_find(world, session);
    sim_budget *account = self ? self->account : session->account;
    uint64_t *ids = NULL;
    if (!copy_ids(world, account, &options->bodies, &ids, error)) return false;
    if (!self) self = add_subscription(world, session);
    if (!self) {
        free_ids(world, account, ids, options->bodies.count);
        return FAIL_FOR_MEMORY(error);
    }
    free_ids(world, account, self->options.bodies.ids, self->options.bodies.count);
    self->options = *options;
    self->options.bodies.ids = ids;
    // A second subscription is still owed the endings of the first one's pairs, if it wants such events.
    if (!(options->events & WANTS_SEPARATE)) proto_events_forget(self, &self->contacts);
    if (!(options->events & WANTS_SENSOR)) proto_events_forget(self, &self->overlaps);

    self->needs_world_event = true;
    tell_changes(world); // To the others: its own `world` event will have them.
    self->revision_seen = world->publisher.revision;
    self->teleports_seen = world->publisher.teleports.count;
    self->skipped = false;
    proto_snapshots_start_over(self);
    sort_by_filter(self);
    ask_for_contacts(world);
    return true;
}

static void detach(subscription *self) {
    sim_array_remove(&self->session->subscriptions, self);
    self->session = NULL;
    self->world->publisher.leavers++;
}

static void free_subscription(subscription *self) {
    const proto_hub *hub = self->world->hub;
    hub_unlock(hub);
    proto_events_forget(self, &self->contacts);
    proto_events_forget(self, &self->overlaps);
    proto_snapshots_start_over(self);
    free_ids(self->world, self->account, self->options.bodies.ids, self->options.bodies.count);
    sim_account_unpin(self->account);
    free(self);
    hub_lock(hub);
}

void proto_publisher_leave(subscription *self) {
    detach(self);
    proto_world_settle_soon(self->world);
}

void proto_publisher_sweep(proto_world *world) {
    proto_publisher *self = &world->publisher;
    if (self->leavers == 0) return;
    proto_clock_catch_up(world);
    while (self->leavers > 0) {
        size_t index = 0;
        while (subscriber(world, index)->session) index++;
        subscription *left = subscriber(world, index);
        sim_array_remove(&self->subscriptions, left);
        self->leavers--;
        tell_presence(world, WANTS_LEAVE, left->actor);
        free_subscription(left);
    }
    ask_for_contacts(world);
}

void proto_publisher_free(proto_publisher *self) {
    free(self->subscriptions.items);
    free(self->changes.items);
    proto_teleports_forget_all(&self->teleports);
}

// ---- Telling

static void tell_newcomers(proto_world *world) {
    proto_message *event = NULL;
    for (size_t i = 0; i < world->publisher.subscriptions.count; i++) {
        subscription *each = subscriber(world, i);
        if (!each->needs_world_event) continue;
        if (!event) {
            tell_changes(world);
            hub_unlock(world->hub);
            event = proto_event_world(world);
            hub_lock(world->hub);
        }
        proto_subscription_send(each, event);
        each->needs_world_event = false;
    }
    proto_message_release(event);
}

static void tell_sleep(proto_world *world, bool asleep) {
    if (world->publisher.asleep == asleep) return;
    world->publisher.asleep = asleep;
    tell(world, WANTS_SLEEP, proto_event_sleep(world, asleep));
}

bool proto_publisher_has_news(const proto_world *world) {
    const proto_publisher *self = &world->publisher;
    return self->subscriptions.count > 0 && (self->revision != self->revision_told || self->settings_changed);
}

void proto_publisher_tell_news(proto_world *world) {
    if (world->publisher.subscriptions.count == 0) return;
    tell_newcomers(world);
    if (proto_world_is_running(world)) return;
    tell_changes(world);
    tell_sleep(world, orr_world_asleep(world->state.engine));
    proto_snapshots_send(world, NULL);
    world->publisher.revision_told = world->publisher.revision;
}

static void tell_tick(proto_world *world, const sim_tick_report *report) {
    proto_publisher *self = &world->publisher;
    const bool asleep = orr_world_asleep(world->state.engine);
    tell_changes(world);
    if (report->was_awake) {
        self->revision++;
        tell_sleep(world, false);
    }
    proto_events_tell(world);
    tell_sleep(world, asleep);
    proto_snapshots_send(world, asleep ? NULL : report);
    self->revision_told = self->revision;
}

void proto_publisher_tell_tick(proto_world *world, const sim_tick_report *report) {
    if (world->publisher.subscriptions.count > 0) tell_tick(world, report);
}

void proto_publisher_broadcast(proto_world *world, proto_message *event) {
    tell_changes(world);
    event->references++;
    tell(world, 0, event);
}

void proto_publisher_ask_to_catch_up(subscription *self) {
    if (!self->skipped) return;
    self->catching_up = self->world->publisher.catching_up = true;
    proto_world_settle_soon(self->world);
}

// A session that is done may be waiting for this before it closes, so it is notified even if nothing is sent.
void proto_publisher_catch_up(proto_world *world) {
    if (!world->publisher.catching_up) return;
    world->publisher.catching_up = false;
    const bool tick_is_coming = world->step || (proto_world_is_running(world) && !proto_world_is_idle(world));
    if (!tick_is_coming) {
        proto_clock_catch_up(world);
        proto_snapshots_send(world, NULL);
    }
    for (size_t i = 0; i < world->publisher.subscriptions.count && !world->publisher.catching_up; i++) {
        subscription *each = subscriber(world, i);
        if (each->catching_up && each->session) proto_outbox_notify(&each->session->outbox);
        each->catching_up = false;
    }
}

void proto_publisher_end_epoch(proto_world *world) {
    tell_changes(world);
    for (size_t i = 0; i < world->publisher.subscriptions.count; i++) proto_events_end_pairs(subscriber(world, i));
}

void proto_publisher_begin_epoch(proto_world *world) {
    for (size_t i = 0; i < world->publisher.subscriptions.count; i++) {
        subscriber(world, i)->needs_world_event = true;
        proto_snapshots_start_over(subscriber(world, i));
    }
    proto_teleports_forget_all(&world->publisher.teleports);
    world->publisher.revision++;
    ask_for_contacts(world);
}

void proto_publisher_tell_destroyed(proto_world *world) {
    if (world->publisher.subscriptions.count == 0) return;
    proto_publisher_end_epoch(world);
    tell(world, 0, proto_event_destroyed(world));
    proto_publisher *self = &world->publisher;
    for (size_t i = 0; i < self->subscriptions.count; i++) {
        if (subscriber(world, i)->session) detach(subscriber(world, i));
    }
    for (; self->leavers > 0; self->leavers--)
        free_subscription(self->subscriptions.items[--self->subscriptions.count]);
}
