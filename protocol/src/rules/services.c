#include "rules/services.h"

#include "hub/hub.h"
#include "rules/command_tree.h"
#include "values/values.h"
#include "json/request.h"

#include <stdlib.h>
#include <string.h>

/// These are in the units of the budget, each of which is about as long as an instruction.
enum {
    COMMAND_COST = 50,
    NEW_ENTITY_COST = 30,
    TIMER_COST = 20,
    ARGUMENT_BYTES_PER_UNIT = 16,
    REPLY_BYTES_PER_UNIT = 4,
    TIMER_BYTES_PER_UNIT = 256,
    IDLE_REPLY_CAPACITY_MAX = 4096,
};

const proto_command *proto_rules_command_at(const proto_hub *hub, size_t index) {
    for (const proto_command *const *section = hub->commands; *section; section++) {
        for (const proto_command *row = *section; row->name; row++) {
            if ((row->flags & (IN_BATCH | IN_RULES)) && index-- == 0) return row;
        }
    }
    return NULL;
}

bool proto_services_begin(services *self) {
    sim_world *sim = &self->world->sim;
    return sim->transaction.open || sim_begin(sim, &(sim_origin){.by_rules = true}, &self->error);
}

static bool pay(rules_request *request, uint64_t units) {
    request->budget -= units < INT32_MAX ? (int64_t)units : INT32_MAX;
    return request->budget >= 0;
}

static void refuse(const services *self, rules_request *request) {
    request->refused = true;
    request->out_of_memory |= sim_error_is_for_memory(&self->error);
    request->answer = (rules_span){self->error.message, strlen(self->error.message)};
}

// ---- Commands

// A command is charged before it runs for all that its argument does not show.
static uint64_t cost_of(const proto_call *call) {
    const sim_edit_type *edit = call->command->edit;
    uint64_t created[ENTITY_KINDS] = {0};
    if (edit && edit->creates) edit->creates(call->values, created);
    uint64_t cost = NEW_ENTITY_COST * (created[BODY] + created[LINK] + created[GRAB]);
    if (call->command->flags & COSTS_WORLD) {
        const orr_counts counts = orr_world_counts(call->world->sim.state.engine);
        cost += (uint64_t)counts.bodies + counts.links;
    }
    return cost;
}

// @return False if it was refused, or could not be paid for.
static bool run_tree(services *self, const proto_command *row, cJSON *tree, rules_request *request) {
    cJSON name = {tree->child, .type = cJSON_String, .valuestring = (char *)row->name, .string = (char *)"cmd"};
    const cJSON command = {.child = &name, .type = cJSON_Object};
    proto_json *reply = &self->buffers->reply;
    reply->size = 0;
    proto_json_begin_object(reply, NULL);
    proto_message_reply_head(reply, true, proto_request_id(&command));
    proto_call call = {.command = row,
                       .json = &command,
                       .hub = self->world->hub,
                       .world = self->world,
                       .batch_index = NOWHERE,
                       .reply = reply,
                       .error = &self->error};
    const bool ran = proto_call_read(&call, false) && pay(request, cost_of(&call)) &&
                     (!(row->flags & EDITS) || proto_services_begin(self)) && proto_call_run(&call);
    proto_json_end_object(reply);
    proto_call_free(&call);
    return ran;
}

static bool run_command(services *self, rules_request *request) {
    const proto_command *row = proto_rules_command_at(self->world->hub, request->service - RULES_COMMAND);
    cJSON *tree = proto_value_tree(request->argument, true);
    const bool ran = tree ? proto_command_tree_adapt(row, tree, &self->error) && run_tree(self, row, tree, request)
                          : FAIL_FOR_MEMORY(&self->error);
    free(tree);
    return ran;
}

static void note_edit(services *self, const rules_request *request, int64_t cost) {
    rules_writer *edits = &self->buffers->edits;
    rules_write(edits, (rules_item){RULES_INTEGER, .integer = request->service});
    rules_write(edits, (rules_item){RULES_STRING, .string = request->argument});
    self->edits_cost += cost;
}

// A command that is refused half way has to leave nothing behind, since the script may catch the error and go on.
// Transactions do not nest, so the whole is undone, and the edits before that command are made again.
static bool undo_last_command(services *self) {
    sim_error refusal = self->error;
    (void)sim_end(&self->world->sim, false, &self->error);
    const rules_writer *edits = &self->buffers->edits;
    if (edits->failed) return false;
    for (const char *at = edits->bytes; edits->size > 0 && at < edits->bytes + edits->size;) {
        rules_request again = {.service = (uint32_t)rules_read(&at).integer, .budget = INT64_MAX};
        again.argument = rules_read(&at).string;
        if (!run_command(self, &again)) return false;
    }
    self->error = refusal;
    return true;
}

static void write_answer(services *self, rules_request *request) {
    proto_json *reply = &self->buffers->reply;
    rules_writer *answer = &self->buffers->answer;
    if (!pay(request, reply->size / REPLY_BYTES_PER_UNIT) || !request->wants_answer) return;
    rules_writer_clear(answer);
    proto_json_append(reply, "", 1);
    if (!reply->failed) proto_value_write_json(answer, reply->bytes);
    request->out_of_memory = reply->failed || answer->failed;
    request->answer = rules_written(answer);
}

static void serve_command(services *self, rules_request *request) {
    const int64_t budget_before = request->budget;
    if (!pay(request, COMMAND_COST + request->argument.size / ARGUMENT_BYTES_PER_UNIT)) return;
    sim_transaction *transaction = &self->world->sim.transaction;
    const bool had_changed = transaction->open && transaction->changed;
    transaction->changed = false;
    const bool ran = run_command(self, request);
    const bool changed = transaction->open && transaction->changed;
    transaction->changed = had_changed || changed;
    if (ran) {
        if (changed) note_edit(self, request, budget_before - request->budget);
        write_answer(self, request);
    } else if (request->budget >= 0) {
        if (changed && pay(request, (uint64_t)self->edits_cost)) request->out_of_memory = !undo_last_command(self);
        refuse(self, request);
    }
}

// ---- Timers

// Keeping a call's timers copies all of the world's.
static void serve_after(services *self, rules_request *request) {
    const sim_rules *rules = &self->world->sim.state.rules;
    rules_writer *timers = &self->buffers->timers;
    const size_t held = sim_parcel_size(rules->timers);
    if (!pay(request, TIMER_COST + (self->timer_count == 0 ? held / TIMER_BYTES_PER_UNIT : 0))) return;
    if (!sim_rules_handle(rules, ON_TIMER)) {
        sim_error_set(&self->error, BAD_VALUE, NULL, "the script has no function on_timer(name, data) to call");
    } else if (rules->timer_count + self->timer_count >= TIMERS_MAX) {
        sim_error_set(&self->error, LIMIT, NULL, "%d timers are waiting, the most there may be", TIMERS_MAX);
    } else if (held + timers->size + request->argument.size > (size_t)rules->settings.rules_memory) {
        sim_error_set(&self->error, LIMIT, NULL, "the timers' data would take more than rules_memory");
    } else {
        rules_write(timers, (rules_item){RULES_STRING, .string = request->argument});
        request->out_of_memory = timers->failed;
        self->timer_count++;
        return;
    }
    refuse(self, request);
}

bool proto_services_keep_timers(services *self) {
    if (self->timer_count == 0) return true;
    sim_timer *timers = malloc(self->timer_count * sizeof *timers);
    if (!timers) return false;
    const char *at = self->buffers->timers.bytes;
    for (size_t i = 0; i < self->timer_count; i++) {
        const rules_span argument = rules_read(&at).string;
        const char *rest = argument.bytes;
        const int64_t ticks = rules_read(&rest).integer;
        timers[i] = (sim_timer){proto_world_tick(self->world) + (uint64_t)(ticks > 0 ? ticks : 1), rest,
                                argument.size - (size_t)(rest - argument.bytes)};
    }
    const bool kept = sim_timers_add(&self->world->sim, timers, self->timer_count, &self->error);
    free(timers);
    return kept;
}

// ---- All of them

void proto_rules_serve(void *context, rules_request *request) {
    services *self = context;
    if (request->service == RULES_PRINT) {
        proto_rules_output_print(self->world, request->argument.bytes, request->argument.size);
    } else {
        (request->service == RULES_AFTER ? serve_after : serve_command)(self, request);
    }
}

void proto_service_buffers_clear(service_buffers *self) {
    rules_writer_clear(&self->answer);
    rules_writer_clear(&self->edits);
    rules_writer_clear(&self->timers);
    if (self->reply.capacity <= IDLE_REPLY_CAPACITY_MAX && !self->reply.failed) return;
    free(self->reply.bytes);
    self->reply = (proto_json){0};
}

void proto_service_buffers_free(service_buffers *self) {
    free(self->reply.bytes);
    free(self->answer.bytes);
    free(self->edits.bytes);
    free(self->timers.bytes);
}
