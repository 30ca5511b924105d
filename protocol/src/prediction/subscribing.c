// Begins and ends the predicting of a world.
#include "prediction/predictor.h"
#include "simulation/base/text.h"

#include <stdio.h>
#include <string.h>

void proto_predictor_ping(proto_predictor *self, errand *asked, double now) {
    proto_json out = {0};
    proto_json_begin_object(&out, NULL);
    proto_json_text(&out, "cmd", "ping");
    if (self->is_elsewhere) proto_json_text(&out, "world", self->world);
    proto_json_end_object(&out);
    self->sampled_at = now;
    proto_exchange_ask(&self->exchange, asked, &out, now);
}

static bool is_left_out(const proto_predictor *self, const cJSON *member, bool is_again) {
    return (self->mode != FALLEN_BACK && sim_text_same_name(member->string, "format")) ||
           (self->world[0] && sim_text_same_name(member->string, "world")) ||
           (is_again && self->mode != FALLEN_BACK && sim_text_same_name(member->string, "bodies"));
}

// The reply to the barrier comes after the `sync` or the `world` event. A client counts on that event being before the
// reply to its next command, also when the subscription has to be sent twice.
void proto_predictor_subscribe(proto_predictor *self, errand *asked, double now) {
    if (!asked) asked = proto_exchange_open(&self->exchange, ERRAND_SUBSCRIBE, false);
    if (!asked) return;
    proto_json out = {0};
    proto_json_begin_object(&out, NULL);
    for (const cJSON *each = self->subscription->child; each; each = each->next) {
        if (!is_left_out(self, each, !asked->is_owed)) proto_json_tree(&out, each->string, each);
    }
    if (self->world[0]) proto_json_text(&out, "world", self->world);
    if (self->mode != FALLEN_BACK) proto_json_text(&out, "format", "inputs");
    proto_json_end_object(&out);
    const bool is_first_try = asked->is_owed && self->mode != FALLEN_BACK;
    proto_exchange_ask(&self->exchange, asked, &out, now);
    if (is_first_try) self->barrier = proto_exchange_open(&self->exchange, ERRAND_BARRIER, true);
    if (self->barrier) proto_predictor_ping(self, self->barrier, now);
}

void proto_predictor_resync(proto_predictor *self, double now) {
    proto_predictor_clear_backlog(self);
    self->mode = SYNCING;
    proto_predictor_release_inputs(self, true, now);
    proto_predictor_subscribe(self, NULL, now);
}

static void tell_prediction(proto_predictor *self, const char *reason) {
    proto_json out = {0};
    proto_message_begin(&out);
    proto_json_text(&out, "event", "prediction");
    proto_json_bool(&out, "active", !reason);
    if (reason) proto_json_text(&out, "reason", reason);
    proto_exchange_tell(&self->exchange, proto_message_end(&out, MESSAGE_PLAIN));
}

void proto_predictor_end(proto_predictor *self) {
    if (!self->twins.predicted.world) return;
    proto_ledger_withdraw_all(&self->twins.ledger, &self->twins.predicted.world->sim);
    proto_ledger_send(&self->twins.ledger);
}

static void forget_world(proto_predictor *self, predictor_mode mode, double now) {
    self->mode = mode;
    proto_predictor_release_inputs(self, true, now);
    proto_predictor_clear_backlog(self);
    if (self->twins.predicted.world) proto_ledger_skip_to(&self->twins.ledger, UINT64_MAX);
    proto_twins_free(&self->twins);
    proto_server_clock_start(&self->clock, 0, 0, now);
}

void proto_predictor_stop(proto_predictor *self, double now) {
    forget_world(self, UNSUBSCRIBED, now);
    self->world[0] = '\0';
    self->is_elsewhere = false;
}

// The server would refuse a subscription that lists a body which has gone since.
static void drop_gone_bodies(proto_predictor *self) {
    if (!self->twins.confirmed.world) return;
    const sim_world *world = &self->twins.confirmed.world->sim;
    cJSON *bodies = cJSON_GetObjectItem(self->subscription, "bodies");
    for (cJSON *each = bodies ? bodies->child : NULL, *next; each; each = next) {
        next = each->next;
        const uint64_t id = cJSON_IsString(each)
                                ? sim_metadata_find_name(&world->state.metadata, BODY, each->valuestring)
                                : (uint64_t)each->valuedouble;
        if (!sim_has(world, BODY, id)) cJSON_Delete(cJSON_DetachItemViaPointer(bodies, each));
    }
}

void proto_predictor_fall_back(proto_predictor *self, errand *asked, const char *reason, double now) {
    proto_predictor_end(self);
    tell_prediction(self, reason);
    if (self->twins.ledger.listener && !self->is_subscription_new) drop_gone_bodies(self);
    forget_world(self, FALLEN_BACK, now);
    proto_predictor_subscribe(self, asked, now);
}

void proto_predictor_give_up(proto_predictor *self, const char *reason, double now) {
    if (self->mode == UNSUBSCRIBED) {
        tell_prediction(self, reason);
        self->mode = FALLEN_BACK;
    } else if (self->mode != FALLEN_BACK) {
        proto_predictor_fall_back(self, NULL, reason, now);
    }
}

void proto_predictor_finish(proto_predictor *self, double now) {
    if (self->mode != UNSUBSCRIBED && self->mode != FALLEN_BACK)
        proto_predictor_fall_back(self, NULL, "the client will send no more", now);
}

// A subscription whose `bodies` have gone since the server took it leaves the one before in place.
static bool take_subscription(proto_predictor *self, sim_error *error) {
    if (!self->is_subscription_new) return true;
    self->is_subscription_new = false;
    const bool is_first = !self->twins.ledger.listener;
    if (!proto_twins_subscribe(&self->twins, self->subscription, error)) return !is_first;
    if (is_first) tell_prediction(self, NULL);
    return true;
}

void proto_predictor_take_sync(proto_predictor *self, const cJSON *event, double now) {
    twins *both = &self->twins;
    if (self->mode == PREDICTING && proto_predictor_is_watched(self, now)) proto_predictor_confirm(self, now);
    if (self->mode == FALLEN_BACK) return;
    proto_predictor_clear_backlog(self);
    const uint64_t epoch = both->predicted.world ? both->predicted.world->sim.epoch : 0;
    sim_error error;
    if (!proto_twins_sync(both, event, &error) || !take_subscription(self, &error)) {
        proto_predictor_fall_back(self, NULL, error.message, now);
        return;
    }
    const sim_world *confirmed = &both->confirmed.world->sim;
    (void)snprintf(self->world, sizeof self->world, "%s", confirmed->name);
    const double rate = both->paused ? 0 : orr_world_settings(confirmed->state.engine).rate;
    if (confirmed->epoch != epoch || rate != self->clock.rate || self->mode != PREDICTING)
        proto_server_clock_start(&self->clock, rate, sim_tick(confirmed), now);
    self->mode = PREDICTING;
    proto_predictor_show(self, now);
}
