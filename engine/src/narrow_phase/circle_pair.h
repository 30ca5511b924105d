/// Two bodies as a ball and what it meets. If neither is round, a dynamic one stands in as the circle at its core.
#ifndef ORRERY_NARROW_PHASE_CIRCLE_PAIR_H
#define ORRERY_NARROW_PHASE_CIRCLE_PAIR_H

#include "step/step.h"

typedef struct orr_pairing {
    uint32_t ball, other;
    uint32_t ground; ///< The one that is not dynamic, or ORR_NO_GROUND.
    float sign;      ///< 1 if the ball is b: turns a normal out of `other` into one from a to b.
    float radius;    ///< Of the ball.
    float reach;     ///< From the ball's centre to the other's outline when they touch.
    float size;      ///< The radius by which depth and speed are judged.
} orr_pairing;

#define ORR_NO_GROUND UINT32_MAX

static inline orr_pairing orr_pair_up(const orr_world *world, uint32_t a, uint32_t b) {
    const float skin = 1e-3f; // A point must stay clear of a line to know which side it is on.
    const bool one_is_shaped = a != 0 && ((world->flags[a] ^ world->flags[b]) & BODY_SHAPED);
    const bool ball_is_b = one_is_shaped ? (world->flags[a] & BODY_SHAPED) != 0 : orr_is_dynamic(world, b);
    orr_pairing pair = {.ball = ball_is_b ? b : a, .other = ball_is_b ? a : b, .sign = ball_is_b ? 1.0f : -1.0f};
    pair.ground = !orr_is_dynamic(world, a) ? a : !orr_is_dynamic(world, b) ? b : ORR_NO_GROUND;
    pair.size = pair.radius =
        orr_inner_radius(world, pair.ball) * (world->flags[pair.ball] & BODY_SHAPED ? 0.5f : 1.0f);
    pair.reach = pair.radius + world->bulk[pair.other].radius;
    if (a != 0 && pair.reach < skin) pair.size = pair.reach = skin;
    if (orr_is_dynamic(world, pair.other)) pair.size = minf(pair.size, orr_inner_radius(world, pair.other));
    return pair;
}

static inline orr_pos orr_ball_at(const orr_world *world, const orr_pairing *pair, float time) {
    if (!(world->flags[pair->ball] & BODY_SHAPED)) return orr_pos_at(world, pair->ball, time);
    const orr_figure figure = orr_figure_at(world, pair->ball, time);
    return orr_to_world(&figure, figure.outline->frame->core);
}

/// The point where the ball touches, for a normal from a to b.
static inline orr_arms orr_arms_at(const orr_world *world, const orr_pairing *pair, orr_vec2 normal, float time) {
    const orr_vec2 inward = vec_scale(normal, -pair->sign);
    orr_vec2 on_ball = vec_scale(inward, pair->radius);
    orr_vec2 on_other = vec_scale(inward, -world->bulk[pair->other].radius);
    if ((world->flags[pair->ball] | world->flags[pair->other]) & BODY_SHAPED) {
        const orr_pos point = pos_add(orr_ball_at(world, pair, time), pos_of(on_ball));
        if (world->flags[pair->ball] & BODY_SHAPED)
            on_ball = vec_of(pos_sub(point, orr_centre_at(world, pair->ball, time)));
        if (world->flags[pair->other] & BODY_SHAPED)
            on_other = vec_of(pos_sub(point, orr_centre_at(world, pair->other, time)));
    }
    return pair->sign > 0.0f ? (orr_arms){on_other, on_ball} : (orr_arms){on_ball, on_other};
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
orr_surface orr_mix_surfaces(const orr_world *world, uint32_t a, uint32_t b);

/// Whether a one-way body lets the pair through, for a normal from a to b.
bool orr_passes_one_way(const orr_world *world, uint32_t a, uint32_t b, orr_vec2 normal);

/// Beyond this depth a ball that was not already touching a one-way body is on its way through.
static inline float orr_one_way_depth(const orr_pairing *pair) {
    return orr_core_depth(pair->size) + 1e-3f;
}

static inline bool orr_has_one_way(const orr_world *world, uint32_t a, uint32_t b) {
    if (a == 0 || !((world->flags[a] | world->flags[b]) & BODY_ODD)) return false;
    return !vec_is_zero(world->traits[a].one_way) || !vec_is_zero(world->traits[b].one_way);
}

/// Whether a one-way body lets this contact's other body through for now.
bool orr_is_let_through(const orr_world *world, const orr_contact *contact, const orr_touch_point *point);

#endif
