#include "replication/snapshots.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "replication/snapshot_formats.h"

#include <math.h>

enum { GROUPS_MAX = 16 };

/// Subscribers that are sent the same bytes.
typedef struct group {
    snapshot_plan plan;
    proto_message *message;
} group;

/// What has been made for the subscribers who look through one lens. They are neighbours in the audience.
typedef struct showing {
    const view_filter *filter;
    quantised_state *now;
    group groups[GROUPS_MAX];
    size_t group_count;
} showing;

static void end_showing(showing *self) {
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
        .teleports_seen = self->teleports_seen,
    };
}

static bool same_plan(const snapshot_plan *a, const snapshot_plan *b) {
    return a->format == b->format && a->delta == b->delta && a->full == b->full && a->before == b->before &&
           a->teleports_seen == b->teleports_seen;
}

static proto_message *shared_snapshot(showing *show, const subscription *self, const snapshot_plan *plan) {
    if (show->now && proto_view_filter_compare(show->filter, &self->options.filter) != 0) end_showing(show);
    for (size_t i = 0; i < show->group_count; i++) {
        if (same_plan(&show->groups[i].plan, plan)) return show->groups[i].message;
    }
    show->filter = &self->options.filter;
    const proto_world *world = self->world;
    hub_unlock(world->hub);
    if (!show->now) show->now = proto_quantise(world->state.engine, show->filter);
    const bool is_binary = plan->format == FORMAT_BINARY;
    proto_message *message =
        show->now ? (is_binary ? proto_snapshot_as_binary : proto_snapshot_as_json)(world, show->now, plan) : NULL;
    hub_lock(world->hub);
    if (!show->now) return NULL;

    if (show->group_count == GROUPS_MAX) proto_message_release(show->groups[--show->group_count].message);
    show->groups[show->group_count++] = (group){*plan, message};
    return message;
}

void proto_snapshots_start_over(subscription *self) {
    proto_quantised_release(self->shown);
    self->shown = NULL;
}

// A subscriber whose frame cannot be kept is dropped: the lack of memory may last, and it would wait unawares.
static void keep_frame(subscription *self, quantised_state *now) {
    sim_error error;
    if (proto_quantised_keep(now, self->account, &self->world->hub->memory, &error)) {
        self->shown = now;
    } else {
        proto_subscription_drop(self, &error);
    }
}

static void send_one(subscription *self, showing *show) {
    const snapshot_plan plan = plan_for(self);
    proto_message *message =
        proto_outbox_skips_snapshots(&self->session->outbox) ? NULL : shared_snapshot(show, self, &plan);
    self->skipped = !message;
    hub_metrics *counted = &self->world->hub->metrics;
    *(message ? &counted->snapshots_sent : &counted->snapshots_skipped) += 1;
    if (message || !plan.crossings) proto_snapshots_start_over(self);
    if (!message) return;

    proto_subscription_send(self, message);
    if (plan.delta || plan.crossings) keep_frame(self, show->now);
    self->revision_seen = self->world->publisher.revision;
    self->teleports_seen = self->world->publisher.teleports.count;
}

// ---- Whose turn it is

// World time is cut into periods of 1 / rate, the same for all, so that subscribers with one rate share snapshots.
// Looking a little ahead keeps a tick that lands on a boundary from being decided by rounding.
static bool is_due(const subscription *self, const sim_tick_report *report) {
    const orr_world *engine = self->world->state.engine;
    const double rate = self->options.rate < 0 ? orr_world_settings(engine).rate : self->options.rate;
    const double lead = report->dt / 64;
    if (rate * (report->dt + lead) >= 1) return true;
    return floor((orr_world_progress(engine).time + lead) * rate) > floor((report->time_before + lead) * rate);
}

void proto_snapshots_send(proto_world *world, const sim_tick_report *report) {
    proto_publisher *publisher = &world->publisher;
    showing show = {0};
    bool all_saw_jumps = true;
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = publisher->subscriptions.items[i];
        if (each->options.rate == 0 || !each->session) continue;
        const bool behind = each->revision_seen != publisher->revision;
        if (behind && (!report || each->skipped || is_due(each, report))) send_one(each, &show);
        all_saw_jumps = all_saw_jumps && each->teleports_seen == publisher->teleports.count;
    }
    end_showing(&show);
    if (all_saw_jumps) proto_teleports_forget_all(&publisher->teleports);
}
