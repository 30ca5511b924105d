// Keeps the confirmed world as the server's stream says, and finds out whether the predicted world guessed right.
#include "prediction/twins.h"

#include "replay/redo.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_hash(const sim_world *world, const cJSON *told) {
    char hash[HASH_TEXT_SIZE];
    return cJSON_IsString(told) && strcmp(proto_hash_text(hash, sim_hash(world)), told->valuestring) == 0;
}

static bool read_dt(twins *self, const cJSON *object) {
    self->dt = cJSON_GetNumberValue(proto_json_given(object, "dt"));
    return self->dt >= ORR_DT_MIN && self->dt <= ORR_DT_MAX;
}

// ---- Guesses

static void drop_guess(twins *self, size_t index, bool was_right) {
    self->is_wrong |= !was_right && self->guesses.items[index].is_applied;
    proto_guesses_remove(&self->guesses, index);
}

void proto_twins_answer(twins *self, uint64_t serial, bool ok) {
    for (size_t i = 0; i < self->guesses.count; i++) {
        if (self->guesses.items[i].serial != serial) continue;
        self->guesses.items[i].is_answered = true;
        if (!ok) drop_guess(self, i, false);
        return;
    }
}

// An event that follows a command's reply has all that the command did, unless it waits for its tick. So a guess that
// is still here then changed nothing. One that the confirmed world has gone past is on its way, and is expected next.
static void review_guesses(twins *self) {
    const uint64_t now = proto_world_tick(self->confirmed.world);
    for (size_t i = self->guesses.count; i-- > 0;) {
        guess *each = &self->guesses.items[i];
        if (each->is_answered && (!each->waits || each->tick < now)) {
            drop_guess(self, i, false);
        } else if (each->tick < now || (self->paused && each->tick > now && each->command && !each->waits)) {
            each->tick = now;
            each->is_late = self->is_wrong = true;
        }
    }
}

// ---- The entries of an `inputs` event

static confirmation run_ticks(twins *self, double count, uint64_t *ticks_left) {
    sim_world *sim = &self->confirmed.world->sim;
    if (!(count >= 0 && count <= NUMBER_INTEGER_MAX)) return DESYNCED;
    self->is_wrong |= self->dt != 1 / orr_world_settings(sim->state.engine).rate;
    for (uint64_t left = (uint64_t)count; left > 0;) {
        const uint64_t idled = sim_idle(sim, self->dt, left);
        left -= idled > 0 ? idled : 1;
        if (idled > 0) continue;
        if (*ticks_left == 0) return TOO_FAR_BEHIND;
        --*ticks_left;
        if (!sim_advance(sim, self->dt)) return DESYNCED;
    }
    return CONFIRMED;
}

static void match_input(twins *self, const sim_input_args *args) {
    for (size_t i = 0; i < self->guesses.count; i++) {
        const guess *each = &self->guesses.items[i];
        if (each->command || each->at_tick != args->at_tick || strcmp(each->player, args->player) != 0 ||
            strcmp(each->text, args->data) != 0) {
            continue;
        }
        self->inputs++;
        self->late_inputs += args->applies_at > each->at_tick;
        self->is_wrong |= !each->is_applied || each->is_late || args->applies_at != each->tick || args->replaced;
        proto_guesses_remove(&self->guesses, i);
        return;
    }
    self->is_wrong = true;
}

static bool take_input(twins *self, const cJSON *entry) {
    sim_world *sim = &self->confirmed.world->sim;
    if (cJSON_GetArraySize(entry) != 3) return false;
    const double index = cJSON_GetNumberValue(entry->child);
    const double at_tick = (double)sim_tick(sim) + cJSON_GetNumberValue(entry->child->next);
    if (!(index >= 0 && index < (double)sim->state.players.list.count && at_tick >= 0 && at_tick <= NUMBER_INTEGER_MAX))
        return false;
    char *data = proto_compact_json(entry->child->next->next);
    sim_input_args args = {sim->state.players.list.items[(size_t)index].name, data, .at_tick = (uint64_t)at_tick};
    sim_error error;
    const bool applied = data && strlen(data) <= INPUT_BYTES_MAX && proto_apply_input(sim, &args, &error);
    if (applied) match_input(self, &args);
    free(data);
    return applied;
}

static void match_command(twins *self, const cJSON *command) {
    char *text = proto_compact_json(command);
    for (size_t i = 0; text && i < self->guesses.count; i++) {
        if (!self->guesses.items[i].command || strcmp(self->guesses.items[i].text, text) != 0) continue;
        proto_guesses_remove(&self->guesses, i);
        break;
    }
    free(text);
}

static bool take_command(twins *self, const cJSON *entry) {
    const cJSON *command = proto_json_given(entry, "command");
    const cJSON *notes = proto_json_given(entry, "resolved");
    sim_actor actor = {0};
    (void)proto_json_read_count(entry, "client", &actor.client);
    (void)proto_json_read_count(entry, "player", &actor.player);
    self->is_wrong = true;
    if (actor.client == self->actor.client) match_command(self, command);
    sim_error error;
    return proto_redo_command(&(redoer){.world = self->confirmed.world}, actor, command,
                              cJSON_IsArray(notes) ? notes : NULL, &error);
}

static confirmation take_entry(twins *self, const cJSON *entry, uint64_t *ticks_left) {
    if (cJSON_IsNumber(entry)) return run_ticks(self, entry->valuedouble, ticks_left);
    const bool ok = cJSON_IsArray(entry)                                 ? take_input(self, entry)
                    : !cJSON_IsObject(entry)                             ? has_hash(&self->confirmed.world->sim, entry)
                    : cJSON_IsObject(proto_json_given(entry, "command")) ? take_command(self, entry)
                                                                         : read_dt(self, entry);
    return ok ? CONFIRMED : DESYNCED;
}

static void take_paused(twins *self, const cJSON *event) {
    const bool paused = cJSON_IsTrue(proto_json_given(event, "paused"));
    self->is_wrong |= paused != self->paused;
    self->paused = paused;
    sim_set_paused(&self->confirmed.world->sim, paused);
}

confirmation proto_twins_confirm(twins *self, const cJSON *event, uint64_t *ticks_left) {
    const cJSON *entries = proto_json_given(event, "edits");
    uint64_t tick = 0;
    if (!cJSON_IsArray(entries) || !proto_json_read_count(event, "tick", &tick)) return DESYNCED;
    for (const cJSON *entry = entries->child; entry; entry = entry->next) {
        const confirmation outcome = take_entry(self, entry, ticks_left);
        if (outcome != CONFIRMED) return outcome;
    }
    take_paused(self, event);
    review_guesses(self);
    return tick == proto_world_tick(self->confirmed.world) ? CONFIRMED : DESYNCED;
}

// ---- The `sync` event

static bool read_world(twins *self, const cJSON *event, sim_error *error) {
    const char *name = cJSON_GetStringValue(proto_json_given(event, "world"));
    const cJSON *scene = proto_json_given(event, "scene");
    const double physics = cJSON_GetNumberValue(proto_json_given(event, "physics"));
    if (physics != ORR_PHYSICS)
        return FAIL(error, FAILED, NULL, "the server has physics %g, and this client has %d", physics, ORR_PHYSICS);
    if (!name || !proto_world_name_valid(name) || !cJSON_IsObject(scene) || !read_dt(self, event))
        return FAIL(error, FAILED, NULL, "the server's sync event is not one that this client knows");
    if (!proto_twin_create(self, &self->confirmed, name) ||
        (!self->predicted.world && !proto_twin_create(self, &self->predicted, name))) {
        return FAIL_FOR_MEMORY(error);
    }
    sim_world *sim = &self->confirmed.world->sim;
    if (!proto_scene_read(sim, scene, WITH_OWNERS, error)) return false;
    self->confirmed.touches.count = 0;
    (void)proto_json_read_count(event, "epoch", &sim->epoch);
    return (!sim->inexact && has_hash(sim, proto_json_given(event, "hash"))) ||
           FAIL(error, FAILED, NULL, "the server's state does not load here bit for bit");
}

// Within an epoch this is only a rollback to a later tick, so the picture glides and the ledger goes on.
bool proto_twins_sync(twins *self, const cJSON *event, sim_error *error) {
    const bool is_first = !self->predicted.world;
    if (!read_world(self, event, error)) return false;
    const sim_world *confirmed = &self->confirmed.world->sim;
    proto_world *predicted = self->predicted.world;
    const bool is_new_epoch = is_first || confirmed->epoch != predicted->sim.epoch;
    if (is_new_epoch) {
        proto_ledger_withdraw_all(&self->ledger, &predicted->sim);
        proto_twins_show(self);
        proto_publisher_end_epoch(&predicted->publisher);
        self->picture.figures.count = 0;
        if (!sim_copy(&predicted->sim, confirmed, &self->scratch)) return FAIL_FOR_MEMORY(error);
        predicted->sim.epoch = confirmed->epoch;
    }
    proto_ledger_skip_to(&self->ledger, sim_tick(confirmed));
    proto_publisher_start_over(&predicted->publisher);
    take_paused(self, event);
    for (size_t i = self->guesses.count; i-- > 0;) {
        guess *each = &self->guesses.items[i];
        if (each->is_answered && (is_new_epoch || !each->command)) {
            proto_guesses_remove(&self->guesses, i);
        } else if (is_new_epoch && each->command && !each->waits) {
            each->tick = sim_tick(confirmed);
        }
    }
    review_guesses(self);
    self->is_wrong = true;
    return true;
}
