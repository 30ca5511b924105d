/// The rules that every kind of contact and impact shares: how two materials mix, when bodies bounce, and how friction
/// and rolling resistance act.
#ifndef ORRERY_KERNEL_CONTACT_RULES_H
#define ORRERY_KERNEL_CONTACT_RULES_H

#include "core/constants.h"
#include "core/wide.h"

/// The value of a body that is not dynamic holds, unless it is unset. Between two dynamic bodies `mixed` holds.
ORR_INLINE wide override_material(wide of_a, wide of_b, wide mixed, wide_mask a_decides, wide_mask b_decides) {
    const wide by_a = wide_select(of_a == ORR_UNSET, of_b, of_a);
    const wide by_b = wide_select(of_b == ORR_UNSET, of_a, of_b);
    return wide_select(a_decides, by_a, wide_select(b_decides, by_b, mixed));
}

/// Mixes the materials of two dynamic bodies. The fields of each record are those of an orr_material.
ORR_INLINE wide_record mix_dynamic_materials(wide_record a, wide_record b) {
    return (wide_record){wide_max(a.x, b.x), wide_sqrt(wide_abs(a.y * b.y)), wide_max(a.z, b.z), a.w + b.w};
}

/// Mixes the materials of any two bodies, of which one that is not dynamic decides.
ORR_INLINE wide_record mix_materials(wide_record a, wide_record b, wide_mask a_decides, wide_mask b_decides) {
    const wide_record mixed = mix_dynamic_materials(a, b);
    return (wide_record){override_material(a.x, b.x, mixed.x, a_decides, b_decides),
                         override_material(a.y, b.y, mixed.y, a_decides, b_decides),
                         override_material(a.z, b.z, mixed.z, a_decides, b_decides), mixed.w};
}

/// Returns the speed of approach above which a material bounces.
ORR_INLINE wide bounce_speed_of(wide restitution, float threshold) {
    return wide_select(restitution > 0.0f, wide_of(threshold), wide_of(ORR_NEVER));
}

/// Returns whether a gap may close in a substep, with room for what forces add.
ORR_INLINE wide_mask may_close(wide separation, wide approach, float h) {
    return separation < approach * (2.0f * h) + ORR_SLOP;
}

/// Returns whether a contact bounces. One whose load outweighs the impact does not, or a bouncy pile would lose its
/// support.
ORR_INLINE wide_mask bounces(wide approach, wide bounce_speed, wide mass, wide load) {
    return (approach > bounce_speed) & (approach * mass > load);
}

/// The impulses along a contact's tangent and against its rolling, with what limits and moves them.
typedef struct wide_grip {
    wide tangent_impulse, rolling_impulse;
    wide most_tangent, most_rolling;
    wide tangent_mass;
    wide coupling, mobility; ///< The relative spin that a unit of each impulse gives.
} wide_grip;

/// Solves friction and rolling resistance together: one after the other, they would rock a disc back as it stops.
ORR_INLINE void resist_rolling(wide_grip *grip, wide slip, wide spin) {
    const wide mass = grip->tangent_mass;
    const wide coupling = grip->coupling;
    const wide old = grip->rolling_impulse;
    const wide gripping =
        old - (spin - coupling * mass * slip) * wide_inverse(grip->mobility - coupling * mass * coupling);
    const wide tangent_impulse = wide_within(
        grip->tangent_impulse - mass * (slip + coupling * (wide_within(gripping, grip->most_rolling) - old)),
        grip->most_tangent);
    grip->rolling_impulse =
        wide_within(old - (spin + coupling * (tangent_impulse - grip->tangent_impulse)) * wide_inverse(grip->mobility),
                    grip->most_rolling);
    grip->tangent_impulse = tangent_impulse;
}

/// The normal impulses at the two ends of a manifold, as their sum and as the first less the second. The same type
/// holds the ends' speeds of separation, as their mean and as half of the first less the second.
typedef struct wide_ends {
    wide sum, lean;
} wide_ends;

/// Returns the lean to warm start with. An end that has lifted off leaves the whole load to the other.
ORR_INLINE wide settled_lean(wide lean, wide sum, wide first_separation, wide second_separation) {
    const wide nearer = wide_positive(wide_min(first_separation, second_separation));
    const wide_mask lifted = wide_max(first_separation, second_separation) > nearer + ORR_SLOP;
    return wide_select(lifted, wide_select(first_separation < second_separation, sum, -sum), lean);
}

/// The symmetric matrix that turns the impulses of a manifold's ends into their speeds.
typedef struct wide_block {
    wide sum_sum, sum_lean, lean_lean, determinant;
} wide_block;

/// `a` and `b` hold an inverse mass, an inverse inertia and a lever.
ORR_INLINE wide_block block_of(wide_record a, wide_record b, wide half_width) {
    const wide linear = a.x + b.x;
    const wide angular = a.y + b.y;
    const wide between = a.z - b.z;
    const wide square = half_width * half_width;
    return (wide_block){linear + (a.y * a.z * a.z + b.y * b.z * b.z), half_width * (a.y * a.z + b.y * b.z),
                        square * angular, square * (linear * angular + a.y * b.y * between * between)};
}

/// Returns the impulses, neither of them negative, that leave neither end approaching. `old` has been applied, and has
/// left `speed`. Both ends are solved at once, so neither is favoured and a flat landing stays flat.
ORR_INLINE wide_ends solve_block(wide_block block, wide_ends old, wide_ends speed) {
    const wide inverse = wide_inverse(block.determinant);
    const wide more_lean = block.sum_lean * speed.sum - block.sum_sum * speed.lean;
    const wide_ends both = {old.sum + (block.sum_lean * speed.lean - block.lean_lean * speed.sum) * inverse,
                            old.lean + more_lean * inverse};
    const wide_mask both_push = (inverse > 0.0f) & (wide_abs(both.lean) <= both.sum);

    // Otherwise only the end that the impulse leans toward can push. Both are worked out, since that waits for less.
    wide alone[2];
#pragma GCC unroll 2
    for (int end = 0; end < 2; end++) {
        const wide coupling = end == 0 ? block.sum_lean : -block.sum_lean;
        const wide per_lean = coupling + block.lean_lean;
        const wide mass = wide_inverse((block.sum_sum + coupling) + per_lean);
        const wide unloaded = old.sum + mass * per_lean * ((end == 0 ? old.lean : -old.lean) - old.sum);
        alone[end] = wide_positive(unloaded - mass * (end == 0 ? speed.sum + speed.lean : speed.sum - speed.lean));
    }
    const wide_mask by_second = old.lean * block.determinant + more_lean < 0.0f;
    return (wide_ends){wide_select(both_push, both.sum, wide_select(by_second, alone[1], alone[0])),
                       wide_select(both_push, both.lean, wide_select(by_second, -alone[1], alone[0]))};
}

#endif
