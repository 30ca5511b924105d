// Moving bodies by hand: grabs, and steering kinematic bodies.
#include "simulation/edits/handlers.h"

#include <float.h>
#include <inttypes.h>

// ---- grab

typedef struct grab_args {
    orr_grab_def def;
    orr_pos at;
} grab_args;

static void prepare_grab(void *args) {
    ((grab_args *)args)->def = orr_grab_def_default();
}

static bool check_grab(proto_call *self) {
    if (proto_call_has(self, "body") || proto_call_has(self, "at"))
        return proto_needs_at_most_one(self->json, "at", "local", self->error);
    return FAIL(self->error, MISSING_FIELD, "body", "grab needs the field \"body\", or a point in \"at\"");
}

// Of the dynamic bodies there, the newest; but one that can be grabbed, and then a solid one, comes first.
static bool find_body_under(proto_call *self, orr_pos point, orr_body_id *found) {
    const orr_query query = {.kind = ORR_QUERY_CIRCLE, .mask = UINT32_MAX, .pos = point};
    sim_body_list under;
    if (!proto_call_query(self, &query, &under)) return false;
    int best_rank = -1;
    for (size_t i = 0; i < under.count; i++) {
        const sim_body_spec spec = sim_body_spec_of(self->world, under.ids[i]);
        const int rank = 2 * !spec.metadata.locked + !spec.def.sensor;
        if (spec.def.type != ORR_DYNAMIC || rank < best_rank) continue;
        best_rank = rank;
        *found = spec.id;
    }
    if (best_rank >= 0) proto_notes_note_id(self->resolved, "body", *found);
    return best_rank >= 0 || FAIL(self->error, NOT_FOUND, "at", "there is no dynamic body at that point");
}

// What a new grab may take from how its body stands.
static const sim_field grab_pose_fields[] = {
    {MEMBER(orr_grab_def, local), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(orr_grab_def, to), .type = FIELD_POS},
    {0},
};

static void count_grabs(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    (void)self;
    counts[GRAB] = 1;
}

static bool aim_grab(proto_call *self, grab_args *args) {
    const proto_world *world = self->world;
    orr_grab_def *def = &args->def;
    const bool is_known = def->body != 0 || proto_notes_recall_id(self->resolved, "body", &def->body);
    if (!is_known && !find_body_under(self, args->at, &def->body)) return false;
    if (sim_metadata_of(&world->state.metadata, BODY, def->body).locked) {
        return FAIL(self->error, FORBIDDEN, "body", "body %" PRIu64 " is locked, so it cannot be grabbed", def->body);
    }
    const orr_status status = proto_call_has(self, "at")
                                  ? orr_body_to_local(world->state.engine, def->body, args->at, &def->local)
                                  : orr_body_to_world(world->state.engine, def->body, def->local, &args->at);
    if (!proto_call_has(self, "to")) def->to = args->at;
    if (!sim_engine_agreed(world, status, self->error)) return false;
    proto_notes_note(self->resolved, grab_pose_fields, def);
    return proto_notes_recall(&self->reader, grab_pose_fields, def, sizeof *def);
}

static bool run_grab(proto_call *self) {
    grab_args *args = self->args;
    proto_world *world = self->world;
    if (!aim_grab(self, args) || !proto_call_has_room(self, GRAB, 1)) return false;

    orr_grab_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_grab_add(world->state.engine, &args->def, &id));
    const sim_metadata owned = {.owner = self->client};
    if (!sim_edit_took(world, status, self->error) || !proto_call_added(self, GRAB, id, &owned, 0, "grab"))
        return false;
    proto_json_integer(self->reply, "body", args->def.body);
    return true;
}

// ---- move and release

// A scene has no client, and its grabs have no owner.
static orr_grab_id latest_unowned_grab(const sim_state *state) {
    orr_grab_id latest = 0;
    for (orr_grab_id id = 0; (id = orr_grab_next(state->engine, id)) != 0;) {
        if (sim_metadata_of(&state->metadata, GRAB, id).owner == 0) latest = id;
    }
    return latest;
}

// Leaves an id that was given as it is.
static bool default_to_latest_grab(proto_call *self, orr_grab_id *grab) {
    if (*grab != 0 || proto_notes_recall_id(self->resolved, "grab", grab)) return true;
    proto_world *world = self->world;
    if (!sim_owners_refresh(&world->owners, &world->state.metadata)) return FAIL_FOR_MEMORY(self->error);
    *grab = self->client != 0 ? sim_owners_latest_grab(&world->owners, &world->state.metadata, self->client)
                              : latest_unowned_grab(&world->state);
    proto_notes_note_id(self->resolved, "grab", *grab);
    return *grab != 0 || FAIL(self->error, NOT_FOUND, "grab", "this connection holds no grab here; grab a body first");
}

typedef struct move_args {
    orr_grab_id grab;
    orr_body_id body;
    orr_pos to;
    int ticks;
} move_args;

static void prepare_move(void *args) {
    ((move_args *)args)->ticks = 1;
}

static bool check_move(proto_call *self) {
    if (!proto_needs_at_most_one(self->json, "grab", "body", self->error)) return false;
    return proto_call_has(self, "body") || !proto_call_has(self, "ticks") ||
           FAIL(self->error, BAD_VALUE, "ticks", "ticks is for moving a kinematic body; a grab's target moves at once");
}

static bool move_body(proto_call *self, const move_args *args) {
    orr_world *engine = self->world->state.engine;
    orr_body_def def = sim_body_spec_of(self->world, args->body).def;
    if (def.type != ORR_KINEMATIC) {
        return FAIL(self->error, BAD_VALUE, "body",
                    "body %" PRIu64 " is not kinematic; grab it, or set its pos or type", args->body);
    }
    def.goal = args->to;
    def.goal_ticks = (uint32_t)args->ticks;
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_body_set(engine, args->body, &def));
    return sim_edit_took(self->world, status, self->error);
}

static bool run_move(proto_call *self) {
    move_args *args = self->args;
    if (args->body != 0) return move_body(self, args);
    if (!default_to_latest_grab(self, &args->grab)) return false;
    orr_world *engine = self->world->state.engine;
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_grab_move(engine, args->grab, args->to));
    proto_publisher_note(self->world, GRAB, args->grab, CHANGE_PROPERTIES);
    return sim_edit_took(self->world, status, self->error);
}

typedef struct release_args {
    orr_grab_id grab;
    orr_vec2 vel;
} release_args;

static bool run_release(proto_call *self) {
    release_args *args = self->args;
    return default_to_latest_grab(self, &args->grab) &&
           sim_edit_release(self->world, args->grab, proto_call_has(self, "vel") ? &args->vel : NULL, self->error);
}

#define GRAB_DEF(member) .name = #member, .offset = offsetof(grab_args, def.member)

// clang-format off
const proto_command proto_grab_commands[] = {
    {.name = "grab", .summary = "Takes hold of a dynamic body, until it is released or this connection closes.",
     .reply = "grab: its id; body: the one that is held", .example = "{'cmd':'grab','body':'ball','to':[2,4]}",
     .reply_type = "grab: number; body: number",
     .flags = WRITES, .args_size = sizeof(grab_args), .prepare = prepare_grab, .check = check_grab,
     .creates = count_grabs, .run = run_grab,
     FIELDS({GRAB_DEF(body), FIELD_BODY, .default_text = "the dynamic body under at", .doc = "The body's id or name."},
            {MEMBER(grab_args, at), FIELD_POS, .unit = "m", .doc = "The world point to take hold at."},
            {GRAB_DEF(local), FIELD_VEC2, .max = ORR_REACH_MAX, .unit = "m", .default_text = "[0,0]",
             .doc = "Or that point in the body's own frame."},
            {GRAB_DEF(to), FIELD_POS, .unit = "m", .default_text = "where the point is", .doc = "Where the point is held."},
            {GRAB_DEF(frequency), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_FREQUENCY_MAX, .unit = "Hz",
             .default_text = "8",
             .doc = "How stiff the hold is. It is critically damped."},
            {GRAB_DEF(max_force), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FORCE_MAX, .unit = "N",
             .default_text = "its mass times 1,000 m/s2", .doc = "The hardest that it pulls."})},

    {.name = "move", .summary = "Moves a grab's target, or sends a kinematic body somewhere, where it stops.",
     .example = "{'cmd':'move','to':[3,5]}",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(move_args), .prepare = prepare_move, .check = check_move,
     .run = run_move,
     FIELDS({MEMBER(move_args, grab), FIELD_GRAB, .default_text = "this connection's latest", .doc = "The grab's id."},
            {MEMBER(move_args, body), FIELD_BODY, .doc = "Or a kinematic body, which carries and hits things."},
            {MEMBER(move_args, to), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The world point to go to."},
            {MEMBER(move_args, ticks), FIELD_INT, .min = 1, .max = 1e9, .default_text = "1",
             .doc = "How long the body takes."})},

    {.name = "release", .summary = "Ends a grab.", .example = "{'cmd':'release','vel':[4,6]}",
     .flags = WRITES | TAKES_AT_TICK, .args_size = sizeof(release_args), .run = run_release,
     FIELDS({MEMBER(release_args, grab), FIELD_GRAB, .default_text = "this connection's latest", .doc = "The grab's id."},
            {MEMBER(release_args, vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s",
             .default_text = "the body's own", .doc = "The body leaves with this: a throw."})},
    {0},
};
// clang-format on
