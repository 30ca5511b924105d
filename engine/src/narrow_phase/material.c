#define ORR_WIDE_SCALAR
#include "kernel/contact_rules.h"
#include "narrow_phase/narrow_phase.h"
#include "world/feature.h"

static wide_record record_of(orr_material material) {
    return (wide_record){material.restitution, material.friction, material.rolling_resistance, material.speed};
}

// A character has no friction: its motor takes the place of that.
orr_material orr_mix_materials(const orr_world *world, uint32_t a, uint32_t b, uint32_t feature) {
    orr_material of_a = world->derived.material[a];
    orr_material of_b = world->derived.material[b];
    if ((world->state.flags[a] | world->state.flags[b]) & BODY_OWN_MATERIALS) {
        const orr_piece_indices pieces = orr_pieces_in(world, a, b, feature);
        of_a = orr_material_of(world, a, orr_shape_of_piece(world, a, pieces.a));
        of_b = orr_material_of(world, b, orr_shape_of_piece(world, b, pieces.b));
    }
    const wide_record mixed =
        mix_materials(record_of(of_a), record_of(of_b), !orr_is_dynamic(world, a), !orr_is_dynamic(world, b));
    const bool has_character = (world->state.flags[a] | world->state.flags[b]) & BODY_CHARACTER;
    return (orr_material){mixed.x, has_character ? 0.0f : mixed.y, mixed.z, mixed.w};
}
