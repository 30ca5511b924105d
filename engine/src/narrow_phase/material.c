#include "narrow_phase/circle_pair.h"

static float decided(float by_ground, float by_ball) {
    return by_ground == ORR_UNSET ? by_ball : by_ground;
}

orr_surface orr_mix_surfaces(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_surface *ball = &world->surface[orr_is_dynamic(world, b) ? b : a];
    const orr_surface *other = &world->surface[orr_is_dynamic(world, b) ? a : b];
    if (orr_is_dynamic(world, a) && orr_is_dynamic(world, b)) {
        return (orr_surface){maxf(ball->restitution, other->restitution), sqrtf(ball->friction * other->friction),
                             maxf(ball->rolling_resistance, other->rolling_resistance), ball->speed + other->speed};
    }
    return (orr_surface){decided(other->restitution, ball->restitution), decided(other->friction, ball->friction),
                         decided(other->rolling_resistance, ball->rolling_resistance), ball->speed + other->speed};
}

static bool is_one_way(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & BODY_ODD) && !vec_is_zero(world->traits[slot].one_way);
}

static bool faces_away(const orr_world *world, uint32_t slot, orr_vec2 outward) {
    if (!is_one_way(world, slot)) return false;
    const orr_pos solid_side =
        pos_turn(pos_of(world->traits[slot].one_way), orr_turn_by(orr_angle_at(world, slot, 0.0f)));
    return pos_dot(solid_side, pos_of(outward)) < 0.1 * pos_length(solid_side);
}

bool orr_passes_one_way(const orr_world *world, uint32_t a, uint32_t b, orr_vec2 normal) {
    return faces_away(world, a, normal) || faces_away(world, b, vec_scale(normal, -1.0f));
}
