// These commands give a world its rules, and read the rules' state.
#include "commands/commands.h"
#include "hub/hub.h"
#include "values/values.h"

#include <stdlib.h>

static bool run_rules(proto_call *self) {
    const sim_rules *rules = &self->world->sim.state.rules;
    const bool changes = GIVEN(self->values, ((const sim_rules_args *)self->args)->source);
    hub_unlock(self->hub);
    const bool ok = !changes || proto_call_transact(self, proto_call_apply);
    if (!changes && !rules->source) proto_json_bool(self->reply, "source", false);
    if (!changes && rules->source) proto_json_text(self->reply, "source", rules->source->bytes);
    if (!changes && rules->file) proto_json_text(self->reply, "file", rules->file->bytes);
    if (rules->source) proto_rules_output_write_last_error(self->reply, &self->world->rules_output);
    hub_lock(self->hub);
    return ok;
}

static bool run_state(proto_call *self) {
    sim_world *sim = &self->world->sim;
    const bool has_rules = sim->state.rules.source != NULL;
    char *input_form = NULL;
    if (has_rules && !sim->config->runner->describe_input(sim, &input_form, self->error)) return false;
    proto_state_write(self->reply, sim);
    proto_json_bool(self->reply, "has_rules", has_rules);
    if (input_form) proto_json_raw(self->reply, "input", input_form);
    free(input_form);
    return true;
}

// clang-format off
const proto_command proto_rules_commands[] = {
    {.name = "rules", .summary = "Gives a world a Lua script that runs inside its ticks, or shows the one that it has.",
     .reply = "last_error: the latest that these rules have made, as in the rules event; if no source was given, source "
              "and file",
     .reply_type = "source?: string | false; file?: string; last_error?: RulesError",
     .example = "{'cmd':'rules','source':'function on_tick() state.ticks = tick end'}",
     .flags = NEEDS_WORLD | REDONE | IN_SCENE | FOR_ADMINS, .edit = &sim_set_rules, .run = run_rules},

    {.name = "state", .summary = "Gives what a world's rules keep in their table state.",
     .reply = "state: a table whose keys are 1 to n is a list, and any other is an object; has_rules; input: their "
              "INPUT, if they have one",
     .reply_type = "state: State; has_rules: boolean; input?: Record<string, 'boolean' | [number, number]>",
     .example = "{'cmd':'state'}", .flags = READS, .run = run_state},
    {0},
};
// clang-format on
