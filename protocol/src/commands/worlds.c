// Making, choosing, configuring and destroying worlds.
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "simulation/edits/handlers.h"
#include "simulation/fields/entities.h"
#include "json/request.h"

#include <string.h>

// ---- Settings

static bool check_settings(call *self, const world_settings *given) {
    const orr_bounds *bounds = &given->physics.bounds;
    if (bounds->enabled && !(bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y)) {
        return FAIL(self->why, BAD_VALUE, "bounds", "bounds must have their min below and to the left of their max");
    }
    return true;
}

// Lays the settings that the call gives over those that the world has.
static bool apply_settings(call *self, world *home) {
    world_settings settings = world_settings_of(home);
    if (!fields_overlay(&self->reader, settings_fields, self->json, &settings)) return false;
    world_set_paused(home, settings.paused);
    if (home->history.seconds != settings.history) home->audience.settings_changed = true;
    home->history.seconds = settings.history;
    if (!fields_first_given(physics_fields, self->json)) return true;
    orr_status status;
    ORR_WITH_ROOM(status, home->state.engine, orr_world_configure(home->state.engine, &settings.physics));
    home->audience.settings_changed = true;
    return edit_took(home, status, self->why);
}

static bool check_configure(call *self) {
    return check_settings(self, self->args);
}

static bool run_configure(call *self) {
    if (!apply_settings(self, self->world)) return false;
    settings_write(self->reply, self->world);
    return true;
}

static bool run_wake(call *self) {
    orr_status status;
    ORR_WITH_ROOM(status, self->world->state.engine, orr_world_wake(self->world->state.engine));
    return edit_took(self->world, status, self->why);
}

// ---- create and use

typedef struct create_args {
    const cJSON *scene;
    world_settings settings;
    if_exists if_exists;
    bool temporary;
} create_args;

static bool check_create(call *self) {
    return check_settings(self, &((const create_args *)self->args)->settings);
}

static bool choose(call *self, world *home) {
    self->world = home;
    session_use(self->session, home);
    json_integer(self->reply, "tick", world_tick(home));
    json_text(self->reply, "world", home->name);
    return true;
}

// The settings that were given overrule the scene's.
static bool build(call *self, world *home) {
    const create_args *args = self->args;
    home->temporary = args->temporary;
    const world_capacity *capacity = &args->settings.capacity;
    if (capacity->fixed && !world_fix_capacity(home, capacity, json_given(self->json, "capacity"), self->why)) {
        return false;
    }
    if (args->scene && !scene_build(home, args->scene, self->why)) return false;
    return apply_settings(self, home) && (world_set_mark(home) || FAIL_FOR_MEMORY(self->why));
}

static bool may_create(call *self) {
    const create_args *args = self->args;
    const world *existing = self->world;
    if (!existing) return hub_has_room(self->hub, self->why);
    if (args->if_exists == REFUSE_EXISTING) {
        return FAIL(self->why, EXISTS, "world", "world \"%s\" exists; give if_exists as \"use\" or \"replace\"",
                    existing->name);
    }
    return !args->temporary || strcmp(existing->name, MAIN_WORLD) != 0 ||
           FAIL(self->why, BAD_VALUE, "temporary", "main always exists, so it cannot be temporary");
}

static bool build_unlocked(call *self, world *built) {
    if (!built) return FAIL_FOR_MEMORY(self->why);
    hub_unlock(self->hub);
    const bool ok = build(self, built);
    hub_lock(self->hub);
    return ok;
}

static bool replace_world(call *self, world *existing) {
    world *built = world_create(self->hub, existing->name);
    const bool replaced = build_unlocked(self, built) && world_replace(existing, built, self->why);
    if (replaced) history_clear(existing);
    world_free(built);
    return replaced;
}

// Gives the world, new or replaced, and claimed; or NULL.
static world *create_world(call *self) {
    if (self->world) return replace_world(self, self->world) ? self->world : NULL;
    const char *name = self->envelope->world ? self->envelope->world : self->session->path_name;
    world *added = hub_reserve_world(self->hub, name[0] ? name : NULL);
    if (build_unlocked(self, added) && hub_list_world(added, self->why)) return added;
    if (added) world_settle(added);
    return NULL;
}

static bool run_create(call *self) {
    const bool creates = !self->world || ((const create_args *)self->args)->if_exists != USE_EXISTING;
    world *home = !creates ? self->world : may_create(self) ? create_world(self) : NULL;
    if (!home) return false;
    choose(self, home);
    json_bool(self->reply, "created", creates);
    if (creates) call_write_exactness(self);
    return true;
}

static bool run_use(call *self) {
    if (!self->envelope->world) return FAIL(self->why, MISSING_FIELD, "world", "use needs the field \"world\"");
    return self->world ? choose(self, self->world) : call_refuse_no_world(self);
}

// ---- destroy

static bool run_destroy(call *self) {
    if (strcmp(self->world->name, MAIN_WORLD) == 0) {
        return FAIL(self->why, FORBIDDEN, "world", "main cannot be destroyed; reset or replace it instead");
    }
    if (!chronicle_end(self->world, self->why)) return false;
    hub_destroy_world(self->world);
    self->world = NULL;
    return true;
}

// clang-format off
const command world_commands[] = {
    {.name = "create",
     .reply = "world: its name; created: false if it was there and is used; inexact: as for load",
     .summary = "Makes a world, which becomes current. With no world, it takes the name in the URL, or makes one up.",
     .example = "{'cmd':'create','world':'moon','history':10,'bounds':{'min':[-8,0],'max':[8,9]}}",
     .reply_type = "tick: number; world: string; created: boolean; inexact?: string",
     .flags = CHOOSES_WORLD, .args_size = sizeof(create_args), .check = check_create, .run = run_create,
     FIELDS({MEMBER(create_args, scene), FIELD_ANY, .preset = "none",
             .doc = "A built-in scene's name, as hello lists them; a saved scene; or a list of commands. "
                    "Settings given here overrule the scene's."},
            {GROUP(creation_fields, offsetof(create_args, settings))},
            {MEMBER(create_args, if_exists), FIELD_CHOICE, WORDS("error", "use", "replace"), .preset = "error",
             .doc = "A world that is replaced keeps its subscribers, and begins a new epoch."},
            {MEMBER(create_args, temporary), FIELD_BOOL, .preset = "false",
             .doc = "It is never stored, and goes when it is no connection's current world and has no subscriber."})},

    {.name = "use", .summary = "Makes a world this connection's current one.", .reply = "world: its name",
     .reply_type = "tick: number; world: string",
     .example = "{'cmd':'use','world':'main'}", .flags = CHOOSES_WORLD | FOR_WATCHERS, .run = run_use},

    {.name = "configure", .summary = "Changes a world's settings, and wakes its bodies.",
     .reply = "settings: all of them", .example = "{'cmd':'configure','gravity':[0,-1.62]}",
     .reply_type = "settings?: Settings",
     .flags = WRITES | TAKES_AT_TICK | FOR_ADMINS, .args_size = sizeof(world_settings), .check = check_configure,
     .run = run_configure,
     FIELDS({GROUP(settings_fields, 0)}, {"capacity", 0, FIELD_REFUSED, .doc = "only create can fix it"})},

    {.name = "wake", .summary = "Wakes every body.", .example = "{'cmd':'wake'}", .flags = WRITES | FOR_ADMINS,
     .run = run_wake},

    {.name = "destroy", .summary = "Destroys a world other than main.", .example = "{'cmd':'destroy','world':'moon'}",
     .flags = NEEDS_WORLD | ENDS_STEP, .run = run_destroy},
    {0},
};
// clang-format on
