/// The soft contact solver (after Erin Catto, "Solver2D", 2024). A record of velocity is gathered as x, y, z = spin.
#ifndef ORRERY_KERNEL_CONTACTS_H
#define ORRERY_KERNEL_CONTACTS_H

#include "kernel.h"
#include "wide.h"

#define PARTING_GAP 5e-3f ///< m. Bodies that touch go on doing so until they are this far apart.

/// Some lanes of a pack. `kind` and `rolling` are constants wherever this is made.
typedef struct lanes {
    const orr_solver *solver;
    orr_pack *pack;
    unsigned lane;
    enum { ROUND, LEVERED } kind;
    bool rolling;
} lanes;

#define AT(field) (*(wide *)&c.pack->field[c.lane])

#define SOFTNESS(share)                                                                                                \
    (c.kind == ROUND ? wide_of(c.solver->ball.share)                                                                   \
                     : wide_select(AT(is_hull) > 0.0f, wide_of(c.solver->hull.share), wide_of(c.solver->ball.share)))

typedef struct wide_pair {
    wide_record a, b;
} wide_pair;

ORR_INLINE wide_pair gather_pair(lanes c, const void *records) {
    return (wide_pair){wide_gather(records, c.pack->a + c.lane), wide_gather(records, c.pack->b + c.lane)};
}

ORR_INLINE void scatter_velocities(lanes c, wide_pair v) {
    wide_scatter(c.solver->velocity, c.pack->a + c.lane, v.a);
    wide_scatter(c.solver->velocity, c.pack->b + c.lane, v.b);
}

/// The mass that an impulse feels which has these arms about the two centres.
ORR_INLINE wide mass_at(lanes c, wide arm_a, wide arm_b) {
    return wide_inverse(AT(inv_mass_a) + AT(inv_mass_b) + AT(inv_inertia_a) * arm_a * arm_a +
                        AT(inv_inertia_b) * arm_b * arm_b);
}

/// Takes up the impulses of the last tick, and the masses; and for circles the materials.
ORR_INLINE void load(lanes c) {
    const wide_record memory = wide_gather(&c.solver->contacts->memory, c.pack->contact + c.lane);
    AT(push) = memory.x;
    AT(drag) = memory.y;
    if (c.rolling) AT(roll) = memory.z;
    AT(sag) = c.solver->unequal_masses ? wide_positive(memory.w) : wide_of(0.0f);
    AT(total_push) = wide_of(0.0f);
    const wide_pair bulk = gather_pair(c, c.solver->bulk);
    AT(inv_mass_a) = bulk.a.x;
    AT(inv_mass_b) = bulk.b.x;
    AT(inv_inertia_a) = bulk.a.y;
    AT(inv_inertia_b) = bulk.b.y;
    if (c.kind == LEVERED) return;

    const wide_vec offset = wide_offsets(c.solver->pos, c.pack->a + c.lane, c.pack->b + c.lane);
    AT(offset_x) = offset.x;
    AT(offset_y) = offset.y;
    AT(arm_a) = bulk.a.z;
    AT(arm_b) = bulk.b.z;
    AT(normal_mass) = wide_inverse(bulk.a.x + bulk.b.x);
    AT(tangent_mass) = mass_at(c, bulk.a.z, bulk.b.z);

    const wide_pair surface = gather_pair(c, c.solver->surface);
    const wide_mask bouncy = wide_max(surface.a.x, surface.b.x) > 0.0f;
    AT(bounce_speed) = wide_select(bouncy, wide_of(c.solver->bounce_threshold), wide_of(ORR_NEVER));
    AT(friction) = wide_sqrt(surface.a.y * surface.b.y);
    if (c.rolling) AT(roll_arm) = wide_max(surface.a.z, surface.b.z) * wide_min(bulk.a.z, bulk.b.z);
}

/// Writes each contact's impulses back, and whether it touches: it pushed in this tick, or has no gap.
ORR_INLINE void unload(lanes c) {
    const wide_mask touched = wide_gather(&c.solver->contacts->memory, c.pack->contact + c.lane).w >= 0.0f;
    const wide_mask touches = (AT(total_push) > 0.0f) | (AT(gap) <= wide_keep(touched, wide_of(PARTING_GAP)));
    const wide_record memory = {AT(push), AT(drag) + 0.0f, c.rolling ? AT(roll) + 0.0f : wide_of(0.0f),
                                wide_select(touches, AT(sag), wide_of(ORR_APART))};
    wide_scatter(&c.solver->contacts->memory, c.pack->contact + c.lane, memory);
}

/// The part of the speed of parting that comes from spin.
ORR_INLINE wide levered_parting(lanes c, const wide_pair *v) {
    return v->b.z * AT(lever_b) - v->a.z * AT(lever_a);
}

/// Finds the normal and gap of two circles. @return The gap for the solver: since circles curve away from each other,
/// a pair that is passing has more room than the normal shows, and must not feel a ghost hit.
ORR_INLINE wide measure_circles(lanes c, const wide_pair *shift, wide_vec settled) {
    const wide_vec apart = {AT(offset_x) + (shift->b.x - shift->a.x), AT(offset_y) + (shift->b.y - shift->a.y)};
    const wide distance = wide_sqrt(wide_dot(apart, apart) + 1e-30f);
    const wide inverse = 1.0f / distance;
    const wide_vec normal = {apart.x * inverse, apart.y * inverse};
    const wide gap = distance - (AT(arm_a) + AT(arm_b));
    const wide passing = wide_cross(normal, settled);
    AT(normal_x) = normal.x;
    AT(normal_y) = normal.y;
    AT(gap) = gap;
    return gap + wide_keep(gap > 0.0f, passing * passing * (inverse * (0.5f * c.solver->h * c.solver->h)));
}

/// Marks the circles that the impact pass must sweep: those that bounce or are fast and may meet in this substep,
/// and those of unequal mass that are pressed deep. @return The lanes that the solver leaves to it.
ORR_INLINE wide_mask find_suspects(lanes c, wide_vec settled, wide_mask bounces) {
    const wide gap = AT(gap);
    const wide radius = wide_min(AT(arm_a), AT(arm_b));
    const wide move2 = wide_dot(settled, settled) * (c.solver->h * c.solver->h);
    const wide fast = wide_min(radius * ORR_FAST_SHARE, wide_of(ORR_FAST_MAX));
    const wide_mask idle = bounces | ((gap > 0.0f) & (move2 > fast * fast));
    unsigned suspects = 0;
    if (wide_bits(idle) != 0) {
        const wide clearance = wide_positive(gap - 1e-3f);
        suspects = wide_bits(idle & (clearance * clearance < 1.2f * move2));
    }
    if (c.solver->unequal_masses) {
        const wide heavy = wide_min(AT(inv_mass_a), AT(inv_mass_b));
        const wide light = wide_max(AT(inv_mass_a), AT(inv_mass_b));
        const wide core = wide_min(radius * ORR_CORE_SHARE, wide_of(ORR_CORE_MAX));
        const wide depth = wide_select(light > heavy * ORR_CRUSHING, core, radius * ORR_UNEQUAL_SHARE);
        suspects |= wide_bits((light > heavy * ORR_UNEQUAL) & (gap < -0.5f * depth));
    }
    uint8_t *all = &c.solver->suspects[c.pack - c.solver->packs];
    *all = (uint8_t)(c.lane > 0 ? *all | suspects << c.lane : suspects);
    return idle;
}

/// Decides what each contact does in this substep.
ORR_INLINE void judge(lanes c) {
    const wide_pair shift = gather_pair(c, c.solver->shift);
    const wide_vec settled = {shift.b.z - shift.a.z, shift.b.w - shift.a.w};
    wide room;
    wide approach = wide_of(0.0f);
    if (c.kind == ROUND) {
        room = measure_circles(c, &shift, settled);
    } else {
        const wide_pair v = gather_pair(c, c.solver->velocity);
        const wide moved = (shift.b.x - shift.a.x) * AT(normal_x) + (shift.b.y - shift.a.y) * AT(normal_y);
        room = AT(gap) = AT(first_gap) + (moved + (v.b.w * AT(lever_b) - v.a.w * AT(lever_a)));
        approach = -levered_parting(c, &v);
        if (c.solver->remeasured) AT(normal_mass) = mass_at(c, AT(lever_a), AT(lever_b));
        if (c.solver->remeasured) AT(tangent_mass) = mass_at(c, AT(arm_a), AT(arm_b));
    }
    approach -= wide_dot(settled, (wide_vec){AT(normal_x), AT(normal_y)});
    // A contact whose load outweighs the blow stays with the solver, or a bouncy pile would lose its footing.
    const wide_mask bounces = (approach > AT(bounce_speed)) & (approach * AT(normal_mass) > AT(push));
    const wide_mask idle = c.kind == ROUND ? find_suspects(c, settled, bounces) : bounces | (room >= ORR_NEVER);

    const wide parting = wide_max((room - AT(sag)) * SOFTNESS(bias_rate), wide_of(-ORR_PARTING_SPEED));
    AT(bias) = wide_select(room > 0.0f, room * c.solver->inv_h, parting);
    if (wide_bits(idle) == 0) return;
    AT(bias) = wide_select(idle, wide_of(ORR_NEVER), AT(bias));
    AT(push) = wide_keep(wide_not(idle), AT(push));
    AT(drag) = wide_keep(wide_not(idle), AT(drag));
    if (c.rolling) AT(roll) = wide_keep(wide_not(idle), AT(roll));
}

/// Applies an impulse along the normal and, unless it is NULL, one along the tangent.
ORR_INLINE void apply(lanes c, wide_pair *v, wide push, const wide *drag) {
    wide x = push * AT(normal_x);
    wide y = push * AT(normal_y);
    if (c.kind == LEVERED) {
        v->a.z -= AT(inv_inertia_a) * AT(lever_a) * push;
        v->b.z += AT(inv_inertia_b) * AT(lever_b) * push;
    }
    if (drag) {
        x -= *drag * AT(normal_y);
        y += *drag * AT(normal_x);
        v->a.z -= AT(inv_inertia_a) * AT(arm_a) * *drag;
        v->b.z -= AT(inv_inertia_b) * AT(arm_b) * *drag;
    }
    v->a.x -= AT(inv_mass_a) * x;
    v->a.y -= AT(inv_mass_a) * y;
    v->b.x += AT(inv_mass_b) * x;
    v->b.y += AT(inv_mass_b) * y;
}

ORR_INLINE void apply_roll(lanes c, wide_pair *v, wide roll) {
    v->a.z -= AT(inv_inertia_a) * roll;
    v->b.z += AT(inv_inertia_b) * roll;
}

/// Applies the impulses that each contact ended the last substep with.
ORR_INLINE void warm(lanes c) {
    wide_pair v = gather_pair(c, c.solver->velocity);
    apply(c, &v, AT(push), &AT(drag));
    if (c.rolling) apply_roll(c, &v, AT(roll));
    scatter_velocities(c, v);
}

/// Solves friction and rolling resistance together: one after the other, they would rock a disc back as it stops.
/// @return The new friction impulse. The rolling impulse is applied.
ORR_INLINE wide resist_rolling(lanes c, wide_pair *v, wide slip) {
    const wide coupling = AT(inv_inertia_a) * AT(arm_a) - AT(inv_inertia_b) * AT(arm_b);
    const wide mobility = AT(inv_inertia_a) + AT(inv_inertia_b);
    const wide mass = AT(tangent_mass);
    const wide most = AT(roll_arm) * AT(push);
    const wide old = AT(roll);
    const wide spin = v->b.z - v->a.z;
    const wide gripping = old - (spin - coupling * mass * slip) * wide_inverse(mobility - coupling * mass * coupling);
    const wide drag =
        wide_within(AT(drag) - mass * (slip + coupling * (wide_within(gripping, most) - old)), AT(friction) * AT(push));
    AT(roll) = wide_within(old - (spin + coupling * (drag - AT(drag))) * wide_inverse(mobility), most);
    apply_roll(c, v, AT(roll) - old);
    return drag;
}

//     push' = max(0, push - m * mass_scale * (parting + bias) - impulse_scale * push)
// Overlap is soft: a stiff, heavily damped spring. A gap is rigid: the bodies may close it and no more. Relaxing
// then takes back the speed that the spring gave, so that it moves bodies without throwing them.
ORR_INLINE wide next_push(lanes c, bool relaxing, wide parting) {
    const wide push = AT(push);
    const wide bias = AT(bias);
    if (relaxing)
        return wide_positive(push - wide_keep(push > 0.0f, AT(normal_mass)) * (parting + wide_positive(bias)));
    const wide_mask soft = bias < 0.0f;
    const wide mass = AT(normal_mass) * wide_select(soft, SOFTNESS(mass_scale), wide_of(1.0f));
    return wide_positive((push - wide_keep(soft, push * SOFTNESS(impulse_scale))) - mass * (parting + bias));
}

// Friction changes only while relaxing. If it also answered the speeds that push overlap apart, stacks would creep.
ORR_INLINE void solve(lanes c, bool relaxing) {
    wide_pair v = gather_pair(c, c.solver->velocity);
    const wide_vec normal = {AT(normal_x), AT(normal_y)};
    const wide_vec relative = {v.b.x - v.a.x, v.b.y - v.a.y};

    wide parting = wide_dot(relative, normal);
    if (c.kind == LEVERED) parting += levered_parting(c, &v);
    const wide push = next_push(c, relaxing, parting);
    const wide more_push = push - AT(push);
    AT(push) = push;
    if (!relaxing) {
        apply(c, &v, more_push, NULL);
        scatter_velocities(c, v);
        return;
    }
    AT(total_push) += push;

    // Both are applied at once. On a circle the push causes no slip; on a lever, the slip that it will cause is added.
    wide slip = wide_cross(normal, relative) - (v.a.z * AT(arm_a) + v.b.z * AT(arm_b));
    if (c.kind == LEVERED) {
        slip += AT(belt) +
                more_push * (AT(inv_inertia_a) * AT(lever_a) * AT(arm_a) - AT(inv_inertia_b) * AT(lever_b) * AT(arm_b));
    }
    const wide drag =
        c.rolling ? resist_rolling(c, &v, slip) : wide_within(AT(drag) - AT(tangent_mass) * slip, AT(friction) * push);
    const wide more_drag = drag - AT(drag);
    apply(c, &v, more_push, &more_drag);
    AT(drag) = drag;
    scatter_velocities(c, v);
}

ORR_INLINE void push_apart(lanes c) {
    solve(c, false);
}
ORR_INLINE void relax(lanes c) {
    solve(c, true);
}

#endif
