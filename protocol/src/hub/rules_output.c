#include "hub/rules_output.h"

#include "hub/emit.h"
#include "hub/hub.h"
#include "replication/event_json.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS_BETWEEN_LOGGED_ERRORS = 600 };

// A world that is only being replayed has said all this before.
static void tell_host(const proto_world *world, bool is_error, const char *text) {
    const proto_hub *hub = world->hub;
    if (hub->rules_said && (world->registered || world->runs_scene))
        hub->rules_said(hub->rules_context, world->sim.name, is_error, text);
}

static bool hears_rules(const subscription *each) {
    return (each->options.events & WANTS_RULES) && !each->subscriber.account && !each->needs_world_event;
}

static bool is_heard(const proto_world *world) {
    bool heard = false;
    for (size_t i = 0; !heard && i < world->publisher.subscriptions.count; i++)
        heard = hears_rules(proto_subscription_at(&world->publisher, i));
    return heard;
}

static void keep_event(proto_world *world, proto_json *out) {
    const rules_saying saying = {.event = proto_message_end(out, MESSAGE_PLAIN)};
    if (saying.event && !ARRAY_APPEND(&world->rules_output.waiting, saying)) proto_message_release(saying.event);
}

// ---- Printed lines and errors

void proto_rules_output_print(proto_world *world, const char *text, size_t size) {
    char *line = malloc(size + 1);
    if (!line) return;
    for (size_t i = 0; i < size; i++) line[i] = (char)(text[i] == '\0' ? '?' : text[i]);
    line[size] = '\0';
    tell_host(world, false, line);
    if (is_heard(world)) {
        proto_json out = proto_event_begin(&world->sim, "rules");
        proto_json_text(&out, "print", line);
        keep_event(world, &out);
    }
    free(line);
}

static char *json_of_error(const sim_world *sim, sim_handler handler, const sim_error *error) {
    proto_json out = {0};
    proto_json_begin_object(&out, NULL);
    proto_json_text(&out, "code", sim_error_code_names[error->code]);
    proto_json_text(&out, "message", error->message);
    proto_json_integer(&out, "line", (uint64_t)error->line);
    proto_json_text(&out, "handler", sim_handler_names[handler]);
    proto_json_integer(&out, "tick", sim_tick(sim));
    proto_json_append(&out, "}", sizeof "}");
    if (out.failed) free(out.bytes);
    return out.failed ? NULL : out.bytes;
}

void proto_rules_output_error(proto_world *world, sim_handler handler, const sim_error *error) {
    proto_rules_output *self = &world->rules_output;
    const uint64_t now = proto_world_tick(world);
    if (self->logged[handler].line != error->line || self->logged[handler].until <= now) {
        tell_host(world, true, error->message);
        self->logged[handler].line = error->line;
        self->logged[handler].until = now + TICKS_BETWEEN_LOGGED_ERRORS;
    }
    free(self->last_error);
    self->last_error = json_of_error(&world->sim, handler, error);
    if (!self->last_error || !is_heard(world)) return;
    proto_json out = proto_event_begin(&world->sim, "rules");
    proto_json_raw(&out, "error", self->last_error);
    keep_event(world, &out);
}

void proto_rules_output_write_last_error(proto_json *out, const proto_rules_output *self) {
    if (self->last_error) proto_json_raw(out, "last_error", self->last_error);
}

void proto_rules_output_forget_errors(proto_rules_output *self) {
    free(self->last_error);
    *self = (proto_rules_output){.waiting = self->waiting, .is_read = self->is_read};
}

// ---- Messages

bool proto_rules_output_emit(proto_world *world, const proto_recipients *to, const char *data) {
    if (world->publisher.subscriptions.count == 0 && !world->rules_output.is_read) return true;
    proto_json texts = {0};
    proto_json_append(&texts, data, strlen(data) + 1);
    for (size_t i = 0; to && i < to->count; i++) proto_json_append(&texts, to->names[i], strlen(to->names[i]) + 1);
    const rules_saying saying = {.data = texts.bytes, .is_for_all = !to, .recipient_count = to ? to->count : 0};
    if (!texts.failed && ARRAY_APPEND(&world->rules_output.waiting, saying)) return true;
    free(texts.bytes);
    return false;
}

void proto_rules_output_withdraw_messages(proto_rules_output *self, size_t count) {
    size_t kept = count;
    for (size_t i = count; i < self->waiting.count; i++) {
        free(self->waiting.items[i].data);
        if (self->waiting.items[i].event) self->waiting.items[kept++] = self->waiting.items[i];
    }
    self->waiting.count = kept;
}

// ---- Sending

static bool pass_message(proto_world *world, const rules_saying *saying, proto_message_taker *take) {
    proto_recipients to = {malloc((saying->recipient_count + 1) * sizeof *to.names), saying->recipient_count};
    const char *text = saying->data;
    for (size_t i = 0; to.names && i < to.count; i++) to.names[i] = text += strlen(text) + 1;
    const bool sent = to.names && take(world, saying->is_for_all ? NULL : &to, saying->data);
    free(to.names);
    return sent;
}

static bool send_message(proto_world *world, const proto_recipients *to, const char *data) {
    return proto_world_emit(world, (proto_sender){0}, to, data);
}

// An event of NULL stands for one that was lost, and closes the sessions that should have had it.
static void tell_all(proto_world *world, proto_message *event) {
    hub_lock(world->hub);
    proto_publisher_tell_changes(&world->publisher);
    proto_publisher_tell(&world->publisher, event ? WANTS_STATE : 0, event);
    hub_unlock(world->hub);
}

static void tell_admins(proto_world *world, proto_message *event) {
    hub_lock(world->hub);
    for (size_t i = 0; i < world->publisher.subscriptions.count; i++) {
        const subscription *each = proto_subscription_at(&world->publisher, i);
        if (hears_rules(each)) proto_subscription_send(each, event);
    }
    proto_message_release(event);
    hub_unlock(world->hub);
}

void proto_rules_output_send(proto_world *world, bool changed_state) {
    if (world->rules_output.waiting.count == 0 && (!changed_state || world->publisher.subscriptions.count == 0)) return;
    hub_lock(world->hub);
    proto_world_update_summary(world);
    hub_unlock(world->hub);
    if (changed_state) tell_all(world, proto_event_state(&world->sim, world->sim.calls.changed_source));
    proto_rules_output_take(world, send_message);
}

void proto_rules_output_take(proto_world *world, proto_message_taker *take) {
    proto_rules_output *self = &world->rules_output;
    for (size_t i = 0; i < self->waiting.count; i++) {
        const rules_saying *each = &self->waiting.items[i];
        if (each->event) {
            tell_admins(world, each->event);
        } else if (!pass_message(world, each, take)) {
            tell_all(world, NULL);
        }
        free(each->data);
    }
    free(self->waiting.items);
    memset(&self->waiting, 0, sizeof self->waiting);
}

void proto_rules_output_free(proto_rules_output *self) {
    for (size_t i = 0; i < self->waiting.count; i++) {
        proto_message_release(self->waiting.items[i].event);
        free(self->waiting.items[i].data);
    }
    free(self->waiting.items);
    free(self->last_error);
}
