// Takes the server's messages. The stream is for the twins, some replies have something to learn from, and all else is
// the client's.
#include "prediction/predictor.h"
#include "simulation/base/text.h"
#include "json/request.h"

#include <stdlib.h>
#include <string.h>

enum { BACKLOG_MAX = 64 }; // It is quicker to fetch the state than to run the ticks of more events than this.

// The server writes `event` or `ok` first.
static bool begins_with(const proto_text *text, const char *start) {
    return text->size >= strlen(start) && memcmp(text->bytes, start, strlen(start)) == 0;
}

// @return The object, which the caller deletes; or NULL.
static cJSON *parse(const proto_text *text) {
    const proto_limits limits = proto_limits_for_files();
    proto_request *request = proto_parse(&limits, text);
    cJSON *json = request ? request->json : NULL;
    if (request) request->json = NULL;
    proto_request_destroy(request);
    return json;
}

static const char *text_in(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetStringValue(proto_json_given(object, name)) : NULL;
}

static const char *reason_in(const cJSON *refusal) {
    const char *reason = refusal ? text_in(proto_json_given(refusal, "error"), "message") : NULL;
    return reason ? reason : "the server refused";
}

static void add_to_backlog(proto_predictor *self, backlog_entry entry, double now) {
    const bool is_watched = proto_predictor_is_watched(self, now);
    if ((is_watched || self->backlog.count < BACKLOG_MAX) && ARRAY_APPEND(&self->backlog, entry)) return;
    cJSON_Delete(entry.event);
    if (entry.serial != 0) proto_twins_answer(&self->twins, entry.serial, entry.ok);
    proto_predictor_clear_backlog(self);
    self->mode = LAPSED;
}

// ---- Replies

static void add_player(proto_predictor *self, const char *name) {
    name_list *players = &self->twins.players;
    for (size_t i = 0; name && i < players->count; i++) {
        if (strcmp(players->items[i], name) == 0) return;
    }
    if (!name || strlen(name) > PLAYER_NAME_MAX) return;
    char *copy = sim_text_copy(name);
    if (copy && ARRAY_APPEND(players, copy)) return;
    free(copy);
    self->exchange.failed = true;
}

static void remove_player(proto_predictor *self, const char *name) {
    name_list *players = &self->twins.players;
    for (size_t i = 0; name && i < players->count; i++) {
        if (strcmp(players->items[i], name) != 0) continue;
        free(players->items[i]);
        players->items[i] = players->items[--players->count];
        return;
    }
}

static void take_hello(proto_predictor *self, const cJSON *reply) {
    const char *role = text_in(reply, "role");
    for (proto_role each = ROLE_WATCH; role && each <= ROLE_ADMIN; each++) {
        if (strcmp(role, proto_role_names[each]) == 0) self->role = each;
    }
    self->twins.actor = (sim_actor){0};
    (void)proto_json_read_count(reply, "client", &self->twins.actor.client);
    (void)proto_json_read_count(reply, "player", &self->twins.actor.player);
    add_player(self, text_in(reply, "player_name"));
}

static void take_timing(proto_predictor *self, const errand *asked, const cJSON *reply, double now) {
    uint64_t tick = 0;
    proto_server_clock_note_round_trip(&self->clock, asked->sent, now);
    if (proto_json_read_count(reply, "tick", &tick))
        proto_server_clock_note_arrival(&self->clock, asked->sent, now, tick);
}

static void take_outcome(proto_predictor *self, const errand *asked, bool ok, double now) {
    if (self->mode == PREDICTING) {
        add_to_backlog(self, (backlog_entry){.serial = asked->serial, .ok = ok}, now);
    } else {
        proto_twins_answer(&self->twins, asked->serial, ok);
    }
}

// A server that will not stream, or an older one that cannot, may still send snapshots.
// @return Whether it has been asked again, for those.
static bool take_refused_subscription(proto_predictor *self, errand *asked, const cJSON *reply, double now) {
    if (self->mode == FALLEN_BACK || self->mode == UNSUBSCRIBED) return false;
    const char *field = reply ? text_in(proto_json_given(reply, "error"), "field") : NULL;
    if (!asked->is_owed || (field && strcmp(field, "format") == 0)) {
        proto_predictor_fall_back(self, asked, reason_in(reply), now);
        return true;
    }
    self->is_subscription_new = false;
    if (!self->twins.predicted.world) self->mode = UNSUBSCRIBED;
    return false;
}

static void learn_from(proto_predictor *self, const errand *asked, const cJSON *reply, double now) {
    if (asked->kind == ERRAND_HELLO) take_hello(self, reply);
    if (asked->kind == ERRAND_HELLO && self->clock.rtt == 0)
        proto_server_clock_note_round_trip(&self->clock, asked->sent, now);
    if (asked->kind == ERRAND_JOIN) add_player(self, text_in(reply, "player_name"));
    if (asked->kind == ERRAND_LEAVE) remove_player(self, text_in(reply, "player_name"));
    if (asked->kind == ERRAND_INPUT || asked->kind == ERRAND_PING) take_timing(self, asked, reply, now);
}

// What a paused world's command did is shown before the next reply, as it would be with no predictor.
static void take_reply(proto_predictor *self, const proto_text *text, double now) {
    errand *asked = proto_exchange_next_asked(&self->exchange);
    const bool ok = begins_with(text, "{\"ok\":true");
    if (!asked) return;
    cJSON *reply = asked->kind != ERRAND_PLAIN && asked->kind != ERRAND_COMMAND ? parse(text) : NULL;
    if (ok && reply) learn_from(self, asked, reply, now);
    const bool is_asked_again =
        asked->kind == ERRAND_SUBSCRIBE && !ok && take_refused_subscription(self, asked, reply, now);
    cJSON_Delete(reply);
    if (is_asked_again || asked->asked > 0) return;
    if (asked->kind == ERRAND_INPUT || asked->kind == ERRAND_COMMAND) take_outcome(self, asked, ok, now);
    if (asked == self->barrier) self->barrier = NULL;
    if (asked->kind != ERRAND_INPUT && asked->is_owed && self->mode == PREDICTING &&
        proto_predictor_is_watched(self, now))
        proto_predictor_show(self, now);
    const bool is_passed = asked->is_owed && asked->kind != ERRAND_BARRIER;
    proto_exchange_finish(
        &self->exchange, asked,
        is_passed ? proto_exchange_copy(&self->exchange, text->bytes, text->size, ok ? MESSAGE_PLAIN : MESSAGE_ERROR)
                  : NULL);
}

// ---- Events

// @return False if the event is of another world, which the client follows for itself.
static bool take_stream(proto_predictor *self, const proto_text *text, bool is_sync, double now) {
    if (self->mode == UNSUBSCRIBED) return false;
    cJSON *event = parse(text);
    const char *world = text_in(event, "world");
    const bool is_ours = !world || !self->world[0] || strcmp(world, self->world) == 0;
    if (!is_ours || self->mode == FALLEN_BACK) {
        cJSON_Delete(event);
        return is_ours;
    }
    if (!event) {
        proto_predictor_fall_back(self, NULL, "an event of the server's could not be read", now);
    } else if (proto_json_given(event, "error")) {
        proto_predictor_fall_back(self, NULL, reason_in(event), now);
    } else if (is_sync) {
        proto_predictor_take_sync(self, event, now);
    } else if (self->mode == PREDICTING) {
        add_to_backlog(self, (backlog_entry){event, .received = now}, now);
        event = NULL;
    }
    cJSON_Delete(event);
    return true;
}

static void take_destruction(proto_predictor *self, const proto_text *text, double now) {
    cJSON *event = parse(text);
    const char *world = text_in(event, "world");
    if (world && strcmp(world, self->world) == 0) proto_predictor_stop(self, now);
    cJSON_Delete(event);
}

void proto_predictor_receive(proto_predictor *self, const char *message, size_t size, double now) {
    const proto_text text = {.bytes = message, .size = size};
    if (!proto_predictor_is_watched(self, now)) proto_predictor_release_inputs(self, true, now);
    if (!begins_with(&text, "{\"event\":")) {
        take_reply(self, &text, now);
        return;
    }
    const bool is_sync = begins_with(&text, "{\"event\":\"sync\"");
    if ((is_sync || begins_with(&text, "{\"event\":\"inputs\"")) && take_stream(self, &text, is_sync, now)) return;
    if (begins_with(&text, "{\"event\":\"destroyed\"")) take_destruction(self, &text, now);
    const bool is_error = begins_with(&text, "{\"event\":\"failed\"") || begins_with(&text, "{\"event\":\"closing\"");
    proto_exchange_tell(&self->exchange,
                        proto_exchange_copy(&self->exchange, message, size, is_error ? MESSAGE_ERROR : MESSAGE_PLAIN));
}
