#include "replication/snapshots.h"

#include "replication/snapshot_formats.h"

#include <math.h>

enum { GROUPS_MAX = 16 };

/// A group is the subscribers that are sent the same bytes.
typedef struct group {
    snapshot_plan plan;
    proto_message *message;
} group;

/// A cache holds what has been made for the subscriptions with one filter. They are neighbours in the publisher's
/// array.
typedef struct snapshot_cache {
    const view_filter *filter;
    quantised_state *now;
    group groups[GROUPS_MAX];
    size_t group_count;
} snapshot_cache;

static void clear_cache(snapshot_cache *self) {
    while (self->group_count > 0) proto_message_release(self->groups[--self->group_count].message);
    proto_quantised_release(self->now);
    self->now = NULL;
}

// ---- One subscriber's snapshot

static snapshot_plan plan_for(const subscription *self) {
    const subscription_options *options = &self->options;
    const bool full = !options->delta || !self->shown || self->skipped;
    const bool crossings = options->format == FORMAT_JSON && options->filter.region.given; // A decoder works them out.
    return (snapshot_plan){
        .format = options->format,
        .delta = options->delta,
        .full = full,
        .crossings = crossings,
        .before = !full || crossings ? self->shown : NULL,
        .teleports = &self->publisher->teleports,
        .teleports_seen = self->teleports_seen,
    };
}

static bool same_plan(const snapshot_plan *a, const snapshot_plan *b) {
    return a->format == b->format && a->delta == b->delta && a->full == b->full && a->before == b->before &&
           a->teleports_seen == b->teleports_seen;
}

static proto_message *shared_snapshot(snapshot_cache *cache, const subscription *self, const snapshot_plan *plan) {
    if (cache->now && proto_view_filter_compare(cache->filter, &self->options.filter) != 0) clear_cache(cache);
    for (size_t i = 0; i < cache->group_count; i++) {
        if (same_plan(&cache->groups[i].plan, plan)) return cache->groups[i].message;
    }
    cache->filter = &self->options.filter;
    const proto_publisher *publisher = self->publisher;
    proto_unlock(publisher->runtime);
    if (!cache->now) cache->now = proto_quantise(publisher->world->state.engine, cache->filter);
    const bool is_binary = plan->format == FORMAT_BINARY;
    proto_message *message =
        cache->now ? (is_binary ? proto_snapshot_as_binary : proto_snapshot_as_json)(publisher->world, cache->now, plan)
                   : NULL;
    proto_lock(publisher->runtime);
    if (!cache->now) return NULL;

    if (cache->group_count == GROUPS_MAX) proto_message_release(cache->groups[--cache->group_count].message);
    cache->groups[cache->group_count++] = (group){*plan, message};
    return message;
}

void proto_snapshots_start_over(subscription *self) {
    proto_quantised_release(self->shown);
    self->shown = NULL;
}

// A subscriber whose last state cannot be kept is dropped: the lack of memory may last, and it would wait unawares.
static void keep_state(subscription *self, quantised_state *now) {
    sim_error error;
    if (proto_quantised_keep(now, self->subscriber.account, &self->publisher->runtime->memory, &error)) {
        self->shown = now;
    } else {
        proto_subscription_drop(self, &error);
    }
}

static void send_one(subscription *self, snapshot_cache *cache) {
    const snapshot_plan plan = plan_for(self);
    proto_message *message =
        proto_outbox_skips_snapshots(self->subscriber.outbox) ? NULL : shared_snapshot(cache, self, &plan);
    self->skipped = !message;
    proto_counters *counted = &self->publisher->runtime->metrics;
    *(message ? &counted->snapshots_sent : &counted->snapshots_skipped) += 1;
    if (message || !plan.crossings) proto_snapshots_start_over(self);
    if (!message) return;

    proto_subscription_send(self, message);
    if (plan.delta || plan.crossings) keep_state(self, cache->now);
    self->revision_seen = self->publisher->revision;
    self->teleports_seen = self->publisher->teleports.count;
}

// ---- Whose turn it is

// World time is cut into periods of 1 / rate, the same for all, so that subscribers with one rate share snapshots.
// Looking a little ahead keeps a tick that lands on a boundary from being decided by rounding.
static bool is_due(const subscription *self, const sim_tick_report *report) {
    const orr_world *engine = self->publisher->world->state.engine;
    const double rate = self->options.rate < 0 ? orr_world_settings(engine).rate : self->options.rate;
    const double lead = report->dt / 64;
    if (rate * (report->dt + lead) >= 1) return true;
    return floor((orr_world_progress(engine).time + lead) * rate) > floor((report->time_before + lead) * rate);
}

void proto_snapshots_send(proto_publisher *publisher, const sim_tick_report *report) {
    snapshot_cache cache = {0};
    bool all_saw_teleports = true;
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = publisher->subscriptions.items[i];
        if (each->options.rate == 0 || !each->subscriber.outbox) continue;
        const bool behind = each->revision_seen != publisher->revision;
        if (behind && (!report || each->skipped || is_due(each, report))) send_one(each, &cache);
        all_saw_teleports = all_saw_teleports && each->teleports_seen == publisher->teleports.count;
    }
    clear_cache(&cache);
    if (all_saw_teleports) proto_teleports_forget_all(&publisher->teleports);
}
