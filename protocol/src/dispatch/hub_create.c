// Makes a hub, with its command table and its main world, and destroys one.
#include "commands/commands.h"
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/settle.h"
#include "rules/runner.h"
#include "simulation/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_MEMORY_SHARE = 8 };

proto_hub_def proto_hub_def_default(void) {
    return (proto_hub_def){.limits = proto_limits_default(), .version = ""};
}

static bool add_walls(sim_world *world, sim_error *error) {
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(&sim_configure, &buffer);
    sim_settings *settings = edit.values.data;
    GIVE(edit.values, settings->physics.bounds, ((orr_bounds){.enabled = true, .min = {-8, 0}, .max = {8, 9}}));
    return sim_apply_alone(world, &(sim_origin){0}, &edit, error);
}

static bool build_main(proto_world *world, const proto_hub_def *def, sim_error *error, uint64_t *line) {
    if (def->script) return proto_scene_build_file(world, def->script, def->script_size, error, line);
    if (def->scene) return proto_scene_build_named(world, def->scene, error);
    return add_walls(&world->sim, error);
}

static bool check_text(const proto_hub_def *def, sim_error *error) {
    int line = 1;
    for (size_t at = 0, size = strlen(def->rules), length; at < size; at += length) {
        line += def->rules[at] == '\n';
        length = sim_text_character_size(def->rules + at, size - at);
        if (length == 0)
            return FAIL(error, BAD_VALUE, NULL, "%.200s:%d: this is not UTF-8; save it so", def->rules_file, line);
    }
    return true;
}

static bool give_rules(proto_world *world, const proto_hub_def *def, sim_error *error) {
    cJSON *command = cJSON_CreateObject();
    const bool made = cJSON_AddStringToObject(command, "cmd", "rules") &&
                      cJSON_AddStringToObject(command, "source", def->rules) &&
                      cJSON_AddStringToObject(command, "file", def->rules_file);
    const bool given =
        made ? check_text(def, error) && proto_command_run_in_scene(world, command, error) : FAIL_FOR_MEMORY(error);
    cJSON_Delete(command);
    return given;
}

static bool add_main(proto_hub *hub, const proto_hub_def *def, sim_error *error, proto_failure *failure) {
    if (!orr_kernel_name(def->kernel)) {
        return FAIL(error, BAD_VALUE, NULL, "the kernel \"%.64s\" is unknown or cannot run here; \"scalar\" always can",
                    def->kernel);
    }
    proto_world *world = proto_hub_reserve_world(hub, MAIN_WORLD);
    if (!world) return FAIL_FOR_MEMORY(error);
    const bool has_scene = build_main(world, def, error, &failure->line);
    failure->in_rules = has_scene && def->rules && !give_rules(world, def, error);
    const bool built = has_scene && !failure->in_rules && sim_mark(&world->sim, &(sim_origin){0}, error) &&
                       proto_hub_register_world(world, error);
    if (def->paused) sim_set_paused(&world->sim, true);
    proto_world_settle(world);
    return built;
}

proto_hub *proto_hub_create(const proto_hub_def *def, proto_failure *failure) {
    sim_error error;
    *failure = (proto_failure){0};
    proto_hub *hub = malloc(sizeof *hub);
    if (hub) {
        *hub = (proto_hub){
            .runtime = {.clockless = def->clockless,
                        .memory.limit = def->limits.memory_bytes,
                        .config = {&hub->runtime.memory, def->kernel, def->limits.bodies, def->limits.links,
                                   def->limits.waiting_commands, &proto_rules_runner}},
            .limits = def->limits,
            .version = def->version,
            .commands = proto_command_table,
            .tokens = def->tokens,
            .pins_worlds = def->pins_worlds,
            .trace = def->trace,
            .trace_context = def->trace_context,
            .rules_said = def->rules_said,
            .rules_context = def->rules_context,
        };
        if (def->limits.token_bytes == 0) hub->limits.token_bytes = def->limits.memory_bytes / TOKEN_MEMORY_SHARE;
    }
    if (hub ? add_main(hub, def, &error, failure) : FAIL_FOR_MEMORY(&error)) return hub;
    (void)snprintf(failure->message, sizeof failure->message, "%s", error.message);
    proto_hub_destroy(hub);
    return NULL;
}

void proto_hub_destroy(proto_hub *hub) {
    if (!hub) return;
    hub->runtime.host = (proto_host){0};
    proto_recovery_end(hub);
    size_t cursor = 0;
    for (proto_world *each; (each = sim_map_next(&hub->worlds, &cursor));) proto_world_free(each);
    sim_map_free(&hub->worlds);
    sim_map_free(&hub->sessions);
    proto_accounts_free(&hub->accounts);
    free(hub->deadlines.items);
    free(hub->runtime.record.bytes);
    free(hub);
}
