#include "replication/publisher.h"

#include "replication/event_filter.h"
#include "replication/event_json.h"
#include "replication/lean.h"
#include "replication/snapshots.h"
#include "simulation/simulation.h"

#include <stdlib.h>

enum { IDLE_CHANGES_MAX = 64 };

void proto_publisher_tell(proto_publisher *publisher, unsigned wanted, proto_message *event) {
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        const subscription *each = proto_subscription_at(publisher, i);
        const bool wants = wanted == 0 || (each->options.events & wanted);
        if (wants && !each->needs_world_event) proto_subscription_send(each, event);
    }
    proto_message_release(event);
}

// ---- Changes

static int compare_changes(const void *left, const void *right) {
    const entity_change *a = left;
    const entity_change *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : sim_compare_ids(&a->id, &b->id);
}

// Leaves one entry, in order, for each entity that there is something to say of, and hands teleports to the snapshots.
static void condense_changes(proto_publisher *publisher) {
    entity_change *changes = publisher->changes.items;
    if (publisher->changes.count > 1) qsort(changes, publisher->changes.count, sizeof *changes, compare_changes);
    size_t kept = 0;
    for (size_t i = 0; i < publisher->changes.count;) {
        entity_change merged = changes[i];
        for (; i < publisher->changes.count && compare_changes(&merged, &changes[i]) == 0; i++)
            merged.how |= changes[i].how;
        const bool exists = sim_has(publisher->world, merged.kind, merged.id);
        if (merged.kind == BODY && !exists) proto_teleports_forget(&publisher->teleports, merged.id);
        if (exists && (merged.how & CHANGE_TELEPORTED) && !proto_teleports_note(&publisher->teleports, merged.id))
            publisher->changes_lost = true;
        const bool came_and_went = !exists && (merged.how & CHANGE_ADDED);
        if (merged.how != CHANGE_TELEPORTED && !came_and_went) changes[kept++] = merged;
    }
    publisher->changes.count = kept;
}

void proto_publisher_note_change(proto_publisher *publisher, entity_change change) {
    if (publisher->subscriptions.count > 0 && !ARRAY_APPEND(&publisher->changes, change))
        publisher->changes_lost = true;
}

void proto_publisher_forget_changes(proto_publisher *publisher) {
    if (publisher->changes.capacity > IDLE_CHANGES_MAX) {
        free(publisher->changes.items);
        publisher->changes.items = NULL;
        publisher->changes.capacity = 0;
    }
    publisher->changes.count = 0;
    publisher->settings_changed = publisher->changes_lost = false;
}

static void prepare_plain_changes(proto_publisher *publisher) {
    if (publisher->changes.count == 0 && !publisher->settings_changed && !publisher->changes_lost) return;
    proto_message *event = NULL;
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (each->options.lean || each->options.format == FORMAT_INPUTS || each->needs_world_event) continue;
        if (!event && !publisher->changes_lost) event = proto_event_change(publisher);
        publisher->changes_lost = !event;
        proto_subscription_owe_change(each, event);
    }
    proto_message_release(event);
}

void proto_publisher_tell_changes(proto_publisher *publisher) {
    const bool has_changes = publisher->changes.count > 0 || publisher->settings_changed || publisher->changes_lost;
    if (!has_changes && !proto_lean_is_behind(publisher)) return;
    proto_unlock(publisher->runtime);
    condense_changes(publisher);
    proto_lean_prepare_changes(publisher);
    prepare_plain_changes(publisher);
    proto_publisher_forget_changes(publisher);
    proto_lock(publisher->runtime);
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (!each->is_owed_change) continue;
        proto_subscription_send(each, each->change);
        proto_message_release(each->change);
        each->is_owed_change = false;
        each->change = NULL;
    }
}

// ---- Telling

void proto_publisher_ask_for_contacts(proto_publisher *publisher) {
    bool wanted = false;
    for (size_t i = 0; i < publisher->subscriptions.count && !wanted; i++) {
        wanted = proto_subscription_at(publisher, i)->options.events & (WANTS_COLLIDE | WANTS_SEPARATE);
    }
    orr_world_report_contacts(publisher->world->state.engine, wanted);
}

static bool add_part(sim_pointer_array *parts, proto_message *event) {
    if (event && ARRAY_APPEND(parts, event)) return true;
    proto_message_release(event);
    return false;
}

// A plain `world` event has one part. The `state` event goes with it.
static bool make_world_event(proto_publisher *publisher, bool lean, sim_pointer_array *parts) {
    return (lean ? proto_lean_welcome(publisher, parts) : add_part(parts, proto_event_world(publisher->world))) &&
           (!publisher->world->state.rules.source || add_part(parts, proto_event_state(publisher->world, false)));
}

static void tell_newcomers(proto_publisher *publisher, bool lean) {
    sim_pointer_array parts = {0};
    bool made = false;
    for (size_t i = 0, told = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (!each->needs_world_event || each->options.lean != lean || each->options.format == FORMAT_INPUTS) continue;
        if (told++ == 0) {
            proto_publisher_tell_changes(publisher);
            proto_unlock(publisher->runtime);
            made = make_world_event(publisher, lean, &parts);
            proto_lock(publisher->runtime);
        }
        if (made && each->subscriber.outbox) proto_outbox_send_parts(each->subscriber.outbox, &parts);
        if (!made) proto_subscription_send(each, NULL);
        each->needs_world_event = false;
    }
    for (size_t i = 0; i < parts.count; i++) proto_message_release(parts.items[i]);
    free(parts.items);
}

static void tell_sleep(proto_publisher *publisher, bool asleep) {
    if (publisher->asleep == asleep) return;
    publisher->asleep = asleep;
    proto_publisher_tell(publisher, WANTS_SLEEP, proto_event_sleep(publisher->world, asleep));
}

bool proto_publisher_has_news(const proto_publisher *publisher) {
    return publisher->subscriptions.count > 0 &&
           (publisher->revision != publisher->revision_told || publisher->settings_changed);
}

void proto_publisher_tell_news(proto_publisher *publisher) {
    proto_input_stream_tell(publisher);
    if (publisher->subscriptions.count == 0) return;
    tell_newcomers(publisher, false);
    tell_newcomers(publisher, true);
    if (proto_runtime_runs(publisher->runtime, publisher->world)) return;
    proto_publisher_tell_changes(publisher);
    tell_sleep(publisher, orr_world_asleep(publisher->world->state.engine));
    proto_snapshots_send(publisher, NULL);
    publisher->revision_told = publisher->revision;
}

static void tell_tick(proto_publisher *publisher, const sim_tick_report *report) {
    const bool asleep = orr_world_asleep(publisher->world->state.engine);
    proto_publisher_tell_changes(publisher);
    if (report->was_awake) {
        publisher->revision++;
        tell_sleep(publisher, false);
    }
    proto_events_tell(publisher);
    tell_sleep(publisher, asleep);
    proto_snapshots_send(publisher, asleep ? NULL : report);
    publisher->revision_told = publisher->revision;
}

// A session that is done may be waiting for this before it closes, so it is notified even if nothing is sent.
void proto_publisher_catch_up(proto_publisher *publisher, bool tick_is_coming) {
    publisher->catching_up = false;
    if (!tick_is_coming) proto_snapshots_send(publisher, NULL);
    for (size_t i = 0; i < publisher->subscriptions.count && !publisher->catching_up; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (each->catching_up && each->subscriber.outbox) proto_outbox_notify(each->subscriber.outbox);
        each->catching_up = false;
    }
}

void proto_publisher_end_epoch(proto_publisher *publisher) {
    proto_publisher_tell_changes(publisher);
    for (size_t i = 0; i < publisher->subscriptions.count; i++)
        proto_events_end_pairs(proto_subscription_at(publisher, i));
}

void proto_publisher_start_over(proto_publisher *publisher) {
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        proto_subscription_at(publisher, i)->needs_world_event = true;
        proto_snapshots_start_over(proto_subscription_at(publisher, i));
    }
    proto_lean_trim(publisher);
    proto_teleports_forget_all(&publisher->teleports);
    publisher->revision++;
    proto_publisher_ask_for_contacts(publisher);
}

// ---- Observing

static proto_publisher *publisher_of(sim_observer *observer) {
    return CONTAINER_OF(observer, proto_publisher, observer);
}

static bool on_beginning(sim_observer *observer, sim_world *world, sim_error *error) {
    (void)world, (void)error;
    proto_publisher *publisher = publisher_of(observer);
    publisher->changes_before = publisher->changes.count;
    publisher->settings_changed_before = publisher->settings_changed;
    return true;
}

static void end_player_news(proto_publisher *publisher, bool committed) {
    proto_lock(publisher->runtime);
    if (committed) {
        proto_publisher_tell_changes(publisher);
        proto_publisher_tell(publisher, publisher->player_news, publisher->player_event);
    } else {
        proto_message_release(publisher->player_event);
    }
    proto_unlock(publisher->runtime);
    publisher->player_news = 0;
}

static void on_ended(sim_observer *observer, sim_world *world, bool changed) {
    proto_publisher *publisher = publisher_of(observer);
    if (changed) {
        publisher->revision += world->transaction.changed_entities;
    } else {
        publisher->changes.count = publisher->changes_before;
        publisher->settings_changed = publisher->settings_changed_before;
    }
    if (publisher->player_news != 0) end_player_news(publisher, changed);
}

// An entity that is gone by the time of the next `change` event is told as removed.
static void on_entity_changed(sim_observer *observer, sim_world *world, sim_entity_kind kind, uint64_t id,
                              unsigned how) {
    (void)world;
    proto_publisher_note_change(publisher_of(observer), (entity_change){id, kind, how});
}

static void on_player_changed(sim_observer *observer, sim_world *world, const sim_player *player, bool joined) {
    proto_publisher *publisher = publisher_of(observer);
    if (publisher->subscriptions.count == 0) return;
    publisher->player_news = joined ? WANTS_PLAYER_JOIN : WANTS_PLAYER_LEAVE;
    publisher->player_event = proto_event_player(world, player, joined);
}

static void on_settings_changed(sim_observer *observer, sim_world *world) {
    (void)world;
    publisher_of(observer)->settings_changed = true;
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    (void)world;
    proto_publisher *publisher = publisher_of(observer);
    if (report->idle || publisher->subscriptions.count == 0) return;
    proto_lock(publisher->runtime);
    tell_tick(publisher, report);
    proto_unlock(publisher->runtime);
}

static void on_epoch_ending(sim_observer *observer, sim_world *world) {
    (void)world;
    proto_publisher *publisher = publisher_of(observer);
    proto_lock(publisher->runtime);
    proto_publisher_end_epoch(publisher);
    proto_unlock(publisher->runtime);
}

static void on_epoch_begun(sim_observer *observer, sim_world *world, bool rewound) {
    (void)world, (void)rewound;
    proto_publisher_start_over(publisher_of(observer));
}

void proto_publisher_attach(proto_publisher *publisher) {
    static const sim_hooks hooks = {.beginning = on_beginning,
                                    .ended = on_ended,
                                    .entity_changed = on_entity_changed,
                                    .player_changed = on_player_changed,
                                    .settings_changed = on_settings_changed,
                                    .after_ticks = on_after_ticks,
                                    .epoch_ending = on_epoch_ending,
                                    .epoch_begun = on_epoch_begun};
    sim_observe(publisher->world, &publisher->observer, &hooks);
    proto_input_stream_attach(publisher);
}

void proto_publisher_free(proto_publisher *publisher) {
    proto_lean_trim(publisher);
    proto_input_stream_free(&publisher->stream);
    free(publisher->subscriptions.items);
    free(publisher->changes.items);
    proto_teleports_forget_all(&publisher->teleports);
}
