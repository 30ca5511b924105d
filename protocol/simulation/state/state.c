#include "simulation/state/state.h"

uint64_t sim_tick(const sim_world *world) {
    return orr_world_progress(world->state.engine).tick;
}

uint64_t sim_last_id(const sim_world *world, sim_entity_kind kind) {
    orr_progress progress = orr_world_progress(world->state.engine);
    return *sim_last_id_of(&progress, kind);
}

bool sim_has(const sim_world *world, sim_entity_kind kind, uint64_t id) {
    orr_body_def body;
    orr_link_def link;
    orr_grab_def grab;
    if (kind == BODY) return orr_body_get(world->state.engine, id, &body, NULL) == ORR_OK;
    if (kind == LINK) return orr_link_get(world->state.engine, id, &link, NULL, NULL) == ORR_OK;
    return orr_grab_get(world->state.engine, id, &grab) == ORR_OK;
}

bool sim_has_game(const sim_world *world) {
    return world->state.players.list.count > 0 || world->state.rules.source;
}

// A count that was left at the host's limit does not reserve memory.
orr_world_def sim_engine_def(const sim_world *world) {
    const sim_config *config = world->config;
    const sim_capacity *capacity = &world->options.capacity;
    orr_world_def def = orr_world_def_default();
    def.allocator = (orr_allocator){sim_budget_allocate, sim_budget_release, config->memory};
    def.kernel = config->kernel;
    if (capacity->fixed && capacity->bodies < config->bodies) def.capacity.bodies = (uint32_t)capacity->bodies;
    if (capacity->fixed && capacity->links < config->links) def.capacity.links = (uint32_t)capacity->links;
    return def;
}

bool sim_engine_agreed(const sim_world *world, orr_status status, sim_error *error) {
    if (status == ORR_OK) return true;
    if (status == ORR_NO_MEMORY) return FAIL_FOR_MEMORY(error);
    if (status != ORR_BAD_VALUE) {
        return FAIL(error, status == ORR_NOT_FOUND ? NOT_FOUND : CONFLICT, NULL, "%s", orr_status_text(status));
    }
    const orr_refusal refusal = orr_world_refusal(world->state.engine);
    sim_error_set(error, BAD_VALUE, refusal.field, "%s %s", refusal.field, refusal.reason);
    if (refusal.shape != ORR_NO_SHAPE) sim_error_place(error, "shapes", (size_t)refusal.shape);
    return false;
}

bool sim_approve(sim_world *world, sim_change change, const sim_origin *origin, sim_error *error) {
    bool approved;
    CONSULT(approved, approve, world, change, origin, error);
    return approved;
}
