#include "prediction/twins.h"

#include "hub/emit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AHEAD_SECONDS_MAX 1.0 // The predicted world runs so far past what has been heard, and then waits.

// ---- Observing both

static twin *twin_of(sim_observer *observer) {
    return CONTAINER_OF(observer, twin, observer);
}

static void tell_publisher(twins *self, touch touched, unsigned how) {
    proto_publisher *publisher = &self->predicted.world->publisher;
    publisher->revision++;
    if (touched.kind == ENTITY_KINDS) {
        publisher->settings_changed = true;
    } else {
        proto_publisher_note_change(publisher, (entity_change){touched.id, touched.kind, how});
    }
}

// The client may know an entity from before a rollback, so none counts as newly added.
static void on_entity_changed(sim_observer *observer, sim_world *world, sim_entity_kind kind, uint64_t id,
                              unsigned how) {
    twin *self = twin_of(observer);
    const touch touched = {sim_tick(world), id, kind};
    self->both->failed |= !ARRAY_APPEND(&self->touches, touched);
    if (self == &self->both->predicted)
        tell_publisher(self->both, touched, CHANGE_PROPERTIES | (how & CHANGE_TELEPORTED));
}

static void on_settings_changed(sim_observer *observer, sim_world *world) {
    on_entity_changed(observer, world, ENTITY_KINDS, 0, 0);
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    twin *self = twin_of(observer);
    if (report->idle) return;
    const bool is_confirmed = self == &self->both->confirmed;
    self->world->publisher.revision += report->was_awake;
    uint32_t count = 0;
    const orr_event *events = sim_tick_events(world, &count);
    for (uint32_t i = 0; i < count; i++)
        proto_ledger_note(&self->both->ledger, &(happening){world, is_confirmed, .event = &events[i]});
}

static bool is_for_client(const twins *self, const proto_recipients *to) {
    for (size_t i = 0; to && i < to->count; i++) {
        for (size_t own = 0; own < self->players.count; own++) {
            if (strcmp(to->names[i], self->players.items[own]) == 0) return true;
        }
    }
    return !to;
}

static bool note_message(proto_world *world, const proto_recipients *to, const char *data) {
    twin *self = twin_of(world->sim.observers);
    if (!is_for_client(self->both, to)) return true;
    proto_message *message = proto_emit_event(world, (proto_sender){0}, to, data);
    self->both->failed |= !message;
    if (message)
        proto_ledger_note(&self->both->ledger,
                          &(happening){&world->sim, self == &self->both->confirmed, NULL, message, data});
    proto_message_release(message);
    return true;
}

static void on_rules_ran(sim_observer *observer, sim_world *world, bool changed_state) {
    (void)world, (void)changed_state;
    proto_rules_output_take(twin_of(observer)->world, note_message);
}

static void on_diverged(sim_observer *observer, sim_world *world) {
    (void)world;
    twin_of(observer)->both->failed = true;
}

bool proto_twin_create(twins *self, twin *made, const char *name) {
    static const sim_hooks hooks = {.entity_changed = on_entity_changed,
                                    .settings_changed = on_settings_changed,
                                    .after_ticks = on_after_ticks,
                                    .rules_ran = on_rules_ran,
                                    .diverged = on_diverged};
    proto_world_free(made->world);
    made->both = self;
    made->world = proto_world_create(self->hub, name);
    if (!made->world) return false;
    made->world->rules_output.is_read = true;
    sim_observe(&made->world->sim, &made->observer, &hooks);
    return true;
}

// ---- Running the predicted world

// Runs one tick, or lets as many pass as nothing happens in.
static void run_some(twins *self, uint64_t until) {
    sim_world *sim = &self->predicted.world->sim;
    const uint64_t next_guess = proto_guesses_next_tick(&self->guesses);
    const double dt = 1 / orr_world_settings(sim->state.engine).rate;
    const bool idled = sim_idle(sim, dt, (next_guess < until ? next_guess : until) - sim_tick(sim)) > 0;
    self->failed |= !idled && !sim_advance(sim, dt);
    proto_guesses_apply(&self->guesses, self->predicted.world, self->actor);
}

// Whatever either world has changed since they agreed may now be other than the client was told.
static void tell_touches(twins *self, twin *each) {
    for (size_t i = 0; i < each->touches.count; i++) tell_publisher(self, each->touches.items[i], CHANGE_PROPERTIES);
    each->touches.count = 0;
}

static void roll_back(twins *self, uint64_t tick) {
    sim_world *predicted = &self->predicted.world->sim;
    const sim_world *confirmed = &self->confirmed.world->sim;
    const uint64_t was_at = sim_tick(predicted);
    const uint64_t until = tick < was_at ? tick : was_at;
    self->rollbacks += was_at > sim_tick(confirmed);
    proto_picture_prepare_rollback(&self->picture, predicted, self->ledger.floor);
    const orr_body_id floor = self->ledger.floor;
    tell_touches(self, &self->predicted);
    tell_touches(self, &self->confirmed);
    self->predicted.world->publisher.revision++;
    proto_ledger_begin_rollback(&self->ledger);

    self->failed |= !sim_copy(predicted, confirmed, &self->scratch);
    if (self->failed) return;
    self->is_wrong = false;
    self->ledger.floor = sim_last_id(confirmed, BODY);
    for (size_t i = 0; i < self->guesses.count; i++) self->guesses.items[i].is_applied = false;
    proto_guesses_apply(&self->guesses, self->predicted.world, self->actor);
    while (sim_tick(predicted) < until && !self->failed) run_some(self, until);
    proto_picture_take(&self->picture, predicted, sim_tick(predicted) == was_at ? AFTER_ROLLBACK : AFTER_EDIT, floor);
}

static void forget_agreed(twins *self) {
    const sim_world *confirmed = &self->confirmed.world->sim;
    twin *predicted = &self->predicted;
    size_t agreed = 0;
    while (agreed < predicted->touches.count && predicted->touches.items[agreed].tick < sim_tick(confirmed)) agreed++;
    predicted->touches.count -= agreed;
    if (agreed > 0)
        memmove(predicted->touches.items, predicted->touches.items + agreed, predicted->touches.count * sizeof(touch));
    self->confirmed.touches.count = 0;
    self->ledger.floor = sim_last_id(confirmed, BODY);
}

// A server whose world is idle says nothing, so that silence counts only from when something is due.
uint64_t proto_twins_furthest_tick(const twins *self) {
    const sim_world *confirmed = &self->confirmed.world->sim;
    uint64_t heard = sim_is_idle(confirmed) ? sim_next_due_tick(confirmed) : sim_tick(confirmed);
    for (size_t i = 0; i < self->guesses.count; i++) {
        const guess *each = &self->guesses.items[i];
        if (each->tick < heard && (!each->is_answered || each->waits)) heard = each->tick;
    }
    const uint64_t ahead = (uint64_t)ceil(AHEAD_SECONDS_MAX * orr_world_settings(confirmed->state.engine).rate);
    return heard > UINT64_MAX - ahead ? UINT64_MAX : heard + ahead;
}

void proto_twins_predict(twins *self, uint64_t tick) {
    sim_world *predicted = &self->predicted.world->sim;
    const uint64_t confirmed = proto_world_tick(self->confirmed.world);
    const uint64_t furthest = proto_twins_furthest_tick(self);
    if (tick > furthest) tick = furthest;
    if (self->paused || tick < confirmed) tick = confirmed;
    if (self->is_wrong || sim_tick(predicted) < confirmed || sim_tick(predicted) > tick + !self->paused) {
        roll_back(self, tick);
    } else {
        forget_agreed(self);
    }
    while (sim_tick(predicted) < tick && !self->failed) {
        run_some(self, tick);
        proto_picture_take(&self->picture, predicted, AFTER_TICK, 0);
    }
    proto_ledger_review(&self->ledger, predicted);
    self->failed |= self->picture.failed || self->ledger.failed;
}

void proto_twins_guess(twins *self, guess made) {
    if (!made.text || !ARRAY_APPEND(&self->guesses, made)) {
        free(made.text);
        cJSON_Delete(made.command);
        self->failed = true;
    } else if (proto_guesses_apply(&self->guesses, self->predicted.world, self->actor) && made.command) {
        proto_picture_take(&self->picture, &self->predicted.world->sim, AFTER_EDIT, 0);
    }
}

void proto_twins_free(twins *self) {
    proto_twins_unsubscribe(self);
    proto_ledger_free(&self->ledger);
    proto_guesses_free(&self->guesses);
    proto_picture_free(&self->picture);
    proto_world_free(self->confirmed.world);
    proto_world_free(self->predicted.world);
    free(self->confirmed.touches.items);
    free(self->predicted.touches.items);
    free(self->scratch.items);
    *self = (twins){.hub = self->hub,
                    .actor = self->actor,
                    .players = self->players,
                    .outbox = self->outbox,
                    .rollbacks = self->rollbacks,
                    .inputs = self->inputs,
                    .late_inputs = self->late_inputs};
}
