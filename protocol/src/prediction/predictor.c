// Runs a predictor from frame to frame.
#include "prediction/predictor.h"

#include <math.h>
#include <stdlib.h>

// These are in seconds.
#define UNWATCHED_AFTER 1.0
#define CATCH_UP_MAX 3.0 // A confirmed world that has more than this to run at once is fetched again.
#define FIRST_PING_PERIOD 0.1
#define PING_PERIOD 0.25
#define IDLE_PING_PERIOD 1.5
#define WORK_PERIOD 1.0
#define SETBACKS_FORGOTTEN_AFTER 20.0

#define WORK_SHARE_MAX 0.6
enum { FIRST_SAMPLES = 10, HEAVY_PERIODS_MAX = 3, SETBACKS_MAX = 4 };

proto_predictor *proto_predictor_create(void) {
    proto_hub_def def = proto_hub_def_default();
    def.clockless = true;
    proto_predictor *self = calloc(1, sizeof *self);
    if (self) self->twins.hub = proto_hub_create(&def, &(proto_failure){0});
    if (!self || !self->twins.hub) {
        free(self);
        return NULL;
    }
    proto_exchange_init(&self->exchange);
    self->twins.outbox = &self->exchange.messages;
    return self;
}

void proto_predictor_destroy(proto_predictor *self) {
    if (!self) return;
    proto_predictor_clear_backlog(self);
    proto_twins_free(&self->twins);
    for (size_t i = 0; i < self->twins.players.count; i++) free(self->twins.players.items[i]);
    free(self->twins.players.items);
    proto_hub_destroy(self->twins.hub);
    proto_exchange_free(&self->exchange);
    proto_picture_free(&self->ghost);
    cJSON_Delete(self->subscription);
    free(self->held.items);
    free(self->backlog.items);
    free(self);
}

bool proto_predictor_is_watched(const proto_predictor *self, double now) {
    return now - self->advanced_at < UNWATCHED_AFTER;
}

// ---- The confirmed world

void proto_predictor_clear_backlog(proto_predictor *self) {
    for (size_t i = 0; i < self->backlog.count; i++) {
        const backlog_entry *each = &self->backlog.items[i];
        if (each->serial != 0) proto_twins_answer(&self->twins, each->serial, each->ok);
        cJSON_Delete(each->event);
    }
    self->backlog.count = 0;
}

static void recover_from(proto_predictor *self, confirmation outcome, double now) {
    self->desyncs += outcome == DESYNCED;
    if (now - self->setback_at > SETBACKS_FORGOTTEN_AFTER) self->setbacks = 0;
    self->setback_at = now;
    if (outcome == DESYNCED && ++self->setbacks >= SETBACKS_MAX) {
        proto_predictor_fall_back(self, NULL, "the world keeps coming out otherwise here than on the server", now);
    } else {
        proto_predictor_resync(self, now);
    }
}

void proto_predictor_confirm(proto_predictor *self, double now) {
    twins *both = &self->twins;
    uint64_t ticks_left =
        (uint64_t)ceil(CATCH_UP_MAX * orr_world_settings(both->confirmed.world->sim.state.engine).rate);
    confirmation outcome = CONFIRMED;
    for (size_t i = 0; i < self->backlog.count && outcome == CONFIRMED; i++) {
        backlog_entry *each = &self->backlog.items[i];
        if (each->serial != 0) proto_twins_answer(both, each->serial, each->ok);
        if (!each->event) continue;
        outcome = proto_twins_confirm(both, each->event, &ticks_left);
        const sim_world *confirmed = &both->confirmed.world->sim;
        const double rate = both->paused ? 0 : orr_world_settings(confirmed->state.engine).rate;
        if (rate != self->clock.rate) proto_server_clock_start(&self->clock, rate, sim_tick(confirmed), each->received);
    }
    proto_predictor_clear_backlog(self);
    if (outcome != CONFIRMED) recover_from(self, outcome, now);
}

// ---- The predicted world

static double clock_tick(proto_predictor *self, double now) {
    return self->clock.rate == 0 ? 0 : fmin(fmax(proto_server_clock_read(&self->clock, now), 0), NUMBER_INTEGER_MAX);
}

// The clock runs on while the server stalls, and an input that is too far ahead would be refused.
uint64_t proto_predictor_next_tick(proto_predictor *self, double now) {
    const double furthest = (double)proto_twins_furthest_tick(&self->twins);
    const uint64_t by_clock = (uint64_t)ceil(fmin(clock_tick(self, now), furthest));
    const uint64_t predicted = proto_world_tick(self->twins.predicted.world);
    return by_clock > predicted ? by_clock : predicted;
}

void proto_predictor_show(proto_predictor *self, double now) {
    twins *both = &self->twins;
    proto_predictor_confirm(self, now);
    if (self->mode != PREDICTING) return;
    const double tick = clock_tick(self, now);
    proto_twins_predict(both, (uint64_t)ceil(tick));
    if (both->failed) {
        proto_predictor_fall_back(self, NULL, "memory ran out", now);
        return;
    }
    self->behind = both->paused ? 0 : fmin(fmax((double)proto_world_tick(both->predicted.world) - tick, 0), 1);
    proto_twins_show(both);
}

static void ping_if_due(proto_predictor *self, double now) {
    const double period = self->clock.count < FIRST_SAMPLES && !self->twins.paused               ? FIRST_PING_PERIOD
                          : self->twins.paused || sim_is_idle(&self->twins.predicted.world->sim) ? IDLE_PING_PERIOD
                                                                                                 : PING_PERIOD;
    if (now - self->sampled_at >= period)
        proto_predictor_ping(self, proto_exchange_open(&self->exchange, ERRAND_PING, false), now);
}

void proto_predictor_note_work(proto_predictor *self, double seconds) {
    self->work += seconds;
}

static bool is_too_heavy(proto_predictor *self, double now) {
    if (now - self->work_since < WORK_PERIOD) return false;
    self->heavy_periods = self->work > WORK_SHARE_MAX * (now - self->work_since) ? self->heavy_periods + 1 : 0;
    self->work = 0;
    self->work_since = now;
    return self->heavy_periods >= HEAVY_PERIODS_MAX;
}

bool proto_predictor_advance(proto_predictor *self, double now) {
    twins *both = &self->twins;
    const double elapsed = now - self->advanced_at;
    self->advanced_at = now;
    if (self->mode == UNSUBSCRIBED || self->mode == FALLEN_BACK) return false;
    if (is_too_heavy(self, now)) proto_predictor_fall_back(self, NULL, "the world is too heavy for this device", now);
    if (self->mode == LAPSED) proto_predictor_resync(self, now);
    if (self->mode != PREDICTING) return false;
    proto_picture_glide(&both->picture, elapsed);
    proto_predictor_show(self, now);
    if (self->mode != PREDICTING) return false;
    proto_predictor_release_inputs(self, false, now);
    ping_if_due(self, now);
    const bool is_still = both->paused || (sim_is_idle(&both->predicted.world->sim) &&
                                           sim_next_due_tick(&both->predicted.world->sim) == UINT64_MAX);
    return !is_still || both->picture.is_gliding || self->held.count > 0 ||
           proto_guesses_next_tick(&both->guesses) != UINT64_MAX;
}

// ---- Output

proto_message *proto_predictor_take_command(proto_predictor *self) {
    return self->exchange.commands.dropped ? NULL : proto_outbox_take(&self->exchange.commands);
}

proto_message *proto_predictor_take_message(proto_predictor *self) {
    return proto_outbox_take(&self->exchange.messages);
}

proto_prediction proto_predictor_status(const proto_predictor *self) {
    const exchange *queues = &self->exchange;
    return (proto_prediction){
        .active = self->twins.ledger.listener != NULL,
        .failed = queues->failed || queues->commands.dropped || queues->messages.dropped,
        .lead = proto_server_clock_lead(&self->clock),
        .rtt = self->clock.rtt,
        .rollbacks = self->twins.rollbacks,
        .desyncs = self->desyncs,
        .inputs = self->twins.inputs,
        .late_inputs = self->twins.late_inputs,
    };
}

proto_poses proto_predictor_poses(proto_predictor *self, bool confirmed) {
    if (!self->twins.ledger.listener) return (proto_poses){0};
    const sim_world *world = &(confirmed ? &self->twins.confirmed : &self->twins.predicted)->world->sim;
    if (confirmed) proto_picture_take(&self->ghost, world, AFTER_EDIT, 0);
    const double behind = confirmed ? 0 : self->behind;
    proto_poses poses = proto_picture_poses(confirmed ? &self->ghost : &self->twins.picture, behind);
    poses.time = orr_world_progress(world->state.engine).time - behind / orr_world_settings(world->state.engine).rate;
    return poses;
}
