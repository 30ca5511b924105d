// Decides what the hub does next. Sessions take turns, each of which is one command or one slice of a step.
#include "dispatch/dispatch.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "hub/settle.h"
#include "hub/step_job.h"
#include "json/request.h"

// ---- Sessions

// A session whose outbox is full is in no queue: proto_session_take brings it back.
static void take_turn(proto_session *self) {
    const bool has_command = self->first && !self->outbox.dropped && !proto_outbox_is_full(&self->outbox);
    proto_queue_leave(&self->place);
    if (self->stepping || has_command) proto_queue_join(&self->hub->running, &self->place);
    self->turns++;
    if (self->stepping) {
        proto_step_take_turn(self->stepping);
    } else if (has_command) {
        proto_dispatch(self, self->first);
    } else if (!self->first && self->input_ended && !self->finished && !self->closed) {
        proto_session_finish(self);
    }
    if (--self->turns == 0 && self->closed && !self->stepping) proto_session_free(self);
}

void proto_session_submit(proto_session *session, proto_request *request) {
    if (!request) {
        // There is no memory to keep its place in the order, so it can be answered only if it is next.
        sim_error error;
        (void)FAIL_FOR_MEMORY(&error);
        proto_message *refusal = session->first ? NULL : proto_message_refusal(NULL, &error);
        proto_outbox_send(&session->outbox, refusal);
        proto_message_release(refusal);
        return;
    }
    *(session->first ? &session->last->next : &session->first) = request;
    session->last = request;
    session->waiting_bytes += proto_request_bytes(request);
    if (++session->waiting == 1) take_turn(session);
}

void proto_session_end_input(proto_session *session) {
    session->input_ended = true;
    if (!session->first) take_turn(session);
}

// A step is ended by the session's next turn, which has to wait for its world.
void proto_session_close(proto_session *session) {
    if (!session) return;
    session->closed = true;
    session->outbox.notify = NULL;
    session->outbox.dropped = true;
    proto_outbox_free(&session->outbox);
    if (session->turns > 0) return;
    if (!session->stepping) {
        proto_session_free(session);
    } else if (!session->hub->runtime.host.unlock) {
        take_turn(session);
    }
}

// ---- The hub

static bool settle_first(proto_queue *queue) {
    if (!queue->first) return false;
    proto_world_settle_if_free(CONTAINER_OF(queue->first, proto_world, claim.place));
    return true;
}

static bool settle_next(proto_hub *hub) {
    return settle_first(&hub->unsettled);
}

static bool recover_next(proto_hub *hub) {
    return proto_recovery_is_due(&hub->recovery) && settle_first(&hub->recovery.stored);
}

static bool serve_next(proto_hub *hub) {
    if (!hub->ready.first) return false;
    take_turn(CONTAINER_OF(hub->ready.first, proto_session, place));
    return true;
}

bool proto_hub_busy(const proto_hub *hub) {
    return hub->ready.first || hub->unsettled.first || proto_recovery_is_due(&hub->recovery);
}

bool proto_hub_is_quiet(const proto_hub *hub) {
    return hub->claims == 0 && !hub->running.first && !proto_hub_busy(hub);
}

bool proto_hub_work(proto_hub *hub) {
    static bool (*const kinds[])(proto_hub * hub) = {settle_next, recover_next, serve_next};
    for (size_t tried = 0; tried < COUNT_OF(kinds) && !kinds[hub->turn++ % COUNT_OF(kinds)](hub); tried++) continue;
    return proto_hub_busy(hub);
}
