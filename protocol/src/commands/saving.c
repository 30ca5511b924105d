// Keeping a world's state, and going back to one.
#include "auth/acl.h"
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/orphans.h"
#include "scene/scene.h"
#include "simulation/edits/handlers.h"

static bool reply_with_epoch(proto_call *self) {
    proto_json_integer(self->reply, "tick", proto_world_tick(self->world));
    proto_json_integer(self->reply, "epoch", self->world->epoch);
    return true;
}

// ---- mark and reset

static bool run_mark(proto_call *self) {
    proto_world *world = self->world;
    hub_unlock(self->hub);
    sim_image *mark = sim_image_take(&world->state, &self->hub->memory);
    hub_lock(self->hub);
    const bool ok = mark ? proto_log_command(world, proto_call_actor(self), self->text, NULL, self->error)
                         : FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    sim_image_release(ok ? world->mark : mark, &self->hub->memory);
    hub_lock(self->hub);
    if (ok) world->mark = mark;
    return ok;
}

static bool run_reset(proto_call *self) {
    proto_world *world = self->world;
    sim_budget *memory = &self->hub->memory;
    const orr_world_def def = proto_world_engine_def(world);
    sim_state state;
    proto_log_hash(world);
    hub_unlock(self->hub);
    const bool restored =
        sim_image_restore(world->mark, &def, memory, &state) && proto_orphans_release_all_grabs(&state, memory);
    hub_lock(self->hub);
    if (restored ? !proto_log_command(world, proto_call_actor(self), self->text, NULL, self->error)
                 : !FAIL_FOR_MEMORY(self->error)) {
        sim_state_free(&state, memory);
        return false;
    }
    proto_world_begin_epoch(world, state);
    sim_history_clear(world);
    return reply_with_epoch(self);
}

// ---- save and load

static bool run_save(proto_call *self) {
    hub_unlock(self->hub);
    proto_scene_write(self->reply, "scene", self->world, WITHOUT_OWNERS);
    hub_lock(self->hub);
    return true;
}

typedef struct load_args {
    const cJSON *scene;
} load_args;

static bool load_into(proto_call *self, proto_world *built) {
    const proto_world *world = self->world;
    if (!proto_scene_build(built, ((const load_args *)self->args)->scene, self->error)) return false;
    built->paused = world->paused;
    built->capacity = world->capacity;
    return proto_world_set_mark(built) || FAIL_FOR_MEMORY(self->error);
}

// Has `make` fill a world like the call's, with the hub unlocked. That world then takes its place.
static bool replace_by(proto_call *self, bool (*make)(proto_call *self, proto_world *built)) {
    proto_world *built = proto_world_create(self->hub, self->world->name);
    if (!built) return FAIL_FOR_MEMORY(self->error);
    proto_world_copy_options(built, self->world);
    hub_unlock(self->hub);
    const bool made = make(self, built);
    hub_lock(self->hub);
    const bool ok = made && proto_world_replace(self->world, built, self->error);
    proto_world_free(built);
    return ok && reply_with_epoch(self);
}

static bool run_load(proto_call *self) {
    if (!replace_by(self, load_into)) return false;
    sim_history_clear(self->world);
    proto_call_write_exactness(self);
    return true;
}

// ---- rewind

typedef struct rewind_args {
    uint64_t tick;
} rewind_args;

static bool rewind_into(proto_call *self, proto_world *past) {
    proto_world *world = self->world;
    if (!sim_history_recall(world, ((const rewind_args *)self->args)->tick, past, self->error)) return false;
    if (!proto_orphans_release_all_grabs(&past->state, &self->hub->memory)) return FAIL_FOR_MEMORY(self->error);
    past->paused = world->paused;
    past->history.seconds = world->history.seconds;
    past->mark = sim_image_share(world->mark);
    return true;
}

static bool run_rewind(proto_call *self) {
    if (!replace_by(self, rewind_into)) return false;
    sim_history_cut(self->world);
    return true;
}

// ---- fork

typedef struct fork_args {
    const char *as;
} fork_args;

// The copy's grabs and temporary bodies belong to nobody.
static bool fill_fork(proto_world *copy, const proto_world *original) {
    proto_hub *hub = copy->hub;
    proto_world_copy_options(copy, original);
    copy->paused = true;
    copy->temporary = false;
    hub_unlock(hub);
    copy->mark = sim_image_take(&original->state, &hub->memory);
    const bool ok =
        copy->mark && sim_metadata_disown(&copy->mark->metadata, &hub->memory) && proto_world_restore(copy, copy->mark);
    hub_lock(hub);
    return ok;
}

static bool run_fork(proto_call *self) {
    const char *as = ((const fork_args *)self->args)->as;
    if (!proto_acl_check_world(self->session, as, "as", self->error)) return false;
    if (as && proto_hub_find_world(self->hub, as)) {
        return FAIL(self->error, EXISTS, "as", "world \"%s\" exists; destroy it, or fork as another name", as);
    }
    if (!proto_hub_has_room(self->hub, self->error)) return false;
    proto_world *copy = proto_hub_reserve_world(self->hub, as);
    if (!copy) return FAIL_FOR_MEMORY(self->error);
    const bool ok =
        fill_fork(copy, self->world) ? proto_hub_register_world(copy, self->error) : FAIL_FOR_MEMORY(self->error);
    if (ok) proto_json_text(self->reply, "world", copy->name);
    proto_world_settle(copy);
    return ok;
}

// clang-format off
const proto_command proto_saving_commands[] = {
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
     FIELDS({MEMBER(fork_args, as), FIELD_WORLD, .default_text = "made up", .doc = "The copy's name."})},

    {.name = "rewind", .summary = "Takes a world back to how it reached an earlier tick, and forgets what came after.",
     .reply = "epoch: one higher", .reply_type = "epoch: number", .example = "{'cmd':'rewind','tick':0}",
     .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(rewind_args), .run = run_rewind,
     FIELDS({MEMBER(rewind_args, tick), FIELD_COUNT, FIELD_REQUIRED,
             .doc = "A tick within the last history seconds."})},
    {0},
};
// clang-format on
