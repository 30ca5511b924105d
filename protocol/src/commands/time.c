// These commands stop and step a world, and run others between the same two ticks.
#include "commands/acl.h"
#include "hub/hub.h"
#include "hub/step_job.h"
#include "json/request.h"

#include <inttypes.h>

static bool set_paused(proto_call *self, bool paused) {
    hub_unlock(self->hub);
    const bool ok = sim_request_paused(&self->world->sim, paused, self->error);
    hub_lock(self->hub);
    return ok;
}

static bool run_pause(proto_call *self) {
    if (self->world->step) proto_step_interrupt(self->world, "another connection paused the world");
    return set_paused(self, true);
}

static bool run_resume(proto_call *self) {
    return set_paused(self, false);
}

// ---- step

typedef struct step_args {
    uint64_t ticks;
    double dt;
    unsigned until;
    sim_body_list observe;
} step_args;

static bool check_step(proto_call *self) {
    const uint64_t most = self->hub->limits.step_ticks;
    return ((const step_args *)self->args)->ticks <= most ||
           FAIL(self->error, LIMIT, "ticks", "one step may run %" PRIu64 " ticks at most; send several", most);
}

static bool run_step(proto_call *self) {
    const step_args *args = self->args;
    proto_world *world = self->world;
    const uint64_t default_ticks = GIVEN(self->values, args->until) ? self->hub->limits.step_ticks : 1;
    const step_plan plan = {
        .ticks = GIVEN(self->values, args->ticks) ? args->ticks : default_ticks,
        .dt = GIVEN(self->values, args->dt) ? args->dt : 1 / orr_world_settings(world->sim.state.engine).rate,
        .until_asleep = GIVEN(self->values, args->until),
        .first_tick = proto_world_tick(world),
        .observe = args->observe,
    };
    if (self->session) return proto_step_start(world, self->session, &plan, proto_request_id(self->json), self->error);
    return proto_step_run_whole(world, &plan) || FAIL_FOR_MEMORY(self->error);
}

// ---- batch

typedef struct batch_args {
    const cJSON *commands;
} batch_args;

static bool may_be_batched(const proto_call *batch, const proto_call *inner) {
    const proto_command *row = inner->command;
    if (!(row->flags & IN_BATCH)) {
        return FAIL(batch->error, BAD_VALUE, "cmd",
                    "%s cannot be in a batch, which is for one world's bodies, links, grabs and settings", row->name);
    }
    if (inner->later) {
        return FAIL(batch->error, BAD_VALUE, "at_tick", "a batch runs at one tick; give at_tick to the batch itself");
    }
    return !batch->later || (row->flags & TAKES_AT_TICK) ||
           FAIL(batch->error, BAD_VALUE, "cmd", "%s cannot wait for a tick, so it cannot be in a batch with at_tick",
                row->name);
}

// A batch is answered in one piece while everyone else waits, and a few bytes can ask for a whole world again and
// again. What is read from a scene or a log has no session, and must always run.
static bool has_space_for_result(const proto_call *inner) {
    const uint64_t most = 4 * (uint64_t)inner->hub->limits.message_bytes;
    return !inner->session || inner->reply->size <= most ||
           FAIL(inner->error, LIMIT, "cmd", "the results before this one pass %" PRIu64 " bytes; send several batches",
                most);
}

// The world times each edit for itself.
static bool run_batched(proto_call *inner) {
    if (!has_space_for_result(inner) || (!inner->command->edit && !proto_world_check_time(inner->world, inner->error)))
        return false;
    proto_json_begin_object(inner->reply, NULL);
    proto_message_reply_head(inner->reply, true, proto_request_id(inner->json));
    const bool ok = proto_call_run(inner);
    proto_json_end_object(inner->reply);
    return ok;
}

// Each command is read only when its turn comes, so that it can name what those before it added.
static bool go_through(proto_call *batch) {
    size_t index = 0;
    for (const cJSON *json = ((const batch_args *)batch->args)->commands->child; json; json = json->next, index++) {
        proto_call inner = *batch;
        inner.json = json;
        inner.batch_index = index;
        inner.command = proto_command_of(batch->hub->commands, json, batch->error);
        inner.later = inner.command && proto_json_given(json, "at_tick");
        inner.reader = (proto_reader){0};
        inner.edits = (sim_edit_list){0};
        const bool ok = inner.command && may_be_batched(batch, &inner) && proto_acl_check_command(&inner) &&
                        proto_call_read(&inner, batch->form_only) && proto_call_stays_in_world(&inner) &&
                        (batch->form_only || run_batched(&inner));
        proto_call_free(&inner);
        if (ok) continue;
        sim_error_place(batch->error, "commands", index);
        return false;
    }
    return true;
}

// A batch that is not going to run now still has its commands checked.
static bool check_batch(proto_call *self) {
    self->form_only |= !self->world;
    return !self->form_only || go_through(self);
}

static bool run_batch(proto_call *self) {
    proto_json_begin_list(self->reply, "results");
    const bool ok = go_through(self);
    proto_json_end_list(self->reply);
    return ok;
}

// clang-format off
const proto_command proto_time_commands[] = {
    {.name = "pause", .summary = "Stops a world's clock, or ends another connection's step.",
     .example = "{'cmd':'pause'}", .flags = NEEDS_WORLD | ENDS_STEP | IN_SCENE, .run = run_pause},

    {.name = "resume", .summary = "Starts a world's clock.", .example = "{'cmd':'resume'}",
     .flags = NEEDS_WORLD | IN_SCENE, .run = run_resume},

    {.name = "step", .summary = "Pauses a world and runs ticks in it, as one act.",
     .reply = "time, hash, asleep; with observe, bodies: as in a snapshot event, but exact",
     .example = "{'cmd':'step','ticks':60,'observe':true}",
     .reply_type = "time: number; hash: string; asleep: boolean; bodies?: Motion[]",
     .flags = NEEDS_WORLD | IN_SCENE, .args_size = sizeof(step_args), .check = check_step,
     .run = run_step,
     FIELDS({MEMBER(step_args, ticks), FIELD_COUNT, .default_text = "1; with until, the limit",
             .doc = "How many; with until, the most."},
            {MEMBER(step_args, dt), FIELD_DOUBLE, .min = ORR_DT_MIN, .max = ORR_DT_MAX, .unit = "s",
             .default_text = "1 / rate", .doc = "The length of each tick."},
            {MEMBER(step_args, until), FIELD_CHOICE, WORDS("asleep"), .doc = "Stops early, once the world sleeps."},
            {MEMBER(step_args, observe), FIELD_BODIES, FIELD_OPTIONAL | FIELD_OR_TRUE, .default_text = "none",
             .doc = "The bodies to give in the reply, or true for all that are not static."})},

    {.name = "batch", .summary = "Runs commands between the same two ticks, all or none.",
     .reply = "results: the reply to each",
     .example = "{'cmd':'batch','commands':[{'cmd':'add','name':'bob','pos':[2,6]},"
                "{'cmd':'link','a':'bob','anchor':[0,8]}]}",
     .reply_type = "results?: Record<string, unknown>[]",
     .flags = NEEDS_WORLD | EDITS | IN_SCENE | TAKES_AT_TICK | FOR_WATCHERS, .args_size = sizeof(batch_args),
     .check = check_batch, .run = run_batch,
     FIELDS({MEMBER(batch_args, commands), FIELD_LIST, FIELD_REQUIRED,
             .doc = "Commands on this world's bodies, links, grabs and settings. Each sees those before it."})},
    {0},
};
// clang-format on
