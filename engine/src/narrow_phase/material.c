#include "narrow_phase/narrow_phase.h"

static float override_material(float by_non_dynamic, float by_dynamic) {
    return by_non_dynamic == ORR_UNSET ? by_dynamic : by_non_dynamic;
}

orr_material orr_mix_materials(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_material *dynamic = &world->derived.material[orr_is_dynamic(world, b) ? b : a];
    const orr_material *other = &world->derived.material[orr_is_dynamic(world, b) ? a : b];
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
