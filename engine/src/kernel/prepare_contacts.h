/// Moves contacts into their packs as a tick begins, and their impulses back out when it ends.
#ifndef ORRERY_KERNEL_PREPARE_CONTACTS_H
#define ORRERY_KERNEL_PREPARE_CONTACTS_H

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
    if (c.kind == ORR_SHAPE_SHAPE) fetch_impulses(second_point(c));
}

/// Between two dynamic bodies `mixed` holds. Otherwise the non-dynamic body's value holds, unless it is unset.
ORR_INLINE wide override_material(const wide_pair *solver_mass, wide of_a, wide of_b, wide mixed) {
    const wide by_a = wide_select(of_a == ORR_UNSET, of_b, of_a);
    const wide by_b = wide_select(of_b == ORR_UNSET, of_a, of_b);
    return wide_select(solver_mass->a.x == 0.0f, by_a, wide_select(solver_mass->b.x == 0.0f, by_b, mixed));
}

/// Loads a contact's point, and computes its effective masses. @return Its rolling radius.
ORR_INLINE wide load_point(lanes c) {
    uint32_t index[WIDTH];
    for (unsigned i = 0; i < WIDTH; i++) index[i] = minu(c.pack->contact[c.lane + i], c.solver->spare_point);
    const wide_record point = wide_gather(c.solver->contact_points, index);
    const wide_record arms = wide_gather(&c.solver->contact_points->arms, index);
    const wide_vec normal = {point.x, point.y};
    AT(normal_x) = normal.x;
    AT(normal_y) = normal.y;
    AT(lever_a) = wide_cross((wide_vec){arms.x, arms.y}, normal);
    AT(lever_b) = wide_cross((wide_vec){arms.z, arms.w}, normal);
    OF(arm_a) = wide_dot((wide_vec){arms.x, arms.y}, normal);
    OF(arm_b) = -wide_dot((wide_vec){arms.z, arms.w}, normal);
    OF(base_separation) = point.z;
    const wide_mask is_real = wide_dot(normal, normal) > 0.0f;
    OF(normal_mass) = wide_keep(is_real, mass_at(c, AT(lever_a), AT(lever_b)));
    OF(tangent_mass) = mass_at(c, OF(arm_a), OF(arm_b));
    return point.w;
}

/// Computes the effective masses, and mixes the two materials.
ORR_INLINE void compute_constants(lanes c) {
    const wide_pair solver_mass = transposed(load_pair(c, c.solver->solver_mass));
    OF_PAIR(inv_mass_a) = solver_mass.a.x;
    OF_PAIR(inv_mass_b) = solver_mass.b.x;
    OF_PAIR(inv_inertia_a) = solver_mass.a.y;
    OF_PAIR(inv_inertia_b) = solver_mass.b.y;

    const wide_pair material = transposed(load_pair(c, c.solver->material));
    wide restitution = wide_max(material.a.x, material.b.x);
    wide friction = wide_sqrt(wide_abs(material.a.y * material.b.y));
    wide resistance = wide_max(material.a.z, material.b.z);
    wide rolling_radius;
    if (c.kind == ORR_CIRCLE_CIRCLE) {
        OF(arm_a) = solver_mass.a.z;
        OF(arm_b) = solver_mass.b.z;
        OF(normal_mass) = wide_inverse(solver_mass.a.x + solver_mass.b.x);
        OF(tangent_mass) = mass_at(c, solver_mass.a.z, solver_mass.b.z);
        rolling_radius = wide_min(solver_mass.a.z, solver_mass.b.z);
    } else {
        rolling_radius = load_point(c);
        if (c.kind == ORR_SHAPE_SHAPE) load_point(second_point(c));
        restitution = override_material(&solver_mass, material.a.x, material.b.x, restitution);
        friction = override_material(&solver_mass, material.a.y, material.b.y, friction);
        resistance = override_material(&solver_mass, material.a.z, material.b.z, resistance);
        OF_PAIR(tangent_speed) = material.a.w + material.b.w;
    }
    OF_PAIR(friction) = friction;
    OF_PAIR(bounce_speed) = wide_select(restitution > 0.0f, wide_of(c.solver->bounce_threshold), wide_of(ORR_NEVER));
    if (c.rolling) OF(rolling_limit) = resistance * rolling_radius;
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
ORR_INLINE void store_impulses(lanes c) {
    const wide_mask touches = (AT(total_normal_impulse) > 0.0f) |
                              (AT(separation) <= wide_keep(AT(compensation) >= 0.0f, wide_of(BREAK_SEPARATION)));
    const wide compensation = c.solver->unequal_masses ? wide_positive(AT(compensation)) : wide_of(0.0f);
    const wide_record impulses = {AT(normal_impulse), AT(tangent_impulse) + 0.0f,
                                  c.rolling ? AT(rolling_impulse) + 0.0f : wide_of(0.0f),
                                  wide_select(touches, compensation, wide_of(ORR_NOT_TOUCHING))};
    wide_scatter(&c.solver->contacts->impulses, c.pack->contact + c.lane, impulses);
}

ORR_INLINE void store(lanes c) {
    store_impulses(c);
    if (c.kind == ORR_SHAPE_SHAPE) store_impulses(second_point(c));
}

#endif
