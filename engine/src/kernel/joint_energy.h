/// Sees that joints never add energy. Correcting an error adds some, and so does a curve that is misjudged when a chain
/// snaps taut. That has moved the bodies to where the joints want them, and must not stay with them as speed.
#ifndef ORRERY_KERNEL_JOINT_ENERGY_H
#define ORRERY_KERNEL_JOINT_ENERGY_H

#include "kernel/assembly.h"

#define MENDING_SPEED 20.0f ///< m/s. Mending errors may give an assembly the energy that it would have at this speed.

/// Returns twice the kinetic energy that a body would have at this velocity.
ORR_INLINE wide twice_energy(const orr_body_lanes *body, wide_twist v) {
    return wide_dot(v.linear, v.linear) * wide_inverse(W(body->inv_mass)) +
           v.turn * v.turn * wide_inverse(W(body->inv_inertia));
}

/// Impulses add the energy (impulse . speed after) - (the energy of the change of velocity). This returns the second
/// part.
ORR_INLINE wide energy_of_change(const assembly *s) {
    wide sum = wide_of(0.0f);
    for (const orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++) {
        const wide_twist before = get_twist(&body->given);
        const wide_twist after = get_twist(&body->velocity);
        sum += twice_energy(body, (wide_twist){wide_sub(after.linear, before.linear), after.turn - before.turn});
    }
    return 0.5f * sum;
}

/// Returns the lanes in which the joints have added more energy than the assembly had, and than mending errors takes.
ORR_INLINE wide_mask has_run_away(const assembly *s, wide_mask wanted) {
    const wide excess = 2.0f * W(s->pack->excess);
    wanted &= wide_not(excess * W(s->bodies->inv_mass) <= MENDING_SPEED * MENDING_SPEED);
    if (wide_bits(wanted) == 0) return wanted;
    wide twice = wide_of(0.0f);
    for (const orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++) {
        twice += twice_energy(body, get_twist(&body->given)) +
                 MENDING_SPEED * MENDING_SPEED * wide_inverse(W(body->inv_mass));
    }
    return wanted & wide_not(excess <= twice);
}

/// Takes back all that the joints have done in this substep.
static void start_afresh(const assembly *s, wide_mask wanted) {
    for (orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++)
        set_twist_where(wanted, &body->velocity, get_twist(&body->given));
    for (orr_joint_lanes *joint = s->joints; joint < s->joints + s->plan->joint_count; joint++) {
        FOR_ROWS(row) W(joint->impulse[row]) = wide_keep(wide_not(wanted), W(joint->impulse[row]));
    }
    W(s->pack->excess) = wide_keep(wide_not(wanted), W(s->pack->excess));
}

/// The motion of one rigid body that has an assembly's momentum and angular momentum.
typedef struct rigid_motion {
    wide_vec centre;
    wide_twist velocity;
} rigid_motion;

/// Returns a body's centre of mass, from where the first body's origin was when the tick began.
ORR_INLINE wide_vec place_of(const assembly *s, const orr_body_lanes *body) {
    const wide_record pose = wide_gather(s->solver->pose, body->ref);
    const wide_vec origin = wide_offsets(s->solver->pos, s->bodies->ref, body->ref);
    return (wide_vec){origin.x + pose.z + W(body->moved.x), origin.y + pose.w + W(body->moved.y)};
}

ORR_INLINE rigid_motion rigid_motion_of(const assembly *s) {
    const orr_body_lanes *end = s->bodies + s->plan->dynamic_count;
    const wide zero = wide_of(0.0f);
    rigid_motion whole = {{zero, zero}, {{zero, zero}, zero}};
    if (s->plan->is_grounded) return whole;
    wide mass = zero;
    for (const orr_body_lanes *body = s->bodies; body < end; body++) {
        const wide own = wide_inverse(W(body->inv_mass));
        mass += own;
        whole.centre = wide_step(whole.centre, place_of(s, body), own);
        whole.velocity.linear = wide_step(whole.velocity.linear, get_twist(&body->velocity).linear, own);
    }
    whole.centre = wide_scale(whole.centre, wide_inverse(mass));
    whole.velocity.linear = wide_scale(whole.velocity.linear, wide_inverse(mass));
    wide inertia = zero;
    wide momentum = zero;
    for (const orr_body_lanes *body = s->bodies; body < end; body++) {
        const wide_vec arm = wide_sub(place_of(s, body), whole.centre);
        const wide_vec vel = wide_sub(get_twist(&body->velocity).linear, whole.velocity.linear);
        const wide own_mass = wide_inverse(W(body->inv_mass));
        const wide own_inertia = wide_inverse(W(body->inv_inertia));
        inertia += own_mass * wide_dot(arm, arm) + own_inertia;
        momentum += own_mass * wide_cross(arm, vel) + own_inertia * W(body->velocity.turn);
    }
    whole.velocity.turn = momentum * wide_inverse(inertia);
    return whole;
}

ORR_INLINE wide_twist inner_motion(const assembly *s, const orr_body_lanes *body, const rigid_motion *whole) {
    const wide_twist own = get_twist(&body->velocity);
    const wide_vec arm = wide_sub(place_of(s, body), whole->centre);
    return (wide_twist){wide_sub(own.linear, wide_step(whole->velocity.linear, wide_perp(arm), whole->velocity.turn)),
                        wide_keep(W(body->inv_inertia) > 0.0f, own.turn - whole->velocity.turn)};
}

/// Slows the motion of an assembly's parts against each other, which changes neither of its momenta and opens no joint.
ORR_PASS void take_back_energy(const assembly *s, wide_mask wanted) {
    orr_body_lanes *end = s->bodies + s->plan->dynamic_count;
    const rigid_motion whole = rigid_motion_of(s);
    wide twice = wide_of(0.0f);
    for (orr_body_lanes *body = s->bodies; body < end; body++) {
        const wide_twist inner = inner_motion(s, body, &whole);
        set_twist(&body->given, inner);
        twice += twice_energy(body, inner);
    }
    const wide taken = 1.0f - wide_sqrt(wide_positive(1.0f - 2.0f * W(s->pack->excess) * wide_inverse(twice)));
    for (orr_body_lanes *body = s->bodies; body < end; body++) {
        W(body->velocity.x) -= wide_keep(wanted, taken * W(body->given.x));
        W(body->velocity.y) -= wide_keep(wanted, taken * W(body->given.y));
        W(body->velocity.turn) -= wide_keep(wanted, taken * W(body->given.turn));
    }
}

#endif
