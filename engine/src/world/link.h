/// Accessors for links.
#ifndef ORRERY_WORLD_LINK_H
#define ORRERY_WORLD_LINK_H

#include "core/sort.h"
#include "world/body.h"

/// Returns the index of the first link whose id is `id` or more.
static inline uint32_t orr_link_index(const orr_world *world, orr_link_id id) {
    return orr_search_ids(world->state.links.at, sizeof(orr_link), world->state.links.count, id);
}

/// Returns the link with this id, or NULL.
static inline orr_link *orr_find_link(const orr_world *world, orr_link_id id) {
    const uint32_t index = orr_link_index(world, id);
    if (index == world->state.links.count) return NULL;
    orr_link *link = &world->state.links.at[index];
    return link->id == id && !link->gone ? link : NULL;
}

/// Returns whether a link is solved in a rod chain: it is a rod or rope between two centres of mass.
static inline bool orr_is_chain_link(const orr_world *world, const orr_link *link) {
    if (link->def.kind > ORR_ROPE) return false;
    const orr_pos centre_a = orr_mass_data_of(world, link->a)->centre;
    const orr_pos centre_b = orr_mass_data_of(world, link->b)->centre;
    return vec_is_zero(link->def.at_a) && vec_is_zero(link->def.at_b) &&
           pos_dot(centre_a, centre_a) + pos_dot(centre_b, centre_b) == 0.0;
}

static inline bool orr_link_is_active(const orr_world *world, const orr_link *link) {
    const uint32_t idle = BODY_NON_DYNAMIC | ORR_BODY_ASLEEP;
    return !link->gone && !((world->state.flags[link->a] & idle) && (world->state.flags[link->b] & idle));
}

/// Returns a force as it is stored: in range, and never -0.
static inline float orr_clamp_force(float force) {
    return clampf(force, -ORR_LINK_FORCE_MAX, ORR_LINK_FORCE_MAX) + 0.0f;
}

#endif
