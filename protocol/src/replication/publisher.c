#include "replication/replication.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "replication/event_filter.h"
#include "replication/event_json.h"
#include "replication/snapshots.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_CHANGES_MAX = 64 };

static subscription *subscriber(const world *home, size_t index) {
    return home->audience.subscriptions.items[index];
}

size_t watch_subscriber_count(const world *home) {
    return home->audience.subscriptions.count - home->audience.leavers;
}

void subscription_send(const subscription *self, proto_message *message) {
    if (self->session) outbox_send(&self->session->outbox, message);
}

void subscription_drop(const subscription *self, const fault *why) {
    if (self->session) outbox_drop(&self->session->outbox, why);
}

// Sends to those that want any of `wanted`, or to all if that is 0, and gives up the caller's reference.
static void tell(world *home, unsigned wanted, proto_message *event) {
    for (size_t i = 0; i < home->audience.subscriptions.count; i++) {
        const subscription *each = subscriber(home, i);
        const bool wants = wanted == 0 || (each->wants.events & wanted);
        if (wants && !each->needs_world_event) subscription_send(each, event);
    }
    proto_message_release(event);
}

static void tell_presence(world *home, unsigned kind, sender who) {
    tell(home, kind, event_presence(home, kind == WANTS_JOIN ? "join" : "leave", who));
}

// ---- Changes

void watch_note(world *home, thing kind, uint64_t id, unsigned how) {
    audience *self = &home->audience;
    if (self->subscriptions.count == 0) return;
    if (!LIST_APPEND(&self->changes, ((change){id, kind, how}))) self->changes_lost = true;
}

static int compare_changes(const void *left, const void *right) {
    const change *a = left;
    const change *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : compare_ids(&a->id, &b->id);
}

// Leaves one entry for each thing that there is something to say of, in order, and hands jumps to the snapshots.
static void condense_changes(world *home) {
    audience *self = &home->audience;
    change *changes = self->changes.items;
    if (self->changes.count > 1) qsort(changes, self->changes.count, sizeof *changes, compare_changes);
    size_t kept = 0;
    for (size_t i = 0; i < self->changes.count;) {
        change merged = changes[i];
        for (; i < self->changes.count && compare_changes(&merged, &changes[i]) == 0; i++) merged.how |= changes[i].how;
        const bool exists = world_has(home, merged.kind, merged.id);
        if (merged.kind == BODY && !exists) jumps_forget(&self->jumps, merged.id);
        if (exists && (merged.how & CHANGE_JUMPED) && !jumps_note(&self->jumps, merged.id)) self->changes_lost = true;
        const bool came_and_went = !exists && (merged.how & CHANGE_ADDED);
        if (merged.how != CHANGE_JUMPED && !came_and_went) changes[kept++] = merged;
    }
    self->changes.count = kept;
}

static void forget_changes(audience *self) {
    if (self->changes.room > IDLE_CHANGES_MAX) {
        free(self->changes.items);
        self->changes.items = NULL;
        self->changes.room = 0;
    }
    self->changes.count = 0;
    self->settings_changed = self->changes_lost = false;
}

static void tell_changes(world *home) {
    audience *self = &home->audience;
    if (self->changes.count == 0 && !self->settings_changed && !self->changes_lost) return;
    hub_unlock(home->hub);
    condense_changes(home);
    const bool has_news = self->subscriptions.count > 0 && (self->changes.count > 0 || self->settings_changed);
    proto_message *event = has_news && !self->changes_lost ? event_change(home) : NULL;
    hub_lock(home->hub);
    if (has_news || self->changes_lost) tell(home, 0, event);
    forget_changes(self);
}

// ---- Subscribing

subscription *watch_find(const world *home, const proto_session *session) {
    for (size_t i = 0; i < session->subscriptions.count; i++) {
        subscription *each = session->subscriptions.items[i];
        if (each->world == home) return each;
    }
    return NULL;
}

// The engine works out contact events only while somebody wants them.
static void ask_for_contacts(world *home) {
    bool wanted = false;
    for (size_t i = 0; i < home->audience.subscriptions.count && !wanted; i++) {
        wanted = subscriber(home, i)->wants.events & (WANTS_COLLIDE | WANTS_SEPARATE);
    }
    orr_world_report_contacts(home->state.engine, wanted);
}

static subscription *add_subscription(world *home, proto_session *session) {
    audience *crowd = &home->audience;
    if (!LIST_RESERVE(&crowd->subscriptions, 1) || !LIST_RESERVE(&session->subscriptions, 1)) return NULL;
    subscription *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self =
        (subscription){.world = home, .session = session, .account = session->account, .who = session_sender(session)};
    account_pin(self->account);
    tell_presence(home, WANTS_JOIN, self->who);
    if (crowd->subscriptions.count == 0) {
        forget_changes(crowd);
        crowd->asleep = orr_world_asleep(home->state.engine);
        crowd->revision_told = crowd->revision;
    }
    crowd->subscriptions.items[crowd->subscriptions.count++] = self;
    session->subscriptions.items[session->subscriptions.count++] = self;
    return self;
}

static void seat_by_lens(subscription *self) {
    pointer_list *seats = &self->world->audience.subscriptions;
    list_remove(seats, self);
    size_t place = seats->count++;
    for (; place > 0 && lens_compare(&subscriber(self->world, place - 1)->wants.lens, &self->wants.lens) > 0; place--) {
        seats->items[place] = seats->items[place - 1];
    }
    seats->items[place] = self;
}

static void free_ids(const world *home, budget *account, uint64_t *ids, size_t count) {
    account_refund(account, &home->hub->memory, count * sizeof *ids);
    free(ids);
}

static bool copy_ids(const world *home, budget *account, const body_choice *bodies, uint64_t **ids, fault *why) {
    const size_t size = bodies->count * sizeof **ids;
    if (size == 0) return true;
    if (!account_claim(account, &home->hub->memory, size, why)) return false;
    *ids = malloc(size);
    if (!*ids) {
        free_ids(home, account, NULL, bodies->count);
        return FAIL_FOR_MEMORY(why);
    }
    hub_unlock(home->hub);
    qsort(memcpy(*ids, bodies->ids, size), bodies->count, sizeof **ids, compare_ids);
    hub_lock(home->hub);
    return true;
}

bool watch_subscribe(world *home, proto_session *session, const interests *wants, fault *why) {
    subscription *self = watch_find(home, session);
    budget *account = self ? self->account : session->account;
    uint64_t *ids = NULL;
    if (!copy_ids(home, account, &wants->bodies, &ids, why)) return false;
    if (!self) self = add_subscription(home, session);
    if (!self) {
        free_ids(home, account, ids, wants->bodies.count);
        return FAIL_FOR_MEMORY(why);
    }
    free_ids(home, account, self->wants.bodies.ids, self->wants.bodies.count);
    self->wants = *wants;
    self->wants.bodies.ids = ids;
    // A second subscription is still owed the endings of the first one's pairs, if it wants such events.
    if (!(wants->events & WANTS_SEPARATE)) happenings_forget(self, &self->contacts);
    if (!(wants->events & WANTS_SENSOR)) happenings_forget(self, &self->overlaps);

    self->needs_world_event = true;
    tell_changes(home); // To the others: its own `world` event will have them.
    self->revision_seen = home->audience.revision;
    self->jumps_seen = home->audience.jumps.count;
    self->skipped = false;
    snapshots_start_over(self);
    seat_by_lens(self);
    ask_for_contacts(home);
    return true;
}

static void detach(subscription *self) {
    list_remove(&self->session->subscriptions, self);
    self->session = NULL;
    self->world->audience.leavers++;
}

static void free_subscription(subscription *self) {
    const proto_hub *hub = self->world->hub;
    hub_unlock(hub);
    happenings_forget(self, &self->contacts);
    happenings_forget(self, &self->overlaps);
    snapshots_start_over(self);
    free_ids(self->world, self->account, self->wants.bodies.ids, self->wants.bodies.count);
    account_unpin(self->account);
    free(self);
    hub_lock(hub);
}

void watch_leave(subscription *self) {
    detach(self);
    world_settle_soon(self->world);
}

void watch_sweep(world *home) {
    audience *self = &home->audience;
    if (self->leavers == 0) return;
    pace_catch_up(home);
    while (self->leavers > 0) {
        size_t index = 0;
        while (subscriber(home, index)->session) index++;
        subscription *left = subscriber(home, index);
        list_remove(&self->subscriptions, left);
        self->leavers--;
        tell_presence(home, WANTS_LEAVE, left->who);
        free_subscription(left);
    }
    ask_for_contacts(home);
}

void audience_free(audience *self) {
    free(self->subscriptions.items);
    free(self->changes.items);
    jumps_forget_all(&self->jumps);
}

// ---- Telling

static void tell_newcomers(world *home) {
    proto_message *event = NULL;
    for (size_t i = 0; i < home->audience.subscriptions.count; i++) {
        subscription *each = subscriber(home, i);
        if (!each->needs_world_event) continue;
        if (!event) {
            tell_changes(home);
            hub_unlock(home->hub);
            event = event_world(home);
            hub_lock(home->hub);
        }
        subscription_send(each, event);
        each->needs_world_event = false;
    }
    proto_message_release(event);
}

static void tell_sleep(world *home, bool asleep) {
    if (home->audience.asleep == asleep) return;
    home->audience.asleep = asleep;
    tell(home, WANTS_SLEEP, event_sleep(home, asleep));
}

bool watch_has_news(const world *home) {
    const audience *self = &home->audience;
    return self->subscriptions.count > 0 && (self->revision != self->revision_told || self->settings_changed);
}

void watch_tell_news(world *home) {
    if (home->audience.subscriptions.count == 0) return;
    tell_newcomers(home);
    if (world_is_running(home)) return;
    tell_changes(home);
    tell_sleep(home, orr_world_asleep(home->state.engine));
    snapshots_send(home, NULL);
    home->audience.revision_told = home->audience.revision;
}

static void tell_tick(world *home, const tick_report *report) {
    audience *self = &home->audience;
    const bool asleep = orr_world_asleep(home->state.engine);
    tell_changes(home);
    if (report->was_awake) {
        self->revision++;
        tell_sleep(home, false);
    }
    happenings_tell(home);
    tell_sleep(home, asleep);
    snapshots_send(home, asleep ? NULL : report);
    self->revision_told = self->revision;
}

void watch_tell_tick(world *home, const tick_report *report) {
    if (home->audience.subscriptions.count > 0) tell_tick(home, report);
}

void watch_broadcast(world *home, proto_message *event) {
    tell_changes(home);
    event->references++;
    tell(home, 0, event);
}

void watch_ask_to_catch_up(subscription *self) {
    if (!self->skipped) return;
    self->catching_up = self->world->audience.catching_up = true;
    world_settle_soon(self->world);
}

// A session that is done may be waiting for this before it closes, so it is notified even if nothing is sent.
void watch_catch_up(world *home) {
    if (!home->audience.catching_up) return;
    home->audience.catching_up = false;
    const bool tick_is_coming = home->step || (world_is_running(home) && !world_is_idle(home));
    if (!tick_is_coming) {
        pace_catch_up(home);
        snapshots_send(home, NULL);
    }
    for (size_t i = 0; i < home->audience.subscriptions.count && !home->audience.catching_up; i++) {
        subscription *each = subscriber(home, i);
        if (each->catching_up && each->session) outbox_notify(&each->session->outbox);
        each->catching_up = false;
    }
}

void watch_end_epoch(world *home) {
    tell_changes(home);
    for (size_t i = 0; i < home->audience.subscriptions.count; i++) happenings_end_pairs(subscriber(home, i));
}

void watch_begin_epoch(world *home) {
    for (size_t i = 0; i < home->audience.subscriptions.count; i++) {
        subscriber(home, i)->needs_world_event = true;
        snapshots_start_over(subscriber(home, i));
    }
    jumps_forget_all(&home->audience.jumps);
    home->audience.revision++;
    ask_for_contacts(home);
}

void watch_tell_destroyed(world *home) {
    if (home->audience.subscriptions.count == 0) return;
    watch_end_epoch(home);
    tell(home, 0, event_destroyed(home));
    audience *self = &home->audience;
    for (size_t i = 0; i < self->subscriptions.count; i++) {
        if (subscriber(home, i)->session) detach(subscriber(home, i));
    }
    for (; self->leavers > 0; self->leavers--)
        free_subscription(self->subscriptions.items[--self->subscriptions.count]);
}
