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
    const lens *lens;
    frame *now;
    group groups[GROUPS_MAX];
    size_t group_count;
} showing;

static void end_showing(showing *self) {
    while (self->group_count > 0) proto_message_release(self->groups[--self->group_count].message);
    frame_release(self->now);
    self->now = NULL;
}

// ---- One subscriber's snapshot

static snapshot_plan plan_for(const subscription *self) {
    const interests *wants = &self->wants;
    const bool full = !wants->delta || !self->shown || self->skipped;
    const bool crossings = wants->format == FORMAT_JSON && wants->lens.region.given; // A decoder works them out.
    return (snapshot_plan){
        .format = wants->format,
        .delta = wants->delta,
        .full = full,
        .crossings = crossings,
        .before = !full || crossings ? self->shown : NULL,
        .jumps_seen = self->jumps_seen,
    };
}

static bool same_plan(const snapshot_plan *a, const snapshot_plan *b) {
    return a->format == b->format && a->delta == b->delta && a->full == b->full && a->before == b->before &&
           a->jumps_seen == b->jumps_seen;
}

static proto_message *shared_snapshot(showing *show, const subscription *self, const snapshot_plan *plan) {
    if (show->now && lens_compare(show->lens, &self->wants.lens) != 0) end_showing(show);
    for (size_t i = 0; i < show->group_count; i++) {
        if (same_plan(&show->groups[i].plan, plan)) return show->groups[i].message;
    }
    show->lens = &self->wants.lens;
    const world *home = self->world;
    hub_unlock(home->hub);
    if (!show->now) show->now = frame_capture(home->state.engine, show->lens);
    const bool is_binary = plan->format == FORMAT_BINARY;
    proto_message *message =
        show->now ? (is_binary ? snapshot_as_binary : snapshot_as_json)(home, show->now, plan) : NULL;
    hub_lock(home->hub);
    if (!show->now) return NULL;

    if (show->group_count == GROUPS_MAX) proto_message_release(show->groups[--show->group_count].message);
    show->groups[show->group_count++] = (group){*plan, message};
    return message;
}

void snapshots_start_over(subscription *self) {
    frame_release(self->shown);
    self->shown = NULL;
}

// A subscriber whose frame cannot be kept is dropped: the lack of memory may last, and it would wait unawares.
static void keep_frame(subscription *self, frame *now) {
    fault why;
    if (frame_keep(now, self->account, &self->world->hub->memory, &why)) {
        self->shown = now;
    } else {
        subscription_drop(self, &why);
    }
}

static void send_one(subscription *self, showing *show) {
    const snapshot_plan plan = plan_for(self);
    proto_message *message = outbox_skips_snapshots(&self->session->outbox) ? NULL : shared_snapshot(show, self, &plan);
    self->skipped = !message;
    metrics *counted = &self->world->hub->metrics;
    *(message ? &counted->snapshots_sent : &counted->snapshots_skipped) += 1;
    if (message || !plan.crossings) snapshots_start_over(self);
    if (!message) return;

    subscription_send(self, message);
    if (plan.delta || plan.crossings) keep_frame(self, show->now);
    self->revision_seen = self->world->audience.revision;
    self->jumps_seen = self->world->audience.jumps.count;
}

// ---- Whose turn it is

// World time is cut into periods of 1 / rate, the same for all, so that subscribers with one rate share snapshots.
// Looking a little ahead keeps a tick that lands on a boundary from being decided by rounding.
static bool is_due(const subscription *self, const tick_report *report) {
    const orr_world *engine = self->world->state.engine;
    const double rate = self->wants.rate < 0 ? orr_world_settings(engine).rate : self->wants.rate;
    const double lead = report->dt / 64;
    if (rate * (report->dt + lead) >= 1) return true;
    return floor((orr_world_progress(engine).time + lead) * rate) > floor((report->time_before + lead) * rate);
}

void snapshots_send(world *home, const tick_report *report) {
    audience *crowd = &home->audience;
    showing show = {0};
    bool all_saw_jumps = true;
    for (size_t i = 0; i < crowd->subscriptions.count; i++) {
        subscription *each = crowd->subscriptions.items[i];
        if (each->wants.rate == 0 || !each->session) continue;
        const bool behind = each->revision_seen != crowd->revision;
        if (behind && (!report || each->skipped || is_due(each, report))) send_one(each, &show);
        all_saw_jumps = all_saw_jumps && each->jumps_seen == crowd->jumps.count;
    }
    end_showing(&show);
    if (all_saw_jumps) jumps_forget_all(&crowd->jumps);
}
