/// The soft contact solver (after Erin Catto, "Solver2D", 2024). A record of velocity is gathered as x, y, z = spin.
#ifndef ORRERY_KERNEL_SOLVE_CONTACTS_H
#define ORRERY_KERNEL_SOLVE_CONTACTS_H

#include "kernel/lanes.h"

#define SOFTNESS(share) (c.kind == ORR_HULL ? c.solver->hull.share : c.solver->ball.share)

/// The part of the speed of parting that comes from spin.
ORR_INLINE wide levered_parting(lanes c, const wide_pair *v) {
    return v->b.z * AT(lever_b) - v->a.z * AT(lever_a);
}

/// Finds the normal and gap of two circles. @return The gap for the solver: since circles curve away from each other,
/// a pair that is passing has more room than the normal shows, and must not feel a ghost hit.
ORR_INLINE wide measure_circles(lanes c, wide_vec moved, wide_vec settled) {
    const wide_vec apart = {AT(offset_x) + moved.x, AT(offset_y) + moved.y};
    const wide distance = wide_sqrt(wide_dot(apart, apart) + 1e-30f);
    const wide inverse = 1.0f / distance;
    const wide_vec normal = {apart.x * inverse, apart.y * inverse};
    const wide gap = distance - (OF(arm_a) + OF(arm_b));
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
    const wide radius = wide_min(OF(arm_a), OF(arm_b));
    const wide move2 = wide_dot(settled, settled) * (c.solver->h * c.solver->h);
    const wide fast = wide_min(radius * ORR_FAST_SHARE, wide_of(ORR_FAST_MAX));
    const wide_mask idle = bounces | ((gap > 0.0f) & (move2 > fast * fast));
    unsigned suspects = 0;
    if (wide_bits(idle) != 0) {
        const wide clearance = wide_positive(gap - 1e-3f);
        suspects = wide_bits(idle & (clearance * clearance < 1.2f * move2));
    }
    if (c.solver->unequal_masses) {
        const wide heavy = wide_min(OF_PAIR(inv_mass_a), OF_PAIR(inv_mass_b));
        const wide light = wide_max(OF_PAIR(inv_mass_a), OF_PAIR(inv_mass_b));
        const wide core = wide_min(radius * ORR_CORE_SHARE, wide_of(ORR_CORE_MAX));
        const wide depth = wide_select(light > heavy * ORR_CRUSHING, core, radius * ORR_UNEQUAL_SHARE);
        suspects |= wide_bits((light > heavy * ORR_UNEQUAL) & (gap < -0.5f * depth));
    }
    *c.suspects = (uint8_t)(c.lane > 0 ? *c.suspects | suspects << c.lane : suspects);
    return idle;
}

/// Decides what each contact does in this substep. `shift` is b's less a's.
ORR_INLINE void judge_point(lanes c, wide_record shift, const wide_pair *v) {
    const wide_vec moved = {shift.x, shift.y};
    const wide_vec settled = {shift.z, shift.w};
    wide room;
    wide parting_by_spin = wide_of(0.0f);
    if (c.kind == ORR_ROUND) {
        room = measure_circles(c, moved, settled);
    } else {
        const wide turned = v->b.w * AT(lever_b) - v->a.w * AT(lever_a);
        room = AT(gap) = OF(first_gap) + (wide_dot(moved, (wide_vec){AT(normal_x), AT(normal_y)}) + turned);
        parting_by_spin = levered_parting(c, v);
    }
    if (c.kind == ORR_LEVERED && c.solver->remeasured) {
        OF(normal_mass) = mass_at(c, AT(lever_a), AT(lever_b));
        OF(tangent_mass) = mass_at(c, OF(arm_a), OF(arm_b));
    }
    const wide approach = -parting_by_spin - wide_dot(settled, (wide_vec){AT(normal_x), AT(normal_y)});
    // A contact whose load outweighs the blow stays with the solver, or a bouncy pile would lose its footing.
    const wide_mask bounces = (approach > OF_PAIR(bounce_speed)) & (approach * OF(normal_mass) > AT(push));
    wide_mask idle = c.kind == ORR_ROUND ? find_suspects(c, settled, bounces) : room >= ORR_NEVER;
    if (c.kind == ORR_LEVERED) idle |= bounces;

    const wide overlap = c.solver->unequal_masses ? room - wide_positive(AT(sag)) : room;
    const wide parting = wide_max(overlap * SOFTNESS(bias_rate), wide_of(-ORR_PARTING_SPEED));
    AT(bias) = wide_select(room > 0.0f, room * c.solver->inv_h, parting);
    if (wide_bits(idle) == 0) return;
    AT(bias) = wide_select(idle, wide_of(ORR_NEVER), AT(bias));
    AT(push) = wide_keep(wide_not(idle), AT(push));
    AT(drag) = wide_keep(wide_not(idle), AT(drag));
    if (c.rolling) AT(roll) = wide_keep(wide_not(idle), AT(roll));
}

ORR_INLINE void judge(lanes c) {
    const wide_record shift = difference(load_pair(c, c.solver->shift));
    const wide_pair v = transposed(load_pair(c, c.solver->velocity));
    judge_point(c, shift, &v);
    if (c.kind == ORR_HULL) judge_point(twin_of(c), shift, &v);
}

/// The velocity that a loses and b gains by an impulse along the normal and, unless they are NULL, one along the
/// tangent and one against rolling.
ORR_INLINE wide_pair effect_of(lanes c, wide push, const wide *drag, const wide *roll) {
    const wide zero = wide_of(0.0f);
    wide_vec impulse = {push * AT(normal_x), push * AT(normal_y)};
    wide_record from_a = {zero, zero, zero, zero};
    wide_record to_b = from_a;
    if (c.kind != ORR_ROUND) {
        from_a.z = AT(lever_a) * push;
        to_b.z = AT(lever_b) * push;
    }
    if (drag) {
        impulse = (wide_vec){impulse.x - *drag * AT(normal_y), impulse.y + *drag * AT(normal_x)};
        from_a.z = c.kind == ORR_ROUND ? OF(arm_a) * *drag : from_a.z + OF(arm_a) * *drag;
        to_b.z -= OF(arm_b) * *drag;
    }
    if (roll) {
        from_a.z += *roll;
        to_b.z += *roll;
    }
    if (drag || c.kind != ORR_ROUND) {
        from_a.z *= OF_PAIR(inv_inertia_a);
        to_b.z *= OF_PAIR(inv_inertia_b);
    }
    from_a.x = OF_PAIR(inv_mass_a) * impulse.x;
    from_a.y = OF_PAIR(inv_mass_a) * impulse.y;
    to_b.x = OF_PAIR(inv_mass_b) * impulse.x;
    to_b.y = OF_PAIR(inv_mass_b) * impulse.y;
    return (wide_pair){from_a, to_b};
}

ORR_INLINE wide_pair both_effects(wide_pair one, wide_pair other) {
    return (wide_pair){rows_add(one.a, other.a), rows_add(one.b, other.b)};
}

ORR_INLINE wide_pair with_effect(wide_pair v, wide_pair effect) {
    return (wide_pair){rows_sub(v.a, effect.a), rows_add(v.b, effect.b)};
}

ORR_INLINE void store_velocities(lanes c, wide_pair rows, wide_pair effect) {
    rows = with_effect(rows, transposed(effect));
    wide_store(c.solver->velocity, c.pack->a + c.lane, rows.a);
    wide_store(c.solver->velocity, c.pack->b + c.lane, rows.b);
}

ORR_INLINE wide_pair last_effect(lanes c) {
    return effect_of(c, AT(push), &AT(drag), c.rolling ? &AT(roll) : NULL);
}

/// Applies the impulses that each contact ended the last substep with.
ORR_INLINE void warm(lanes c) {
    const wide_pair effect =
        c.kind == ORR_HULL ? both_effects(last_effect(c), last_effect(twin_of(c))) : last_effect(c);
    store_velocities(c, load_pair(c, c.solver->velocity), effect);
}

/// Solves friction and rolling resistance together: one after the other, they would rock a disc back as it stops.
/// @return The new friction impulse. The new rolling impulse is in the pack.
ORR_INLINE wide resist_rolling(lanes c, const wide_pair *v, wide slip) {
    const wide coupling = OF_PAIR(inv_inertia_a) * OF(arm_a) - OF_PAIR(inv_inertia_b) * OF(arm_b);
    const wide mobility = OF_PAIR(inv_inertia_a) + OF_PAIR(inv_inertia_b);
    const wide mass = OF(tangent_mass);
    const wide most = OF(roll_arm) * AT(push);
    const wide old = AT(roll);
    const wide spin = v->b.z - v->a.z;
    const wide gripping = old - (spin - coupling * mass * slip) * wide_inverse(mobility - coupling * mass * coupling);
    const wide drag = wide_within(AT(drag) - mass * (slip + coupling * (wide_within(gripping, most) - old)),
                                  OF_PAIR(friction) * AT(push));
    AT(roll) = wide_within(old - (spin + coupling * (drag - AT(drag))) * wide_inverse(mobility), most);

    return drag;
}

//     push' = max(0, push - m * mass_scale * (parting + bias) - impulse_scale * push)
// Overlap is soft: a stiff, heavily damped spring. A gap is rigid: the bodies may close it and no more. Relaxing
// then takes back the speed that the spring gave, so that it moves bodies without throwing them.
ORR_INLINE wide next_push(lanes c, bool relaxing, wide parting) {
    const wide push = AT(push);
    const wide bias = AT(bias);
    if (relaxing)
        return wide_positive(push - wide_keep(push > 0.0f, OF(normal_mass)) * (parting + wide_positive(bias)));
    const wide_mask soft = bias < 0.0f;
    const wide mass = OF(normal_mass) * wide_select(soft, wide_of(SOFTNESS(mass_scale)), wide_of(1.0f));
    return wide_positive((push - wide_keep(soft, push * SOFTNESS(impulse_scale))) - mass * (parting + bias));
}

// Friction changes only while relaxing. If it also answered the speeds that push overlap apart, stacks would creep.
ORR_INLINE wide_pair solve_point(lanes c, bool relaxing, wide_pair v, wide_record apart) {
    const wide_vec normal = {AT(normal_x), AT(normal_y)};
    const wide_vec relative = {apart.x, apart.y};

    wide parting = wide_dot(relative, normal);
    if (c.kind != ORR_ROUND) parting += levered_parting(c, &v);
    const wide push = next_push(c, relaxing, parting);
    const wide more_push = push - AT(push);
    AT(push) = push;
    if (!relaxing) return effect_of(c, more_push, NULL, NULL);
    AT(total_push) += push;

    // Both are applied at once. On a circle the push causes no slip; on a lever, the slip that it will cause is added.
    wide slip = wide_cross(normal, relative) - (v.a.z * OF(arm_a) + v.b.z * OF(arm_b));
    if (c.kind != ORR_ROUND) {
        slip += OF_PAIR(belt) + more_push * (OF_PAIR(inv_inertia_a) * AT(lever_a) * OF(arm_a) -
                                             OF_PAIR(inv_inertia_b) * AT(lever_b) * OF(arm_b));
    }
    const wide old_roll = c.rolling ? AT(roll) : wide_of(0.0f);
    const wide drag = c.rolling ? resist_rolling(c, &v, slip)
                                : wide_within(AT(drag) - OF(tangent_mass) * slip, OF_PAIR(friction) * push);
    const wide more_drag = drag - AT(drag);
    const wide more_roll = c.rolling ? AT(roll) - old_roll : old_roll;
    AT(drag) = drag;
    return effect_of(c, more_push, &more_drag, c.rolling ? &more_roll : NULL);
}

ORR_INLINE void solve(lanes c, bool relaxing) {
    const wide_pair rows = load_pair(c, c.solver->velocity);
    wide_pair v = transposed(rows);
    const bool needs_spins = relaxing || c.kind != ORR_ROUND;
    wide_pair effect = solve_point(c, relaxing, v, needs_spins ? rows_sub(v.b, v.a) : difference(rows));
    if (c.kind == ORR_HULL) {
        v = with_effect(v, effect);
        effect = both_effects(effect, solve_point(twin_of(c), relaxing, v, rows_sub(v.b, v.a)));
    }
    store_velocities(c, rows, effect);
}

ORR_INLINE void push_apart(lanes c) {
    solve(c, false);
}
ORR_INLINE void relax(lanes c) {
    solve(c, true);
}

#endif
