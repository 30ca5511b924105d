/// Moves contacts into their packs as a tick begins, and their impulses back out when it ends.
#ifndef ORRERY_KERNEL_PREPARE_CONTACTS_H
#define ORRERY_KERNEL_PREPARE_CONTACTS_H

#include "kernel/lanes.h"

#define PARTING_GAP 5e-3f ///< m. Bodies that touch go on doing so until they are this far apart.

ORR_INLINE void recall(lanes c) {
    const wide_record memory = wide_gather(&c.solver->contacts->memory, c.pack->contact + c.lane);

    AT(push) = memory.x;
    AT(drag) = memory.y;
    if (c.rolling) AT(roll) = memory.z;
    AT(sag) = memory.w;
    AT(total_push) = wide_of(0.0f);
}

/// Takes up the bodies, and the impulses of the last tick.
ORR_INLINE void load(lanes c) {
    const wide_record head = wide_gather(c.solver->contacts, c.pack->contact + c.lane);
    wide_store_refs(c.pack->a + c.lane, head.y);
    wide_store_refs(c.pack->b + c.lane, head.x);
    recall(c);
    if (c.kind == ORR_HULL) recall(twin_of(c));
}

/// Between two dynamic bodies `mixed` holds. Otherwise the ground decides, unless it leaves that to the other.
ORR_INLINE wide decided(const wide_pair *bulk, wide of_a, wide of_b, wide mixed) {
    const wide by_a = wide_select(of_a == ORR_UNSET, of_b, of_a);
    const wide by_b = wide_select(of_b == ORR_UNSET, of_a, of_b);
    return wide_select(bulk->a.x == 0.0f, by_a, wide_select(bulk->b.x == 0.0f, by_b, mixed));
}

/// Takes up where a contact is, and the masses that are felt there. @return Its rolling radius.
ORR_INLINE wide place(lanes c) {
    uint32_t index[WIDTH];
    for (unsigned i = 0; i < WIDTH; i++) index[i] = minu(c.pack->contact[c.lane + i], c.solver->spare_point);
    const wide_record point = wide_gather(c.solver->touch_points, index);
    const wide_record arms = wide_gather(&c.solver->touch_points->arms, index);
    const wide_vec normal = {point.x, point.y};
    AT(normal_x) = normal.x;
    AT(normal_y) = normal.y;
    AT(lever_a) = wide_cross((wide_vec){arms.x, arms.y}, normal);
    AT(lever_b) = wide_cross((wide_vec){arms.z, arms.w}, normal);
    OF(arm_a) = wide_dot((wide_vec){arms.x, arms.y}, normal);
    OF(arm_b) = -wide_dot((wide_vec){arms.z, arms.w}, normal);
    OF(first_gap) = point.z;
    const wide_mask is_real = wide_dot(normal, normal) > 0.0f;
    OF(normal_mass) = wide_keep(is_real, mass_at(c, AT(lever_a), AT(lever_b)));
    OF(tangent_mass) = mass_at(c, OF(arm_a), OF(arm_b));
    return point.w;
}

/// Works out the masses, and what the two surfaces are like together.
ORR_INLINE void make_up(lanes c) {
    const wide_pair bulk = transposed(load_pair(c, c.solver->bulk));
    OF_PAIR(inv_mass_a) = bulk.a.x;
    OF_PAIR(inv_mass_b) = bulk.b.x;
    OF_PAIR(inv_inertia_a) = bulk.a.y;
    OF_PAIR(inv_inertia_b) = bulk.b.y;

    const wide_pair surface = transposed(load_pair(c, c.solver->surface));
    wide restitution = wide_max(surface.a.x, surface.b.x);
    wide friction = wide_sqrt(wide_abs(surface.a.y * surface.b.y));
    wide resistance = wide_max(surface.a.z, surface.b.z);
    wide rolling_radius;
    if (c.kind == ORR_ROUND) {
        OF(arm_a) = bulk.a.z;
        OF(arm_b) = bulk.b.z;
        OF(normal_mass) = wide_inverse(bulk.a.x + bulk.b.x);
        OF(tangent_mass) = mass_at(c, bulk.a.z, bulk.b.z);
        rolling_radius = wide_min(bulk.a.z, bulk.b.z);
    } else {
        rolling_radius = place(c);
        if (c.kind == ORR_HULL) place(twin_of(c));
        restitution = decided(&bulk, surface.a.x, surface.b.x, restitution);
        friction = decided(&bulk, surface.a.y, surface.b.y, friction);
        resistance = decided(&bulk, surface.a.z, surface.b.z, resistance);
        OF_PAIR(belt) = surface.a.w + surface.b.w;
    }
    OF_PAIR(friction) = friction;
    OF_PAIR(bounce_speed) = wide_select(restitution > 0.0f, wide_of(c.solver->bounce_threshold), wide_of(ORR_NEVER));
    if (c.rolling) OF(roll_arm) = resistance * rolling_radius;
}

/// Packs that share a makeup leave it to the first.
ORR_INLINE void ready(lanes c) {
    if (c.kind == ORR_ROUND) {
        const wide_vec offset = wide_offsets(c.solver->pos, c.pack->a + c.lane, c.pack->b + c.lane);
        AT(offset_x) = offset.x;
        AT(offset_y) = offset.y;
    }
    if (c.makeup != c.solver->makeups || c.pack == c.solver->packs) make_up(c);
}

/// Writes each contact's impulses back, and whether it touches: it pushed in this tick, or has no gap.
ORR_INLINE void remember(lanes c) {
    const wide_mask touches = (AT(total_push) > 0.0f) | (AT(gap) <= wide_keep(AT(sag) >= 0.0f, wide_of(PARTING_GAP)));
    const wide sag = c.solver->unequal_masses ? wide_positive(AT(sag)) : wide_of(0.0f);
    const wide_record memory = {AT(push), AT(drag) + 0.0f, c.rolling ? AT(roll) + 0.0f : wide_of(0.0f),
                                wide_select(touches, sag, wide_of(ORR_APART))};
    wide_scatter(&c.solver->contacts->memory, c.pack->contact + c.lane, memory);
}

ORR_INLINE void unload(lanes c) {
    remember(c);
    if (c.kind == ORR_HULL) remember(twin_of(c));
}

#endif
