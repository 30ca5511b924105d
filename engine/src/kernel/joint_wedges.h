/// Finds the assemblies that are wedged among their contacts. No motion satisfies all their rows, or only a violent one
/// does. Rigid rows answer that with huge impulses, and the least slip in their balance would throw the parts about. So
/// the solve is taken back, and for the rest of the tick the assembly takes turns with the soft contact solver.
#ifndef ORRERY_KERNEL_JOINT_WEDGES_H
#define ORRERY_KERNEL_JOINT_WEDGES_H

#include "kernel/joint_contacts.h"
#include "kernel/joint_energy.h"

#define INNOCENT_SPEED 3.0f    ///< m/s. A contact may always bear what would give the whole assembly this speed.
#define MOMENTUM_LEVERAGE 4.0f ///< It may also bear this many times the assembly's momentum,
#define DRIVE_LEVERAGE 100.0f  ///< and this many times the impulses of its motors and springs.

/// What an assembly was like before a solve. Its joints keep their impulses in `load`.
typedef struct before_solve {
    wide bearable;  ///< The impulse that the bodies' motion would explain.
    wide reachable; ///< Twice the kinetic energy that it would explain.
    wide sound;     ///< The share of the impulses that is no strain. It is 0 if they have thrown the bodies already.
    wide excess;
} before_solve;

static wide greatest_contact_impulse(const assembly *s) {
    wide most = wide_of(0.0f);
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        if (s->nodes[index].geometry != ORR_CONTACT) continue;
        FOR_ROWS(row) most = wide_max(most, wide_abs(W(s->joints[index].impulse[row])));
    }
    return most;
}

ORR_INLINE wide twice_total_energy(const assembly *s, bool as_expected) {
    wide sum = wide_of(0.0f);
    for (const orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++)
        sum += twice_energy(body, get_twist(as_expected ? &body->expected : &body->velocity));
    return sum;
}

static before_solve remember_assembly(const assembly *s, bool relaxing) {
    for (orr_joint_lanes *joint = s->joints; joint < s->joints + s->plan->joint_count; joint++)
        FOR_ROWS(row) W(joint->load[row]) = W(joint->impulse[row]) * s->solver->inv_h;
    wide mass = wide_of(0.0f);
    for (const orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++)
        mass += wide_inverse(W(body->inv_mass));
    const wide expected = twice_total_energy(s, true);
    const wide found = twice_total_energy(s, false);
    const wide innocent = INNOCENT_SPEED * INNOCENT_SPEED * mass;
    const wide borne = greatest_contact_impulse(s);
    wide bearable = INNOCENT_SPEED * mass + MOMENTUM_LEVERAGE * wide_sqrt(mass * expected);
    if (relaxing) bearable += borne; // The solve has spent the momentum that explained this.
    const wide fitting = bearable * wide_inverse(wide_max(borne, bearable));
    return (before_solve){bearable, innocent + 2.0f * wide_max(expected, found),
                          wide_keep(found <= innocent + 2.0f * expected, fitting), W(s->pack->excess)};
}

/// What the motors and springs of an assembly have done in a solve, at most.
typedef struct drive {
    wide impulse, work;
} drive;

/// A torque counts as a force at the radius of gyration of the joint's bodies.
static void add_drive(const assembly *s, joint_ref j, drive *sum) {
    const wide_three speeds = speeds_of(s, j);
    FOR_ROWS(row) {
        const orr_row_lanes *own = &j.lanes->rows[row];
        if (!(j.roles[row] & (ROW_DRIVEN | ROW_SPRUNG))) continue;
        wide impulse = wide_of(0.0f);
        if (j.roles[row] & ROW_DRIVEN)
            impulse = wide_min(wide_abs(W(j.lanes->impulse[row])), W(own->max_force) * s->solver->h);
        if (j.roles[row] & ROW_SPRUNG) impulse += wide_abs(W(own->spring_impulse));
        const wide inv_mass = W(j.body[0]->inv_mass) + W(j.body[1]->inv_mass);
        sum->impulse += impulse * wide_sqrt(W(j.lanes->mobility[row]) * wide_inverse(inv_mass));
        sum->work += impulse * wide_abs(speeds.at[row]);
    }
}

/// The lanes in which a solve has found more than anything could have caused.
typedef struct verdict {
    wide_mask is_overloaded, has_run_away;
} verdict;

static verdict judge_solve(const assembly *s, before_solve before) {
    drive driven = {wide_of(0.0f), wide_of(0.0f)};
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        if (s->nodes[index].geometry != ORR_CONTACT) add_drive(s, joint_at(s, index), &driven);
    }
    return (verdict){wide_not(greatest_contact_impulse(s) <= before.bearable + DRIVE_LEVERAGE * driven.impulse),
                     wide_not(twice_total_energy(s, false) <= before.reachable + 4.0f * driven.work)};
}

/// Puts back the velocities and the impulses, less whatever strain the assembly had already.
static void take_back_solve(const assembly *s, before_solve before, wide_mask wanted) {
    for (orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++) {
        const wide_record v = wide_gather(s->solver->velocity, body->ref);
        set_twist_where(wanted, &body->velocity, (wide_twist){{v.x, v.y}, v.z});
    }
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        orr_joint_lanes *joint = &s->joints[index];
        wide_three dropped;
        FOR_ROWS(row) {
            const wide impulse = W(joint->load[row]) * s->solver->h;
            dropped.at[row] = wide_keep(wanted, before.sound * impulse - impulse);
            W(joint->impulse[row]) = wide_select(wanted, before.sound * impulse, W(joint->impulse[row]));
        }
        push_joint(s, joint_at(s, index), dropped);
    }
    W(s->pack->excess) = wide_select(wanted, before.excess, W(s->pack->excess));
    W(s->pack->is_touched) = wide_select(wanted, wide_of(1.0f), W(s->pack->is_touched));
}

#endif
