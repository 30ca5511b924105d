#include "dispatch.h"

#include "command.h"
#include "hub.h"
#include "request.h"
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
    return agenda_add(self->world, tick, self->client, request, self->why);
}

static bool perform(call *self, proto_request *request) {
    const bool later = call_has(self, "at_tick");
    if (!call_read(self, later)) return false;
    if (!self->world && (self->command->flags & NEEDS_WORLD)) return call_refuse_no_world(self);
    if (self->world) pace_catch_up(self->world);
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
        .session = session,
        .why = &why,
    };
    const bool readable = is_readable(session, request, &why);
    if (readable) self.command = command_of(request->json, &why);
    if (self.command) self.world = find_world(&self);
    if (must_wait(&self)) {
        waiting_join(&self.world->inbox, session);
        return;
    }
    session->after_bad_json = !readable && why.code == BAD_JSON;

    uint64_t slot;
    if (!outbox_hold(&session->outbox, &slot)) return;
    proto_message *reply = self.command ? answer(&self, request) : NULL;
    if (session->stepping) {
        proto_message_release(reply); // A step gives up its slot, and answers after its events.
        step_run_slice(session->stepping);
        return;
    }
    const bool failed = !reply;
    if (failed) reply = message_refusal(request_id(request->json), &why);
    outbox_fill(&session->outbox, slot, reply);
    proto_message_release(reply);

    if (self.world) world_settle(self.world);
    if (failed && self.command && (self.command->flags & CHOOSES_WORLD)) session_use(session, NULL);
    session_next(session);
}
