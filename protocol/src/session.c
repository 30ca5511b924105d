#include "session.h"

#include "dispatch.h"
#include "hub.h"
#include "request.h"
#include "step.h"

#include <stdio.h>
#include <stdlib.h>

sender session_sender(const proto_session *self) {
    return (sender){self->client, self->pass.player};
}

bool proto_session_is_admitted(const proto_session *session) {
    return session->pass.role != ROLE_NONE;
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
        world_settle(left);
    }
}

bool session_hold(proto_session *self, world *home) {
    if (list_holds(&self->holdings, home)) return true;
    if (!LIST_APPEND(&self->holdings, home)) return false;
    home->holders++;
    return true;
}

void session_forget(proto_session *self, const world *home) {
    if (self->current == home) self->current = NULL;
    list_remove(&self->holdings, home);
}

// From the last, because settling a world may destroy it and take it off the list.
static void abandon_holdings(proto_session *self) {
    for (size_t i = self->holdings.count; i-- > 0;) {
        world *home = self->holdings.items[i];
        home->has_orphans = true;
        world_settle(home);
    }
}

// ---- Its commands

void session_next(proto_session *self) {
    proto_request *done = self->first;
    self->first = done->next;
    self->waiting--;
    proto_request_destroy(done);
    if (self->first || self->input_ended) waiting_join(&self->hub->ready, self);
    outbox_notify(&self->outbox);
}

static void finish(proto_session *self) {
    self->finished = true;
    abandon_holdings(self);
    outbox_notify(&self->outbox);
}

// A session whose outbox is full is in no line: proto_session_take brings it back.
static void take_turn(proto_session *self) {
    waiting_leave(self);
    if (self->stepping) {
        step_run_slice(self->stepping);
    } else if (self->first) {
        if (!self->outbox.dropped && !outbox_is_full(&self->outbox)) dispatch(self, self->first);
    } else if (self->input_ended && !self->finished) {
        finish(self);
    }
}

bool proto_hub_busy(const proto_hub *hub) {
    return hub->ready.first != NULL;
}

bool proto_hub_work(proto_hub *hub) {
    if (hub->ready.first) take_turn(hub->ready.first);
    return proto_hub_busy(hub);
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
    if (++session->waiting == 1) take_turn(session);
}

size_t proto_session_waiting(const proto_session *session) {
    return session->waiting;
}

void proto_session_end_input(proto_session *session) {
    session->input_ended = true;
    if (!session->first) take_turn(session);
}

// ---- Its messages

static void send_skipped_snapshots(proto_session *self) {
    for (size_t i = 0; i < self->subscriptions.count; i++) watch_catch_up(self->subscriptions.items[i]);
}

proto_message *proto_session_take(proto_session *session) {
    const bool was_skipping = outbox_skips_snapshots(&session->outbox);
    proto_message *message = outbox_take(&session->outbox);
    if (was_skipping && !outbox_skips_snapshots(&session->outbox)) send_skipped_snapshots(session);
    const bool stalled = session->first && !session->place.line && !session->outbox.dropped;
    if (stalled && !outbox_is_full(&session->outbox)) waiting_join(&session->hub->ready, session);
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
    for (size_t i = 0; i < session->subscriptions.count; i++) {
        const subscription *each = session->subscriptions.items[i];
        if (world_is_running(each->world)) return PROTO_SESSION_WATCHING;
    }
    return PROTO_SESSION_DONE;
}

// ---- Its life

proto_session *proto_session_open(proto_hub *hub, const proto_session_def *def) {
    proto_session *self = table_reserve(&hub->sessions) ? malloc(sizeof *self) : NULL;
    if (!self) return NULL;
    *self = (proto_session){
        .hub = hub,
        .client = ++hub->last_client,
        .pass = pass_for(hub->tokens, def->token),
        .outbox = {.backlog_limit = hub->limits.backlog_bytes,
                   .tally = def->tally,
                   .notify = def->notify,
                   .context = def->context},
    };
    table_insert(&hub->sessions, self->client, self);
    if (def->world) (void)snprintf(self->path_name, sizeof self->path_name, "%s", def->world);
    session_use(self, hub_find_world(hub, def->world ? def->world : MAIN_WORLD));
    self->awaits_path_world = !self->current;
    return self;
}

void proto_session_close(proto_session *session) {
    if (!session) return;
    session->outbox.notify = NULL;
    session->outbox.dropped = true;
    if (session->stepping) {
        world *home = session->stepping;
        step_interrupt(home, "its connection closed");
        world_settle(home);
    }
    waiting_leave(session);
    while (session->subscriptions.count > 0) {
        subscription *last = session->subscriptions.items[session->subscriptions.count - 1];
        world *home = last->world;
        watch_leave(last);
        world_settle(home);
    }
    session_use(session, NULL);

    table_remove(&session->hub->sessions, session->client, session);
    for (size_t i = 0; i < session->holdings.count; i++) ((world *)session->holdings.items[i])->holders--;
    abandon_holdings(session);

    for (proto_request *request = session->first, *next; request; request = next) {
        next = request->next;
        proto_request_destroy(request);
    }
    outbox_free(&session->outbox);
    free(session->subscriptions.items);
    free(session->holdings.items);
    free(session);
}
