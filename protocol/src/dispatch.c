#include "dispatch.h"

#include "command.h"
#include "hub.h"
#include "request.h"
#include "rights.h"
#include "session.h"
#include "step.h"
#include "text.h"

static bool is_readable(const proto_session *session, const proto_request *request, fault *why) {
    if (request->indented && session->after_bad_json) {
        return FAIL(
            why, BAD_JSON, NULL,
            "this indented line seems to belong to the broken command before it; send each command on one line");
    }
    *why = request->why;
    return request->json != NULL;
}

static world *find_world(const call *self) {
    const cJSON *name = json_given(self->json, "world");
    if (name) return cJSON_IsString(name) ? hub_find_world(self->hub, name->valuestring) : NULL;
    if (!(self->command->flags & CHOOSES_WORLD)) return session_current(self->session);
    return hub_find_world(self->hub, self->session->path_name);
}

// The name of the world that a command is for, whether or not that exists; or NULL.
static const char *name_sought(const call *self) {
    const cJSON *name = json_given(self->json, "world");
    if (name) return cJSON_GetStringValue(name);
    if (self->world) return self->world->name;
    const bool takes_path = self->session->awaits_path_world || (self->command->flags & CHOOSES_WORLD);
    return takes_path && self->session->path_name[0] ? self->session->path_name : NULL;
}

// Comes before all else, so that a refusal waits for nothing and tells nothing of a world. A command that can do
// without a world does so, if the current one is not for this connection.
static bool is_allowed(call *self) {
    const char *name = name_sought(self);
    const bool in_reach = rights_to_world(self->session, name, "world", self->why);
    if (!in_reach) self->world = NULL;
    const unsigned flags = self->command->flags;
    const bool needs_reach = call_has(self, "world") || (flags & CHOOSES_WORLD) || (name && (flags & NEEDS_WORLD));
    if (!in_reach && needs_reach && proto_session_is_admitted(self->session)) return false;
    return rights_to_command(self);
}

static bool must_wait(const call *self) {
    if (!self->world) return false;
    if (self->world->flight.away) return self->command->flags & (NEEDS_WORLD | CHOOSES_WORLD);
    if (!self->world->step || (self->command->flags & ENDS_STEP)) return false;
    const char *if_exists = cJSON_GetStringValue(json_given(self->json, "if_exists"));
    return (self->command->flags & NEEDS_WORLD) || (if_exists && text_same_name(if_exists, "replace"));
}

static bool put_off(call *self, proto_request *request) {
    const uint64_t now = world_tick(self->world);
    const uint64_t tick = self->envelope->at_tick > now ? self->envelope->at_tick : now;
    json_integer(self->reply, "tick", now);
    json_integer(self->reply, "applies_at", tick);
    return agenda_add(self->world, tick, call_sender(self), request, self->why);
}

static bool perform(call *self, proto_request *request) {
    const bool later = call_has(self, "at_tick");
    if (!call_read(self, later)) return false;
    if (!self->world && (self->command->flags & NEEDS_WORLD)) return call_refuse_no_world(self);
    if (self->world) {
        self->world->used_ns = self->hub->now_ns;
        pace_catch_up(self->world);
    }
    if (!later) return call_run_whole(self);
    if (!put_off(self, request)) return false;
    if (self->envelope->at_tick <= world_tick(self->world)) agenda_run_due(self->world);
    return true;
}

// Gives the reply, or NULL with the fault set.
static proto_message *answer(call *self, proto_request *request) {
    proto_message *reply = message_begin_reply(request_id(self->json));
    self->reply = reply ? &reply->json : NULL;
    const bool ok = reply ? perform(self, request) : FAIL_FOR_MEMORY(self->why);
    call_free(self);
    if (ok && (message_end_reply(reply) || FAIL_FOR_MEMORY(self->why))) return reply;
    proto_message_release(reply);
    return NULL;
}

void dispatch(proto_session *session, proto_request *request) {
    fault why;
    call self = {
        .json = request->json,
        .text = request->text,
        .hub = session->hub,
        .client = session->client,
        .player = session->pass.player,
        .session = session,
        .why = &why,
    };
    const bool readable = is_readable(session, request, &why);
    if (readable) self.command = command_of(request->json, &why);
    if (self.command) self.world = find_world(&self);
    const bool allowed = self.command && is_allowed(&self);
    if (allowed && must_wait(&self)) {
        waiting_join(&self.world->inbox, session);
        return;
    }
    session->after_bad_json = !readable && why.code == BAD_JSON;

    uint64_t slot;
    if (!outbox_hold(&session->outbox, &slot)) return;
    proto_message *reply = allowed ? answer(&self, request) : NULL;
    session->hub->metrics.commands++;
    if (session->stepping) {
        proto_message_release(reply); // A step gives up its slot, and answers after its events.
        step_run_slice(session->stepping);
        return;
    }
    const bool failed = !reply;
    if (failed) {
        session->hub->metrics.errors[why.code]++;
        reply = message_refusal(request_id(request->json), &why);
    }
    outbox_fill(&session->outbox, slot, reply);
    proto_message_release(reply);

    if (self.world) world_settle(self.world);
    if (failed && self.command && (self.command->flags & CHOOSES_WORLD)) session_use(session, NULL);
    session_next(session);
}
