/// Two bodies as a ball and what it meets. Of any two that collide, at least one is dynamic, and so is round.
#ifndef ORRERY_PAIRING_H
#define ORRERY_PAIRING_H

#include "step.h"

typedef struct orr_pairing {
    uint32_t ball, other;
    float sign;  ///< 1 if the ball is b: turns a normal out of `other` into one from a to b.
    float reach; ///< From the ball's centre to the other's outline when they touch.
    float size;  ///< The radius by which depth and speed are judged.
} orr_pairing;

static inline orr_pairing orr_pair_up(const orr_world *world, uint32_t a, uint32_t b) {
    const float skin = 1e-3f; // A point must stay clear of a line to know which side it is on.
    const bool ball_is_b = orr_is_dynamic(world, b);
    orr_pairing pair = {ball_is_b ? b : a, ball_is_b ? a : b, ball_is_b ? 1.0f : -1.0f, 0.0f, 0.0f};
    const float other_radius = world->bulk[pair.other].radius;
    pair.size = world->bulk[pair.ball].radius;
    pair.reach = pair.size + other_radius;
    if (a != 0 && pair.reach < skin) pair.size = pair.reach = skin;
    if (orr_is_dynamic(world, pair.other)) pair.size = minf(pair.size, other_radius);
    return pair;
}

/// The contact point as seen from each centre, for a normal from a to b.
typedef struct orr_arms {
    orr_vec2 a, b;
} orr_arms;

static inline orr_arms orr_arms_at(const orr_world *world, uint32_t a, uint32_t b, orr_vec2 normal, float time) {
    orr_arms arms = {vec_scale(normal, world->bulk[a].radius), vec_scale(normal, -world->bulk[b].radius)};
    if (!((world->flags[a] | world->flags[b]) & BODY_SHAPED)) return arms;
    const orr_vec2 apart = vec_of(pos_sub(orr_pos_at(world, b, time), orr_pos_at(world, a, time)));
    if (world->flags[a] & BODY_SHAPED) return (orr_arms){vec_add(apart, arms.b), arms.b};
    return (orr_arms){arms.a, vec_sub(arms.a, apart)};
}

/// The velocity of b's surface less that of a's, conveyors aside.
static inline orr_vec2 orr_relative_vel(const orr_world *world, uint32_t a, uint32_t b, orr_arms arms) {
    const orr_velocity *from = &world->velocity[a];
    const orr_velocity *to = &world->velocity[b];
    const orr_vec2 swirl = vec_sub(vec_scale(arms.b, to->spin), vec_scale(arms.a, from->spin));
    return vec_add(vec_sub(to->vel, from->vel), vec_perp(swirl));
}

/// The mass that an impulse along `direction` at the contact point feels.
static inline float orr_mass_along(const orr_world *world, uint32_t a, uint32_t b, orr_arms arms, orr_vec2 direction) {
    const float lever_a = vec_cross(arms.a, direction);
    const float lever_b = vec_cross(arms.b, direction);
    return 1.0f / (world->bulk[a].inv_mass + world->bulk[b].inv_mass + world->bulk[a].inv_inertia * lever_a * lever_a +
                   world->bulk[b].inv_inertia * lever_b * lever_b);
}

/// What two surfaces are like together. `speed` is the slip that conveyors add.
orr_surface orr_mix_surfaces(const orr_world *world, const orr_pairing *pair);

/// Whether a one-way body lets the pair through, for a normal from a to b.
bool orr_passes_one_way(const orr_world *world, uint32_t a, uint32_t b, orr_vec2 normal);

/// Beyond this depth a ball that was not already touching a one-way body is on its way through.
static inline float orr_one_way_depth(const orr_pairing *pair) {
    return orr_core_depth(pair->size) + 1e-3f;
}

bool orr_has_one_way(const orr_world *world, uint32_t a, uint32_t b);

#endif
