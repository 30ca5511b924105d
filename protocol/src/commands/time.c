// Stopping and stepping a world, and running commands between the same two ticks.
#include "auth/acl.h"
#include "hub/hub.h"
#include "hub/step_job.h"
#include "output/message.h"
#include "simulation/edits/handlers.h"
#include "json/request.h"

#include <inttypes.h>

static bool run_pause(proto_call *self) {
    if (self->world->step) proto_step_interrupt(self->world, "another connection paused the world");
    return proto_world_change_paused(self->world, true, self->error);
}

static bool run_resume(proto_call *self) {
    return proto_world_change_paused(self->world, false, self->error);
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
    const uint64_t default_ticks = proto_call_has(self, "until") ? self->hub->limits.step_ticks : 1;
    const step_plan plan = {
        .ticks = proto_call_has(self, "ticks") ? args->ticks : default_ticks,
        .dt = proto_call_has(self, "dt") ? args->dt : 1 / orr_world_settings(world->state.engine).rate,
        .until_asleep = proto_call_has(self, "until"),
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
// again. What is read from a scene or a log has no sender, and must always run.
static bool has_room_for_result(const proto_call *inner) {
    const uint64_t most = 4 * (uint64_t)inner->hub->limits.message_bytes;
    return !inner->session || inner->reply->size <= most ||
           FAIL(inner->error, LIMIT, "cmd", "the results before this one pass %" PRIu64 " bytes; send several batches",
                most);
}

static bool run_batched(proto_call *inner) {
    if (!has_room_for_result(inner)) return false;
    proto_json_begin_object(inner->reply, NULL);
    proto_message_reply_head(inner->reply, true, proto_request_id(inner->json));
    const bool ok = proto_call_run(inner);
    proto_json_end_object(inner->reply);
    return ok;
}

// Each command is read only when its turn comes, so that it can name what those before it added.
static bool go_through(proto_call *batch, bool form_only) {
    const bool was_allowed = !form_only && batch->later; // When it was put off.
    size_t index = 0;
    for (const cJSON *json = ((const batch_args *)batch->args)->commands->child; json; json = json->next, index++) {
        proto_notes_enter_command(batch->resolved, index);
        const bool has_time = proto_call_has_time(batch, index);
        proto_call inner = *batch;
        inner.json = json;
        inner.command = has_time ? proto_command_of(json, batch->error) : NULL;
        inner.later = inner.command && proto_call_has(&inner, "at_tick");
        inner.reader = (field_reader){0};
        const bool ok = inner.command && may_be_batched(batch, &inner) &&
                        (was_allowed || proto_acl_check_command(&inner)) && proto_call_read(&inner, form_only) &&
                        proto_call_stays_in_world(&inner) && (form_only || run_batched(&inner));
        proto_call_free(&inner);
        batch->cpu_began_ns = inner.cpu_began_ns;
        if (ok) continue;
        sim_error_place(batch->error, "commands", index);
        return false;
    }
    return true;
}

static bool check_batch(proto_call *self) {
    return self->reader.world || go_through(self, true);
}

static bool run_batch(proto_call *self) {
    proto_json_begin_list(self->reply, "results");
    const bool ok = go_through(self, false);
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
