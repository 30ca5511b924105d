/// Accessors for bodies in the middle of a tick.
#ifndef ORRERY_WORLD_SUBSTEP_H
#define ORRERY_WORLD_SUBSTEP_H

#include "world/step_context.h"

/// Returns where a body is at `time` from the end of its last move, if its velocity holds and its rotation is left
/// out.
static inline orr_pos orr_pos_at(const orr_step *step, uint32_t slot, float time) {
    const orr_vec2 delta_pos = vec_add(step->delta[slot].delta_pos, vec_scale(step->velocity[slot].vel, time));
    return pos_add(step->world->state.pos[slot], pos_of(delta_pos));
}

static inline double orr_angle_at(const orr_step *step, uint32_t slot, float time) {
    const orr_velocity *velocity = &step->velocity[slot];
    return (double)step->world->state.motion[slot].angle + (double)(velocity->delta_angle + velocity->spin * time);
}

static inline orr_pos orr_centre_at(const orr_step *step, uint32_t slot, float time) {
    return pos_add(orr_pos_at(step, slot, time), orr_centre_offset(step->world, slot));
}

static inline orr_shape_proxy orr_proxy_at(const orr_step *step, uint32_t slot, float time) {
    const orr_world *world = step->world;
    orr_shape_proxy proxy = orr_proxy_of(world, slot);
    proxy.pos = orr_pos_at(step, slot, time);
    const orr_velocity *velocity = &step->velocity[slot];
    if (!(world->state.flags[slot] & BODY_NON_CIRCULAR) || velocity->delta_angle + velocity->spin * time == 0.0f)
        return proxy;
    proxy.rot = orr_make_rot(orr_angle_at(step, slot, time));
    proxy.pos = pos_add(
        proxy.pos, pos_sub(orr_centre_offset(world, slot), pos_rotate(proxy.geometry->mass_data->centre, proxy.rot)));
    return proxy;
}

static inline void orr_apply_impulse(orr_step *step, uint32_t slot, orr_vec2 impulse, orr_vec2 arm) {
    const orr_solver_mass *solver_mass = &step->world->derived.solver_mass[slot];
    if (solver_mass->inv_mass == 0.0f) return;
    step->velocity[slot].all += (orr_quad){impulse.x * solver_mass->inv_mass, impulse.y * solver_mass->inv_mass,
                                           vec_cross(arm, impulse) * solver_mass->inv_inertia, 0.0f};
}

/// Returns whether a body has a contact or a link in this tick.
static inline bool orr_is_constrained(const orr_step *step, uint32_t slot) {
    return !quad_all(step->colour_masks[slot].all == 0) || (step->world->state.flags[slot] & BODY_LINKED);
}

/// Returns the velocity of b's surface less that of a's, conveyors aside.
static inline orr_vec2 orr_relative_vel(const orr_step *step, uint32_t a, uint32_t b, orr_arms arms) {
    const orr_velocity *from = &step->velocity[a];
    const orr_velocity *to = &step->velocity[b];
    const orr_vec2 spin_vel = vec_sub(vec_scale(arms.b, to->spin), vec_scale(arms.a, from->spin));
    return vec_add(vec_sub(to->vel, from->vel), vec_perp(spin_vel));
}

/// Returns the effective mass of an impulse along `direction` at the contact point.
static inline float orr_mass_along(const orr_world *world, uint32_t a, uint32_t b, orr_arms arms, orr_vec2 direction) {
    const float lever_a = vec_cross(arms.a, direction);
    const float lever_b = vec_cross(arms.b, direction);
    return 1.0f / (world->derived.solver_mass[a].inv_mass + world->derived.solver_mass[b].inv_mass +
                   world->derived.solver_mass[a].inv_inertia * lever_a * lever_a +
                   world->derived.solver_mass[b].inv_inertia * lever_b * lever_b);
}

#endif
