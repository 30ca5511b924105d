#include "snapshots.h"

#include "events.h"
#include "number.h"
#include "session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal)) + sizeof(literal) - 1)

enum { BODY_BYTES_MAX = 80 + 7 * NUMBER_SIZE_MAX, GROUPS_MAX = 16 };

/// Subscribers that are sent the same bytes.
typedef struct group {
    double precision;
    uint64_t jumps_seen;
    proto_message *message;
} group;

// ---- Jumps

bool snapshots_note_jump(audience *crowd, orr_body_id id) {
    uint64_t *latest = table_find(&crowd->jumps, id, NULL, NULL);
    if (!latest) {
        latest = table_reserve(&crowd->jumps) ? malloc(sizeof *latest) : NULL;
        if (!latest) return false;
        table_insert(&crowd->jumps, id, latest);
    }
    *latest = ++crowd->jump_count;
    return true;
}

void snapshots_forget_jump(audience *crowd, orr_body_id id) {
    uint64_t *latest = table_find(&crowd->jumps, id, NULL, NULL);
    if (!latest) return;
    table_remove(&crowd->jumps, id, latest);
    free(latest);
}

static bool jumped_since(const audience *crowd, orr_body_id id, uint64_t jumps_seen) {
    const uint64_t *latest = jumps_seen < crowd->jump_count ? table_find(&crowd->jumps, id, NULL, NULL) : NULL;
    return latest && *latest > jumps_seen;
}

// ---- Writing

static char *write_body(char *at, const orr_view *view, uint32_t index, const number_grid *grid, double angle_max) {
    const orr_motion *motion = &view->motion[index];
    const double angle = motion->angle > angle_max    ? angle_max
                         : motion->angle < -angle_max ? -angle_max
                                                      : motion->angle;
    at = number_write_integer(PUT(at, "{\"id\":"), view->id[index]);
    at = number_write_rounded(PUT(at, ",\"pos\":["), view->pos[index].x, grid);
    at = number_write_rounded(PUT(at, ","), view->pos[index].y, grid);
    at = number_write_rounded(PUT(at, "],\"vel\":["), motion->vel.x, grid);
    at = number_write_rounded(PUT(at, ","), motion->vel.y, grid);
    at = number_write_rounded(PUT(at, "],\"angle\":"), angle, grid);
    return number_write_rounded(PUT(at, ",\"spin\":"), motion->spin, grid);
}

static proto_message *encode(const world *home, double precision, uint64_t jumps_seen) {
    const number_grid grid = number_grid_of(precision);
    const double angle_max = floor(PI * grid.per_unit) / grid.per_unit; // So that rounding stays within (-pi, pi].
    json_out out = event_begin(home, "snapshot");
    json_double(&out, "time", orr_world_progress(home->state.engine).time);
    json_begin_list(&out, "bodies");

    orr_view view = {0};
    orr_view_acquire(home->state.engine, &view);
    bool first = true;
    for (uint32_t i = 0; i < view.count; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        char *at = json_room(&out, BODY_BYTES_MAX);
        if (!at) break;
        at = write_body(first ? at : PUT(at, ","), &view, i, &grid, angle_max);
        if (jumped_since(&home->audience, view.id[i], jumps_seen)) at = PUT(at, ",\"jump\":true");
        out.size = (size_t)(PUT(at, "}") - out.bytes);
        first = false;
    }
    orr_view_release(home->state.engine, &view);

    json_end_list(&out);
    return message_end(&out, MESSAGE_SNAPSHOT);
}

// ---- Sending

// World time is cut into periods of 1 / rate, the same for all, so that subscribers with one rate share snapshots.
// Looking a little ahead keeps a tick that lands on a boundary from being decided by rounding.
static bool is_due(const subscription *self, const tick_report *report) {
    const orr_world *engine = self->world->state.engine;
    const double rate = self->wants.rate < 0 ? orr_world_settings(engine).rate : self->wants.rate;
    const double lead = report->dt / 64;
    if (rate * (report->dt + lead) >= 1) return true;
    return floor((orr_world_progress(engine).time + lead) * rate) > floor((report->time_before + lead) * rate);
}

static proto_message *shared_snapshot(const subscription *self, group *groups) {
    size_t i = 0;
    for (; i < GROUPS_MAX && groups[i].message; i++) {
        if (groups[i].precision == self->wants.precision && groups[i].jumps_seen == self->jumps_seen) {
            return groups[i].message;
        }
    }
    if (i == GROUPS_MAX) proto_message_release(groups[--i].message);
    groups[i] = (group){self->wants.precision, self->jumps_seen, NULL};
    groups[i].message = encode(self->world, self->wants.precision, self->jumps_seen);
    return groups[i].message;
}

static void offer(subscription *self, const tick_report *report, group *groups) {
    const audience *crowd = &self->world->audience;
    if (self->revision_seen == crowd->revision || (report && !self->skipped && !is_due(self, report))) return;
    proto_message *message = outbox_skips_snapshots(&self->session->outbox) ? NULL : shared_snapshot(self, groups);
    self->skipped = !message;
    if (!message) return;
    outbox_send(&self->session->outbox, message);
    self->revision_seen = crowd->revision;
    self->jumps_seen = crowd->jump_count;
}

void snapshots_send(world *home, const tick_report *report) {
    audience *crowd = &home->audience;
    group groups[GROUPS_MAX] = {{0}};
    bool all_saw_jumps = true;
    for (size_t i = 0; i < crowd->subscriptions.count; i++) {
        subscription *each = crowd->subscriptions.items[i];
        if (each->wants.rate == 0) continue;
        offer(each, report, groups);
        all_saw_jumps = all_saw_jumps && each->jumps_seen == crowd->jump_count;
    }
    for (size_t i = 0; i < GROUPS_MAX; i++) proto_message_release(groups[i].message);
    if (all_saw_jumps) table_free_items(&crowd->jumps);
}
