/// Moves shape-shape contacts into their packs as a tick begins, and their impulses back out when it ends.
#ifndef ORRERY_KERNEL_PREPARE_MANIFOLDS_H
#define ORRERY_KERNEL_PREPARE_MANIFOLDS_H

#include "kernel/prepare_contacts.h"
#include "kernel/solve_manifolds.h"

/// The last tick's angular impulse becomes the lean, as far as this manifold allows.
ORR_INLINE void load_impulses(manifold_lanes c, wide_record ends) {
    const wide_record impulses = wide_gather(&c.solver->contacts->impulses, c.pack->contact + c.lane);
    AT(normal_impulse) = impulses.x;
    AT(tangent_impulse) = impulses.y;
    AT(lean) = settled_lean(wide_within(impulses.z * wide_inverse(ends.z), impulses.x), impulses.x, ends.x, ends.y);
    if (c.rolling) AT(rolling_impulse) = wide_keep(ends.w > 0.0f, impulses.z);
    AT(compensation) = impulses.w;
    AT(total_normal_impulse) = wide_of(0.0f);
}

ORR_INLINE void load_manifolds(manifold_lanes c) {
    const orr_piece_pair *piece_pairs = c.solver->piece_pairs;
    const uint32_t *index = c.pack->piece_pair + c.lane;
    const wide_record head = wide_gather(piece_pairs, index);
    wide_store_refs(c.pack->a + c.lane, head.y);
    wide_store_refs(c.pack->b + c.lane, head.x);
    const wide_record axis = wide_gather(&piece_pairs->axis, index);
    AT(normal_x) = axis.x;
    AT(normal_y) = axis.y;
    const wide_record arms = wide_gather(&piece_pairs->arms, index);
    AT(lever_a) = arms.x;
    AT(lever_b) = arms.y;
    AT(arm_a) = arms.z;
    AT(arm_b) = arms.w;
    const wide_record ends = wide_gather(&piece_pairs->ends, index);
    AT(base_separation[0]) = ends.x;
    AT(base_separation[1]) = ends.y;
    AT(half_width) = ends.z;
    if (c.rolling) AT(rolling_limit) = ends.w;
    load_impulses(c, ends);
}

ORR_INLINE void load_masses_and_materials(manifold_lanes c) {
    const wide_pair mass = transposed(load_ends(c, c.solver->solver_mass));
    AT(inv_mass_a) = mass.a.x;
    AT(inv_mass_b) = mass.b.x;
    AT(inv_inertia_a) = mass.a.y;
    AT(inv_inertia_b) = mass.b.y;
    const wide_pair given = transposed(load_ends(c, c.solver->material));
    const wide_record material = mix_materials(given.a, given.b, mass.a.x == 0.0f, mass.b.x == 0.0f);
    AT(friction) = material.y;
    AT(tangent_speed) = material.w;
    if (c.rolling) AT(rolling_limit) *= material.z;
    if (c.solver->bouncing) AT(restitution) = material.x;
}

ORR_INLINE void store_manifolds(manifold_lanes c) {
    const wide_record impulses = {AT(normal_impulse), AT(tangent_impulse), angular_impulse_of(c), AT(compensation)};
    store_contacts(c.solver, c.pack->contact + c.lane, impulses, c.pack->total_normal_impulse + c.lane,
                   wide_min(AT(bias[0]), AT(bias[1])) * c.solver->h);
}

#endif
