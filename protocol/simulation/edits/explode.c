// The edit `explode` pushes all the bodies round a point.
#include "simulation/edits/handlers.h"

#include <stdlib.h>

static void prepare_explode(void *args) {
    ((orr_explosion *)args)->mask = UINT32_MAX;
}

// A player may not push by a blast what it may not push by name. A blast that was accepted is not judged again, since
// under other physics the bodies may be elsewhere.
static bool may_push_all_in_range(sim_world *world, const orr_explosion *blast, sim_error *error) {
    const sim_origin *origin = &world->transaction.origin;
    if (origin->actor.player == 0 || origin->replayed) return true;
    const orr_query range = {.kind = ORR_QUERY_CIRCLE, .mask = blast->mask, .pos = blast->pos, .radius = blast->radius};
    sim_id_array found = {0};
    bool ok = sim_query(world, &range, &found, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        const orr_body_def body = sim_body_spec_of(world, found.items[i]).def;
        const bool can_be_pushed = body.type == ORR_DYNAMIC && (!body.sensor || body.shape == ORR_COMPOUND);
        ok = !can_be_pushed || sim_may_act_on(world, origin->actor, BODY, found.items[i], "radius", error);
    }
    free(found.items);
    return ok;
}

static bool apply_explode(sim_world *world, sim_values values, sim_error *error) {
    const orr_explosion *blast = values.data;
    if (!may_push_all_in_range(world, blast, error)) return false;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_explode(world->state.engine, blast, NULL));
    return sim_engine_edited(world, status, error);
}

// clang-format off
static const sim_field explode_fields[] = {
    {MEMBER(orr_explosion, pos), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The centre of the blast."},
    {MEMBER(orr_explosion, radius), FIELD_FLOAT, FIELD_REQUIRED, .min = ORR_SIZE_MIN, .max = ORR_COORD_MAX, .unit = "m",
     .doc = "The push fades to 0 at this distance."},
    {MEMBER(orr_explosion, impulse), FIELD_FLOAT, FIELD_REQUIRED, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX,
     .unit = "N s/m", .doc = "For each metre of outline that faces the blast. A negative one pulls."},
    {MEMBER(orr_explosion, mask), FIELD_BITS, .default_text = "all", .doc = "Only shapes with a category in it."},
    {0},
};
// clang-format on

const sim_edit_type sim_explode = {"explode", explode_fields, sizeof(orr_explosion), .prepare = prepare_explode,
                                   .apply = apply_explode};
