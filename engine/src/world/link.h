/// Accessors for links.
#ifndef ORRERY_WORLD_LINK_H
#define ORRERY_WORLD_LINK_H

#include "world/body.h"

/// Returns whether a link is solved in a rod chain: it is a rod or rope between two centres of mass.
static inline bool orr_is_chain_link(const orr_world *world, const orr_link *link) {
    const orr_pos centre_a = orr_mass_data_of(world, link->a)->centre;
    const orr_pos centre_b = orr_mass_data_of(world, link->b)->centre;
    return link->def.kind <= ORR_ROPE && vec_is_zero(link->def.at_a) && vec_is_zero(link->def.at_b) &&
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
