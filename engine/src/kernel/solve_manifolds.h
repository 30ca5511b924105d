/// The soft solver for shape-shape contacts. A manifold has one normal impulse at each end, which are solved as a
/// block, and one friction impulse: both ends lie on one tangent, so two would do no more.
#ifndef ORRERY_KERNEL_SOLVE_MANIFOLDS_H
#define ORRERY_KERNEL_SOLVE_MANIFOLDS_H

#include "kernel/contact_rules.h"
#include "kernel/lanes.h"

typedef struct manifold_lanes {
    const orr_solver *solver;
    orr_manifold_pack *pack;
    unsigned lane;
    bool rolling; ///< This is a constant wherever the lanes are made.
} manifold_lanes;

ORR_INLINE wide_pair load_ends(manifold_lanes c, const void *records) {
    return (wide_pair){wide_load(records, c.pack->a + c.lane), wide_load(records, c.pack->b + c.lane)};
}

ORR_INLINE wide_vec normal_of(manifold_lanes c) {
    return (wide_vec){AT(normal_x), AT(normal_y)};
}

ORR_INLINE wide_block block_at(manifold_lanes c) {
    const wide unused = wide_of(0.0f);
    return block_of((wide_record){AT(inv_mass_a), AT(inv_inertia_a), AT(lever_a), unused},
                    (wide_record){AT(inv_mass_b), AT(inv_inertia_b), AT(lever_b), unused}, AT(half_width));
}

/// Returns how fast the ends part. Given moves and angles, it returns how far they have.
ORR_INLINE wide_ends parting_of(manifold_lanes c, wide_vec linear, wide angular_a, wide angular_b) {
    return (wide_ends){wide_dot(linear, normal_of(c)) + (angular_b * AT(lever_b) - angular_a * AT(lever_a)),
                       AT(half_width) * (angular_b - angular_a)};
}

ORR_INLINE wide_ends speeds_of(manifold_lanes c, const wide_pair *v) {
    return parting_of(c, (wide_vec){v->b.x - v->a.x, v->b.y - v->a.y}, v->a.z, v->b.z);
}

/// Writes the separation at each end.
ORR_INLINE void measure_ends(manifold_lanes c, const wide_pair *v, wide *separation) {
    const wide_record delta = difference(load_ends(c, c.solver->delta));
    const wide_ends parted = parting_of(c, (wide_vec){delta.x, delta.y}, v->a.w, v->b.w);
    separation[0] = AT(base_separation[0]) + (parted.sum + parted.lean);
    separation[1] = AT(base_separation[1]) + (parted.sum - parted.lean);
}

/// Applies impulses along the normal and the tangent at the middle of the manifold, and an angular impulse.
ORR_INLINE void push_bodies(manifold_lanes c, wide_pair rows, wide normal, const wide *tangent, wide angular) {
    wide_vec impulse = wide_scale(normal_of(c), normal);
    wide twist_a = AT(lever_a) * normal + angular;
    wide twist_b = AT(lever_b) * normal + angular;
    if (tangent) {
        impulse = wide_step(impulse, wide_perp(normal_of(c)), *tangent);
        twist_a += AT(arm_a) * *tangent;
        twist_b -= AT(arm_b) * *tangent;
    }
    const wide zero = wide_of(0.0f);
    const wide_record from_a = {AT(inv_mass_a) * impulse.x, AT(inv_mass_a) * impulse.y, AT(inv_inertia_a) * twist_a,
                                zero};
    const wide_record to_b = {AT(inv_mass_b) * impulse.x, AT(inv_mass_b) * impulse.y, AT(inv_inertia_b) * twist_b,
                              zero};
    wide_store(c.solver->velocity, c.pack->a + c.lane, rows_sub(rows.a, wide_transpose(from_a)));
    wide_store(c.solver->velocity, c.pack->b + c.lane, rows_add(rows.b, wide_transpose(to_b)));
}

/// Decides, before anything has changed the velocities in this substep, which contacts bounce in it.
ORR_INLINE void foresee_bounces(manifold_lanes c) {
    const wide_pair v = transposed(load_ends(c, c.solver->velocity));
    const wide_ends speed = speeds_of(c, &v);
    wide separation[2];
    measure_ends(c, &v, separation);
    const wide first = -(speed.sum + speed.lean);
    const wide second = -(speed.sum - speed.lean);
    const wide approach = wide_max(wide_keep(may_close(separation[0], first, c.solver->h), first),
                                   wide_keep(may_close(separation[1], second, c.solver->h), second));
    const wide_mask bouncing = bounces(approach, bounce_speed_of(AT(restitution), c.solver->bounce_threshold),
                                       wide_inverse(block_at(c).sum_sum), AT(normal_impulse));
    AT(rebound) = wide_keep(bouncing, approach * AT(restitution));
}

ORR_INLINE wide angular_impulse_of(manifold_lanes c) {
    return c.rolling ? AT(half_width) * AT(lean) + AT(rolling_impulse) : AT(half_width) * AT(lean);
}

/// Sets each end's bias for this substep, and applies the impulses that the contact ended the last one with.
ORR_INLINE void warm_start_manifolds(manifold_lanes c) {
    const wide_pair rows = load_ends(c, c.solver->velocity);
    const wide_pair v = transposed(rows);
    wide separation[2];
    measure_ends(c, &v, separation);
#pragma GCC unroll 2
    for (int end = 0; end < 2; end++) {
        const wide overlap =
            c.solver->unequal_masses ? separation[end] - wide_positive(AT(compensation)) : separation[end];
        AT(bias[end]) =
            wide_select(separation[end] > 0.0f, separation[end] * c.solver->inv_h,
                        wide_max(overlap * c.solver->shape_softness.bias_rate, wide_of(-ORR_PUSH_OUT_SPEED)));
    }
    push_bodies(c, rows, AT(normal_impulse), &AT(tangent_impulse), angular_impulse_of(c));
}

/// Solves both ends, scales the result, and keeps it. @return What it has added to the impulses.
ORR_INLINE wide_ends push_ends(manifold_lanes c, wide_ends speed, wide first_bias, wide second_bias, wide scale) {
    const wide_ends old = {AT(normal_impulse), AT(lean)};
    const wide_ends biased = {speed.sum + 0.5f * (first_bias + second_bias),
                              speed.lean + 0.5f * (first_bias - second_bias)};
    const wide_ends rigid = solve_block(block_at(c), old, biased);
    AT(normal_impulse) = rigid.sum * scale;
    AT(lean) = rigid.lean * scale;
    return (wide_ends){AT(normal_impulse) - old.sum, AT(lean) - old.lean};
}

// A soft impulse is the rigid one times the mass scale, since that and the impulse scale add up to 1.
ORR_INLINE void push_manifolds_apart(manifold_lanes c) {
    const wide_pair rows = load_ends(c, c.solver->velocity);
    const wide_pair v = transposed(rows);
    const wide_mask soft = wide_min(AT(bias[0]), AT(bias[1])) < 0.0f;
    const wide scale = wide_select(soft, wide_of(c.solver->shape_softness.mass_scale), wide_of(1.0f));
    const wide_ends added = push_ends(c, speeds_of(c, &v), AT(bias[0]), AT(bias[1]), scale);
    push_bodies(c, rows, added.sum, NULL, AT(half_width) * added.lean);
}

ORR_INLINE void relax_manifolds(manifold_lanes c) {
    const wide_pair rows = load_ends(c, c.solver->velocity);
    const wide_pair v = transposed(rows);
    // Beside an end that is sunk, an end can bear a load for good across a slight gap. It must not be let fall.
    const wide_mask is_soft = wide_min(AT(bias[0]), AT(bias[1])) < 0.0f;
    const wide_mask is_flat = is_soft & (wide_abs(AT(lean)) < AT(normal_impulse));
    wide first_bias = wide_keep(wide_not(is_flat), wide_positive(AT(bias[0])));
    wide second_bias = wide_keep(wide_not(is_flat), wide_positive(AT(bias[1])));
    if (c.solver->bouncing) {
        const wide nearer = wide_min(first_bias, second_bias);
        const wide change = wide_keep(AT(rebound) > 0.0f, nearer + AT(rebound));
        first_bias -= change;
        second_bias -= change;
    }
    const wide_ends added =
        push_ends(c, speeds_of(c, &v), first_bias, second_bias, wide_keep(AT(normal_impulse) > 0.0f, wide_of(1.0f)));
    AT(total_normal_impulse) += AT(normal_impulse);

    wide angular = AT(half_width) * added.lean;
    const wide spin_a = v.a.z - AT(inv_inertia_a) * (AT(lever_a) * added.sum + angular);
    const wide spin_b = v.b.z + AT(inv_inertia_b) * (AT(lever_b) * added.sum + angular);
    const wide slip = wide_cross(normal_of(c), (wide_vec){v.b.x - v.a.x, v.b.y - v.a.y}) + AT(tangent_speed) -
                      (spin_a * AT(arm_a) + spin_b * AT(arm_b));
    const wide turn_a = AT(inv_inertia_a) * AT(arm_a);
    const wide turn_b = AT(inv_inertia_b) * AT(arm_b);
    wide_grip grip = {.tangent_impulse = AT(tangent_impulse),
                      .most_tangent = AT(friction) * AT(normal_impulse),
                      .tangent_mass =
                          wide_inverse(AT(inv_mass_a) + AT(inv_mass_b) + (turn_a * AT(arm_a) + turn_b * AT(arm_b)))};
    if (c.rolling) {
        grip.rolling_impulse = AT(rolling_impulse);
        grip.most_rolling = AT(rolling_limit) * AT(normal_impulse);
        grip.coupling = turn_a - turn_b;
        grip.mobility = AT(inv_inertia_a) + AT(inv_inertia_b);
        resist_rolling(&grip, slip, spin_b - spin_a);
        angular += grip.rolling_impulse - AT(rolling_impulse);
        AT(rolling_impulse) = grip.rolling_impulse;
    } else {
        grip.tangent_impulse = wide_within(grip.tangent_impulse - grip.tangent_mass * slip, grip.most_tangent);
    }
    const wide added_tangent = grip.tangent_impulse - AT(tangent_impulse);
    AT(tangent_impulse) = grip.tangent_impulse;
    push_bodies(c, rows, added.sum, &added_tangent, angular);
}

#endif
