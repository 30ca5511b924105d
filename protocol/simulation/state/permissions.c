// Decides which entities a player may act on. Anyone who is not a player may act on all.
#include "simulation/state/state.h"

#include <inttypes.h>

static bool may_act_on_body(const sim_world *world, sim_actor actor, orr_body_id id, const char *field,
                            sim_error *error) {
    const sim_metadata body = sim_metadata_of(&world->state.metadata, BODY, id);
    if (body.player == actor.player || (body.player == 0 && !body.locked)) return true;
    return FAIL(error, FORBIDDEN, field, "body %" PRIu64 " %s; a player acts on its own bodies, and on free ones", id,
                body.player != 0 ? "belongs to another player" : "is locked");
}

// Whoever may act on both ends of a link may act on the link. The ends of a gear are links.
static bool may_act_on_link(const sim_world *world, sim_actor actor, orr_link_id id, const char *field,
                            sim_error *error) {
    orr_link_def link;
    orr_link_get(world->state.engine, id, &link, NULL, NULL);
    if (link.kind == ORR_GEAR) {
        return may_act_on_link(world, actor, link.link_a, field, error) &&
               may_act_on_link(world, actor, link.link_b, field, error);
    }
    return may_act_on_body(world, actor, link.a, field, error) && may_act_on_body(world, actor, link.b, field, error);
}

static bool may_act_on_grab(const sim_world *world, sim_actor actor, orr_grab_id id, const char *field,
                            sim_error *error) {
    const uint64_t owner = sim_metadata_of(&world->state.metadata, GRAB, id).owner;
    if (owner != 0) {
        return owner == actor.client || FAIL(error, FORBIDDEN, field, "grab %" PRIu64 " is another connection's", id);
    }
    orr_grab_def grab;
    orr_grab_get(world->state.engine, id, &grab);
    return may_act_on_body(world, actor, grab.body, field, error);
}

bool sim_may_act_on(const sim_world *world, sim_actor actor, sim_entity_kind kind, uint64_t id, const char *field,
                    sim_error *error) {
    if (actor.player == 0) return true;
    if (kind == BODY) return may_act_on_body(world, actor, id, field, error);
    return (kind == LINK ? may_act_on_link : may_act_on_grab)(world, actor, id, field, error);
}

// The first release allowed this, so its logs may hold such a command.
bool sim_may_lock(const sim_world *world, orr_body_id id, sim_error *error) {
    const sim_origin *origin = &world->transaction.origin;
    const uint64_t player = origin->actor.player;
    if (player == 0 || origin->replayed || sim_metadata_of(&world->state.metadata, BODY, id).player == player)
        return true;
    return FAIL(error, FORBIDDEN, "locked", "body %" PRIu64 " is nobody's; a player locks only its own bodies", id);
}
