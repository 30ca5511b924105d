/// The geometry of joints: their rows and errors as the bodies stand, and how those errors will curve in a substep.
#ifndef ORRERY_KERNEL_MEASURE_JOINTS_H
#define ORRERY_KERNEL_MEASURE_JOINTS_H

#include "kernel/assembly.h"

#define SHARED_GAP_MAX 0.02f ///< m.
#define SHORTEST_SPAN 1e-6f  ///< m. Points that are nearer than this have no line between them.

/// Returns the whole number of turns that is nearest to an angle.
ORR_INLINE wide whole_turns(wide angle) {
    return (wide_within(angle * (float)(0.5 / ORR_PI), wide_of(4e6f)) + 12582912.0f) - 12582912.0f;
}

/// The first part of a turn has so few bits that its multiples are exact.
ORR_INLINE wide less_turns(wide angle, wide turns) {
    return wide_within((angle - turns * 6.28125f) - turns * (float)(2.0 * ORR_PI - 6.28125), wide_of(3.2f));
}

/// Returns the cosine and the sine, from Taylor series for half the angle.
ORR_INLINE wide_vec wide_rot(wide angle) {
    const wide x = 0.5f * less_turns(angle, whole_turns(angle));
    const wide x2 = x * x;
    const wide x4 = x2 * x2;
    const wide sine_tail = (1.0f / 362880 - x2 * (1.0f / 39916800)) * x4 + (1.0f / 120 - x2 * (1.0f / 5040));
    const wide cosine_tail =
        (1.0f / 40320 - x2 * (1.0f / 3628800) + x4 * (1.0f / 479001600)) * x4 + (1.0f / 24 - x2 * (1.0f / 720));
    const wide sine = x + x * (sine_tail * x4 - x2 * (1.0f / 6));
    const wide cosine = 1.0f + (cosine_tail * x4 - 0.5f * x2);
    return (wide_vec){(cosine - sine) * (cosine + sine), 2.0f * sine * cosine};
}

ORR_INLINE wide_vec in_frame(wide_vec a, wide_vec direction) {
    return (wide_vec){wide_dot(direction, a), wide_cross(direction, a)};
}

/// Writes a row that acts along `linear`, on a line through the ends of these arms.
ORR_INLINE void set_row(orr_joint_lanes *joint, int row, wide_vec linear, wide_vec arm_a, wide_vec arm_b) {
    set_vec(&joint->linear[row], linear);
    W(joint->lever[0][row]) = wide_cross(arm_a, linear);
    W(joint->lever[1][row]) = wide_cross(arm_b, linear);
}

/// The axis turns with the first body. Both bodies are pushed at one point, which keeps angular momentum.
ORR_INLINE void measure_axis(joint_ref j, const wide_vec *arm, wide_vec span) {
    orr_joint_lanes *joint = j.lanes;
    const wide_vec along = wide_rotate(get_vec(&joint->axis), get_vec(&j.body[0]->rot));
    const wide_vec error = in_frame(span, along);
    set_vec(&joint->direction, along);
    const bool is_on_first = j.geometry == ORR_TYRE;
    const wide_vec reach[] = {is_on_first ? arm[0] : wide_plus(arm[0], span),
                              is_on_first ? wide_sub(arm[1], span) : arm[1]};
    set_row(joint, 0, wide_scale(along, W(joint->scale)), reach[0], reach[1]);
    set_row(joint, 1, wide_perp(along), reach[0], reach[1]);
    W(joint->lever[0][ORR_TURN_ROW]) = W(joint->lever[1][ORR_TURN_ROW]) = wide_of(1.0f);
    W(joint->error[0]) = W(joint->base) + W(joint->scale) * error.x;
    W(joint->error[1]) = error.y;
}

ORR_INLINE void measure_distance(orr_joint_lanes *joint, const wide_vec *arm, wide_vec span) {
    const wide distance = wide_length(span);
    const wide_vec along = wide_select_vec(distance > SHORTEST_SPAN, wide_scale(span, 1.0f / distance),
                                           (wide_vec){wide_of(1.0f), wide_of(0.0f)});
    set_vec(&joint->direction, along);
    set_row(joint, 0, wide_scale(along, W(joint->scale)), arm[0], arm[1]);
    set_row(joint, 1, wide_perp(along), wide_plus(arm[0], span), arm[1]);
    set_row(joint, 2, wide_perp(along), arm[0], wide_sub(arm[1], span));
    W(joint->error[0]) = W(joint->base) + W(joint->scale) * distance;
}

/// Returns what a unit of impulse along one row gives another, through one body that is `sides` of each's joint.
ORR_INLINE wide coupling_of(const orr_body_lanes *body, const orr_joint_lanes *one, int row,
                            const orr_joint_lanes *other, int column, const int *sides) {
    return W(body->inv_mass) * wide_dot(get_vec(&one->linear[row]), get_vec(&other->linear[column])) +
           W(body->inv_inertia) * W(one->lever[sides[0]][row]) * W(other->lever[sides[1]][column]);
}

ORR_INLINE void find_pin_mobility(joint_ref j, const wide_vec *arm) {
    orr_joint_lanes *joint = j.lanes;
    const orr_body_lanes *a = j.body[0];
    const orr_body_lanes *b = j.body[1];
    const wide linear = W(a->inv_mass) + W(b->inv_mass);
    const wide_vec turn_a = wide_scale(arm[0], W(a->inv_inertia));
    const wide_vec turn_b = wide_scale(arm[1], W(b->inv_inertia));
    W(joint->mobility[XX]) = linear + (turn_a.y * arm[0].y + turn_b.y * arm[1].y);
    W(joint->mobility[YY]) = linear + (turn_a.x * arm[0].x + turn_b.x * arm[1].x);
    W(joint->mobility[ZZ]) = W(a->inv_inertia) + W(b->inv_inertia);
    W(joint->mobility[YX]) = -(turn_a.x * arm[0].y + turn_b.x * arm[1].y);
    W(joint->mobility[ZX]) = -(turn_a.y + turn_b.y);
    W(joint->mobility[ZY]) = turn_a.x + turn_b.x;
}

ORR_INLINE void find_mobility(joint_ref j) {
    static const int rows[6][2] = {{0, 0}, {1, 1}, {2, 2}, {1, 0}, {2, 0}, {2, 1}};
    orr_joint_lanes *joint = j.lanes;
    const orr_body_lanes *a = j.body[0];
    const orr_body_lanes *b = j.body[1];
    const wide linear = W(a->inv_mass) + W(b->inv_mass);
#pragma GCC unroll 6
    for (int entry = 0; entry < 6; entry++) {
        const int row = rows[entry][0];
        const int column = rows[entry][1];
        W(joint->mobility[entry]) = linear * wide_dot(get_vec(&joint->linear[row]), get_vec(&joint->linear[column])) +
                                    (W(a->inv_inertia) * W(joint->lever[0][row]) * W(joint->lever[0][column]) +
                                     W(b->inv_inertia) * W(joint->lever[1][row]) * W(joint->lever[1][column]));
    }
}

/// The two sides of a gear or pulley make one row. They may have a body in common.
static void add_other_side(const assembly *s, joint_ref j) {
    orr_joint_lanes *joint = j.lanes;
    const orr_joint_lanes *other = &s->joints[j.other_side];
    wide mobility = W(joint->mobility[XX]) + W(other->mobility[XX]);
    for (int pair = 0; pair < 4; pair++) {
        const int sides[] = {pair / 2, pair % 2};
        if (s->nodes[j.index].body[sides[0]] != s->nodes[j.other_side].body[sides[1]]) continue;
        mobility += (sides[0] == sides[1] ? 2.0f : -2.0f) * coupling_of(j.body[sides[0]], joint, 0, other, 0, sides);
    }
    W(joint->mobility[XX]) = wide_max(mobility, 1e-2f * (W(joint->mobility[XX]) + W(other->mobility[XX])));
    W(joint->error[0]) += W(other->error[0]);
}

/// A joint's other side must have been measured.
ORR_INLINE void measure_joint(const assembly *s, joint_ref j) {
    orr_joint_lanes *joint = j.lanes;
    const orr_body_lanes *a = j.body[0];
    const orr_body_lanes *b = j.body[1];
    wide_vec arm[] = {wide_rotate(get_vec(&joint->at[0]), get_vec(&a->rot)),
                      wide_rotate(get_vec(&joint->at[1]), get_vec(&b->rot))};
    const wide_vec moved = {W(b->moved.x) - W(a->moved.x), W(b->moved.y) - W(a->moved.y)};
    const wide turned = W(b->moved.turn) - W(a->moved.turn);
    const wide_vec span = wide_plus(wide_plus(get_vec(&joint->offset), wide_sub(arm[1], arm[0])), moved);
    if (j.geometry == ORR_PIN && !s->plan->is_grounded && !s->plan->is_part) {
        // Both bodies are pushed at one point, halfway across any gap, which keeps angular momentum.
        const wide most = wide_of(SHARED_GAP_MAX);
        const wide_vec half = {wide_within(0.5f * span.x, most), wide_within(0.5f * span.y, most)};
        arm[0] = wide_plus(arm[0], half);
        arm[1] = wide_sub(arm[1], half);
    }
    FOR_SIDES(side) set_vec(&joint->arm[side], arm[side]);
    if (j.geometry <= ORR_AXIS) W(joint->error[ORR_TURN_ROW]) = W(joint->start_turn) + turned;
    if (j.geometry == ORR_PIN) {
        W(joint->error[0]) = span.x;
        W(joint->error[1]) = span.y;
        find_pin_mobility(j, arm);
        return;
    }
    set_vec(&joint->span, span);
    switch (j.geometry) {
    case ORR_AXIS:
    case ORR_TYRE: measure_axis(j, arm, span); break;
    case ORR_DISTANCE: measure_distance(joint, arm, span); break;
    case ORR_TURN:
        W(joint->lever[0][0]) = W(joint->lever[1][0]) = W(joint->scale);
        W(joint->error[0]) = W(joint->base) + W(joint->scale) * turned;
        break;
    default: break;
    }
    find_mobility(j);
    if (j.other_side) add_other_side(s, j);
}

/// Returns the part of a rotation that is not linear in its angle: the cosine less 1, and the sine less the angle.
ORR_INLINE wide_vec bend_of(wide turn) {
    const wide t = wide_within(turn, wide_of(1.5f));
    const wide t2 = t * t;
    return (wide_vec){t2 * (t2 * (1.0f / 24) - 0.5f), t * t2 * (t2 * (1.0f / 120) - 1.0f / 6)};
}

/// Returns what the errors of the first two rows will gain in this substep, if the bodies move as they are expected to,
/// beyond what the rows' speeds add.
ORR_INLINE wide_vec drift_of(const assembly *s, joint_ref j) {
    const unsigned geometry = j.geometry;
    const orr_joint_lanes *joint = j.lanes;
    const float h = s->solver->h;
    if (geometry > ORR_DISTANCE) return (wide_vec){wide_of(0.0f), wide_of(0.0f)};
    const wide_twist a = get_twist(&j.body[0]->expected);
    const wide_twist b = get_twist(&j.body[1]->expected);
    const wide_vec curve_b = wide_rotate(get_vec(&joint->arm[1]), bend_of(b.turn * h));
    const bool is_on_world = j.body[0] == &s->bodies[s->plan->body_count - 1];
    if (is_on_world && geometry == ORR_PIN) return curve_b;
    if (is_on_world && geometry == ORR_AXIS) {
        const wide_vec bent = in_frame(curve_b, get_vec(&joint->direction));
        return (wide_vec){W(joint->scale) * bent.x, bent.y};
    }
    const wide_vec bend_a = bend_of(a.turn * h);
    const wide_vec curve = wide_sub(curve_b, wide_rotate(get_vec(&joint->arm[0]), bend_a));
    if (geometry == ORR_PIN) return curve;

    const wide_vec along = get_vec(&joint->direction);
    const wide_vec bent = in_frame(curve, along);
    const wide_vec move = wide_step(bent, in_frame(point_velocity(joint, a, b), along), wide_of(h));
    const wide_vec end = wide_plus(in_frame(get_vec(&joint->span), along), move);
    if (geometry == ORR_DISTANCE) {
        const wide aside = end.y * end.y * wide_inverse(wide_length(end) + wide_abs(end.x));
        return (wide_vec){W(joint->scale) * (bent.x + aside), wide_of(0.0f)};
    }
    const wide_vec drift = wide_step(wide_plus(bent, in_frame(end, bend_a)), wide_perp(move), -a.turn * h);
    return (wide_vec){W(joint->scale) * drift.x, drift.y};
}

#endif
