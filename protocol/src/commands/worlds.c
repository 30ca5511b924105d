// Making, choosing, configuring and destroying worlds.
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "simulation/edits/handlers.h"
#include "simulation/fields/entities.h"
#include "json/request.h"

#include <string.h>

// ---- Settings

static bool check_settings(proto_call *self, const sim_settings *given) {
    const orr_bounds *bounds = &given->physics.bounds;
    if (bounds->enabled && !(bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y)) {
        return FAIL(self->error, BAD_VALUE, "bounds", "bounds must have their min below and to the left of their max");
    }
    return true;
}

// Lays the settings that the call gives over those that the world has.
static bool apply_settings(proto_call *self, proto_world *world) {
    sim_settings settings = proto_world_settings_of(world);
    if (!proto_fields_overlay(&self->reader, sim_settings_fields, self->json, &settings)) return false;
    proto_world_set_paused(world, settings.paused);
    if (world->history.seconds != settings.history) world->publisher.settings_changed = true;
    world->history.seconds = settings.history;
    if (!proto_fields_first_given(sim_physics_fields, self->json)) return true;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_configure(world->state.engine, &settings.physics));
    world->publisher.settings_changed = true;
    return sim_edit_took(world, status, self->error);
}

static bool check_configure(proto_call *self) {
    return check_settings(self, self->args);
}

static bool run_configure(proto_call *self) {
    if (!apply_settings(self, self->world)) return false;
    proto_settings_write(self->reply, self->world);
    return true;
}

static bool run_wake(proto_call *self) {
    orr_status status;
    ORR_WITH_ROOM(status, self->world->state.engine, orr_world_wake(self->world->state.engine));
    return sim_edit_took(self->world, status, self->error);
}

// ---- create and use

typedef struct create_args {
    const cJSON *scene;
    sim_settings settings;
    if_exists if_exists;
    bool temporary;
} create_args;

static bool check_create(proto_call *self) {
    return check_settings(self, &((const create_args *)self->args)->settings);
}

static bool choose(proto_call *self, proto_world *world) {
    self->world = world;
    proto_session_use(self->session, world);
    proto_json_integer(self->reply, "tick", proto_world_tick(world));
    proto_json_text(self->reply, "world", world->name);
    return true;
}

// The settings that were given overrule the scene's.
static bool build(proto_call *self, proto_world *world) {
    const create_args *args = self->args;
    world->temporary = args->temporary;
    const sim_capacity *capacity = &args->settings.capacity;
    if (capacity->fixed &&
        !proto_world_fix_capacity(world, capacity, proto_json_given(self->json, "capacity"), self->error)) {
        return false;
    }
    if (args->scene && !proto_scene_build(world, args->scene, self->error)) return false;
    return apply_settings(self, world) && (proto_world_set_mark(world) || FAIL_FOR_MEMORY(self->error));
}

static bool may_create(proto_call *self) {
    const create_args *args = self->args;
    const proto_world *existing = self->world;
    if (!existing) return proto_hub_has_room(self->hub, self->error);
    if (args->if_exists == REFUSE_EXISTING) {
        return FAIL(self->error, EXISTS, "world", "world \"%s\" exists; give if_exists as \"use\" or \"replace\"",
                    existing->name);
    }
    return !args->temporary || strcmp(existing->name, MAIN_WORLD) != 0 ||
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
    proto_world *built = proto_world_create(self->hub, existing->name);
    const bool replaced = build_unlocked(self, built) && proto_world_replace(existing, built, self->error);
    if (replaced) sim_history_clear(existing);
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
    if (strcmp(self->world->name, MAIN_WORLD) == 0) {
        return FAIL(self->error, FORBIDDEN, "world", "main cannot be destroyed; reset or replace it instead");
    }
    if (!proto_log_end(self->world, self->error)) return false;
    proto_hub_destroy_world(self->world);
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
     .flags = WRITES | TAKES_AT_TICK | FOR_ADMINS, .args_size = sizeof(sim_settings), .check = check_configure,
     .run = run_configure,
     FIELDS({GROUP(sim_settings_fields, 0)}, {"capacity", 0, FIELD_REFUSED, .doc = "only create can fix it"})},

    {.name = "wake", .summary = "Wakes every body.", .example = "{'cmd':'wake'}", .flags = WRITES | FOR_ADMINS,
     .run = run_wake},

    {.name = "destroy", .summary = "Destroys a world other than main.", .example = "{'cmd':'destroy','world':'moon'}",
     .flags = NEEDS_WORLD | ENDS_STEP, .run = run_destroy},
    {0},
};
// clang-format on
