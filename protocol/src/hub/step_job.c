#include "hub/step_job.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "hub/settle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct step_job {
    proto_session *session;
    cJSON *id;      ///< The command's `id`, or NULL.
    step_plan plan; ///< Its `ticks` count down.
    bool out_of_memory;
    sim_ref observed[]; ///< Only their ids outlast the command.
} step_job;

// Rules with on_tick never let a world idle. They get one tick in which to wake it.
static bool is_over(const proto_world *world, const step_plan *plan) {
    const sim_world *sim = &world->sim;
    if (plan->ticks == 0 || !plan->until_asleep) return plan->ticks == 0;
    if (!sim_rules_handle(&sim->state.rules, ON_TICK)) return sim_is_idle(sim);
    return sim_tick(sim) > plan->first_tick && orr_world_asleep(sim->state.engine) && !sim_schedule_due(sim) &&
           sim_players_next_tick(&sim->state.players) > sim_tick(sim);
}

// Returns false if memory ran out.
static bool run_ticks(proto_world *world, step_plan *plan, uint64_t cost_max) {
    for (uint64_t cost = 0; cost < cost_max && !is_over(world, plan); cost += proto_world_tick_cost(world)) {
        if (cost > 0 && world->registered && proto_world_claim_is_long(world)) break;
        const uint64_t idled = proto_world_idle(world, plan->dt, plan->ticks);
        if (idled == 0 && !proto_world_advance(world, plan->dt)) return false;
        plan->ticks -= idled > 0 ? idled : 1;
        // A step ends with a snapshot of its last tick, even if nothing moved in it.
        if (idled > 0) world->publisher.revision_told = ++world->publisher.revision;
    }
    return true;
}

bool proto_step_run_whole(proto_world *world, const step_plan *plan) {
    step_plan left = *plan;
    return run_ticks(world, &left, UINT64_MAX);
}

bool proto_step_start(proto_world *world, proto_session *session, const step_plan *plan, const cJSON *id,
                      sim_error *error) {
    const size_t observed_bytes = plan->observe.count * sizeof(sim_ref);
    step_job *self = malloc(sizeof *self + observed_bytes);
    cJSON *own_id = self && id ? cJSON_Duplicate(id, false) : NULL;
    if (!(self && (own_id || !id) ? proto_log_step(&world->log, error) : FAIL_FOR_MEMORY(error))) {
        cJSON_Delete(own_id);
        free(self);
        return false;
    }
    *self = (step_job){.session = session, .id = own_id, .plan = *plan};
    if (observed_bytes > 0) self->plan.observe.refs = memcpy(self->observed, plan->observe.refs, observed_bytes);
    sim_set_paused(&world->sim, true);
    proto_publisher_tell_news(&world->publisher);
    proto_clock_plan(world);
    world->step = self;
    session->stepping = world;
    return true;
}

// ---- The reply

static void write_motion(proto_json *out, orr_body_id id, orr_pos pos, orr_motion motion) {
    proto_json_begin_object(out, NULL);
    proto_json_integer(out, "id", id);
    proto_json_pos(out, "pos", pos);
    proto_json_vec2(out, "vel", motion.vel);
    proto_json_float(out, "angle", motion.angle);
    proto_json_float(out, "spin", motion.spin);
    proto_json_end_object(out);
}

static void write_observed(proto_json *out, orr_world *engine, const sim_body_list *observe) {
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    proto_json_begin_list(out, "bodies");
    for (uint32_t i = 0; observe->all && i < view.count; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        write_motion(out, view.id[i], view.pos[i], view.motion[i]);
    }
    for (size_t i = 0; i < observe->count; i++) {
        orr_body_def def;
        if (orr_body_get(engine, observe->refs[i].id, &def, NULL) != ORR_OK) continue; // It went during the step.
        write_motion(out, observe->refs[i].id, def.pos, (orr_motion){def.vel, def.spin, def.angle});
    }
    proto_json_end_list(out);
    orr_view_release(engine, &view);
}

static proto_message *reply_to(const proto_world *world, const cJSON *id) {
    orr_world *engine = world->sim.state.engine;
    proto_json out = {0};
    proto_message_begin(&out);
    proto_message_reply_head(&out, true, id);
    proto_json_integer(&out, "tick", proto_world_tick(world));
    proto_json_double(&out, "time", orr_world_progress(engine).time);
    proto_json_hash(&out, "hash", sim_hash(&world->sim));
    proto_json_bool(&out, "asleep", orr_world_asleep(engine));
    if (world->step->plan.observe.given) write_observed(&out, engine, &world->step->plan.observe);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

// The step has failed if there is an error. Those who waited for it go before its own session's next command.
static void end(proto_world *world, const sim_error *error) {
    proto_session *session = world->step->session;
    cJSON *id = world->step->id;
    sim_error unlogged;
    if (!proto_log_step(&world->log, &unlogged)) {
        const sim_error cause = unlogged;
        sim_error_set(&unlogged, cause.code, NULL, "the step ran to tick %" PRIu64 ", but a crash would undo it: %s",
                      proto_world_tick(world), cause.message);
        error = &unlogged;
    }
    sim_set_paused(&world->sim, true); // This holds even if a scheduled command resumed the world.
    proto_publisher_tell_news(&world->publisher);
    if (error) world->hub->runtime.metrics.errors[error->code]++;
    hub_unlock(world->hub);
    proto_message *reply = error ? proto_message_refusal(id, error) : reply_to(world, id);
    hub_lock(world->hub);
    proto_world_update_summary(world);
    proto_outbox_send(&session->outbox, reply);
    proto_message_release(reply);

    cJSON_Delete(id);
    free(world->step);
    world->step = NULL;
    session->stepping = NULL;
    proto_queue_move_all(&world->after_step, &world->claim.inbox);
    proto_session_next(session);
    if (session->place.queue) proto_queue_join(&world->claim.inbox, &session->place);
}

void proto_step_interrupt(proto_world *world, const char *reason) {
    sim_error error;
    sim_error_set(&error, CONFLICT, NULL, "the step ended at tick %" PRIu64 ", %" PRIu64 " short, because %s",
                  proto_world_tick(world), world->step->plan.ticks, reason);
    end(world, &error);
}

// The step's session goes last, so that a `pause` which waited for this tick comes before the next.
static void on_tick_finished(proto_world *world, bool advanced) {
    step_job *self = world->step;
    if (advanced) self->plan.ticks--;
    self->out_of_memory = !advanced;
    proto_queue_join(&world->claim.inbox, &self->session->place);
    proto_world_settle(world);
}

// A small world's ticks take less time than their way to another thread and back.
static bool is_worth_a_thread(const proto_world *world) {
    const step_job *self = world->step;
    return !self->out_of_memory && !is_over(world, &self->plan) && proto_world_tick_cost(world) >= WORLD_SLICE_COST &&
           proto_async_tick_is_possible(world);
}

void proto_step_run_slice(proto_world *world) {
    step_job *self = world->step;
    if (is_worth_a_thread(world)) {
        proto_async_tick_start(world, self->plan.dt, on_tick_finished);
        return;
    }
    if (self->out_of_memory || !run_ticks(world, &self->plan, WORLD_SLICE_COST)) {
        sim_error error;
        sim_error_set(&error, LIMIT, NULL, "memory ran out at tick %" PRIu64 "; remove bodies or worlds",
                      proto_world_tick(world));
        end(world, &error);
    } else if (is_over(world, &self->plan)) {
        end(world, NULL);
    } else {
        proto_queue_join(&world->claim.inbox, &self->session->place);
    }
    proto_world_settle(world);
}

void proto_step_take_turn(proto_world *world) {
    proto_session *session = world->step->session;
    if (world->claim.held) {
        proto_queue_join(&world->claim.inbox, &session->place);
        return;
    }
    proto_world_claim(world);
    if (session->closed) {
        proto_step_interrupt(world, "its connection closed");
        proto_world_settle(world);
    } else {
        proto_step_run_slice(world);
    }
}
