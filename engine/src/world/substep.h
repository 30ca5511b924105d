/// Where bodies are in the middle of a tick.
#ifndef ORRERY_WORLD_SUBSTEP_H
#define ORRERY_WORLD_SUBSTEP_H

#include "world/body.h"

/// Where a body is at `time` from where it has been moved to, if its velocity holds and its turning is left out.
static inline orr_pos orr_pos_at(const orr_world *world, uint32_t slot, float time) {
    const orr_vec2 moved = vec_add(world->shift[slot].moved, vec_scale(world->velocity[slot].vel, time));
    return pos_add(world->pos[slot], pos_of(moved));
}

static inline double orr_angle_at(const orr_world *world, uint32_t slot, float time) {
    const orr_velocity *velocity = &world->velocity[slot];
    return (double)world->motion[slot].angle + (double)(velocity->turned + velocity->spin * time);
}

static inline orr_pos orr_centre_at(const orr_world *world, uint32_t slot, float time) {
    return pos_add(orr_pos_at(world, slot, time), orr_arm_of(world, slot));
}

static inline orr_figure orr_figure_at(const orr_world *world, uint32_t slot, float time) {
    orr_figure figure = orr_figure_of(world, slot);
    figure.pos = orr_pos_at(world, slot, time);
    const orr_velocity *velocity = &world->velocity[slot];
    if (!(world->flags[slot] & BODY_SHAPED) || velocity->turned + velocity->spin * time == 0.0f) return figure;
    figure.turn = orr_turn_by(orr_angle_at(world, slot, time));
    figure.pos =
        pos_add(figure.pos, pos_sub(orr_arm_of(world, slot), pos_turn(figure.outline->frame->centre, figure.turn)));
    return figure;
}

static inline void orr_give_impulse(orr_world *world, uint32_t slot, orr_vec2 impulse, orr_vec2 arm) {
    const orr_bulk *bulk = &world->bulk[slot];
    if (bulk->inv_mass == 0.0f) return;
    world->velocity[slot].all += (orr_quad){impulse.x * bulk->inv_mass, impulse.y * bulk->inv_mass,
                                            vec_cross(arm, impulse) * bulk->inv_inertia, 0.0f};
}

#endif
