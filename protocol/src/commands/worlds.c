// These commands make, choose, configure and destroy worlds.
#include "commands/commands.h"
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "hub/settle.h"
#include "json/request.h"

#include <string.h>

static bool run_configure(proto_call *self) {
    if (!proto_call_apply(self)) return false;
    proto_settings_write(self->reply, &self->world->sim);
    return true;
}

// ---- create and use

typedef struct create_args {
    const cJSON *scene;
    sim_settings settings;
    if_exists if_exists;
    bool temporary;
} create_args;

static sim_values settings_of(const proto_call *self) {
    return sim_values_of(self->values, &((const create_args *)self->args)->settings);
}

static bool check_create(proto_call *self) {
    return sim_configure.check(settings_of(self), self->error);
}

static bool choose(proto_call *self, proto_world *world) {
    self->world = world;
    proto_session_use(self->session, world);
    proto_json_integer(self->reply, "tick", proto_world_tick(world));
    proto_json_text(self->reply, "world", world->sim.name);
    return true;
}

// A scene's own rules start with the seed and the limits that were given.
static bool configure_rules_first(proto_call *self, sim_world *world) {
    const sim_rules_settings *given = &((const create_args *)self->args)->settings.rules;
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(&sim_configure, &buffer);
    sim_settings *settings = edit.values.data;
    settings->rules = *given;
    memcpy(sim_values_of(edit.values, &settings->rules).marks, sim_values_of(self->values, given).marks, sizeof *given);
    return sim_apply_alone(world, &(sim_origin){0}, &edit, self->error);
}

// The settings that were given overrule the scene's. A seed that the scene has already does not start again.
static bool build(proto_call *self, proto_world *world) {
    const create_args *args = self->args;
    world->temporary = args->temporary;
    const sim_capacity *capacity = &args->settings.options.capacity;
    if (capacity->fixed && !sim_fix_capacity(&world->sim, sim_values_of(self->values, capacity), self->error))
        return false;
    if (args->scene &&
        !(configure_rules_first(self, &world->sim) && proto_scene_build(world, args->scene, self->error)))
        return false;
    const uint64_t *seed = &args->settings.rules.seed;
    if (*seed == world->sim.state.rules.settings.seed) memset(sim_values_of(self->values, seed).marks, 0, sizeof *seed);
    const sim_edit configure = {&sim_configure, settings_of(self), {NOWHERE, NOWHERE}};
    const sim_origin host = {0};
    return sim_apply_alone(&world->sim, &host, &configure, self->error) && sim_mark(&world->sim, &host, self->error);
}

static bool may_create(proto_call *self) {
    const create_args *args = self->args;
    const proto_world *existing = self->world;
    if (!existing) return proto_hub_check_world_limit(self->hub, self->error);
    if (args->if_exists == REFUSE_EXISTING) {
        return FAIL(self->error, EXISTS, "world", "world \"%s\" exists; give if_exists as \"use\" or \"replace\"",
                    existing->sim.name);
    }
    return !args->temporary || strcmp(existing->sim.name, MAIN_WORLD) != 0 ||
           FAIL(self->error, BAD_VALUE, "temporary", "main always exists, so it cannot be temporary");
}

static bool build_unlocked(proto_call *self, proto_world *built) {
    if (!built) return FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    const bool ok = build(self, built);
    hub_lock(self->hub);
    return ok;
}

static bool replace_world(proto_call *self, proto_world *existing) {
    proto_world *built = proto_world_create(self->hub, existing->sim.name);
    const bool replaced = build_unlocked(self, built) && proto_world_replace(existing, built, false, self->error);
    proto_world_free(built);
    return replaced;
}

// Gives the world, new or replaced, and claimed; or NULL.
static proto_world *create_world(proto_call *self) {
    if (self->world) return replace_world(self, self->world) ? self->world : NULL;
    const char *name = self->envelope->world ? self->envelope->world : self->session->path_name;
    proto_world *added = proto_hub_reserve_world(self->hub, name[0] ? name : NULL);
    if (build_unlocked(self, added) && proto_hub_register_world(added, self->error)) return added;
    if (added) proto_world_settle(added);
    return NULL;
}

static bool run_create(proto_call *self) {
    const bool creates = !self->world || ((const create_args *)self->args)->if_exists != USE_EXISTING;
    proto_world *world = !creates ? self->world : may_create(self) ? create_world(self) : NULL;
    if (!world) return false;
    choose(self, world);
    proto_json_bool(self->reply, "created", creates);
    if (creates) proto_call_write_exactness(self);
    return true;
}

static bool run_use(proto_call *self) {
    if (!self->envelope->world) return FAIL(self->error, MISSING_FIELD, "world", "use needs the field \"world\"");
    return self->world ? choose(self, self->world) : proto_call_refuse_no_world(self);
}

// ---- destroy

static bool run_destroy(proto_call *self) {
    if (strcmp(self->world->sim.name, MAIN_WORLD) == 0) {
        return FAIL(self->error, FORBIDDEN, "world", "main cannot be destroyed; reset or replace it instead");
    }
    if (!proto_log_end(&self->world->log, self->error)) return false;
    proto_world_destroy(self->world);
    self->world = NULL;
    return true;
}

// clang-format off
const proto_command proto_world_commands[] = {
    {.name = "create",
     .reply = "world: its name; created: false if it was there and is used; inexact: as for load",
     .summary = "Makes a world, which becomes current. With no world, it takes the name in the URL, or makes one up.",
     .example = "{'cmd':'create','world':'moon','history':10,'bounds':{'min':[-8,0],'max':[8,9]}}",
     .reply_type = "tick: number; world: string; created: boolean; inexact?: string",
     .flags = CHOOSES_WORLD, .args_size = sizeof(create_args), .check = check_create, .run = run_create,
     FIELDS({MEMBER(create_args, scene), FIELD_ANY, .default_text = "none",
             .doc = "A built-in scene's name, as hello lists them; a saved scene; or a list of commands. "
                    "Settings given here overrule the scene's."},
            {GROUP(sim_creation_fields, offsetof(create_args, settings))},
            {MEMBER(create_args, if_exists), FIELD_CHOICE, WORDS("error", "use", "replace"), .default_text = "error",
             .doc = "A world that is replaced keeps its subscribers, and begins a new epoch."},
            {MEMBER(create_args, temporary), FIELD_BOOL, .default_text = "false",
             .doc = "It is never stored, and goes when it is no connection's current world and has no subscriber."})},

    {.name = "use", .summary = "Makes a world this connection's current one.", .reply = "world: its name",
     .reply_type = "tick: number; world: string",
     .example = "{'cmd':'use','world':'main'}", .flags = CHOOSES_WORLD | FOR_WATCHERS, .run = run_use},

    {.name = "configure", .summary = "Changes a world's settings, and wakes its bodies.",
     .reply = "settings: all of them", .example = "{'cmd':'configure','gravity':[0,-1.62]}",
     .reply_type = "settings?: Settings",
     .flags = WRITES | TAKES_AT_TICK | FOR_ADMINS | COSTS_WORLD, .edit = &sim_configure, .run = run_configure},

    {.name = "wake", .summary = "Wakes every body.", .example = "{'cmd':'wake'}",
     .flags = WRITES | FOR_ADMINS | COSTS_WORLD, .edit = &sim_wake},

    {.name = "destroy", .summary = "Destroys a world other than main.", .example = "{'cmd':'destroy','world':'moon'}",
     .flags = NEEDS_WORLD | ENDS_STEP, .run = run_destroy},
    {0},
};
// clang-format on
