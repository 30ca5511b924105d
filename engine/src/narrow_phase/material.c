#include "narrow_phase/circle_pair.h"

static float override_material(float by_non_dynamic, float by_dynamic) {
    return by_non_dynamic == ORR_UNSET ? by_dynamic : by_non_dynamic;
}

orr_material orr_mix_materials(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_material *dynamic = &world->material[orr_is_dynamic(world, b) ? b : a];
    const orr_material *other = &world->material[orr_is_dynamic(world, b) ? a : b];
    if (orr_is_dynamic(world, a) && orr_is_dynamic(world, b)) {
        return (orr_material){
            maxf(dynamic->restitution, other->restitution), sqrtf(dynamic->friction * other->friction),
            maxf(dynamic->rolling_resistance, other->rolling_resistance), dynamic->speed + other->speed};
    }
    return (orr_material){override_material(other->restitution, dynamic->restitution),
                          override_material(other->friction, dynamic->friction),
                          override_material(other->rolling_resistance, dynamic->rolling_resistance),
                          dynamic->speed + other->speed};
}

static bool is_one_way(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & BODY_ONE_WAY_OR_CONVEYOR) && !vec_is_zero(world->props[slot].one_way);
}

static bool faces_away(const orr_world *world, uint32_t slot, orr_vec2 outward) {
    if (!is_one_way(world, slot)) return false;
    const orr_pos solid_side =
        pos_rotate(pos_of(world->props[slot].one_way), orr_make_rot(orr_angle_at(world, slot, 0.0f)));
    return pos_dot(solid_side, pos_of(outward)) < 0.1 * pos_length(solid_side);
}

bool orr_one_way_lets_through(const orr_world *world, uint32_t a, uint32_t b, orr_vec2 normal) {
    return faces_away(world, a, normal) || faces_away(world, b, vec_scale(normal, -1.0f));
}
