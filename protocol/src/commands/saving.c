// Keeping a world's state, and going back to one.
#include "auth/acl.h"
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/orphans.h"
#include "scene/scene.h"
#include "simulation/edits/handlers.h"

static bool reply_with_epoch(call *self) {
    json_integer(self->reply, "tick", world_tick(self->world));
    json_integer(self->reply, "epoch", self->world->epoch);
    return true;
}

// ---- mark and reset

static bool run_mark(call *self) {
    world *home = self->world;
    hub_unlock(self->hub);
    image *mark = image_take(&home->state, &self->hub->memory);
    hub_lock(self->hub);
    const bool ok =
        mark ? chronicle_command(home, call_sender(self), self->text, NULL, self->why) : FAIL_FOR_MEMORY(self->why);
    hub_unlock(self->hub);
    image_release(ok ? home->mark : mark, &self->hub->memory);
    hub_lock(self->hub);
    if (ok) home->mark = mark;
    return ok;
}

static bool run_reset(call *self) {
    world *home = self->world;
    budget *memory = &self->hub->memory;
    const orr_world_def def = world_engine_def(home);
    world_state state;
    chronicle_hash(home);
    hub_unlock(self->hub);
    const bool restored = image_restore(home->mark, &def, memory, &state) && orphans_release_all_grabs(&state, memory);
    hub_lock(self->hub);
    if (restored ? !chronicle_command(home, call_sender(self), self->text, NULL, self->why)
                 : !FAIL_FOR_MEMORY(self->why)) {
        state_free(&state, memory);
        return false;
    }
    world_begin_epoch(home, state);
    history_clear(home);
    return reply_with_epoch(self);
}

// ---- save and load

static bool run_save(call *self) {
    hub_unlock(self->hub);
    scene_write(self->reply, "scene", self->world, WITHOUT_OWNERS);
    hub_lock(self->hub);
    return true;
}

typedef struct load_args {
    const cJSON *scene;
} load_args;

static bool load_into(call *self, world *built) {
    const world *home = self->world;
    if (!scene_build(built, ((const load_args *)self->args)->scene, self->why)) return false;
    built->paused = home->paused;
    built->capacity = home->capacity;
    return world_set_mark(built) || FAIL_FOR_MEMORY(self->why);
}

// Has `make` fill a world like the call's, with the hub unlocked. That world then takes its place.
static bool replace_by(call *self, bool (*make)(call *self, world *built)) {
    world *built = world_create(self->hub, self->world->name);
    if (!built) return FAIL_FOR_MEMORY(self->why);
    world_copy_options(built, self->world);
    hub_unlock(self->hub);
    const bool made = make(self, built);
    hub_lock(self->hub);
    const bool ok = made && world_replace(self->world, built, self->why);
    world_free(built);
    return ok && reply_with_epoch(self);
}

static bool run_load(call *self) {
    if (!replace_by(self, load_into)) return false;
    history_clear(self->world);
    call_write_exactness(self);
    return true;
}

// ---- rewind

typedef struct rewind_args {
    uint64_t tick;
} rewind_args;

static bool rewind_into(call *self, world *past) {
    world *home = self->world;
    if (!history_recall(home, ((const rewind_args *)self->args)->tick, past, self->why)) return false;
    if (!orphans_release_all_grabs(&past->state, &self->hub->memory)) return FAIL_FOR_MEMORY(self->why);
    past->paused = home->paused;
    past->history.seconds = home->history.seconds;
    past->mark = image_share(home->mark);
    return true;
}

static bool run_rewind(call *self) {
    if (!replace_by(self, rewind_into)) return false;
    history_cut(self->world);
    return true;
}

// ---- fork

typedef struct fork_args {
    const char *as;
} fork_args;

// The copy's grabs and temporary bodies belong to nobody.
static bool fill_fork(world *copy, const world *original) {
    proto_hub *hub = copy->hub;
    world_copy_options(copy, original);
    copy->paused = true;
    copy->temporary = false;
    hub_unlock(hub);
    copy->mark = image_take(&original->state, &hub->memory);
    const bool ok = copy->mark && labels_disown(&copy->mark->labels, &hub->memory) && world_restore(copy, copy->mark);
    hub_lock(hub);
    return ok;
}

static bool run_fork(call *self) {
    const char *as = ((const fork_args *)self->args)->as;
    if (!rights_to_world(self->session, as, "as", self->why)) return false;
    if (as && hub_find_world(self->hub, as)) {
        return FAIL(self->why, EXISTS, "as", "world \"%s\" exists; destroy it, or fork as another name", as);
    }
    if (!hub_has_room(self->hub, self->why)) return false;
    world *copy = hub_reserve_world(self->hub, as);
    if (!copy) return FAIL_FOR_MEMORY(self->why);
    const bool ok = fill_fork(copy, self->world) ? hub_list_world(copy, self->why) : FAIL_FOR_MEMORY(self->why);
    if (ok) json_text(self->reply, "world", copy->name);
    world_settle(copy);
    return ok;
}

// clang-format off
const command saving_commands[] = {
    {.name = "mark", .summary = "Makes the present state the one that reset returns to.", .example = "{'cmd':'mark'}",
     .flags = NEEDS_WORLD | REDONE, .run = run_mark},

    {.name = "reset", .summary = "Returns to the last mark or load, or to the world as it was created.",
     .reply = "epoch: one higher", .reply_type = "epoch: number", .example = "{'cmd':'reset'}",
     .flags = NEEDS_WORLD | WRITES_TICK | REDONE, .run = run_reset},

    {.name = "save", .summary = "Gives the world as a scene, from which it goes on bit for bit.",
     .reply = "scene: one object, for load or create", .reply_type = "scene: Record<string, unknown>",
     .example = "{'cmd':'save'}", .flags = NEEDS_WORLD, .run = run_save},

    {.name = "load", .summary = "Replaces all that is in a world by a scene, and marks it there.",
     .reply = "epoch: one higher; inexact: why a saved scene will not go on bit for bit, if it will not",
     .reply_type = "epoch: number; inexact?: string",
     .example = "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'bodies':[{'pos':[0,5]}]}}",
     .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(load_args), .run = run_load,
     FIELDS({MEMBER(load_args, scene), FIELD_ANY, FIELD_REQUIRED,
             .doc = "What save gave, a built-in scene's name, or a list of commands."})},

    {.name = "fork", .summary = "Makes a paused copy of a world, marked where it starts. The current world stays.",
     .reply = "world: the copy's name", .reply_type = "world: string", .example = "{'cmd':'fork','as':'what-if'}",
     .flags = NEEDS_WORLD, .args_size = sizeof(fork_args), .run = run_fork,
     FIELDS({MEMBER(fork_args, as), FIELD_WORLD, .preset = "made up", .doc = "The copy's name."})},

    {.name = "rewind", .summary = "Takes a world back to how it reached an earlier tick, and forgets what came after.",
     .reply = "epoch: one higher", .reply_type = "epoch: number", .example = "{'cmd':'rewind','tick':0}",
     .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(rewind_args), .run = run_rewind,
     FIELDS({MEMBER(rewind_args, tick), FIELD_COUNT, FIELD_REQUIRED,
             .doc = "A tick within the last history seconds."})},
    {0},
};
// clang-format on
