// Takes the client's commands. Each goes to the server, and one that edits the predicted world is guessed at too.
#include "commands/commands.h"
#include "prediction/predictor.h"
#include "json/request.h"

#include <string.h>

static bool is_named(const proto_command *row, const char *name) {
    return strcmp(row->name, name) == 0;
}

static const char *world_named_by(const cJSON *command) {
    return cJSON_GetStringValue(proto_json_given(command, "world"));
}

static bool is_for_predicted_world(const proto_predictor *self, const cJSON *command) {
    const char *named = world_named_by(command);
    return named ? strcmp(named, self->world) == 0 || !self->world[0] : !self->is_elsewhere;
}

// ---- subscribe

static bool asks_for_snapshots(const proto_command *row, const cJSON *command) {
    sim_error error;
    proto_call form = {row, command, .batch_index = NOWHERE, .error = &error};
    const bool ok = proto_call_read(&form, true) && ((const subscription_options *)form.args)->format != FORMAT_INPUTS;
    proto_call_free(&form);
    return ok;
}

static void take_subscription(proto_predictor *self, cJSON *command, double now) {
    cJSON_Delete(self->subscription);
    self->subscription = command;
    self->is_subscription_new = true;
    if (self->mode == UNSUBSCRIBED) {
        proto_json hello = {0};
        proto_json_raw(&hello, NULL, "{\"cmd\":\"hello\"}");
        proto_exchange_ask(&self->exchange, proto_exchange_open(&self->exchange, ERRAND_HELLO, false), &hello, now);
        self->advanced_at = now;
    }
    if (self->mode != PREDICTING) self->mode = SYNCING;
    errand *asked = proto_exchange_open(&self->exchange, ERRAND_SUBSCRIBE, true);
    if (asked) proto_predictor_subscribe(self, asked, now);
}

// ---- Edits

static bool is_message_to_rules(const proto_command *row, const cJSON *command) {
    return row->edit == &sim_message && cJSON_IsString(proto_json_given(command, "to"));
}

// What the server is sure to refuse is not shown even for a moment.
static bool is_predictable(const proto_predictor *self, const proto_command *row, const cJSON *command) {
    if (is_message_to_rules(row, command)) return self->role >= ROLE_INPUT;
    return (row->flags & EDITS) && self->role >= (row->flags & FOR_ADMINS ? ROLE_ADMIN : ROLE_PLAY);
}

// The server knows which player a connection is, and the predicted world has to be told.
static void guess_at(proto_predictor *self, const proto_command *row, cJSON *command, uint64_t serial) {
    twins *both = &self->twins;
    guess made = {serial, proto_world_tick(both->predicted.world), .text = proto_compact_json(command), command};
    made.waits = proto_json_read_count(command, "at_tick", &made.tick);
    if (is_message_to_rules(row, command) && both->players.count == 1 && !proto_json_given(command, "player"))
        both->failed |= !cJSON_AddStringToObject(command, "player", both->players.items[0]);
    self->twins.is_wrong |= made.tick < proto_world_tick(both->predicted.world);
    proto_twins_guess(both, made);
}

// ---- Any command

static errand_kind kind_of(const proto_command *row, bool is_ours) {
    if (is_named(row, "hello")) return ERRAND_HELLO;
    if (!is_ours) return ERRAND_PLAIN;
    return row->edit == &sim_join ? ERRAND_JOIN : row->edit == &sim_leave ? ERRAND_LEAVE : ERRAND_PLAIN;
}

// @return Whether the parsed command has been taken over.
static bool submit(proto_predictor *self, const proto_text *text, cJSON *command, double now) {
    sim_error error;
    const proto_command *row = command ? proto_command_of(proto_command_table, command, &error) : NULL;
    const bool is_ours = row && self->mode != FALLEN_BACK && is_for_predicted_world(self, command);
    const bool is_shown = is_ours && self->mode == PREDICTING && proto_predictor_is_watched(self, now);
    if (is_ours && is_named(row, "subscribe") && asks_for_snapshots(row, command)) {
        take_subscription(self, command, now);
        return true;
    }
    if (is_shown && row->edit == &sim_input && proto_predictor_take_input(self, command, now)) return true;
    if (is_ours && (row->edit == &sim_input || row->edit == &sim_leave))
        proto_predictor_release_inputs(self, true, now);
    if (is_ours && is_named(row, "unsubscribe")) proto_predictor_stop(self, now);
    if (row && (row->flags & CHOOSES_WORLD) && self->mode != UNSUBSCRIBED)
        self->is_elsewhere = !world_named_by(command) || strcmp(world_named_by(command), self->world) != 0;

    const bool is_guessed = is_shown && is_predictable(self, row, command);
    const errand_kind kind = is_guessed ? ERRAND_COMMAND : row ? kind_of(row, is_ours) : ERRAND_PLAIN;
    errand *asked = proto_exchange_open(&self->exchange, kind, true);
    if (!asked) return false;
    if (is_guessed) guess_at(self, row, command, asked->serial);
    proto_json out = {0};
    proto_json_append(&out, text->bytes, text->size);
    proto_exchange_ask(&self->exchange, asked, &out, now);
    return is_guessed;
}

void proto_predictor_submit(proto_predictor *self, const char *command, size_t size, double now) {
    const proto_limits limits = proto_limits_default();
    const proto_text text = {.bytes = command, .size = size};
    proto_request *request = self->mode == FALLEN_BACK ? NULL : proto_parse(&limits, &text);
    if (submit(self, &text, request ? request->json : NULL, now) && request) request->json = NULL;
    proto_request_destroy(request);
}
