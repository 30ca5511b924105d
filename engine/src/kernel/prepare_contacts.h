/// Moves the contacts of circles into their packs as a tick begins, and their impulses back out when it ends.
#ifndef ORRERY_KERNEL_PREPARE_CONTACTS_H
#define ORRERY_KERNEL_PREPARE_CONTACTS_H

#include "kernel/contact_rules.h"
#include "kernel/lanes.h"

#define BREAK_SEPARATION 5e-3f ///< m. Bodies that touch go on doing so until they are this far apart.

ORR_INLINE void fetch_impulses(lanes c) {
    const wide_record impulses = wide_gather(&c.solver->contacts->impulses, c.pack->contact + c.lane);

    AT(normal_impulse) = impulses.x;
    AT(tangent_impulse) = impulses.y;
    if (c.rolling) AT(rolling_impulse) = impulses.z;
    AT(compensation) = impulses.w;
    AT(total_normal_impulse) = wide_of(0.0f);
}

/// Loads the bodies of each contact, and its impulses from the last tick.
ORR_INLINE void load_bodies(lanes c) {
    const wide_record head = wide_gather(c.solver->contacts, c.pack->contact + c.lane);
    wide_store_refs(c.pack->a + c.lane, head.y);
    wide_store_refs(c.pack->b + c.lane, head.x);
    fetch_impulses(c);
}

/// Loads the point of a circle-shape contact. @return Its rolling radius.
ORR_INLINE wide load_point(lanes c) {
    const uint32_t *index = c.constants->piece_pair + c.lane;
    const wide_record axis = wide_gather(&c.solver->piece_pairs->axis, index);
    const wide_record arms = wide_gather(&c.solver->piece_pairs->arms, index);
    const wide_record ends = wide_gather(&c.solver->piece_pairs->ends, index);
    AT(normal_x) = axis.x;
    AT(normal_y) = axis.y;
    AT(lever_a) = arms.x;
    AT(lever_b) = arms.y;
    OF(arm_a) = arms.z;
    OF(arm_b) = arms.w;
    OF(base_separation) = ends.x;
    OF(normal_mass) = mass_at(c, arms.x, arms.y);
    return ends.w;
}

/// Computes the effective masses, and mixes the two materials.
ORR_INLINE void compute_constants(lanes c) {
    const wide_pair solver_mass = transposed(load_pair(c, c.solver->solver_mass));
    OF(inv_mass_a) = solver_mass.a.x;
    OF(inv_mass_b) = solver_mass.b.x;
    OF(inv_inertia_a) = solver_mass.a.y;
    OF(inv_inertia_b) = solver_mass.b.y;

    const wide_pair given = transposed(load_pair(c, c.solver->material));
    wide_record material;
    wide rolling_radius;
    if (c.kind == ORR_CIRCLE_CIRCLE) {
        OF(arm_a) = solver_mass.a.z;
        OF(arm_b) = solver_mass.b.z;
        OF(normal_mass) = wide_inverse(solver_mass.a.x + solver_mass.b.x);
        rolling_radius = wide_min(solver_mass.a.z, solver_mass.b.z);
        material = mix_dynamic_materials(given.a, given.b);
    } else {
        rolling_radius = load_point(c);
        material = mix_materials(given.a, given.b, solver_mass.a.x == 0.0f, solver_mass.b.x == 0.0f);
        OF(tangent_speed) = material.w;
    }
    OF(tangent_mass) = mass_at(c, OF(arm_a), OF(arm_b));
    OF(friction) = material.y;
    OF(bounce_speed) = bounce_speed_of(material.x, c.solver->bounce_threshold);
    if (c.rolling) OF(rolling_limit) = material.z * rolling_radius;
}

/// When packs share their constants, the first pack computes them.
ORR_INLINE void prepare(lanes c) {
    if (c.kind == ORR_CIRCLE_CIRCLE) {
        const wide_vec offset = wide_offsets(c.solver->pos, c.pack->a + c.lane, c.pack->b + c.lane);
        AT(offset_x) = offset.x;
        AT(offset_y) = offset.y;
    }
    if (c.constants != c.solver->pack_constants || c.pack == c.solver->packs) compute_constants(c);
}

/// Writes each contact's impulses back, and whether it touches: it pushed in this tick, or has no separation.
ORR_INLINE void store_contacts(const orr_solver *solver, const uint32_t *index, wide_record impulses,
                               const float *totals, wide separation) {
    const wide_mask touches =
        (*(const wide *)totals > 0.0f) | (separation <= wide_keep(impulses.w >= 0.0f, wide_of(BREAK_SEPARATION)));
    const wide compensation = solver->unequal_masses ? wide_positive(impulses.w) : wide_of(0.0f);
    wide_scatter(&solver->contacts->impulses, index,
                 (wide_record){impulses.x, impulses.y + 0.0f, impulses.z + 0.0f,
                               wide_select(touches, compensation, wide_of(ORR_NOT_TOUCHING))});
#pragma GCC unroll 8
    for (unsigned i = 0; i < WIDTH; i++) ((orr_contact *)((char *)solver->contacts + index[i]))->impulse = totals[i];
}

ORR_INLINE void store(lanes c) {
    const wide_record impulses = {AT(normal_impulse), AT(tangent_impulse),
                                  c.rolling ? AT(rolling_impulse) : wide_of(0.0f), AT(compensation)};
    store_contacts(c.solver, c.pack->contact + c.lane, impulses, c.pack->total_normal_impulse + c.lane, AT(separation));
}

#endif
