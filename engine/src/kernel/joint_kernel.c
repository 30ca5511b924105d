// The passes of a tick over packs of joints. Like kernel.c, this file is compiled once for each instruction set.
//
// It is RATTLE (Andersen 1983). The solve gives impulses along the rows as they lie when the substep begins, which
// keeps angular momentum, and aims them at where the bodies will be when it ends. Relaxing then takes away the speeds
// that the rows have as they lie there. The next solve would do that anyway, so an assembly that touches nothing is
// relaxed only when the tick ends.
#include "kernel/factor_joints.h"
#include "kernel/joint_wedges.h"

/// m/s or rad/s. A row that is off by more than this is solved again. For one that is fixed, that is 0.1 mm in a
/// substep.
#define SPEED_TOLERANCE 1e-3f
#define FIXED_TOLERANCE 0.025f
#define TOUCHED_TOLERANCE 0.1f ///< The same, where contacts are about to disturb every row.

/// The fraction of its impulses that a chain of a mesh starts a substep with. Each chain sees only its own joints, and
/// they would set each other ringing if nothing were dropped. What is dropped is what makes a mesh give.
#define PART_WARM_START 0.7f

/// Where chains cross only in pairs, as rows and columns do, relaxing can overshoot by this factor and so settle
/// several times as fast (successive over-relaxation). Far less then has to be dropped.
#define OVER_RELAXATION 1.68f
#define WOVEN_WARM_START 0.95f

enum { ITERATIONS_MAX = 16, TOUCHED_ITERATIONS_MAX = 3 };
enum { LETTING_GO_MAX = 6 }; ///< How many more iterations contacts may take to come to a safe state.

/// The last body is the world, which stands at the origin and is never read.
#define FOR_BODIES(body) for (orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->body_count - 1; body++)

/// Reads the velocities and, if `placing`, where the bodies stand.
ORR_INLINE void load_bodies(const assembly *s, bool placing, bool is_given) {
    FOR_BODIES(body) {
        const wide_record v = wide_gather(s->solver->velocity, body->ref);
        set_twist(&body->velocity, (wide_twist){{v.x, v.y}, v.z});
        if (is_given) set_twist(&body->given, (wide_twist){{v.x, v.y}, v.z});
        if (!placing) continue;
        const wide_record delta = wide_gather(s->solver->delta, body->ref);
        set_twist(&body->moved, (wide_twist){{delta.x, delta.y}, v.w});
        set_vec(&body->rot, wide_rot(W(body->angle) + v.w));
    }
}

/// A lane with no assembly has slot 0, which other threads read, and so is not written.
ORR_INLINE void store_bodies(const assembly *s) {
    for (const orr_body_lanes *body = s->bodies; body < s->bodies + s->plan->dynamic_count; body++) {
        const orr_twist_lanes *v = &body->velocity;
        if (s->lane_count >= WIDTH) {
            wide_scatter(s->solver->velocity, body->ref,
                         (wide_record){W(v->x), W(v->y), W(v->turn), W(body->moved.turn)});
            continue;
        }
        for (uint32_t i = 0; i < s->lane_count; i++) {
            s->solver->velocity[orr_slot_in(body->ref[i])].all =
                (orr_quad){v->x[i], v->y[i], v->turn[i], body->moved.turn[i]};
        }
    }
}

ORR_INLINE void expect_velocities(const assembly *s, wide_mask wanted) {
    FOR_BODIES(body) set_twist_where(wanted, &body->expected, get_twist(&body->velocity));
}

/// A taut chain can answer a faster spin with a harder pull, and that with a faster spin. So after the first correction
/// of the aim, a guess at a spin may only fall.
ORR_INLINE void expect_slower_spins(const assembly *s, wide_mask wanted) {
    FOR_BODIES(body) {
        const wide slower = wide_within(W(body->velocity.turn), wide_abs(W(body->expected.turn)));
        W(body->expected.turn) = wide_select(wanted, slower, W(body->expected.turn));
    }
}

ORR_PASS void measure(const assembly *shared) {
    const assembly own = *shared;
    const assembly *s = &own;
    load_bodies(s, true, !s->plan->is_part);
    for (uint32_t index = s->plan->node_count; index-- > 0;) {
        WITH_JOINT(s, index, (measure_joint(s, j), tune_joint(s, j)));
    }
    W(s->pack->is_stale) = wide_of(1.0f);
}

static void measure_contacts(const assembly *s) {
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        if (s->nodes[index].geometry != ORR_CONTACT) continue;
        find_mobility(joint_at(s, index));
        tune_joint(s, joint_at(s, index));
    }
    W(s->pack->is_stale) = wide_of(1.0f);
}

ORR_INLINE wide strain_of(const assembly *s) {
    wide most = wide_of(0.0f);
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        const orr_joint_lanes *joint = &s->joints[index];
        const float weight = s->nodes[index].geometry == ORR_CONTACT ? CONTACT_STRAIN : 1.0f;
        FOR_ROWS(row) most = wide_max(most, wide_abs(W(joint->impulse[row])) * (weight * W(joint->mobility[row])));
    }
    return most * (1.0f / STRAIN_SPEED);
}

/// A motor may be meant to creep, and so to push a contact shut more slowly than the usual tolerance.
ORR_INLINE wide tolerance_at(const assembly *s, joint_ref j, wide speed, wide_mask begins_to_hold) {
    const wide usual = wide_of(SPEED_TOLERANCE);
    if (!s->plan->has_contacts) return usual;
    const wide fine = wide_min(0.01f * (SPEED_TOLERANCE + wide_abs(speed)), usual);
    return j.geometry == ORR_CONTACT ? wide_select(begins_to_hold, fine, usual) : fine;
}

/// What a look at all the rows has found.
typedef struct findings {
    wide_mask off;           ///< The lanes in which some row is not as its law would have it.
    wide_mask is_letting_go; ///< Those in which some contact is about to open or to stick.
    wide_mask has_changed;   ///< Those in which some row's firmness has changed.
    wide work;               ///< Impulse times speed, over the rows that only hold.
} findings;

ORR_INLINE void judge_row(const assembly *s, joint_ref j, int row, bool relaxing, row_law law, wide speed,
                          findings *found) {
    const orr_joint_lanes *joint = j.lanes;
    const unsigned roles = j.roles[row];
    if (roles == ROW_FIXED || (roles == ROW_LIMITED && j.geometry != ORR_CONTACT))
        found->work += W(joint->impulse[row]) * speed;
    if (relaxing && (roles & ROW_FIXED)) return;
    const wide_mask has_changed = law.firmness != W(joint->firmness[row]);
    const wide tolerance =
        W(s->pack->is_touched) * TOUCHED_TOLERANCE +
        (roles & ROW_FIXED ? wide_of(FIXED_TOLERANCE) : tolerance_at(s, j, speed, has_changed & (law.firmness > 0.0f)));
    const wide mobility = W(joint->mobility[row]);
    wide_mask is_off = wide_abs(W(joint->change[row])) * mobility > tolerance * (1.0f + law.firmness * mobility);
    if (relaxing) is_off &= has_changed | (law.firmness < W(joint->rigidity[row])); // What is left is its give.
    found->off |= is_off;
    if (j.geometry == ORR_CONTACT) found->is_letting_go |= is_off & has_changed;
}

ORR_INLINE void review_joint(const assembly *s, joint_ref j, row_review review, contact_review contacts, bool judging,
                             findings *found) {
    orr_joint_lanes *joint = j.lanes;
    const wide_three speeds = speeds_of(s, j);
    wide_three drift = {{wide_of(0.0f), wide_of(0.0f), wide_of(0.0f)}};
    if (!review.relaxing) {
        wide_vec both = drift_of(s, j);
        if (j.other_side) both.x += drift_of(s, joint_at(s, j.other_side)).x;
        drift.at[0] = both.x * s->solver->inv_h;
        drift.at[1] = both.y * s->solver->inv_h;
    }
    FOR_ROWS(row) {
        if (!(j.roles[row] & ~(unsigned)ROW_COUNTED)) {
            W(joint->change[row]) = wide_of(0.0f);
            continue;
        }
        const row_law law = j.geometry == ORR_CONTACT ? law_of_contact(s, j, row, review, contacts, speeds.at[row])
                                                      : law_of(s, j, row, review, &speeds, drift.at[row]);
        W(joint->change[row]) = law.impulse - W(joint->impulse[row]);
        if (judging) judge_row(s, j, row, review.relaxing, law, speeds.at[row], found);
        if (!judging && review.relaxing && j.roles[row] == ROW_FIXED && s->plan->is_part)
            W(joint->change[row]) *= 1.0f + (OVER_RELAXATION - 1.0f) * W(s->pack->is_woven);
        if (j.roles[row] & ROW_FIXED) continue;
        found->has_changed |= law.firmness != W(joint->firmness[row]);
        W(joint->firmness[row]) = law.firmness;
    }
}

/// Gives each row its firmness, and the impulse that it lacks. With `judging`, it also says what it has found.
ORR_INLINE findings review_rows(const assembly *shared, bool relaxing, int iteration, bool judging) {
    const assembly own = *shared;
    const assembly *s = &own;
    const row_review review = {relaxing, iteration, s->plan->has_motors ? strain_of(s) : wide_of(0.0f),
                               correction_rate(s), s->plan->has_contacts ? PRESSED_BIAS_SPEED_MAX : BIAS_SPEED_MAX};
    const contact_review contacts = review_contacts(s, iteration);
    findings found = {wide_none(), wide_none(), wide_none(), wide_of(0.0f)};
    for (uint32_t index = 0; index < s->plan->joint_count; index++)
        WITH_JOINT(s, index, review_joint(s, j, review, contacts, judging, &found));
    W(s->pack->is_stale) = wide_select(found.has_changed, wide_of(1.0f), W(s->pack->is_stale));
    return found;
}

ORR_PASS void aim_rows(const assembly *s, bool relaxing) {
    if (relaxing) {
        review_rows(s, true, 0, false);
    } else {
        review_rows(s, false, 0, false);
    }
}

ORR_PASS findings judge_rows(const assembly *s, bool relaxing, int iteration) {
    return relaxing ? review_rows(s, true, iteration, true) : review_rows(s, false, iteration, true);
}

ORR_INLINE void solve_once(const assembly *s, wide_mask wanted) {
    if (wide_bits(W(s->pack->is_stale) > 0.0f) != 0) factor(s);
    W(s->pack->is_stale) = wide_of(0.0f);
    substitute(s, wanted);
}

/// The other chains of its mesh are about to disturb a part, so once is enough.
ORR_INLINE void solve_part(const assembly *s, bool relaxing) {
    aim_rows(s, relaxing);
    solve_once(s, W(s->pack->is_live) > 0.0f);
}

/// Solves until every row follows its law. A lane that does is left as it is from then on.
ORR_INLINE void solve_rows(const assembly *s, bool relaxing, wide_mask wanted) {
    wide_mask left = wanted;
    findings found = {.work = wide_of(0.0f)};
    aim_rows(s, relaxing);
    for (int iteration = 1;; iteration++) {
        solve_once(s, left);
        if (iteration == 1) {
            expect_velocities(s, left);
        } else {
            expect_slower_spins(s, left);
        }
        if (relaxing && !s->plan->has_choices) break;
        found = judge_rows(s, relaxing, iteration);
        left &= found.off;
        if (iteration >= TOUCHED_ITERATIONS_MAX) left &= W(s->pack->is_touched) == 0.0f;
        if (iteration >= s->iterations) left &= found.is_letting_go;
        if (wide_bits(left) == 0 || iteration >= s->iterations + LETTING_GO_MAX) {
            if (iteration > 1) expect_velocities(s, wanted);
            break;
        }
    }
    W(s->pack->excess) += wide_keep(wanted, (relaxing ? wide_of(0.0f) : found.work) - energy_of_change(s));
}

/// This is one copy of solve_rows for all the passes that are seldom run.
ORR_PASS void solve_rows_apart(const assembly *s, bool relaxing, wide_mask wanted) {
    solve_rows(s, relaxing, wanted);
}

/// Aiming at where the bodies will be can feed on itself, when they turn by much in a substep. Such a solve is made
/// again as relaxing is, which can only take energy away, and the next one mends the error.
ORR_INLINE void solve_whole(const assembly *s, wide_mask wanted) {
    solve_rows(s, false, wanted);
    const wide_mask failed = has_run_away(s, wanted);
    if (wide_bits(failed) == 0) return;
    start_afresh(s, failed);
    solve_rows_apart(s, true, failed);
}

/// Solves assemblies that have their contacts among their rows, and then those that prove to be wedged without them.
ORR_PASS void solve_pressed(const assembly *s, bool relaxing, wide_mask wanted) {
    const before_solve before = remember_assembly(s, relaxing);
    solve_rows_apart(s, relaxing, wanted);
    verdict found = judge_solve(s, before);
    const wide_mask wedged = wanted & (W(s->pack->is_touched) == 0.0f) & (found.is_overloaded | found.has_run_away);
    if (wide_bits(wedged) != 0) {
        take_back_solve(s, before, wedged);
        solve_rows_apart(s, relaxing, wedged);
        found = judge_solve(s, before);
    }
    if (relaxing || wide_bits(wanted & found.has_run_away) == 0) return;
    take_back_solve(s, before, wanted & found.has_run_away);
    solve_rows_apart(s, true, wanted & found.has_run_away);
}

ORR_INLINE wide force_of(const assembly *s, uint32_t index) {
    const orr_joint_lanes *joint = &s->joints[index];
    if (s->nodes[index].geometry == ORR_DISTANCE) return wide_abs(W(joint->impulse[0]));
    return wide_length((wide_vec){W(joint->impulse[0]), W(joint->impulse[1])});
}

/// Applies the impulses that the last substep ended with, and adds them to the tick's.
ORR_PASS void warm_start_rows(const assembly *shared) {
    const assembly own = *shared;
    const assembly *s = &own;
    const wide share =
        s->plan->is_part ? wide_select(W(s->pack->is_woven) > 0.0f, wide_of(WOVEN_WARM_START), wide_of(PART_WARM_START))
                         : W(s->pack->is_live);
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        orr_joint_lanes *joint = &s->joints[index];
        if (s->nodes[index].geometry == ORR_CONTACT) continue; // The contact solver has started it.
        if (!s->solver->is_first_substep) W(joint->total_force) += force_of(s, index);
        wide_three impulses;
        FOR_ROWS(row) impulses.at[row] = W(joint->impulse[row]) *= share;
        WITH_JOINT(s, index, push_joint(s, j, impulses));
    }
}

/// Brings the bodies, and the rows unless they are measured, up to date.
ORR_INLINE void begin_substep(const assembly *s, const orr_joint_pack *pack) {
    if (pack->is_measured) {
        load_bodies(s, false, !s->plan->is_part);
    } else {
        measure(s);
    }
    warm_start_rows(s);
}

static void prepare_joint(const assembly *s, uint32_t index) {
    const orr_joint_node *node = &s->nodes[index];
    orr_joint_lanes *joint = &s->joints[index];
    const orr_body_lanes *a = body_at(s, index, 0);
    const orr_body_lanes *b = body_at(s, index, 1);
    wide_vec offset;
    if (node->body[0] == s->plan->body_count - 1) {
        _Alignas(32) orr_vec_lanes from_anchor;
        for (uint32_t i = 0; i < WIDTH; i++) {
            const orr_pos pos = s->solver->pos[orr_slot_in(b->ref[i])];
            from_anchor.x[i] = (float)(pos.x - ((double)joint->anchor.x[i] + (double)joint->anchor_rest.x[i]));
            from_anchor.y[i] = (float)(pos.y - ((double)joint->anchor.y[i] + (double)joint->anchor_rest.y[i]));
        }
        offset = get_vec(&from_anchor);
    } else {
        offset = wide_offsets(s->solver->pos, a->ref, b->ref);
    }
    // Until the bodies are measured, `rot` is the vector from a body's origin to its centre.
    set_vec(&joint->offset, wide_plus(offset, wide_sub(get_vec(&b->rot), get_vec(&a->rot))));
    const wide turn = (W(b->angle) - W(a->angle)) - W(joint->angle);
    W(joint->start_turn) = turn - whole_turns(turn - W(joint->turn)) * (float)(2.0 * ORR_PI);
    FOR_ROWS(row) W(joint->impulse[row]) = node->roles[row] ? W(joint->load[row]) * s->solver->h : wide_of(0.0f);
    W(joint->total_force) = wide_of(0.0f);
}

ORR_INLINE void prepare(const assembly *s) {
    const wide zero = wide_of(0.0f);
    FOR_BODIES(body) {
        const wide_record mass = wide_gather(s->solver->solver_mass, body->ref);
        const wide_record motion = wide_gather(s->solver->motion, body->ref);
        const wide_record pose = wide_gather(s->solver->pose, body->ref);
        const wide share = (body < s->bodies + s->plan->dynamic_count ? 1.0f : 0.0f) /
                           wide_max(mass.x * W(body->least_mass), wide_of(1.0f));
        W(body->inv_mass) = share * mass.x;
        W(body->inv_inertia) = share * mass.y;
        W(body->angle) = motion.w;
        set_twist(&body->expected, (wide_twist){{motion.x, motion.y}, motion.z});
        set_vec(&body->rot, (wide_vec){pose.z, pose.w});
    }
    orr_body_lanes *world = &s->bodies[s->plan->body_count - 1];
    set_vec(&world->rot, (wide_vec){zero, zero});
    set_twist(&world->velocity, (wide_twist){{zero, zero}, zero});
    for (uint32_t index = 0; index < s->plan->node_count; index++) prepare_joint(s, index);
    W(world->rot.x) = wide_of(1.0f);
    W(s->pack->excess) = zero;
}

/// Keeps each joint's loads, force and turn for the next tick. @return Whether any has come to another whole turn.
ORR_INLINE bool store(const assembly *s) {
    const wide most = wide_of(ORR_LINK_FORCE_MAX);
    wide_mask has_turned = wide_none();
    FOR_BODIES(body) W(body->moved.turn) = wide_gather(s->solver->velocity, body->ref).w;
    for (uint32_t index = 0; index < s->plan->joint_count; index++) {
        orr_joint_lanes *joint = &s->joints[index];
        FOR_ROWS(row) W(joint->load[row]) = wide_within(W(joint->impulse[row]) * s->solver->inv_h, most) + 0.0f;
        W(joint->force) = wide_min((W(joint->total_force) + force_of(s, index)) / s->solver->dt, most);
        if (!(s->nodes[index].roles[ORR_TURN_ROW] & ROW_COUNTED)) continue;
        const wide turn =
            W(joint->start_turn) + (W(body_at(s, index, 1)->moved.turn) - W(body_at(s, index, 0)->moved.turn));
        W(joint->turns) = whole_turns(turn);
        W(joint->turn) = less_turns(turn, W(joint->turns)) + 0.0f;
        has_turned |= W(joint->turns) != 0.0f;
    }
    return wide_bits(has_turned) != 0;
}

ORR_INLINE void relax(const assembly *s) {
    wide_mask wanted = W(s->pack->is_live) > 0.0f;
    if (!s->solver->is_last_substep && !s->plan->is_part && !s->plan->has_contacts)
        wanted &= W(s->pack->is_touched) > 0.0f;
    measure(s);
    if (s->plan->is_part) {
        solve_part(s, true);
    } else if (s->plan->has_contacts) {
        solve_pressed(s, true, wanted);
    } else {
        solve_rows(s, true, wanted);
    }
    const wide_mask has_gained = wanted & (W(s->pack->excess) > 0.0f);
    if (wide_bits(has_gained) != 0) take_back_energy(s, has_gained);
    W(s->pack->excess) = wide_keep(wide_not(wanted), W(s->pack->excess));
    store_bodies(s);
}

ORR_INLINE void relax_again(const assembly *s) {
    load_bodies(s, false, false);
    solve_part(s, true);
    FOR_BODIES(body) set_twist(&body->expected, get_twist(&body->velocity));
    store_bodies(s);
}

ORR_INLINE void *moved_to(void *lanes, unsigned lane) {
    return (float *)lanes + lane;
}

bool ORR_JOINT_KERNEL(const orr_solver *solver, const orr_joint_view *view, orr_joint_pack *pack, int pass) {
    const orr_joint_plan *plan = &view->plans[pack->plan];
    bool has_turned = false;
    for (unsigned lane = 0; lane < pack->lane_count; lane += WIDTH) {
        const assembly s = {solver,
                            plan,
                            view->nodes + plan->first_node,
                            view->later + plan->first_block,
                            moved_to(pack, lane),
                            moved_to(view->joints + pack->first_joint, lane),
                            moved_to(view->bodies + pack->first_body, lane),
                            moved_to(view->blocks + pack->first_block, lane),
                            pack->lane_count - lane,
                            view->iterations < ITERATIONS_MAX ? view->iterations : ITERATIONS_MAX};
        switch (pass) {
        case ORR_PREPARE: prepare(&s); break;
        case ORR_WARM_START:
            begin_substep(&s, pack);
            store_bodies(&s);
            break;
        case ORR_SOLVE:
            if (plan->is_part || plan->has_contacts) {
                load_bodies(&s, false, false);
                if (plan->has_contacts) measure_contacts(&s);
            } else {
                begin_substep(&s, pack);
            }
            if (plan->is_part) {
                solve_part(&s, false);
            } else if (plan->has_contacts) {
                solve_pressed(&s, false, W(s.pack->is_live) > 0.0f);
            } else {
                solve_whole(&s, W(s.pack->is_live) > 0.0f);
            }
            store_bodies(&s);
            break;
        case ORR_RELAX: relax(&s); break;
        case ORR_RELAX_AGAIN: relax_again(&s); break;
        default: has_turned |= store(&s);
        }
    }
    pack->is_measured = pass == ORR_RELAX || pass == ORR_RELAX_AGAIN;
    return has_turned;
}
