/// The rows of the contacts that are solved with an assembly. There may be far more of them than the bodies have ways
/// to move, and a wrong guess at which of them hold then gives huge impulses of both signs. So rows begin to hold only
/// after an iteration in which all that held were in range. When the iterations are used up, contacts may only open and
/// friction may only stick, which soon ends, and in a state that adds no energy.
#ifndef ORRERY_KERNEL_JOINT_CONTACTS_H
#define ORRERY_KERNEL_JOINT_CONTACTS_H

#include "kernel/joint_rows.h"

enum { FRICTION_ROW = 2 };

#define OVERDRAWN_SPEED 2e-3f ///< m/s. An impulse is out of range if the excess would give its row this speed.

/// What may begin to hold in one look at the rows.
typedef struct contact_review {
    wide_mask may_hold;
    wide least_approach; ///< A contact closes only if it comes in faster than it may by more than this.
} contact_review;

/// Returns the lanes in which some contact pulls, or sticks with more friction than it has.
static wide_mask is_overdrawn(const assembly *s) {
    wide most = wide_of(0.0f);
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        if (s->nodes[index].geometry != ORR_CONTACT) continue;
        const orr_joint_lanes *joint = &s->joints[index];
        FOR_ROWS(row) {
            const wide impulse = W(joint->impulse[row]);
            const wide excess =
                row == FRICTION_ROW ? wide_abs(impulse) - W(joint->rows[row].max_force) * s->solver->h : -impulse;
            most = wide_max(most, wide_keep(W(joint->firmness[row]) > 0.0f, excess * W(joint->mobility[row])));
        }
    }
    return most > OVERDRAWN_SPEED;
}

/// Returns the most by which a contact that is open comes in faster than it may.
static wide worst_approach(const assembly *s) {
    wide most = wide_of(0.0f);
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        if (s->nodes[index].geometry != ORR_CONTACT) continue;
        const orr_joint_lanes *joint = &s->joints[index];
        for (int row = 0; row < FRICTION_ROW && s->nodes[index].roles[row]; row++) {
            const wide lacking = W(joint->rows[row].lower) - row_speed(joint_at(s, index), row);
            most = wide_max(most, wide_keep(W(joint->firmness[row]) == 0.0f, lacking));
        }
    }
    return most;
}

ORR_INLINE contact_review review_contacts(const assembly *s, int iteration) {
    if (!s->plan->has_contacts || iteration == 0 || iteration >= s->iterations)
        return (contact_review){wide_none(), wide_of(0.0f)};
    return (contact_review){wide_not(is_overdrawn(s)),
                            iteration >= CAUTIOUS_ITERATION ? 0.99f * worst_approach(s) : wide_of(0.0f)};
}

ORR_INLINE row_law law_of_friction(const assembly *s, joint_ref j, int iteration, wide_mask may_hold, wide speed) {
    const orr_joint_lanes *joint = j.lanes;
    const wide impulse = W(joint->impulse[FRICTION_ROW]);
    const wide mobility = W(joint->mobility[FRICTION_ROW]);
    const wide most = W(joint->rows[FRICTION_ROW].max_force) * s->solver->h;
    const wide lacking = W(joint->rows[FRICTION_ROW].motor_speed) - speed;
    const wide wanted = impulse * mobility + lacking;
    wide_mask sticks = wide_abs(wanted) < mobility * most;
    wide sliding = wide_select(wanted < 0.0f, -most, most);
    if (iteration > 0) {
        const wide_mask stuck = W(joint->firmness[FRICTION_ROW]) > 0.0f;
        const wide_mask has_reversed = wide_not(stuck) & (lacking * impulse < 0.0f);
        sticks = iteration >= s->iterations ? stuck | has_reversed : (stuck & sticks) | (has_reversed & may_hold);
        sliding = wide_within(impulse, most);
    }
    const wide firmness = MOTOR_FIRMNESS * W(joint->rigidity[FRICTION_ROW]);
    return (row_law){wide_keep(sticks, firmness), wide_select(sticks, impulse + firmness * lacking, sliding)};
}

ORR_INLINE row_law law_of_normal(joint_ref j, int row, row_review review, contact_review contacts, wide speed) {
    const orr_joint_lanes *joint = j.lanes;
    const wide impulse = W(joint->impulse[row]);
    const wide lacking = W(joint->rows[row].lower) - speed;
    wide_mask holds = impulse * W(joint->mobility[row]) + lacking > 0.0f;
    if (review.iteration > 0) {
        const wide_mask held = W(joint->firmness[row]) > 0.0f;
        holds = (held & holds) | (wide_not(held) & contacts.may_hold & (lacking > contacts.least_approach));
    }
    const wide rigidity = W(joint->rigidity[row]);
    return (row_law){wide_keep(holds, rigidity),
                     wide_keep(holds, review.relaxing ? impulse + rigidity * lacking : rigidity * lacking)};
}

/// An assembly that takes turns with the contact solver leaves the contacts' impulses as they are.
ORR_INLINE row_law law_of_contact(const assembly *s, joint_ref j, int row, row_review review, contact_review contacts,
                                  wide speed) {
    const row_law law = row == FRICTION_ROW ? law_of_friction(s, j, review.iteration, contacts.may_hold, speed)
                                            : law_of_normal(j, row, review, contacts, speed);
    const wide_mask is_ours = W(s->pack->is_touched) == 0.0f;
    return (row_law){wide_keep(is_ours, law.firmness), wide_select(is_ours, law.impulse, W(j.lanes->impulse[row]))};
}

#endif
