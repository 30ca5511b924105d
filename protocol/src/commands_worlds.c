// Making, choosing, configuring and destroying worlds.
#include "command.h"
#include "hub.h"
#include "scenes.h"
#include "session.h"
#include "things.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// ---- Settings

static bool check_settings(call *self, const world_settings *given) {
    const orr_bounds *bounds = &given->physics.bounds;
    if (bounds->enabled && !(bounds->min.x < bounds->max.x && bounds->min.y < bounds->max.y)) {
        return FAIL(self->why, BAD_VALUE, "bounds", "bounds must have their min below and to the left of their max");
    }
    return given->history == 0 ||
           FAIL(self->why, BAD_VALUE, "history", "history is not available in this version; leave it at 0");
}

// Lays the settings that the call gives over those that the world has.
static bool apply_settings(call *self, world *home) {
    world_settings settings = world_settings_of(home);
    if (!fields_overlay(&self->reader, settings_fields, self->json, &settings)) return false;
    world_set_paused(home, settings.paused);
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

typedef enum if_exists { REFUSE_EXISTING, USE_EXISTING, REPLACE_EXISTING } if_exists;

typedef struct create_args {
    const char *scene;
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

static bool fix_capacity(call *self, world *home, const world_capacity *wanted) {
    const cJSON *given = json_given(self->json, "capacity");
    if (wanted->bodies > home->capacity.bodies || wanted->links > home->capacity.links) {
        return FAIL(self->why, LIMIT, "capacity", "a world may hold %" PRIu64 " bodies and %" PRIu64 " links at most",
                    home->capacity.bodies, home->capacity.links);
    }
    home->capacity.fixed = true;
    if (json_given(given, "bodies")) home->capacity.bodies = wanted->bodies;
    if (json_given(given, "links")) home->capacity.links = wanted->links;
    return engine_agreed(home, orr_world_reserve(home->state.engine, world_reservation(home)), self->why);
}

// The settings that were given overrule the scene's.
static bool build(call *self, world *home) {
    const create_args *args = self->args;
    home->temporary = args->temporary;
    if (args->settings.capacity.fixed && !fix_capacity(self, home, &args->settings.capacity)) return false;
    if (args->scene && !scene_build(home, args->scene, self->why)) return false;
    return apply_settings(self, home) && (world_set_mark(home) || FAIL_FOR_MEMORY(self->why));
}

static world *create_world(call *self) {
    const char *name = self->envelope->world ? self->envelope->world : self->session->path_name;
    char made_up[WORLD_NAME_MAX + 1];
    while (!name[0] || (name == made_up && hub_find_world(self->hub, made_up))) {
        (void)snprintf(made_up, sizeof made_up, "world-%" PRIu64, ++self->hub->last_made_up_name);
        name = made_up;
    }
    world *built = world_create(self->hub, name);
    if (built ? build(self, built) : FAIL_FOR_MEMORY(self->why)) return built;
    world_free(built);
    return NULL;
}

static bool may_create(call *self) {
    const create_args *args = self->args;
    const world *existing = self->world;
    if (!existing) {
        return self->hub->worlds.count <= self->hub->limits.worlds ||
               FAIL(self->why, LIMIT, NULL, "there are %" PRIu64 " worlds besides main, the limit; destroy one first",
                    self->hub->limits.worlds);
    }
    if (args->if_exists == REFUSE_EXISTING) {
        return FAIL(self->why, EXISTS, "world", "world \"%s\" exists; give if_exists as \"use\" or \"replace\"",
                    existing->name);
    }
    return !args->temporary || strcmp(existing->name, MAIN_WORLD) != 0 ||
           FAIL(self->why, BAD_VALUE, "temporary", "main always exists, so it cannot be temporary");
}

static bool run_create(call *self) {
    world *home = self->world;
    const bool creates = !home || ((const create_args *)self->args)->if_exists != USE_EXISTING;
    if (creates) {
        world *built = may_create(self) ? create_world(self) : NULL;
        if (!built) return false;
        if (home) {
            world_replace(home, built);
        } else if (hub_add_world(built)) {
            home = built;
        } else {
            world_free(built);
            return FAIL_FOR_MEMORY(self->why);
        }
    }
    choose(self, home);
    json_bool(self->reply, "created", creates);
    return true;
}

static bool run_use(call *self) {
    if (!self->envelope->world) return FAIL(self->why, MISSING_FIELD, "world", "use needs the field \"world\"");
    return self->world ? choose(self, self->world) : call_refuse_no_world(self);
}

// ---- mark, reset and destroy

static bool run_mark(call *self) {
    return world_set_mark(self->world) || FAIL_FOR_MEMORY(self->why);
}

static bool run_reset(call *self) {
    if (!world_reset(self->world)) return FAIL_FOR_MEMORY(self->why);
    json_integer(self->reply, "tick", world_tick(self->world));
    json_integer(self->reply, "epoch", self->world->epoch);
    return true;
}

static bool run_destroy(call *self) {
    if (strcmp(self->world->name, MAIN_WORLD) == 0) {
        return FAIL(self->why, FORBIDDEN, "world", "main cannot be destroyed; reset or replace it instead");
    }
    hub_destroy_world(self->world);
    self->world = NULL;
    return true;
}

// clang-format off
const command world_commands[] = {
    {.name = "create", .reply = "world: its name; created: false if it was there and is used",
     .summary = "Makes a world, which becomes current. With no world, it takes the name in the URL, or makes one up.",
     .example = "{'cmd':'create','world':'moon','gravity':[0,-1.62],'bounds':{'min':[-8,0],'max':[8,9]}}",
     .reply_type = "tick: number; world: string; created: boolean",
     .flags = CHOOSES_WORLD, .args_size = sizeof(create_args), .check = check_create, .run = run_create,
     FIELDS({MEMBER(create_args, scene), FIELD_TEXT, .max = 64, .preset = "none",
             .doc = "The name of a built-in scene, as hello lists them. Settings given here overrule the scene's."},
            {GROUP(creation_fields, offsetof(create_args, settings))},
            {MEMBER(create_args, if_exists), FIELD_CHOICE, WORDS("error", "use", "replace"), .preset = "error",
             .doc = "A world that is replaced keeps its subscribers, and begins a new epoch."},
            {MEMBER(create_args, temporary), FIELD_BOOL, .preset = "false",
             .doc = "It goes when it is no connection's current world and has no subscriber."})},

    {.name = "use", .summary = "Makes a world this connection's current one.", .reply = "world: its name",
     .reply_type = "tick: number; world: string",
     .example = "{'cmd':'use','world':'main'}", .flags = CHOOSES_WORLD, .run = run_use},

    {.name = "configure", .summary = "Changes a world's settings, and wakes its bodies.",
     .reply = "settings: all of them", .example = "{'cmd':'configure','gravity':[0,-1.62]}",
     .reply_type = "settings?: Settings",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(world_settings), .check = check_configure,
     .run = run_configure,
     FIELDS({GROUP(settings_fields, 0)}, {"capacity", 0, FIELD_REFUSED, .doc = "only create can fix it"})},

    {.name = "wake", .summary = "Wakes every body.", .example = "{'cmd':'wake'}", .flags = WRITES, .run = run_wake},

    {.name = "mark", .summary = "Makes the present state the one that reset returns to.", .example = "{'cmd':'mark'}",
     .flags = NEEDS_WORLD, .run = run_mark},

    {.name = "reset", .summary = "Returns to the last mark, or to the world as it was created.",
     .reply_type = "epoch: number",
     .reply = "epoch: one higher", .example = "{'cmd':'reset'}", .flags = NEEDS_WORLD | WRITES_TICK, .run = run_reset},

    {.name = "destroy", .summary = "Destroys a world other than main.", .example = "{'cmd':'destroy','world':'moon'}",
     .flags = NEEDS_WORLD | ENDS_STEP, .run = run_destroy},
    {0},
};
// clang-format on
