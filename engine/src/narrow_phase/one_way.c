// Decides when a one-way body lets another through.
#include "narrow_phase/narrow_phase.h"

static bool is_one_way(const orr_world *world, uint32_t slot) {
    return (world->state.flags[slot] & BODY_ONE_WAY_OR_CONVEYOR) && !vec_is_zero(world->state.props[slot].one_way);
}

static bool faces_away(const orr_step *step, uint32_t slot, orr_vec2 outward) {
    if (!is_one_way(step->world, slot)) return false;
    const orr_pos solid_side =
        pos_rotate(pos_of(step->world->state.props[slot].one_way), orr_make_rot(orr_angle_at(step, slot, 0.0f)));
    return pos_dot(solid_side, pos_of(outward)) < 0.1 * pos_length(solid_side);
}

bool orr_one_way_lets_through(const orr_step *step, uint32_t a, uint32_t b, orr_vec2 normal) {
    return faces_away(step, a, normal) || faces_away(step, b, vec_scale(normal, -1.0f));
}

bool orr_is_let_through(const orr_step *step, const orr_contact *contact, const orr_contact_point *point) {
    if (!orr_has_one_way(step->world, contact->a, contact->b)) return false;
    const orr_circle_pair pair = orr_make_circle_pair(step->world, contact->a, contact->b);
    const float normal_speed = vec_dot(orr_relative_vel(step, contact->a, contact->b, point->arms), point->normal);
    const bool emerging =
        contact->compensation == ORR_NOT_TOUCHING &&
        (point->separation < -orr_one_way_depth(&pair) || (point->separation < 0.0f && normal_speed > 0.01f));
    return emerging || orr_one_way_lets_through(step, contact->a, contact->b, point->normal);
}
