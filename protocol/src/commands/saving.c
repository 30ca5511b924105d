// These commands keep a world's state, and go back to one.
#include "commands/acl.h"
#include "commands/scene_build.h"
#include "hub/hub.h"
#include "hub/settle.h"
#include "scene/scene.h"

static bool reply_with_epoch(proto_call *self) {
    proto_json_integer(self->reply, "tick", proto_world_tick(self->world));
    proto_json_integer(self->reply, "epoch", self->world->sim.epoch);
    return true;
}

// ---- mark and reset

static bool change_world(proto_call *self, bool (*make)(sim_world *world, const sim_origin *origin, sim_error *error)) {
    const sim_origin origin = proto_call_origin(self);
    hub_unlock(self->hub);
    const bool ok = make(&self->world->sim, &origin, self->error);
    hub_lock(self->hub);
    return ok;
}

static bool run_mark(proto_call *self) {
    return change_world(self, sim_mark);
}

static bool run_reset(proto_call *self) {
    return change_world(self, sim_reset) && reply_with_epoch(self);
}

// ---- save and load

typedef struct save_args {
    uint64_t tick;
    bool mark;
} save_args;

static bool check_save(proto_call *self) {
    const save_args *args = self->args;
    return sim_needs_at_most_one(GIVEN(self->values, args->tick), "tick", args->mark, "mark", self->error);
}

// Makes an empty world with the name and options of the call's. No client can reach it.
static proto_world *create_like(const proto_call *self) {
    proto_world *made = proto_world_create(self->hub, self->world->sim.name);
    if (!made) return NULL;
    made->sim.options = self->world->sim.options;
    made->temporary = self->world->temporary;
    return made;
}

static void write_scene(proto_call *self, const sim_world *world) {
    proto_json_integer(self->reply, "tick", sim_tick(world));
    proto_scene_write(self->reply, "scene", world, WITHOUT_OWNERS);
}

static bool save_earlier(proto_call *self) {
    const save_args *args = self->args;
    proto_world *earlier = create_like(self);
    if (!earlier) return FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    const bool ok = args->mark ? sim_restore(&earlier->sim, self->world->sim.mark) || FAIL_FOR_MEMORY(self->error)
                               : sim_history_recall(&self->world->history, args->tick, &earlier->sim, self->error);
    if (ok) write_scene(self, &earlier->sim);
    hub_lock(self->hub);
    proto_world_free(earlier);
    return ok;
}

static bool run_save(proto_call *self) {
    const save_args *args = self->args;
    if (args->mark || GIVEN(self->values, args->tick)) return save_earlier(self);
    hub_unlock(self->hub);
    write_scene(self, &self->world->sim);
    hub_lock(self->hub);
    return true;
}

typedef struct load_args {
    const cJSON *scene;
    bool keep_mark;
} load_args;

static bool load_into(proto_call *self, proto_world *built) {
    const proto_world *world = self->world;
    const load_args *args = self->args;
    if (!proto_scene_build(built, args->scene, self->error)) return false;
    built->sim.options.paused = world->sim.options.paused;
    built->sim.options.capacity = world->sim.options.capacity;
    if (!args->keep_mark) return sim_mark(&built->sim, &(sim_origin){0}, self->error);
    built->sim.mark = sim_image_share(world->sim.mark);
    return true;
}

// Has `make` fill a world like the call's, with the hub unlocked. That world then takes its place.
static bool replace_by(proto_call *self, bool (*make)(proto_call *self, proto_world *built), bool rewound) {
    proto_world *built = create_like(self);
    if (!built) return FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    const bool made = make(self, built);
    hub_lock(self->hub);
    const bool ok = made && proto_world_replace(self->world, built, rewound, self->error);
    proto_world_free(built);
    return ok && reply_with_epoch(self);
}

static bool run_load(proto_call *self) {
    if (!replace_by(self, load_into, false)) return false;
    proto_call_write_exactness(self);
    return true;
}

// ---- rewind

typedef struct rewind_args {
    uint64_t tick;
    const cJSON *if_accepted;
} rewind_args;

static bool rewind_into(proto_call *self, proto_world *past) {
    const rewind_args *args = self->args;
    return sim_history_recall(&self->world->history, args->tick, &past->sim, self->error) &&
           (!args->if_accepted || proto_command_try(past, self->actor, args->if_accepted, self->error));
}

static bool run_rewind(proto_call *self) {
    return replace_by(self, rewind_into, true);
}

// ---- fork

typedef struct fork_args {
    const char *as;
} fork_args;

static bool run_fork(proto_call *self) {
    const char *as = ((const fork_args *)self->args)->as;
    if (!proto_acl_check_world(self->session, as, "as", self->error)) return false;
    if (as && proto_hub_find_world(self->hub, as)) {
        return FAIL(self->error, EXISTS, "as", "world \"%s\" exists; destroy it, or fork as another name", as);
    }
    if (!proto_hub_check_world_limit(self->hub, self->error)) return false;
    proto_world *copy = proto_hub_reserve_world(self->hub, as);
    if (!copy) return FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    const bool forked = sim_fork(&copy->sim, &self->world->sim);
    hub_lock(self->hub);
    const bool ok = forked ? proto_hub_register_world(copy, self->error) : FAIL_FOR_MEMORY(self->error);
    if (ok) proto_json_text(self->reply, "world", copy->sim.name);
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
     .example = "{'cmd':'save'}", .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(save_args),
     .check = check_save, .run = run_save,
     FIELDS({MEMBER(save_args, tick), FIELD_COUNT, .default_text = "now",
             .doc = "Gives the state that a rewind to this tick would, and leaves the world as it is."},
            {MEMBER(save_args, mark), FIELD_BOOL, .default_text = "false",
             .doc = "Or gives the state that reset returns to."})},

    {.name = "load", .summary = "Replaces all that is in a world by a scene, and marks it there.",
     .reply = "epoch: one higher; inexact: why a saved scene will not go on bit for bit, if it will not",
     .reply_type = "epoch: number; inexact?: string",
     .example = "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'bodies':[{'pos':[0,5]}]}}",
     .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(load_args), .run = run_load,
     FIELDS({MEMBER(load_args, scene), FIELD_ANY, FIELD_REQUIRED,
             .doc = "What save gave, a built-in scene's name, or a list of commands."},
            {MEMBER(load_args, keep_mark), FIELD_BOOL, .default_text = "false",
             .doc = "Leaves the state that reset returns to as it is."})},

    {.name = "fork", .summary = "Makes a paused copy of a world, marked where it starts. The current world stays.",
     .reply = "world: the copy's name", .reply_type = "world: string", .example = "{'cmd':'fork','as':'what-if'}",
     .flags = NEEDS_WORLD, .args_size = sizeof(fork_args), .run = run_fork,
     FIELDS({MEMBER(fork_args, as), FIELD_WORLD, .default_text = "made up", .doc = "The copy's name."})},

    {.name = "rewind", .summary = "Takes a world back to how it reached an earlier tick, and forgets what came after.",
     .reply = "epoch: one higher", .reply_type = "epoch: number", .example = "{'cmd':'rewind','tick':0}",
     .flags = NEEDS_WORLD | WRITES_TICK, .args_size = sizeof(rewind_args), .run = run_rewind,
     FIELDS({MEMBER(rewind_args, tick), FIELD_COUNT, FIELD_REQUIRED,
             .doc = "A tick within the last history seconds."},
            {MEMBER(rewind_args, if_accepted), FIELD_ANY, .default_text = "none",
             .doc = "A command that is tried at that tick, to no effect. If it is refused, so is the rewind."})},
    {0},
};
// clang-format on
