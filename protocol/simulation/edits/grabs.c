// These edits move bodies by hand: they grab bodies, and steer kinematic ones.
#include "simulation/edits/handlers.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- grab

static void prepare_grab(void *args) {
    ((sim_grab_args *)args)->def = orr_grab_def_default();
}

static bool check_grab(sim_values values, sim_error *error) {
    const sim_grab_args *args = values.data;
    if (!GIVEN(values, args->body) && !GIVEN(values, args->at)) {
        return FAIL(error, MISSING_FIELD, "body", "grab needs the field \"body\", or a point in \"at\"");
    }
    return sim_needs_at_most_one(GIVEN(values, args->at), "at", GIVEN(values, args->def.local), "local", error);
}

static void count_grab(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    (void)values;
    counts[GRAB] = 1;
}

// It takes the newest dynamic body at the point, but prefers one that is not locked, and then one that is solid.
static bool find_body_under(sim_world *world, sim_values values, sim_error *error) {
    sim_grab_args *args = values.data;
    const orr_query query = {.kind = ORR_QUERY_CIRCLE, .mask = UINT32_MAX, .pos = args->at};
    sim_id_array under = {0};
    const bool searched = sim_query(world, &query, &under, error);
    int best_rank = -1;
    for (size_t i = 0; i < under.count; i++) {
        const sim_body_spec spec = sim_body_spec_of(world, under.items[i]);
        const int rank = 2 * !spec.metadata.locked + !spec.def.sensor;
        if (spec.def.type != ORR_DYNAMIC || rank < best_rank) continue;
        best_rank = rank;
        sim_resolve_id(values, &args->body, spec.id);
    }
    free(under.items);
    return searched && (best_rank >= 0 || FAIL(error, NOT_FOUND, "at", "there is no dynamic body at that point"));
}

static bool aim_grab(sim_world *world, sim_values values, orr_grab_def *def, sim_error *error) {
    sim_grab_args *args = values.data;
    if (args->body.id == 0 && !find_body_under(world, values, error)) return false;
    *def = args->def;
    def->body = args->body.id;
    if (sim_metadata_of(&world->state.metadata, BODY, def->body).locked) {
        return FAIL(error, FORBIDDEN, "body", "body %" PRIu64 " is locked, so it cannot be grabbed", def->body);
    }
    orr_pos at = args->at;
    const orr_status status = GIVEN(values, args->at)
                                  ? orr_body_to_local(world->state.engine, def->body, at, &def->local)
                                  : orr_body_to_world(world->state.engine, def->body, def->local, &at);
    if (!GIVEN(values, args->def.local)) def->local = sim_resolve_vec2(values, &args->def.local, def->local);
    if (!GIVEN(values, args->def.to)) def->to = sim_resolve_pos(values, &args->def.to, at);
    return sim_engine_agreed(world, status, error);
}

static bool apply_grab(sim_world *world, sim_values values, sim_error *error) {
    const sim_actor actor = world->transaction.origin.actor;
    orr_grab_def def;
    if (!aim_grab(world, values, &def, error) || !sim_check_capacity(world, GRAB, 1, error) ||
        !sim_may_act_on(world, actor, BODY, def.body, "at", error)) {
        return false;
    }
    orr_grab_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_grab_add(world->state.engine, &def, &id));
    return sim_engine_edited(world, status, error) &&
           sim_note_added(world, GRAB, id, &(sim_metadata){.owner = actor.client}, 0, error);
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

static bool default_to_latest_grab(sim_world *world, sim_values values, sim_ref *grab, sim_error *error) {
    if (grab->id != 0) return true;
    const uint64_t client = world->transaction.origin.actor.client;
    if (!sim_owners_refresh(&world->owners, &world->state.metadata)) return FAIL_FOR_MEMORY(error);
    sim_resolve_id(values, grab,
                   client != 0 ? sim_owners_latest_grab(&world->owners, &world->state.metadata, client)
                               : latest_unowned_grab(&world->state));
    return grab->id != 0 || FAIL(error, NOT_FOUND, "grab", "this connection holds no grab here; grab a body first");
}

typedef struct move_args {
    sim_ref grab, body;
    orr_pos to;
    int ticks;
} move_args;

static void prepare_move(void *args) {
    ((move_args *)args)->ticks = 1;
}

static bool check_move(sim_values values, sim_error *error) {
    const move_args *args = values.data;
    if (!sim_needs_at_most_one(GIVEN(values, args->grab), "grab", GIVEN(values, args->body), "body", error))
        return false;
    return GIVEN(values, args->body) || !GIVEN(values, args->ticks) ||
           FAIL(error, BAD_VALUE, "ticks", "ticks is for moving a kinematic body; a grab's target moves at once");
}

static bool move_body(sim_world *world, const move_args *args, sim_error *error) {
    orr_world *engine = world->state.engine;
    orr_body_def def = sim_body_spec_of(world, args->body.id).def;
    if (def.type != ORR_KINEMATIC) {
        return FAIL(error, BAD_VALUE, "body", "body %" PRIu64 " is not kinematic; grab it, or set its pos or type",
                    args->body.id);
    }
    def.goal = args->to;
    def.goal_ticks = (uint32_t)args->ticks;
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_body_set(engine, args->body.id, &def));
    return sim_engine_edited(world, status, error);
}

static bool apply_move(sim_world *world, sim_values values, sim_error *error) {
    move_args *args = values.data;
    if (args->body.id != 0) return move_body(world, args, error);
    if (!default_to_latest_grab(world, values, &args->grab, error)) return false;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_grab_move(world->state.engine, args->grab.id, args->to));
    NOTIFY(entity_changed, world, GRAB, args->grab.id, CHANGE_PROPERTIES);
    return sim_engine_edited(world, status, error);
}

static bool apply_release(sim_world *world, sim_values values, sim_error *error) {
    sim_release_args *args = values.data;
    return default_to_latest_grab(world, values, &args->grab, error) &&
           sim_release_grab(world, args->grab.id, GIVEN(values, args->vel) ? &args->vel : NULL, error);
}

#define GRAB_DEF(member) .name = #member, .offset = offsetof(sim_grab_args, def.member)

// clang-format off
static const sim_field grab_fields[] = {
    {MEMBER(sim_grab_args, body), FIELD_BODY, .default_text = "the dynamic body under at",
     .doc = "The body's id or name."},
    {MEMBER(sim_grab_args, at), FIELD_POS, .unit = "m", .doc = "The world point to take hold at."},
    {GRAB_DEF(local), FIELD_VEC2, .max = ORR_REACH_MAX, .unit = "m", .default_text = "[0,0]",
     .doc = "Or that point in the body's own frame."},
    {GRAB_DEF(to), FIELD_POS, .unit = "m", .default_text = "where the point is", .doc = "Where the point is held."},
    {GRAB_DEF(frequency), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_FREQUENCY_MAX, .unit = "Hz",
     .default_text = "8",
     .doc = "How stiff the hold is. It is critically damped."},
    {GRAB_DEF(max_force), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FORCE_MAX, .unit = "N",
     .default_text = "its mass times 1,000 m/s2", .doc = "The hardest that it pulls."},
    {0},
};

static const sim_field move_fields[] = {
    {MEMBER(move_args, grab), FIELD_GRAB, .default_text = "this connection's latest", .doc = "The grab's id."},
    {MEMBER(move_args, body), FIELD_BODY, .doc = "Or a kinematic body, which carries and hits things."},
    {MEMBER(move_args, to), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The world point to go to."},
    {MEMBER(move_args, ticks), FIELD_INT, .min = 1, .max = 1e9, .default_text = "1",
     .doc = "How long the body takes."},
    {0},
};

static const sim_field release_fields[] = {
    {MEMBER(sim_release_args, grab), FIELD_GRAB, .default_text = "this connection's latest", .doc = "The grab's id."},
    {MEMBER(sim_release_args, vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s",
     .default_text = "the body's own", .doc = "The body leaves with this: a throw."},
    {0},
};
// clang-format on

const sim_edit_type sim_grab = {"grab",
                                grab_fields,
                                sizeof(sim_grab_args),
                                .prepare = prepare_grab,
                                .check = check_grab,
                                .creates = count_grab,
                                .apply = apply_grab};
const sim_edit_type sim_move = {
    "move", move_fields, sizeof(move_args), .prepare = prepare_move, .check = check_move, .apply = apply_move};
const sim_edit_type sim_release = {"release", release_fields, sizeof(sim_release_args), .apply = apply_release};
