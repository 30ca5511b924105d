/// Where bodies are in the middle of a tick.
#ifndef ORRERY_WORLD_SUBSTEP_H
#define ORRERY_WORLD_SUBSTEP_H

#include "world/body.h"

/// Where a body is at `time` from where it has been moved to, if its velocity holds and its turning is left out.
static inline orr_pos orr_pos_at(const orr_world *world, uint32_t slot, float time) {
    const orr_vec2 delta_pos = vec_add(world->delta[slot].delta_pos, vec_scale(world->velocity[slot].vel, time));
    return pos_add(world->pos[slot], pos_of(delta_pos));
}

static inline double orr_angle_at(const orr_world *world, uint32_t slot, float time) {
    const orr_velocity *velocity = &world->velocity[slot];
    return (double)world->motion[slot].angle + (double)(velocity->delta_angle + velocity->spin * time);
}

static inline orr_pos orr_centre_at(const orr_world *world, uint32_t slot, float time) {
    return pos_add(orr_pos_at(world, slot, time), orr_centre_offset(world, slot));
}

static inline orr_shape_proxy orr_proxy_at(const orr_world *world, uint32_t slot, float time) {
    orr_shape_proxy proxy = orr_proxy_of(world, slot);
    proxy.pos = orr_pos_at(world, slot, time);
    const orr_velocity *velocity = &world->velocity[slot];
    if (!(world->flags[slot] & BODY_NON_CIRCULAR) || velocity->delta_angle + velocity->spin * time == 0.0f)
        return proxy;
    proxy.rot = orr_make_rot(orr_angle_at(world, slot, time));
    proxy.pos = pos_add(
        proxy.pos, pos_sub(orr_centre_offset(world, slot), pos_rotate(proxy.geometry->mass_data->centre, proxy.rot)));
    return proxy;
}

static inline void orr_apply_impulse(orr_world *world, uint32_t slot, orr_vec2 impulse, orr_vec2 arm) {
    const orr_solver_mass *solver_mass = &world->solver_mass[slot];
    if (solver_mass->inv_mass == 0.0f) return;
    world->velocity[slot].all += (orr_quad){impulse.x * solver_mass->inv_mass, impulse.y * solver_mass->inv_mass,
                                            vec_cross(arm, impulse) * solver_mass->inv_inertia, 0.0f};
}

#endif
