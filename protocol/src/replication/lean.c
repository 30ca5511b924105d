#include "replication/lean.h"

#include "replication/lean_events.h"

#include <stdlib.h>

enum { IDLE_DIFFERENCES_MAX = 64 };

typedef struct proto_lean {
    proto_baseline baseline;
    proto_places places;
    bool has_places;
    bool failed; ///< Whether memory has run out, so that the subscribers must be dropped.
    ARRAY_OF(difference) differences;
} proto_lean;

static bool is_lean(const subscription *each, bool needs_world_event) {
    return each->options.lean && each->needs_world_event == needs_world_event;
}

static bool any_has_region(const proto_publisher *publisher, bool needs_world_event) {
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        const subscription *each = proto_subscription_at(publisher, i);
        if (is_lean(each, needs_world_event) && each->options.filter.region.given) return true;
    }
    return false;
}

void proto_lean_trim(proto_publisher *publisher) {
    proto_lean *self = publisher->lean;
    if (!self) return;
    if (self->has_places && !any_has_region(publisher, false)) {
        proto_places_free(&self->places, publisher->world);
        self->has_places = false;
    }
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        if (is_lean(proto_subscription_at(publisher, i), false)) return;
    }
    proto_baseline_free(&self->baseline);
    free(self->differences.items);
    sim_budget_refund(&publisher->runtime->memory, sizeof *self);
    free(self);
    publisher->lean = NULL;
}

bool proto_lean_welcome(proto_publisher *publisher, sim_pointer_array *parts) {
    if (!publisher->lean) {
        publisher->lean = calloc(1, sizeof *publisher->lean);
        if (!publisher->lean) return false;
        sim_budget_force(&publisher->runtime->memory, sizeof *publisher->lean);
        publisher->lean->baseline.world = publisher->world;
    }
    proto_lean *self = publisher->lean;
    if (any_has_region(publisher, true)) {
        self->has_places = true;
        self->failed = self->failed || !proto_places_restart(&self->places, publisher->world);
    }
    return !self->failed && proto_lean_event_world(&self->baseline, parts);
}

// ---- Changes

bool proto_lean_is_behind(const proto_publisher *publisher) {
    const proto_lean *self = publisher->lean;
    return self && self->has_places && proto_places_are_behind(&self->places, publisher->world);
}

static bool find_differences(proto_lean *self, const proto_publisher *publisher) {
    if (publisher->changes_lost || !ARRAY_RESERVE(&self->differences, publisher->changes.count + 1)) return false;
    difference *found = self->differences.items;
    for (size_t i = 0; i < publisher->changes.count; i++) {
        const entity_change *each = &publisher->changes.items[i];
        found[self->differences.count++] = proto_baseline_advance(&self->baseline, each->kind, each->id);
    }
    if (publisher->settings_changed)
        found[self->differences.count++] = proto_baseline_advance(&self->baseline, SETTINGS, 0);
    return !self->baseline.failed &&
           (!self->has_places || proto_places_update(&self->places, publisher->world, found, self->differences.count));
}

static void forget_differences(proto_lean *self) {
    self->differences.count = 0;
    if (self->differences.capacity <= IDLE_DIFFERENCES_MAX) return;
    free(self->differences.items);
    self->differences.items = NULL;
    self->differences.capacity = 0;
}

static void prepare_change(proto_lean *self, subscription *each) {
    const change_plan plan = {.baseline = &self->baseline,
                              .differences = self->differences.items,
                              .difference_count = self->differences.count,
                              .places = &self->places,
                              .region = &each->options.filter.region,
                              .has_snapshots = each->options.rate != 0};
    const bool made = !self->failed && proto_lean_event_change(&plan, &each->change);
    each->is_owed_change = !made || each->change;
}

// Subscriptions with one region are neighbours. Among them, the bytes depend only on whether they take snapshots.
void proto_lean_prepare_changes(proto_publisher *publisher) {
    proto_lean *self = publisher->lean;
    if (!self) return;
    self->failed = self->failed || !find_differences(self, publisher);
    const subscription *latest[2] = {NULL, NULL};
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (!is_lean(each, false)) continue;
        const subscription **like = &latest[each->options.rate != 0];
        if (*like && proto_region_compare(&(*like)->options.filter.region, &each->options.filter.region) == 0) {
            if ((*like)->is_owed_change) proto_subscription_owe_change(each, (*like)->change);
        } else {
            prepare_change(self, each);
            *like = each;
        }
    }
    forget_differences(self);
}
