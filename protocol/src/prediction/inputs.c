// Gives each of the client's inputs the tick at which the predicted world takes it, and sends it for that tick.
//
// A player has one input for each tick. One that comes sooner is held back, since on the server it would queue behind
// the others and so lag for as long as they kept coming. While it is held, a newer one that differs only in its numbers
// takes its place: a stick's or a pointer's latest place is all that matters, but no press is lost.
#include "commands/commands.h"
#include "prediction/predictor.h"
#include "json/request.h"

#include <stdlib.h>
#include <string.h>

static const char *player_of(const proto_predictor *self, const cJSON *command) {
    const cJSON *named = proto_json_given(command, "player");
    if (named) return cJSON_GetStringValue(named);
    return self->twins.players.count == 1 ? self->twins.players.items[0] : NULL;
}

static void answer(proto_predictor *self, errand *asked, uint64_t tick, bool replaced) {
    proto_json out = {0};
    proto_message_begin(&out);
    proto_message_reply_head(&out, true, proto_request_id(asked->command));
    proto_json_integer(&out, "tick", tick);
    proto_json_integer(&out, "applies_at", tick);
    if (replaced) proto_json_bool(&out, "replaced", true);
    proto_message *reply = proto_message_end(&out, MESSAGE_PLAIN);
    self->exchange.failed |= !reply;
    proto_exchange_finish(&self->exchange, asked, reply);
}

// ---- Sending

// With a tick of 0 it is sent as it is, and is not predicted.
static void send(proto_predictor *self, errand *asked, uint64_t tick, double now) {
    proto_json out = {0};
    proto_json_tree(&out, NULL, asked->command);
    const char *player = player_of(self, asked->command);
    if (tick > 0 && player && !out.failed) {
        if (!proto_json_given(asked->command, "at_tick")) {
            out.size--;
            proto_json_integer(&out, "at_tick", tick);
            proto_json_end_object(&out);
        }
        guess made = {asked->serial, tick, .text = proto_compact_json(proto_json_given(asked->command, "data")),
                      .at_tick = tick};
        memcpy(made.player, player, strlen(player) + 1);
        proto_twins_guess(&self->twins, made);
    }
    self->sampled_at = now;
    proto_exchange_ask(&self->exchange, asked, &out, now);
}

static bool has_input_for(const proto_predictor *self, const char *player, uint64_t tick) {
    const guess *last = player ? proto_guesses_last_input(&self->twins.guesses, player) : NULL;
    return last && last->tick == tick;
}

void proto_predictor_release_inputs(proto_predictor *self, bool all, double now) {
    while (self->held.count > 0) {
        errand *first = self->held.items[0];
        const bool is_timed = !all && self->mode == PREDICTING && !self->twins.paused;
        const uint64_t tick = is_timed ? proto_predictor_next_tick(self, now) : 0;
        if (is_timed && has_input_for(self, player_of(self, first->command), tick)) return;
        sim_array_remove(&self->held, first);
        send(self, first, tick, now);
    }
}

// ---- Taking

static bool differ_only_in_numbers(const cJSON *left, const cJSON *right) {
    if (left->type != right->type) return false;
    if (cJSON_IsString(left)) return strcmp(left->valuestring, right->valuestring) == 0;
    for (left = left->child, right = right->child; left && right; left = left->next, right = right->next) {
        if ((left->string && strcmp(left->string, right->string) != 0) || !differ_only_in_numbers(left, right))
            return false;
    }
    return !left && !right;
}

static errand *last_held(const proto_predictor *self, const char *player) {
    for (size_t i = self->held.count; i-- > 0;) {
        errand *each = self->held.items[i];
        const char *its = player_of(self, each->command);
        if (its && strcmp(its, player) == 0) return each;
    }
    return NULL;
}

static bool would_hold_anyway(const proto_predictor *self, const char *player, const char *data) {
    const guess *last = proto_guesses_last_input(&self->twins.guesses, player);
    const sim_player *confirmed = sim_players_find(&self->twins.confirmed.world->sim.state.players, player);
    const char *held = last                    ? last->text
                       : confirmed->queued > 0 ? confirmed->queue[confirmed->queued - 1].data
                                               : confirmed->input;
    return held && strcmp(held, data) == 0;
}

// An input that the server would refuse is left for it to refuse.
static bool is_acceptable(proto_predictor *self, const cJSON *command, const char *player, char **data) {
    sim_world *confirmed = &self->twins.confirmed.world->sim;
    sim_error error;
    proto_call form = {proto_command_of(proto_command_table, command, &error), command, .batch_index = NOWHERE,
                       .error = &error};
    const bool ok =
        proto_call_read(&form, true) && player && sim_players_find(&confirmed->state.players, player) &&
        (*data = proto_compact_json(proto_json_given(command, "data"))) &&
        (!confirmed->state.rules.source || confirmed->config->runner->check_input(confirmed, *data, &error));
    proto_call_free(&form);
    return ok;
}

static void place(proto_predictor *self, errand *asked, const char *player, const char *data, double now) {
    uint64_t tick = proto_predictor_next_tick(self, now);
    errand *waiting = last_held(self, player);
    if (proto_json_read_count(asked->command, "at_tick", &tick)) {
        send(self, asked, tick, now);
    } else if (!waiting && would_hold_anyway(self, player, data)) {
        answer(self, asked, tick, false);
    } else if (!ARRAY_APPEND(&self->held, asked)) {
        self->exchange.failed = true;
    } else if (waiting && (self->held.count > QUEUED_INPUTS_MAX * self->twins.players.count ||
                           differ_only_in_numbers(proto_json_given(waiting->command, "data"),
                                                  proto_json_given(asked->command, "data")))) {
        sim_array_remove(&self->held, waiting);
        answer(self, waiting, tick, true);
    }
    proto_predictor_release_inputs(self, false, now);
}

bool proto_predictor_take_input(proto_predictor *self, cJSON *command, double now) {
    const char *player = player_of(self, command);
    char *data = NULL;
    errand *asked = !self->twins.paused && is_acceptable(self, command, player, &data)
                        ? proto_exchange_open(&self->exchange, ERRAND_INPUT, true)
                        : NULL;
    if (asked) {
        asked->command = command;
        place(self, asked, player, data, now);
    }
    free(data);
    return asked != NULL;
}
