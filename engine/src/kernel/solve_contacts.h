/// The soft solver for circles (after Erin Catto, "Solver2D", 2024). A record of velocity is gathered as x, y, z =
/// spin.
#ifndef ORRERY_KERNEL_SOLVE_CONTACTS_H
#define ORRERY_KERNEL_SOLVE_CONTACTS_H

#include "kernel/contact_rules.h"
#include "kernel/lanes.h"

/// Returns the part of the normal speed that comes from spin.
ORR_INLINE wide normal_speed_from_spin(lanes c, const wide_pair *v) {
    return v->b.z * AT(lever_b) - v->a.z * AT(lever_a);
}

/// Finds the normal and separation of two circles. @return The separation for the solver. Circles curve away from each
/// other, so a pair that is passing has more clearance than the normal shows, and must not get a ghost collision.
ORR_INLINE wide measure_circles(lanes c, wide_vec delta_pos, wide_vec presolve_vel) {
    const wide_vec apart = {AT(offset_x) + delta_pos.x, AT(offset_y) + delta_pos.y};
    const wide distance = wide_sqrt(wide_dot(apart, apart) + 1e-30f);
    const wide inverse = 1.0f / distance;
    const wide_vec normal = {apart.x * inverse, apart.y * inverse};
    const wide separation = distance - (OF(arm_a) + OF(arm_b));
    const wide passing = wide_cross(normal, presolve_vel);
    AT(normal_x) = normal.x;
    AT(normal_y) = normal.y;
    AT(separation) = separation;
    return separation +
           wide_keep(separation > 0.0f, passing * passing * (inverse * (0.5f * c.solver->h * c.solver->h)));
}

/// Marks the circles that CCD must sweep: those that bounce or are fast and may touch in this substep, and those of
/// unequal mass that are pressed deep. @return The lanes that the solver leaves to CCD.
ORR_INLINE wide_mask mark_ccd_candidates(lanes c, wide_vec presolve_vel, wide_mask bouncing) {
    const wide separation = AT(separation);
    const wide radius = wide_min(OF(arm_a), OF(arm_b));
    const wide move2 = wide_dot(presolve_vel, presolve_vel) * (c.solver->h * c.solver->h);
    const wide fast = wide_min(radius * ORR_FAST_FRACTION, wide_of(ORR_FAST_MAX));
    const wide_mask idle = bouncing | ((separation > 0.0f) & (move2 > fast * fast));
    unsigned ccd_candidates = 0;
    if (wide_bits(idle) != 0) {
        const wide clearance = wide_positive(separation - 1e-3f);
        ccd_candidates = wide_bits(idle & (clearance * clearance < 1.2f * move2));
    }
    if (c.solver->unequal_masses) {
        const wide heavy = wide_min(OF(inv_mass_a), OF(inv_mass_b));
        const wide light = wide_max(OF(inv_mass_a), OF(inv_mass_b));
        const wide core = wide_min(radius * ORR_CORE_FRACTION, wide_of(ORR_CORE_MAX));
        const wide depth = wide_select(light > heavy * ORR_CRUSHING_RATIO, core, radius * ORR_UNEQUAL_FRACTION);
        ccd_candidates |= wide_bits((light > heavy * ORR_UNEQUAL_RATIO) & (separation < -0.5f * depth));
    }
    *c.ccd_candidates = (uint8_t)(c.lane > 0 ? *c.ccd_candidates | ccd_candidates << c.lane : ccd_candidates);
    return idle;
}

/// Sets each contact's bias for this substep, or turns the contact off. `delta` is b's less a's.
ORR_INLINE void update_point_bias(lanes c, wide_record delta, const wide_pair *v) {
    const wide_vec delta_pos = {delta.x, delta.y};
    const wide_vec presolve_vel = {delta.z, delta.w};
    wide effective_separation;
    wide speed_from_spin = wide_of(0.0f);
    if (c.kind == ORR_CIRCLE_CIRCLE) {
        effective_separation = measure_circles(c, delta_pos, presolve_vel);
    } else {
        const wide delta_angle = v->b.w * AT(lever_b) - v->a.w * AT(lever_a);
        effective_separation = AT(separation) =
            OF(base_separation) + (wide_dot(delta_pos, (wide_vec){AT(normal_x), AT(normal_y)}) + delta_angle);
        speed_from_spin = normal_speed_from_spin(c, v);
    }
    if (c.kind == ORR_CIRCLE_SHAPE && c.solver->remeasured) {
        OF(normal_mass) = mass_at(c, AT(lever_a), AT(lever_b));
        OF(tangent_mass) = mass_at(c, OF(arm_a), OF(arm_b));
    }
    const wide approach = -speed_from_spin - wide_dot(presolve_vel, (wide_vec){AT(normal_x), AT(normal_y)});
    const wide_mask bouncing = bounces(approach, OF(bounce_speed), OF(normal_mass), AT(normal_impulse));
    const wide_mask idle = c.kind == ORR_CIRCLE_CIRCLE ? mark_ccd_candidates(c, presolve_vel, bouncing)
                                                       : bouncing | (effective_separation >= ORR_NEVER);
    const wide overlap =
        c.solver->unequal_masses ? effective_separation - wide_positive(AT(compensation)) : effective_separation;
    const wide normal_speed = wide_max(overlap * c.solver->circle_softness.bias_rate, wide_of(-ORR_PUSH_OUT_SPEED));
    AT(bias) = wide_select(effective_separation > 0.0f, effective_separation * c.solver->inv_h, normal_speed);
    if (wide_bits(idle) == 0) return;
    AT(bias) = wide_select(idle, wide_of(ORR_NEVER), AT(bias));
    AT(normal_impulse) = wide_keep(wide_not(idle), AT(normal_impulse));
    AT(tangent_impulse) = wide_keep(wide_not(idle), AT(tangent_impulse));
    if (c.rolling) AT(rolling_impulse) = wide_keep(wide_not(idle), AT(rolling_impulse));
}

ORR_INLINE void update_bias(lanes c) {
    const wide_record delta = difference(load_pair(c, c.solver->delta));
    const wide_pair v = transposed(load_pair(c, c.solver->velocity));
    update_point_bias(c, delta, &v);
}

/// Returns the velocity that a loses and b gains by a normal impulse and, unless they are NULL, a tangent and a
/// rolling one.
ORR_INLINE wide_pair effect_of(lanes c, wide normal_impulse, const wide *tangent_impulse, const wide *rolling_impulse) {
    const wide zero = wide_of(0.0f);
    wide_vec impulse = {normal_impulse * AT(normal_x), normal_impulse * AT(normal_y)};
    wide_record from_a = {zero, zero, zero, zero};
    wide_record to_b = from_a;
    if (c.kind != ORR_CIRCLE_CIRCLE) {
        from_a.z = AT(lever_a) * normal_impulse;
        to_b.z = AT(lever_b) * normal_impulse;
    }
    if (tangent_impulse) {
        impulse = (wide_vec){impulse.x - *tangent_impulse * AT(normal_y), impulse.y + *tangent_impulse * AT(normal_x)};
        from_a.z = c.kind == ORR_CIRCLE_CIRCLE ? OF(arm_a) * *tangent_impulse : from_a.z + OF(arm_a) * *tangent_impulse;
        to_b.z -= OF(arm_b) * *tangent_impulse;
    }
    if (rolling_impulse) {
        from_a.z += *rolling_impulse;
        to_b.z += *rolling_impulse;
    }
    if (tangent_impulse || c.kind != ORR_CIRCLE_CIRCLE) {
        from_a.z *= OF(inv_inertia_a);
        to_b.z *= OF(inv_inertia_b);
    }
    from_a.x = OF(inv_mass_a) * impulse.x;
    from_a.y = OF(inv_mass_a) * impulse.y;
    to_b.x = OF(inv_mass_b) * impulse.x;
    to_b.y = OF(inv_mass_b) * impulse.y;
    return (wide_pair){from_a, to_b};
}

ORR_INLINE void store_velocities(lanes c, wide_pair rows, wide_pair effect) {
    wide_store(c.solver->velocity, c.pack->a + c.lane, rows_sub(rows.a, wide_transpose(effect.a)));
    wide_store(c.solver->velocity, c.pack->b + c.lane, rows_add(rows.b, wide_transpose(effect.b)));
}

/// Applies the impulses that each contact ended the last substep with.
ORR_INLINE void warm_start(lanes c) {
    const wide_pair effect =
        effect_of(c, AT(normal_impulse), &AT(tangent_impulse), c.rolling ? &AT(rolling_impulse) : NULL);
    store_velocities(c, load_pair(c, c.solver->velocity), effect);
}

/// Solves friction and rolling resistance. @return The new friction impulse. The new rolling impulse is in the pack.
ORR_INLINE wide solve_rolling(lanes c, const wide_pair *v, wide slip) {
    wide_grip grip = {AT(tangent_impulse),
                      AT(rolling_impulse),
                      OF(friction) * AT(normal_impulse),
                      OF(rolling_limit) * AT(normal_impulse),
                      OF(tangent_mass),
                      OF(inv_inertia_a) * OF(arm_a) - OF(inv_inertia_b) * OF(arm_b),
                      OF(inv_inertia_a) + OF(inv_inertia_b)};
    resist_rolling(&grip, slip, v->b.z - v->a.z);
    AT(rolling_impulse) = grip.rolling_impulse;
    return grip.tangent_impulse;
}

//     impulse' = max(0, impulse - m * mass_scale * (normal_speed + bias) - impulse_scale * impulse)
// Overlap is soft: a stiff, heavily damped spring. A speculative contact is rigid: the bodies may close the gap and no
// more. Relaxing then takes back the speed that the spring gave, so that it moves bodies without throwing them.
ORR_INLINE wide next_normal_impulse(lanes c, bool relaxing, wide normal_speed) {
    const wide normal_impulse = AT(normal_impulse);
    const wide bias = AT(bias);
    if (relaxing)
        return wide_positive(normal_impulse -
                             wide_keep(normal_impulse > 0.0f, OF(normal_mass)) * (normal_speed + wide_positive(bias)));
    const wide_mask soft = bias < 0.0f;
    const wide mass = OF(normal_mass) * wide_select(soft, wide_of(c.solver->circle_softness.mass_scale), wide_of(1.0f));
    return wide_positive((normal_impulse - wide_keep(soft, normal_impulse * c.solver->circle_softness.impulse_scale)) -
                         mass * (normal_speed + bias));
}

// Friction changes only while relaxing. If it also answered the speeds that push overlap apart, stacks would creep.
ORR_INLINE wide_pair solve_point(lanes c, bool relaxing, wide_pair v, wide_record apart) {
    const wide_vec normal = {AT(normal_x), AT(normal_y)};
    const wide_vec relative = {apart.x, apart.y};

    wide normal_speed = wide_dot(relative, normal);
    if (c.kind != ORR_CIRCLE_CIRCLE) normal_speed += normal_speed_from_spin(c, &v);
    const wide normal_impulse = next_normal_impulse(c, relaxing, normal_speed);
    const wide added_normal = normal_impulse - AT(normal_impulse);
    AT(normal_impulse) = normal_impulse;
    if (!relaxing) return effect_of(c, added_normal, NULL, NULL);
    AT(total_normal_impulse) += normal_impulse;

    // Both impulses are applied at once. A normal impulse causes no slip on a circle; on other shapes its slip is
    // added.
    wide slip = wide_cross(normal, relative) - (v.a.z * OF(arm_a) + v.b.z * OF(arm_b));
    if (c.kind != ORR_CIRCLE_CIRCLE) {
        slip += OF(tangent_speed) + added_normal * (OF(inv_inertia_a) * AT(lever_a) * OF(arm_a) -
                                                    OF(inv_inertia_b) * AT(lever_b) * OF(arm_b));
    }
    const wide old_rolling = c.rolling ? AT(rolling_impulse) : wide_of(0.0f);
    const wide tangent_impulse =
        c.rolling ? solve_rolling(c, &v, slip)
                  : wide_within(AT(tangent_impulse) - OF(tangent_mass) * slip, OF(friction) * normal_impulse);
    const wide added_tangent = tangent_impulse - AT(tangent_impulse);
    const wide added_rolling = c.rolling ? AT(rolling_impulse) - old_rolling : old_rolling;
    AT(tangent_impulse) = tangent_impulse;
    return effect_of(c, added_normal, &added_tangent, c.rolling ? &added_rolling : NULL);
}

ORR_INLINE void solve(lanes c, bool relaxing) {
    const wide_pair rows = load_pair(c, c.solver->velocity);
    const wide_pair v = transposed(rows);
    const bool needs_spins = relaxing || c.kind != ORR_CIRCLE_CIRCLE;
    store_velocities(c, rows, solve_point(c, relaxing, v, needs_spins ? rows_sub(v.b, v.a) : difference(rows)));
}

ORR_INLINE void push_apart(lanes c) {
    solve(c, false);
}
ORR_INLINE void relax(lanes c) {
    solve(c, true);
}

#endif
