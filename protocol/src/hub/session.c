#include "hub/session.h"

#include "hub/hub.h"
#include "hub/settle.h"
#include "json/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sim_actor proto_session_actor(const proto_session *self) {
    return (sim_actor){self->client, self->credentials.player};
}

bool proto_session_is_admitted(const proto_session *session) {
    return session->credentials.role != ROLE_NONE;
}

static proto_world *world_of(const subscription *held) {
    return CONTAINER_OF(held->publisher, proto_world, publisher);
}

void proto_session_unsubscribe(subscription *held) {
    proto_subscription_leave(held);
    proto_world_settle_soon(world_of(held));
}

// A listed watch token has no player's number, so its entry in the list stands for it.
bool proto_session_set_credentials(proto_session *self, const proto_credentials *shown) {
    proto_hub *hub = self->hub;
    const bool is_limited = shown->role != ROLE_NONE && shown->role != ROLE_ADMIN;
    const uint64_t key = shown->player != 0 ? shown->player : (uintptr_t)shown->from;
    sim_budget *account = is_limited ? proto_accounts_open(&hub->accounts, key, hub->limits.token_bytes) : NULL;
    if (is_limited && !account) return false;
    sim_account_unpin(self->account);
    self->account = account;
    self->credentials = *shown;
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        subscription *each = self->subscriptions.items[i];
        if (!proto_credentials_cover(shown, world_of(each)->sim.name)) proto_session_unsubscribe(each);
    }
    for (size_t i = 0; i < self->owns_in.count; i++) {
        proto_world *each = self->owns_in.items[i];
        each->seating.stale = true;
        proto_world_queue_settle(each);
    }
    return true;
}

// ---- Its worlds

proto_world *proto_session_current(proto_session *self) {
    proto_world *named = self->awaits_path_world ? proto_hub_find_world(self->hub, self->path_name) : NULL;
    if (named) proto_session_use(self, named);
    return self->current;
}

void proto_session_use(proto_session *self, proto_world *world) {
    proto_world *left = self->current;
    self->awaits_path_world = false;
    if (left == world) return;
    self->current = world;
    if (world) world->users++;
    if (left) {
        left->users--;
        left->used_ns = self->hub->now_ns;
        if (left->registered && left->temporary)
            (self->closed ? proto_world_settle_soon : proto_world_settle_if_free)(left);
    }
}

void proto_session_forget(proto_session *self, const proto_world *world) {
    if (self->current == world) {
        self->current = NULL;
        self->awaits_path_world = !world->registered && strcmp(world->sim.name, self->path_name) == 0;
    }
    sim_array_remove(&self->owns_in, world);
}

// It goes from the last, because settling a world may destroy it and take it out of the array. Others may go meanwhile.
static void abandon_owned_entities(proto_session *self, void (*settle)(proto_world *world)) {
    for (size_t i = 0; i < self->owns_in.count; i++) {
        proto_world *each = self->owns_in.items[i];
        each->has_orphans = each->seating.stale = true;
    }
    for (size_t i = self->owns_in.count; i-- > 0;) {
        if (i < self->owns_in.count) settle(self->owns_in.items[i]);
    }
}

// ---- Its commands

void proto_session_next(proto_session *self) {
    proto_request *done = self->first;
    self->first = done->next;
    self->waiting--;
    self->waiting_bytes -= proto_request_bytes(done);
    proto_request_destroy(done);
    proto_queue_leave(&self->place);
    if (self->first || self->input_ended || self->closed) proto_queue_join(&self->hub->ready, &self->place);
    proto_outbox_notify(&self->outbox);
}

void proto_session_finish(proto_session *self) {
    self->finished = true;
    abandon_owned_entities(self, proto_world_settle_if_free);
    proto_outbox_notify(&self->outbox);
}

size_t proto_session_waiting(const proto_session *session) {
    return session->waiting;
}

size_t proto_session_waiting_bytes(const proto_session *session) {
    return session->waiting_bytes;
}

// ---- Its messages

static void send_skipped_snapshots(proto_session *self) {
    for (size_t i = 0; i < self->subscriptions.count; i++) {
        subscription *each = self->subscriptions.items[i];
        if (!each->skipped) continue;
        each->catching_up = each->publisher->catching_up = true;
        proto_world_settle_soon(world_of(each));
    }
}

proto_message *proto_session_take(proto_session *session) {
    const bool was_skipping = proto_outbox_skips_snapshots(&session->outbox);
    proto_message *message = proto_outbox_take(&session->outbox);
    if (was_skipping && !proto_outbox_skips_snapshots(&session->outbox)) send_skipped_snapshots(session);
    const bool stalled = session->first && !session->place.queue && !session->outbox.dropped;
    if (stalled && !proto_outbox_is_full(&session->outbox)) proto_queue_join(&session->hub->ready, &session->place);
    return message;
}

void proto_session_set_congested(proto_session *session, bool congested) {
    const bool cleared = session->outbox.congested && !congested;
    session->outbox.congested = congested;
    if (cleared) send_skipped_snapshots(session);
}

void proto_session_drop(proto_session *session, const char *reason) {
    sim_error error;
    sim_error_set(&error, proto_session_is_admitted(session) ? LIMIT : UNAUTHORIZED, NULL, "%s", reason);
    proto_outbox_drop(&session->outbox, &error);
}

proto_state proto_session_state(const proto_session *session) {
    if (session->outbox.dropped) return PROTO_SESSION_DROPPED;
    if (!session->finished) return PROTO_SESSION_OPEN;
    proto_state state = PROTO_SESSION_DONE;
    for (size_t i = 0; i < session->subscriptions.count; i++) {
        const subscription *each = session->subscriptions.items[i];
        if (!session->hub->runtime.clockless && !proto_world_summary_of(world_of(each)).paused)
            return PROTO_SESSION_WATCHING;
        if (each->catching_up) state = PROTO_SESSION_OPEN;
    }
    return state;
}

// ---- Its life

proto_session *proto_session_open(proto_hub *hub, const proto_session_def *def) {
    proto_session *self = sim_map_reserve(&hub->sessions) ? malloc(sizeof *self) : NULL;
    if (!self) return NULL;
    *self = (proto_session){
        .hub = hub,
        .client = ++hub->runtime.last_client,
        .outbox = {.backlog_limit = hub->limits.backlog_bytes,
                   .usage = def->usage,
                   .notify = def->notify,
                   .context = def->context},
    };
    const proto_credentials shown = proto_credentials_for(hub->tokens, def->token);
    if (!proto_session_set_credentials(self, &shown)) {
        free(self);
        return NULL;
    }
    sim_map_insert(&hub->sessions, self->client, self);
    if (def->world) (void)snprintf(self->path_name, sizeof self->path_name, "%s", def->world);
    proto_session_use(self, proto_hub_find_world(hub, def->world ? def->world : MAIN_WORLD));
    self->awaits_path_world = !self->current;
    return self;
}

void proto_session_free(proto_session *self) {
    proto_queue_leave(&self->place);
    while (self->subscriptions.count > 0)
        proto_session_unsubscribe(self->subscriptions.items[self->subscriptions.count - 1]);
    proto_session_use(self, NULL);

    sim_map_remove(&self->hub->sessions, self->client, self);
    for (size_t i = 0; i < self->owns_in.count; i++) ((proto_world *)self->owns_in.items[i])->owner_count--;
    abandon_owned_entities(self, proto_world_settle_soon);

    for (proto_request *request = self->first, *next; request; request = next) {
        next = request->next;
        proto_request_destroy(request);
    }
    sim_account_unpin(self->account);
    free(self->subscriptions.items);
    free(self->owns_in.items);
    free(self);
}
