#include "hub/step_job.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct step {
    proto_session *session;
    cJSON *id;      ///< Of the command, or NULL.
    step_plan plan; ///< Its `ticks` count down.
    bool out_of_memory;
    uint64_t observed[];
} step;

static bool is_over(const world *home, const step_plan *plan) {
    const bool at_rest = orr_world_asleep(home->state.engine) && agenda_next_tick(home) > world_tick(home);
    return plan->ticks == 0 || (plan->until_asleep && at_rest);
}

// Returns false if memory ran out.
static bool run_ticks(world *home, step_plan *plan, uint64_t cost_max) {
    for (uint64_t cost = 0; cost < cost_max && !is_over(home, plan); cost += world_tick_cost(home)) {
        if (cost > 0 && home->listed && world_claim_is_long(home)) break;
        const uint64_t idled = world_idle(home, plan->dt, plan->ticks);
        if (idled == 0 && !world_advance(home, plan->dt)) return false;
        plan->ticks -= idled > 0 ? idled : 1;
        // A step ends with a snapshot of its last tick, even if nothing moved in it.
        if (idled > 0) home->audience.revision_told = ++home->audience.revision;
    }
    return true;
}

bool step_run_whole(world *home, const step_plan *plan) {
    step_plan left = *plan;
    return run_ticks(home, &left, UINT64_MAX);
}

bool step_start(world *home, proto_session *session, const step_plan *plan, const cJSON *id, fault *why) {
    const size_t observed_bytes = plan->observe.count * sizeof(uint64_t);
    step *self = malloc(sizeof *self + observed_bytes);
    cJSON *own_id = self && id ? cJSON_Duplicate(id, false) : NULL;
    if (!(self && (own_id || !id) ? chronicle_step(home, why) : FAIL_FOR_MEMORY(why))) {
        cJSON_Delete(own_id);
        free(self);
        return false;
    }
    *self = (step){.session = session, .id = own_id, .plan = *plan};
    if (observed_bytes > 0) self->plan.observe.ids = memcpy(self->observed, plan->observe.ids, observed_bytes);
    world_set_paused(home, true);
    watch_tell_news(home);
    pace_plan(home);
    home->step = self;
    session->stepping = home;
    return true;
}

// ---- The reply

static void write_motion(json_out *out, orr_body_id id, orr_pos pos, orr_motion motion) {
    json_begin_object(out, NULL);
    json_integer(out, "id", id);
    json_pos(out, "pos", pos);
    json_vec2(out, "vel", motion.vel);
    json_float(out, "angle", motion.angle);
    json_float(out, "spin", motion.spin);
    json_end_object(out);
}

static void write_observed(json_out *out, orr_world *engine, const body_choice *observe) {
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    json_begin_list(out, "bodies");
    for (uint32_t i = 0; observe->all && i < view.count; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        write_motion(out, view.id[i], view.pos[i], view.motion[i]);
    }
    for (size_t i = 0; i < observe->count; i++) {
        orr_body_def def;
        if (orr_body_get(engine, observe->ids[i], &def, NULL) != ORR_OK) continue; // It went during the step.
        write_motion(out, observe->ids[i], def.pos, (orr_motion){def.vel, def.spin, def.angle});
    }
    json_end_list(out);
    orr_view_release(engine, &view);
}

static proto_message *reply_to(const world *home, const cJSON *id) {
    orr_world *engine = home->state.engine;
    json_out out = {0};
    message_begin(&out);
    message_reply_head(&out, true, id);
    json_integer(&out, "tick", world_tick(home));
    json_double(&out, "time", orr_world_progress(engine).time);
    json_hash(&out, "hash", orr_world_hash(engine));
    json_bool(&out, "asleep", orr_world_asleep(engine));
    if (home->step->plan.observe.given) write_observed(&out, engine, &home->step->plan.observe);
    return message_end(&out, MESSAGE_PLAIN);
}

// The step has failed if there is a reason. Those who waited for it go before its own session's next command.
static void end(world *home, const fault *why) {
    proto_session *session = home->step->session;
    cJSON *id = home->step->id;
    fault unlogged;
    if (!chronicle_step(home, &unlogged)) {
        const fault cause = unlogged;
        fault_set(&unlogged, cause.code, NULL, "the step ran to tick %" PRIu64 ", but a crash would undo it: %s",
                  world_tick(home), cause.message);
        why = &unlogged;
    }
    world_set_paused(home, true); // Even if a command that waited for its tick said otherwise.
    watch_tell_news(home);
    if (why) home->hub->metrics.errors[why->code]++;
    hub_unlock(home->hub);
    proto_message *reply = why ? message_refusal(id, why) : reply_to(home, id);
    hub_lock(home->hub);
    world_update_summary(home);
    outbox_send(&session->outbox, reply);
    proto_message_release(reply);

    cJSON_Delete(id);
    free(home->step);
    home->step = NULL;
    session->stepping = NULL;
    waiting_move_all(&home->after_step, &home->claim.inbox);
    session_next(session);
    if (session->place.line) waiting_join(&home->claim.inbox, &session->place);
}

void step_interrupt(world *home, const char *reason) {
    fault why;
    fault_set(&why, CONFLICT, NULL, "the step ended at tick %" PRIu64 ", %" PRIu64 " short, because %s",
              world_tick(home), home->step->plan.ticks, reason);
    end(home, &why);
}

// The step's session goes last, so that a `pause` which waited for this tick comes before the next.
static void on_landed(world *home, bool advanced) {
    step *self = home->step;
    if (advanced) self->plan.ticks--;
    self->out_of_memory = !advanced;
    waiting_join(&home->claim.inbox, &self->session->place);
    world_settle(home);
}

// A small world's ticks take less time than their way to another thread and back.
static bool should_fly(const world *home) {
    const step *self = home->step;
    return !self->out_of_memory && !is_over(home, &self->plan) && world_tick_cost(home) >= WORLD_SLICE_COST &&
           flight_is_possible(home);
}

void step_run_slice(world *home) {
    step *self = home->step;
    if (should_fly(home)) {
        flight_start(home, self->plan.dt, on_landed);
        return;
    }
    if (self->out_of_memory || !run_ticks(home, &self->plan, WORLD_SLICE_COST)) {
        fault why;
        fault_set(&why, LIMIT, NULL, "memory ran out at tick %" PRIu64 "; remove bodies or worlds", world_tick(home));
        end(home, &why);
    } else if (is_over(home, &self->plan)) {
        end(home, NULL);
    } else {
        waiting_join(&home->claim.inbox, &self->session->place);
    }
    world_settle(home);
}

void step_take_turn(world *home) {
    proto_session *session = home->step->session;
    if (home->claim.held) {
        waiting_join(&home->claim.inbox, &session->place);
        return;
    }
    world_claim(home);
    if (session->closed) {
        step_interrupt(home, "its connection closed");
        world_settle(home);
    } else {
        step_run_slice(home);
    }
}
