#include "dispatch/dispatch.h"

#include "commands/acl.h"
#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "hub/settle.h"
#include "hub/step_job.h"
#include "simulation/base/text.h"
#include "json/request.h"

#include <stdio.h>

// ---- Reading what the command is. Its cost grows with the command, so the hub is unlocked.

static bool is_readable(const proto_session *session, const proto_request *request, sim_error *error) {
    if (request->source.indented && session->after_bad_json) {
        return FAIL(
            error, BAD_JSON, NULL,
            "this indented line seems to belong to the broken command before it; send each command on one line");
    }
    if (request->refused) *error = request->error;
    return !request->refused;
}

static route route_of(const proto_command *row, const cJSON *json) {
    const cJSON *name = proto_json_given(json, "world");
    const char *word = row->flags & CHOOSES_WORLD ? cJSON_GetStringValue(proto_json_given(json, "if_exists")) : NULL;
    route to = {.command = row, .names_world = name != NULL};
    if (word && sim_text_same_name(word, "use")) to.if_exists = USE_EXISTING;
    if (word && sim_text_same_name(word, "replace")) to.if_exists = REPLACE_EXISTING;
    const char *text = cJSON_GetStringValue(name);
    if (text) (void)snprintf(to.world, sizeof to.world, "%.65s", text);
    return to;
}

// Leaves the call without a command if the request is not one. @return The beginning of the reply, or NULL.
static proto_message *identify(proto_call *self, proto_request *request) {
    proto_parse_pool_begin(self->hub, request);
    hub_unlock(self->hub);
    self->json = request->json;
    const bool readable = is_readable(self->session, request, self->error);
    self->session->after_bad_json = !readable && self->error->code == BAD_JSON;
    self->command = readable ? proto_command_of(self->hub->commands, self->json, self->error) : NULL;
    proto_message *reply = NULL;
    if (self->command) {
        request->route = route_of(self->command, self->json);
        self->later = proto_command_waits(self->command, self->json);
        self->may_join = request->route.if_exists == USE_EXISTING;
        reply = proto_message_begin_reply(proto_request_id(self->json));
    }
    hub_lock(self->hub);
    return reply;
}

// ---- Finding its world

static proto_world *find_world(proto_session *session, const route *to) {
    if (to->names_world) return proto_hub_find_world(session->hub, to->world);
    if (!(to->command->flags & CHOOSES_WORLD)) return proto_session_current(session);
    return proto_hub_find_world(session->hub, session->path_name);
}

// Gives the name of the world that a command is for, whether or not that exists; or NULL.
static const char *name_sought(const proto_call *self, const route *to) {
    if (to->names_world) return to->world[0] ? to->world : NULL;
    if (self->world) return self->world->sim.name;
    const bool takes_path = self->session->awaits_path_world || (self->command->flags & CHOOSES_WORLD);
    return takes_path && self->session->path_name[0] ? self->session->path_name : NULL;
}

// This check comes before all else, so that a refusal waits for nothing and tells nothing of a world. A command that
// can do without a world does so, if the current one is not for this connection.
static bool is_allowed(proto_call *self, const route *to) {
    self->world = find_world(self->session, to);
    const char *name = name_sought(self, to);
    const bool in_reach = proto_acl_check_world(self->session, name, "world", self->error);
    if (!in_reach) self->world = NULL;
    const unsigned flags = self->command->flags;
    const bool needs_reach = to->names_world || (flags & CHOOSES_WORLD) || (name && (flags & NEEDS_WORLD));
    if (!in_reach && needs_reach && proto_session_is_admitted(self->session)) return false;
    return proto_acl_check_command(self);
}

// ---- Waiting for it

static bool claims_world(const proto_command *row) {
    return row->flags & (NEEDS_WORLD | CHOOSES_WORLD);
}

// Gives the queue that a command has to wait in, or NULL if it can run now.
static proto_queue *queue_for(proto_hub *hub, const route *to, proto_world *world) {
    const unsigned flags = to->command->flags;
    if ((flags & LISTS_WORLDS) && hub->recovery.left > 0) return &hub->recovery.sessions;
    if (!world) return NULL;
    if (!world->registered && (claims_world(to->command) || (flags & READS_SUMMARY))) {
        if (!world->claim.held) proto_world_queue_settle(world); // That recovers it ahead of its turn.
        return &world->claim.inbox;
    }
    const bool outwaits_step = ((flags & NEEDS_WORLD) && !(flags & ENDS_STEP)) || to->if_exists == REPLACE_EXISTING;
    if (world->step && outwaits_step) return &world->after_step;
    return claims_world(to->command) && proto_world_is_taken(world) ? &world->claim.inbox : NULL;
}

// The world may be freed while the parsed command is, so the session then has to look for it again.
static void wait_in(proto_queue *queue, proto_session *session, proto_request *request) {
    if (proto_parse_pool_is_costly(request)) {
        proto_parse_pool_end(session->hub, request);
        queue = &session->hub->ready;
    }
    proto_queue_join(queue, &session->place);
}

// @return The world, if the command needs it to itself.
static proto_world *claim_for(const proto_command *row, proto_world *world) {
    if (!world || !claims_world(row)) return NULL;
    proto_world_claim(world);
    world->claim.for_command = true;
    return world;
}

// ---- Running it

static bool put_off(proto_call *self) {
    const uint64_t now = proto_world_tick(self->world);
    const uint64_t tick = self->envelope->at_tick > now ? self->envelope->at_tick : now;
    proto_json_integer(self->reply, "tick", now);
    proto_json_integer(self->reply, "applies_at", tick);
    proto_json_integer(self->reply, "ticket", self->world->sim.schedule.last_ticket + 1);
    if (!proto_call_schedule(self, 0)) return false;
    if (tick == now) proto_world_run_due(self->world);
    return true;
}

// A command that needs no world has only a few short fields. It keeps the lock, or its world could come or go.
static bool read_fields(proto_call *self) {
    if (!(self->command->flags & NEEDS_WORLD)) return proto_call_read(self, self->later);
    hub_unlock(self->hub);
    const bool read = proto_call_read(self, self->later);
    hub_lock(self->hub);
    return read && (self->world || proto_call_refuse_no_world(self));
}

static bool perform(proto_call *self) {
    if (!read_fields(self)) return false;
    if (self->world) {
        self->world->used_ns = self->hub->now_ns;
        self->world->expired = false;
        if (claims_world(self->command)) proto_clock_catch_up(self->world);
    }
    return self->later && self->world ? put_off(self) : proto_call_run_whole(self);
}

static bool complete_reply(proto_call *self, proto_message *reply) {
    if (!reply) return FAIL_FOR_MEMORY(self->error);
    self->reply = &reply->json;
    const bool ok = perform(self);
    hub_unlock(self->hub);
    proto_call_free(self);
    hub_lock(self->hub);
    return ok && (proto_message_end_reply(reply) || FAIL_FOR_MEMORY(self->error));
}

static void refuse(proto_call *self, const proto_request *request) {
    self->hub->runtime.metrics.errors[self->error->code]++;
    hub_unlock(self->hub);
    proto_message *refusal = proto_message_refusal(proto_request_id(request->json), self->error);
    hub_lock(self->hub);
    proto_outbox_fill(&self->session->outbox, refusal);
    proto_message_release(refusal);
}

// @return Whether it succeeded.
static bool answer(proto_call *self, proto_request *request, bool allowed, proto_message *reply) {
    proto_outbox *outbox = &self->session->outbox;
    if (!proto_outbox_hold(outbox)) return false;
    const bool ok = allowed && complete_reply(self, reply);
    self->hub->runtime.metrics.commands++;
    if (self->session->stepping) {
        proto_outbox_give_up(outbox); // A step answers after its events.
    } else if (ok) {
        proto_outbox_fill(outbox, reply);
    } else {
        refuse(self, request);
    }
    return ok;
}

void proto_dispatch(proto_session *session, proto_request *request) {
    proto_hub *hub = session->hub;
    const route *to = &request->route;

    // A command that waited as text claims its world before it is parsed again, or it might never find that free.
    proto_world *claimed = to->command && !request->json ? find_world(session, to) : NULL;
    proto_queue *queue = claimed ? queue_for(hub, to, claimed) : NULL;
    if (queue || !proto_parse_pool_has_capacity(hub, request)) {
        proto_queue_join(queue ? queue : &hub->parsing.waiting, &session->place);
        return;
    }
    claimed = claim_for(to->command, claimed);

    sim_error error;
    proto_call self = {.text = request->text,
                       .hub = hub,
                       .actor = proto_session_actor(session),
                       .player_name = session->credentials.name[0] ? session->credentials.name : NULL,
                       .account = session->account,
                       .session = session,
                       .batch_index = NOWHERE,
                       .error = &error};
    proto_message *reply = identify(&self, request);
    const bool allowed = self.command && is_allowed(&self, to);
    if (allowed && !claimed && (queue = queue_for(hub, to, self.world))) {
        proto_message_release(reply);
        wait_in(queue, session, request);
        return;
    }
    if (allowed && !claimed) claimed = claim_for(self.command, self.world);

    const bool ok = answer(&self, request, allowed, reply);
    proto_message_release(reply);
    if (session->stepping) {
        proto_parse_pool_end(hub, request);
        proto_step_run_slice(session->stepping);
        return;
    }
    if (allowed && claims_world(self.command)) claimed = self.world; // The handler may have made or destroyed it.
    if (claimed) proto_world_settle(claimed);
    if (!ok && self.command && (self.command->flags & CHOOSES_WORLD)) proto_session_use(session, NULL);
    proto_parse_pool_end(hub, request);
    proto_session_next(session);
}
