#include "hub/session.h"

#include "dispatch/dispatch.h"
#include "hub/hub.h"
#include "hub/step_job.h"
#include "json/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sender session_sender(const proto_session *self) {
    return (sender){self->client, self->pass.player};
}

bool proto_session_is_admitted(const proto_session *session) {
    return session->pass.role != ROLE_NONE;
}

// A watch token has no player's number, so its entry in the list of tokens stands for it.
bool session_change_pass(proto_session *self, const pass *shown) {
    proto_hub *hub = self->hub;
    const bool is_limited = shown->role == ROLE_PLAY || shown->role == ROLE_WATCH;
    const uint64_t key = shown->player != 0 ? shown->player : (uintptr_t)shown->from;
    budget *account = is_limited ? accounts_open(&hub->accounts, key, hub->limits.token_bytes) : NULL;
    if (is_limited && !account) return false;
    account_unpin(self->account);
    self->account = account;
    self->pass = *shown;
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        subscription *each = self->subscriptions.items[i];
        if (!pass_covers(shown, each->world->name)) watch_leave(each);
    }
    return true;
}

// ---- Its worlds

world *session_current(proto_session *self) {
    world *named = self->awaits_path_world ? hub_find_world(self->hub, self->path_name) : NULL;
    if (named) session_use(self, named);
    return self->current;
}

void session_use(proto_session *self, world *home) {
    world *left = self->current;
    self->awaits_path_world = false;
    if (left == home) return;
    self->current = home;
    if (home) home->users++;
    if (left) {
        left->users--;
        left->used_ns = self->hub->now_ns;
        if (left->listed && left->temporary) (self->closed ? world_settle_soon : world_settle_if_free)(left);
    }
}

bool session_hold(proto_session *self, world *home) {
    if (list_holds(&self->holdings, home)) return true;
    if (!LIST_APPEND(&self->holdings, home)) return false;
    home->holders++;
    return true;
}

void session_forget(proto_session *self, const world *home) {
    if (self->current == home) {
        self->current = NULL;
        self->awaits_path_world = !home->listed && strcmp(home->name, self->path_name) == 0;
    }
    list_remove(&self->holdings, home);
}

// It goes from the last, because settling a world may destroy it and take it off the list. Others may go meanwhile.
static void abandon_holdings(proto_session *self, void (*settle)(world *home)) {
    for (size_t i = 0; i < self->holdings.count; i++) ((world *)self->holdings.items[i])->has_orphans = true;
    for (size_t i = self->holdings.count; i-- > 0;) {
        if (i < self->holdings.count) settle(self->holdings.items[i]);
    }
}

// ---- Its commands

void session_next(proto_session *self) {
    proto_request *done = self->first;
    self->first = done->next;
    self->waiting--;
    self->waiting_bytes -= request_bytes(done);
    proto_request_destroy(done);
    waiting_leave(&self->place);
    if (self->first || self->input_ended || self->closed) waiting_join(&self->hub->ready, &self->place);
    outbox_notify(&self->outbox);
}

static void finish(proto_session *self) {
    self->finished = true;
    abandon_holdings(self, world_settle_if_free);
    outbox_notify(&self->outbox);
}

static void destroy(proto_session *self);

// A session whose outbox is full is in no line: proto_session_take brings it back.
void session_take_turn(proto_session *self) {
    const bool has_command = self->first && !self->outbox.dropped && !outbox_is_full(&self->outbox);
    waiting_leave(&self->place);
    if (self->stepping || has_command) waiting_join(&self->hub->running, &self->place);
    self->turns++;
    if (self->stepping) {
        step_take_turn(self->stepping);
    } else if (has_command) {
        dispatch(self, self->first);
    } else if (!self->first && self->input_ended && !self->finished && !self->closed) {
        finish(self);
    }
    if (--self->turns == 0 && self->closed && !self->stepping) destroy(self);
}

void proto_session_submit(proto_session *session, proto_request *request) {
    if (!request) {
        // There is no memory to keep its place in the order, so it can be answered only if it is next.
        fault why;
        (void)FAIL_FOR_MEMORY(&why);
        proto_message *refusal = session->first ? NULL : message_refusal(NULL, &why);
        outbox_send(&session->outbox, refusal);
        proto_message_release(refusal);
        return;
    }
    *(session->first ? &session->last->next : &session->first) = request;
    session->last = request;
    session->waiting_bytes += request_bytes(request);
    if (++session->waiting == 1) session_take_turn(session);
}

size_t proto_session_waiting(const proto_session *session) {
    return session->waiting;
}

size_t proto_session_waiting_bytes(const proto_session *session) {
    return session->waiting_bytes;
}

void proto_session_end_input(proto_session *session) {
    session->input_ended = true;
    if (!session->first) session_take_turn(session);
}

// ---- Its messages

static void send_skipped_snapshots(proto_session *self) {
    for (size_t i = 0; i < self->subscriptions.count; i++) watch_ask_to_catch_up(self->subscriptions.items[i]);
}

proto_message *proto_session_take(proto_session *session) {
    const bool was_skipping = outbox_skips_snapshots(&session->outbox);
    proto_message *message = outbox_take(&session->outbox);
    if (was_skipping && !outbox_skips_snapshots(&session->outbox)) send_skipped_snapshots(session);
    const bool stalled = session->first && !session->place.line && !session->outbox.dropped;
    if (stalled && !outbox_is_full(&session->outbox)) waiting_join(&session->hub->ready, &session->place);
    return message;
}

void proto_session_set_congested(proto_session *session, bool congested) {
    const bool cleared = session->outbox.congested && !congested;
    session->outbox.congested = congested;
    if (cleared) send_skipped_snapshots(session);
}

void proto_session_drop(proto_session *session, const char *reason) {
    fault why;
    fault_set(&why, proto_session_is_admitted(session) ? LIMIT : UNAUTHORIZED, NULL, "%s", reason);
    outbox_drop(&session->outbox, &why);
}

proto_state proto_session_state(const proto_session *session) {
    if (session->outbox.dropped) return PROTO_SESSION_DROPPED;
    if (!session->finished) return PROTO_SESSION_OPEN;
    proto_state state = PROTO_SESSION_DONE;
    for (size_t i = 0; i < session->subscriptions.count; i++) {
        const subscription *each = session->subscriptions.items[i];
        if (!session->hub->clockless && !world_summary_of(each->world).paused) return PROTO_SESSION_WATCHING;
        if (each->catching_up) state = PROTO_SESSION_OPEN;
    }
    return state;
}

// ---- Its life

proto_session *proto_session_open(proto_hub *hub, const proto_session_def *def) {
    proto_session *self = table_reserve(&hub->sessions) ? malloc(sizeof *self) : NULL;
    if (!self) return NULL;
    *self = (proto_session){
        .hub = hub,
        .client = ++hub->last_client,
        .outbox = {.backlog_limit = hub->limits.backlog_bytes,
                   .tally = def->tally,
                   .notify = def->notify,
                   .context = def->context},
    };
    const pass shown = pass_for(hub->tokens, def->token);
    if (!session_change_pass(self, &shown)) {
        free(self);
        return NULL;
    }
    table_insert(&hub->sessions, self->client, self);
    if (def->world) (void)snprintf(self->path_name, sizeof self->path_name, "%s", def->world);
    session_use(self, hub_find_world(hub, def->world ? def->world : MAIN_WORLD));
    self->awaits_path_world = !self->current;
    return self;
}

static void destroy(proto_session *self) {
    waiting_leave(&self->place);
    while (self->subscriptions.count > 0) watch_leave(self->subscriptions.items[self->subscriptions.count - 1]);
    session_use(self, NULL);

    table_remove(&self->hub->sessions, self->client, self);
    for (size_t i = 0; i < self->holdings.count; i++) ((world *)self->holdings.items[i])->holders--;
    abandon_holdings(self, world_settle_soon);

    for (proto_request *request = self->first, *next; request; request = next) {
        next = request->next;
        proto_request_destroy(request);
    }
    account_unpin(self->account);
    free(self->subscriptions.items);
    free(self->holdings.items);
    free(self);
}

// A step is ended by the session's next turn, which has to wait for its world.
void proto_session_close(proto_session *session) {
    if (!session) return;
    session->closed = true;
    session->outbox.notify = NULL;
    session->outbox.dropped = true;
    outbox_free(&session->outbox);
    if (session->turns > 0) return;
    if (!session->stepping) {
        destroy(session);
    } else if (!session->hub->host.unlock) {
        session_take_turn(session);
    }
}
