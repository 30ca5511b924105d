// Stopping and stepping a world, and running commands between the same two ticks.
#include "auth/acl.h"
#include "hub/hub.h"
#include "hub/step_job.h"
#include "output/message.h"
#include "simulation/edits/handlers.h"
#include "json/request.h"

#include <inttypes.h>

static bool run_pause(call *self) {
    if (self->world->step) step_interrupt(self->world, "another connection paused the world");
    return world_change_paused(self->world, true, self->why);
}

static bool run_resume(call *self) {
    return world_change_paused(self->world, false, self->why);
}

// ---- step

typedef struct step_args {
    uint64_t ticks;
    double dt;
    unsigned until;
    body_choice observe;
} step_args;

static bool check_step(call *self) {
    const uint64_t most = self->hub->limits.step_ticks;
    return ((const step_args *)self->args)->ticks <= most ||
           FAIL(self->why, LIMIT, "ticks", "one step may run %" PRIu64 " ticks at most; send several", most);
}

static bool run_step(call *self) {
    const step_args *args = self->args;
    world *home = self->world;
    const uint64_t default_ticks = call_has(self, "until") ? self->hub->limits.step_ticks : 1;
    const step_plan plan = {
        .ticks = call_has(self, "ticks") ? args->ticks : default_ticks,
        .dt = call_has(self, "dt") ? args->dt : 1 / orr_world_settings(home->state.engine).rate,
        .until_asleep = call_has(self, "until"),
        .observe = args->observe,
    };
    if (self->session) return step_start(home, self->session, &plan, request_id(self->json), self->why);
    return step_run_whole(home, &plan) || FAIL_FOR_MEMORY(self->why);
}

// ---- batch

typedef struct batch_args {
    const cJSON *commands;
} batch_args;

static bool may_be_batched(const call *batch, const call *inner) {
    const command *row = inner->command;
    if (!(row->flags & IN_BATCH)) {
        return FAIL(batch->why, BAD_VALUE, "cmd",
                    "%s cannot be in a batch, which is for one world's bodies, links, grabs and settings", row->name);
    }
    if (inner->later) {
        return FAIL(batch->why, BAD_VALUE, "at_tick", "a batch runs at one tick; give at_tick to the batch itself");
    }
    return !batch->later || (row->flags & TAKES_AT_TICK) ||
           FAIL(batch->why, BAD_VALUE, "cmd", "%s cannot wait for a tick, so it cannot be in a batch with at_tick",
                row->name);
}

// A batch is answered in one piece while everyone else waits, and a few bytes can ask for a whole world again and
// again. What is read from a scene or a log has no sender, and must always run.
static bool has_room_for_result(const call *inner) {
    const uint64_t most = 4 * (uint64_t)inner->hub->limits.message_bytes;
    return !inner->session || inner->reply->size <= most ||
           FAIL(inner->why, LIMIT, "cmd", "the results before this one pass %" PRIu64 " bytes; send several batches",
                most);
}

static bool run_batched(call *inner) {
    if (!has_room_for_result(inner)) return false;
    json_begin_object(inner->reply, NULL);
    message_reply_head(inner->reply, true, request_id(inner->json));
    const bool ok = call_run(inner);
    json_end_object(inner->reply);
    return ok;
}

// Each command is read only when its turn comes, so that it can name what those before it added.
static bool go_through(call *batch, bool form_only) {
    const bool was_allowed = !form_only && batch->later; // When it was put off.
    size_t index = 0;
    for (const cJSON *json = ((const batch_args *)batch->args)->commands->child; json; json = json->next, index++) {
        resolution_enter_command(batch->resolved, index);
        const bool has_time = call_has_time(batch, index);
        call inner = *batch;
        inner.json = json;
        inner.command = has_time ? command_of(json, batch->why) : NULL;
        inner.later = inner.command && call_has(&inner, "at_tick");
        inner.reader = (field_reader){0};
        const bool ok = inner.command && may_be_batched(batch, &inner) && (was_allowed || rights_to_command(&inner)) &&
                        call_read(&inner, form_only) && call_stays_in_world(&inner) &&
                        (form_only || run_batched(&inner));
        call_free(&inner);
        batch->cpu_began_ns = inner.cpu_began_ns;
        if (ok) continue;
        fault_place(batch->why, "commands", index);
        return false;
    }
    return true;
}

static bool check_batch(call *self) {
    return self->reader.world || go_through(self, true);
}

static bool run_batch(call *self) {
    json_begin_list(self->reply, "results");
    const bool ok = go_through(self, false);
    json_end_list(self->reply);
    return ok;
}

// clang-format off
const command time_commands[] = {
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
     FIELDS({MEMBER(step_args, ticks), FIELD_COUNT, .preset = "1; with until, the limit",
             .doc = "How many; with until, the most."},
            {MEMBER(step_args, dt), FIELD_DOUBLE, .min = ORR_DT_MIN, .max = ORR_DT_MAX, .unit = "s",
             .preset = "1 / rate", .doc = "The length of each tick."},
            {MEMBER(step_args, until), FIELD_CHOICE, WORDS("asleep"), .doc = "Stops early, once the world sleeps."},
            {MEMBER(step_args, observe), FIELD_BODIES, FIELD_OPTIONAL | FIELD_OR_TRUE, .preset = "none",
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
