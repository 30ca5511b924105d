/// What each row of a joint asks for. Every row, rigid or soft, follows one law:
///
///     impulse = preload + firmness * (target - speed)
///
/// A row that holds is very firm, a spring less so, and a free row or a motor at its limit of force not at all. Limits
/// and motors choose among these cases by the impulse and the speed that the row has, so the active set needs no state.
#ifndef ORRERY_KERNEL_JOINT_ROWS_H
#define ORRERY_KERNEL_JOINT_ROWS_H

#include "kernel/measure_joints.h"

/// A row that holds gives by this fraction of what its impulse would move its own two bodies. That is just above what
/// floats can resolve, and keeps the matrix regular however many rows say the same thing.
#define RIGID_GIVE 2e-6f
#define MOTOR_FIRMNESS 0.01f     ///< Of a row that holds, so that a motor loses to any stop.
#define PRESSING_FIRMNESS 0.002f ///< The same, where the stop may be a contact of some lighter body.
#define LOOP_GIVE_MAX 1e-3f      ///< The most that a loop gives, when it cannot be closed.
#define LOOP_PLAY 3e-3f          ///< m or rad. A loop that is farther open than this is taken to be such.
#define LOOP_SLOP 2e-6f          ///< Of a joint's size. Rounding leaves a loop this far open, which must not strain it.

#define BIAS_SPEED_MAX 10.0f        ///< m/s or rad/s, the fastest that an error is corrected.
#define PRESSED_BIAS_SPEED_MAX 1.0f ///< The same, where the correction may have to shove contacts aside.

/// The fraction of its error that an assembly corrects in a substep, if it takes turns with its contacts. With four
/// times as much, they set each other ringing in one heap of ragdolls in thirty.
#define TOUCHED_BIAS 0.035f
#define PART_BIAS 0.5f ///< The same, for a chain of a mesh.

/// m/s or rad/s. An assembly is strained if some impulse would give its own row this speed. Its motors then push no
/// harder, or they would force its stops.
#define STRAIN_SPEED 2e4f
#define STRAIN_MAX 2.0f        ///< Motors ease off if the strain has leapt to more than this many times that.
#define CONTACT_STRAIN 4.0f    ///< A contact counts this many times, since it corrects its overlap more slowly.
#define UNSTRAINED_SPEED 30.0f ///< The impulse that gives a row this speed is always allowed to its motor.

/// A tension T on an arm r swings a body of inertia I back at the rate sqrt(T r / I). Above this square of that rate,
/// in a substep, the joint is steadied.
#define ZIGZAG_ONSET 0.3f

/// Returns the damping of a joint's turn that keeps a tension from making one of its bodies zigzag faster than a
/// substep can follow. This is geometric stiffness (Tournier et al. 2015), but between the joint's own bodies, so that
/// it keeps angular momentum. `pull` is the tension times h squared. The second term covers the longer waves of a
/// chain.
ORR_INLINE wide steadying(wide pull, wide reach, wide inv_mass, wide zigzag) {
    return wide_positive(1.0f - ZIGZAG_ONSET / wide_max(zigzag, wide_of(0.1f))) * pull *
           (reach + 0.25f * pull * inv_mass);
}

ORR_INLINE wide steadying_of_pin(const assembly *s, joint_ref j) {
    const orr_joint_lanes *joint = j.lanes;
    const orr_body_lanes *body[] = {j.body[0], j.body[1]};
    const float h = s->solver->h;
    const wide_vec pull = {W(joint->impulse[0]) * h, W(joint->impulse[1]) * h};
    wide square[2];
    wide swing[2]; // The mobility that a body's turning gives its point.
    FOR_SIDES(side) {
        square[side] = wide_dot(get_vec(&joint->arm[side]), get_vec(&joint->arm[side]));
        swing[side] = square[side] * W(body[side]->inv_inertia);
    }
    const wide most = wide_max(swing[0] * W(body[0]->inv_inertia), swing[1] * W(body[1]->inv_inertia));
    const wide_mask may_zigzag = wide_dot(pull, pull) * most > ZIGZAG_ONSET * ZIGZAG_ONSET;
    wide sum = wide_of(0.0f);
    if (wide_bits(may_zigzag) == 0) return sum;
    const wide linear = W(body[0]->inv_mass) + W(body[1]->inv_mass);
    const wide per_mobility = wide_inverse(linear + (swing[0] + swing[1]));
    const wide size = wide_length(pull);
    FOR_SIDES(side) {
        const wide reach = wide_sqrt(square[side]);
        const wide held = W(body[side]->inv_inertia) * ((linear + swing[1 - side]) * per_mobility);
        sum += steadying(size, reach, W(body[side]->inv_mass), size * reach * held);
    }
    return wide_keep(may_zigzag, sum);
}

/// A rod is like a massless body with a hinge at each end.
ORR_INLINE wide steadying_of_rod(const assembly *s, joint_ref j, int side) {
    const orr_joint_lanes *joint = j.lanes;
    const orr_body_lanes *body = j.body[side];
    const wide pull = wide_abs(W(joint->impulse[0])) * s->solver->h;
    const wide length = wide_max(wide_length(get_vec(&joint->span)), wide_of(1e-3f));
    const wide reach = wide_length(get_vec(&joint->arm[side]));
    const wide inv_mass = W(j.body[0]->inv_mass) + W(j.body[1]->inv_mass);
    const wide swing = reach * W(body->inv_inertia);
    const wide zigzag = pull * (swing + (inv_mass + swing * reach) / length);
    return steadying(pull, reach + 0.5f * length, inv_mass, zigzag) / (length * length);
}

ORR_INLINE wide steadying_of(const assembly *s, joint_ref j, int row) {
    return j.geometry == ORR_PIN ? steadying_of_pin(s, j) : steadying_of_rod(s, j, row - 1);
}

/// Returns the mass that a spring moves: that of the joint's two bodies, as the rest of the joint lets them move.
static wide sprung_mass(joint_ref j, int row) {
    const orr_joint_lanes *joint = j.lanes;
    if (j.geometry == ORR_PIN && row != ORR_TURN_ROW)
        return wide_inverse(W(j.body[0]->inv_mass) + W(j.body[1]->inv_mass));
    const wide own = W(joint->mobility[row]);
    if (j.geometry == ORR_DISTANCE) return wide_inverse(own);
    // The middle row is eliminated, and then the one at the other end unless that is a wheel's turn.
    const wide middle = wide_inverse(W(joint->mobility[YY]));
    const wide with_own = W(joint->mobility[row == 0 ? YX : ZY]);
    const wide with_far = W(joint->mobility[row == 0 ? ZY : YX]);
    wide left = own - with_own * middle * with_own;
    if (row == ORR_TURN_ROW || (j.roles[ORR_TURN_ROW] & ROW_FIXED)) {
        const wide between = W(joint->mobility[ZX]) - with_own * middle * with_far;
        left -= between * wide_inverse(W(joint->mobility[2 - row]) - with_far * middle * with_far) * between;
    }
    return wide_inverse(wide_max(left, RIGID_GIVE * own));
}

/// A spring that is stiff for its bodies pulls from where they will be after the substep, which takes some damping.
static void tune_spring(const assembly *s, joint_ref j, int row) {
    orr_joint_lanes *joint = j.lanes;
    const wide mass = sprung_mass(j, row);
    const wide given = W(joint->spring_stiffness) * (s->solver->h * s->solver->h);
    const wide stiffness = wide_min(given + W(joint->stiffness_by_mass) * mass, W(joint->rigidity[row]));
    const wide damping =
        2.0f * W(joint->spring_ratio) * wide_sqrt(given) * wide_sqrt(mass) + W(joint->damping_by_mass) * mass;
    const wide foresight = wide_min(2.0f * stiffness * W(joint->mobility[row]), wide_of(1.0f));
    W(joint->rows[row].stiffness) = stiffness;
    W(joint->damping[row]) = wide_min(wide_max(damping, foresight * stiffness), W(joint->rigidity[row]));
}

/// Returns the size of a joint, in the units of one of its rows.
ORR_INLINE wide size_of(joint_ref j, int row) {
    const orr_joint_lanes *joint = j.lanes;
    if (row == ORR_TURN_ROW || j.geometry == ORR_TURN) return wide_of(0.5f);
    wide size = wide_abs(W(joint->offset.x)) + wide_abs(W(joint->offset.y));
    FOR_SIDES(side) size += wide_abs(W(joint->at[side].x)) + wide_abs(W(joint->at[side].y));
    return size + 1e-2f;
}

/// Finds how firm the rows of a joint are, once it is measured.
ORR_INLINE void tune_joint(const assembly *s, joint_ref j) {
    orr_joint_lanes *joint = j.lanes;
    FOR_ROWS(row) {
        const unsigned roles = j.roles[row];
        if (roles == 0) continue;
        wide give = wide_of(RIGID_GIVE);
        if (s->plan->has_loops && roles == ROW_FIXED) {
            const wide size = size_of(j, row);
            const wide error = W(joint->error[row]) -= wide_within(W(joint->error[row]), LOOP_SLOP * size);
            give += wide_min(1e-2f * wide_positive(wide_abs(error) - LOOP_PLAY) / size, wide_of(LOOP_GIVE_MAX));
        }
        give *= W(joint->mobility[row]);
        if (roles & ROW_COMPLIANT) give += W(joint->compliance) * (s->solver->inv_h * s->solver->inv_h);
        W(joint->rigidity[row]) = wide_inverse(give);
        if (roles & ROW_FIXED) {
            W(joint->firmness[row]) = W(joint->rigidity[row]);
            continue;
        }
        W(joint->damping[row]) = wide_of(0.0f);
        if (roles & ROW_SPRUNG) tune_spring(s, j, row);
        if (row > 0 && (roles & ROW_STEADIED))
            W(joint->damping[row]) =
                wide_clamp(steadying_of(s, j, row), W(joint->damping[row]), W(joint->rigidity[row]));
    }
}

/// How one look at the rows is taken. `relaxing` is a constant wherever this is made.
typedef struct row_review {
    bool relaxing;
    int iteration;
    wide strain;          ///< The greatest load on a row, over that at which the assembly is strained.
    wide correction_rate; ///< Per second.
    float correction_max;
} row_review;

/// A row's firmness, and the impulse that its law gives at its present speed.
typedef struct row_law {
    wide firmness, impulse;
} row_law;

ORR_INLINE wide correction_rate(const assembly *s) {
    return s->solver->inv_h *
           (s->plan->is_part ? wide_of(PART_BIAS) : 1.0f - (1.0f - TOUCHED_BIAS) * W(s->pack->is_touched));
}

/// Returns the speed at which an error is corrected. What the row gives under its load is not held back.
ORR_INLINE wide correction(const assembly *s, joint_ref j, int row, row_review review, wide error) {
    const orr_joint_lanes *joint = j.lanes;
    if (j.roles[row] & ROW_COMPLIANT) return -error * s->solver->inv_h;
    const wide given = wide_abs(W(joint->impulse[row])) * (RIGID_GIVE * W(joint->mobility[row]));
    return wide_within(-error * review.correction_rate, given + review.correction_max);
}

/// Returns the speed toward a limit at which a row ends the substep on it. `gap` is negative past the limit.
ORR_INLINE wide speed_to_limit(const assembly *s, joint_ref j, int row, row_review review, wide gap) {
    const wide reaching = wide_positive(gap) * s->solver->inv_h;
    return review.relaxing ? reaching : wide_select(gap > 0.0f, reaching, -correction(s, j, row, review, gap));
}

/// Returns the most impulse that a row's motor or friction may give.
ORR_INLINE wide impulse_limit(const assembly *s, joint_ref j, int row, row_review review, const wide_three *speeds) {
    const orr_joint_lanes *joint = j.lanes;
    wide most = W(joint->rows[row].max_force) * s->solver->h;
    const wide_mask is_strained = review.strain > 1.0f;
    if (wide_bits(is_strained) != 0) {
        const wide eased =
            wide_abs(W(joint->impulse[row])) * (STRAIN_MAX / wide_max(review.strain, wide_of(STRAIN_MAX)));
        const wide kept = wide_max(eased, UNSTRAINED_SPEED * RIGID_GIVE * W(joint->rigidity[row]));
        most = wide_select(is_strained, wide_min(most, kept), most);
    }
    if (row == ORR_TURN_ROW || !(j.roles[row] & ROW_PAIRED)) return most;
    const wide mass = wide_inverse(wide_max(W(joint->mobility[XX]), W(joint->mobility[YY])));
    const wide_vec wanted = {W(joint->impulse[0]) + mass * (W(joint->rows[0].motor_speed) - speeds->at[0]),
                             W(joint->impulse[1]) + mass * (W(joint->rows[1].motor_speed) - speeds->at[1])};
    const wide size = wide_length(wanted);
    return wide_select(size > most, most * (wide_abs(row == 0 ? wanted.x : wanted.y) / size), most);
}

/// Changing every row that is wrong at once is quick, but can go round in a circle. So from this iteration on, a row
/// that is at a limit stays there, and contacts close one at a time.
enum { CAUTIOUS_ITERATION = 5 };

#define TAUT_SPEED 0.025f    ///< m/s.
#define AT_LIMIT_SPEED 0.25f ///< m/s or rad/s. A row that would reach a limit at this speed is at it.

/// Chooses the case of a row that has limits or a motor, by solving it as if no other row answered. A limit is applied
/// last, and so has the last word.
ORR_INLINE row_law choose_law(const assembly *s, joint_ref j, int row, row_review review, const wide_three *speeds,
                              wide drift, row_law law) {
    const unsigned roles = j.roles[row];
    orr_joint_lanes *joint = j.lanes;
    orr_row_lanes *own = &joint->rows[row];
    const wide speed = speeds->at[row];
    const wide impulse = W(joint->impulse[row]);
    const wide rigidity = W(joint->rigidity[row]);
    wide mobility = W(joint->mobility[row]);
    if (roles & (ROW_SPRUNG | ROW_STEADIED)) mobility /= 1.0f + mobility * law.firmness;
    wide reached = speed + mobility * (law.impulse - impulse);
    if (roles & ROW_DRIVEN) {
        const wide most = impulse_limit(s, j, row, review, speeds);
        const wide lacking = W(own->motor_speed) - reached;
        const wide_mask holds = wide_abs(lacking) < mobility * most;
        const wide push = wide_select(lacking < 0.0f, -most, most);
        const wide firmness = (s->plan->has_contacts ? PRESSING_FIRMNESS : MOTOR_FIRMNESS) * rigidity;
        reached = wide_select(holds, W(own->motor_speed), reached + mobility * push);
        law = (row_law){wide_select(holds, firmness, law.firmness),
                        wide_select(holds, impulse + firmness * (W(own->motor_speed) - speed), law.impulse + push)};
    }
    if (!(roles & ROW_LIMITED)) return law;

    const wide lowest = -speed_to_limit(s, j, row, review, W(joint->error[row]) - W(own->lower)) - drift;
    const wide highest = speed_to_limit(s, j, row, review, W(own->upper) - W(joint->error[row])) - drift;
    const wide_mask past_lower = speed < lowest;
    // A rope that is just taut is taken to pull, or a jerk would pass down a line of them by one in each iteration.
    const bool is_eager = j.geometry == ORR_DISTANCE && review.iteration == 1 && !review.relaxing;
    const wide_mask past_upper = speed > (is_eager ? highest - TAUT_SPEED : highest);
    wide_mask at_lower = reached < lowest;
    wide_mask at_upper = reached > highest;
    // The row by itself is more mobile than its assembly, so it is trusted only to let go of a limit that it is at.
    if (review.iteration == 0) {
        at_lower &= past_lower | (lowest > -AT_LIMIT_SPEED);
        at_upper &= past_upper | (highest < AT_LIMIT_SPEED);
    } else {
        const wide_mask stays = wide_of((float)review.iteration) >= (float)CAUTIOUS_ITERATION;
        const wide_mask was_free = W(own->at_limit) == 0.0f;
        at_lower =
            (was_free & past_lower) | ((W(own->at_limit) < 0.0f) & (at_lower | (stays & (lowest > -AT_LIMIT_SPEED))));
        at_upper =
            (was_free & past_upper) | ((W(own->at_limit) > 0.0f) & (at_upper | (stays & (highest < AT_LIMIT_SPEED))));
    }
    W(own->at_limit) = wide_select(at_lower, wide_of(-1.0f), wide_keep(at_upper, wide_of(1.0f)));
    wide held = rigidity * (wide_select(at_lower, lowest, highest) - speed);
    if (review.relaxing) held = roles & ROW_COMPLIANT ? impulse : held + impulse;
    return (row_law){wide_select(at_lower | at_upper, rigidity, law.firmness),
                     wide_select(at_lower | at_upper, held, law.impulse)};
}

/// `drift` is a speed. Relaxing has none, corrects no error, and leaves alone what gives under its load.
ORR_INLINE row_law law_of(const assembly *s, joint_ref j, int row, row_review review, const wide_three *speeds,
                          wide drift) {
    const unsigned roles = j.roles[row];
    orr_joint_lanes *joint = j.lanes;
    const wide speed = speeds->at[row];
    if (roles & ROW_FIXED) {
        const wide rigidity = W(joint->rigidity[row]);
        if (!review.relaxing)
            return (row_law){rigidity,
                             rigidity * ((correction(s, j, row, review, W(joint->error[row])) - drift) - speed)};
        return (row_law){rigidity,
                         roles & ROW_COMPLIANT ? W(joint->impulse[row]) : W(joint->impulse[row]) - rigidity * speed};
    }
    if (row > 0 && (roles & ROW_STEADIED) && !review.relaxing && review.iteration > 0)
        W(joint->damping[row]) = wide_clamp(steadying_of(s, j, row), W(joint->damping[row]), W(joint->rigidity[row]));
    row_law law = {W(joint->damping[row]), -W(joint->damping[row]) * speed};
    if (roles & ROW_SPRUNG) {
        orr_row_lanes *own = &joint->rows[row];
        if (!review.relaxing)
            W(own->spring_impulse) = W(own->stiffness) * (W(own->rest) - W(joint->error[row])) * s->solver->inv_h;
        law.impulse += W(own->spring_impulse);
    }
    return roles & (ROW_LIMITED | ROW_DRIVEN) ? choose_law(s, j, row, review, speeds, drift, law) : law;
}

#endif
