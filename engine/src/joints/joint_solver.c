// Solves joints as contacts are solved: warm started, softly, then relaxed. Within a joint, each row is first made
// independent of the exact rows before it (Gram-Schmidt, weighed by mass), so one pass solves a lone joint exactly.
#include "joints/joint_rows.h"

#define JOINT_HERTZ 60.0
#define JOINT_DAMPING 2.0
#define BIAS_SPEED_MAX 10.0 ///< m/s or rad/s, the fastest that an error is taken up.

enum { ITERATIONS_MAX = 4 };

/// The change in one row's speed for a unit of impulse along another.
static double coupling(const orr_solver_mass *a, const orr_solver_mass *b, const orr_joint_row *one,
                       const orr_joint_row *other) {
    return (double)(a->inv_mass + b->inv_mass) * pos_dot(one->linear, other->linear) +
           (double)a->inv_inertia * one->lever_a * other->lever_a +
           (double)b->inv_inertia * one->lever_b * other->lever_b;
}

static void prepare_rows(orr_world *world, orr_joint *joint) {
    const orr_link *link = &world->links.at[joint->link];
    const orr_solver_mass *a = &world->solver_mass[link->a];
    const orr_solver_mass *b = &world->solver_mass[link->b];
    orr_build_joint_rows(world, joint);
    for (orr_joint_row *row = joint->rows; row < joint->rows + joint->row_count; row++) {
        const double whole = coupling(a, b, row, row);
        for (const orr_joint_row *exact = joint->rows; exact < row && exact->kind == ROW_EXACT; exact++) {
            const double fraction = coupling(a, b, row, exact) * exact->mass;
            row->linear = pos_step(row->linear, exact->linear, -fraction);
            row->lever_a -= fraction * exact->lever_a;
            row->lever_b -= fraction * exact->lever_b;
            if (row->kind == ROW_EXACT) row->error -= fraction * exact->error;
            if (row->kind == ROW_EXACT) row->velocity_bias -= fraction * exact->velocity_bias;
        }
        const double left = coupling(a, b, row, row);
        row->mass = left > 1e-12 * whole ? 1.0 / left : 0.0;
    }
}

static void apply_to(orr_world *world, uint32_t slot, const orr_joint_row *row, double side, double lever,
                     double impulse) {
    const orr_solver_mass *solver_mass = &world->solver_mass[slot];
    if (solver_mass->inv_mass == 0.0f) return;
    const orr_vec2 change = vec_of(pos_scale(row->linear, side * impulse * (double)solver_mass->inv_mass));
    world->velocity[slot].all +=
        (orr_quad){change.x, change.y, (float)(lever * impulse * (double)solver_mass->inv_inertia), 0.0f};
}

static void apply(orr_world *world, const orr_link *link, const orr_joint_row *row, double impulse) {
    apply_to(world, link->a, row, -1.0, row->lever_a, impulse);
    apply_to(world, link->b, row, 1.0, row->lever_b, impulse);
}

static double speed_along(const orr_world *world, const orr_link *link, const orr_joint_row *row) {
    const orr_velocity *a = &world->velocity[link->a];
    const orr_velocity *b = &world->velocity[link->b];
    return pos_dot(row->linear, pos_sub(pos_of(b->vel), pos_of(a->vel))) + row->lever_a * (double)a->spin +
           row->lever_b * (double)b->spin;
}

/// The impulse that a row should have, given the one that it has.
static double wanted_impulse(const orr_world *world, const orr_joint *joint, const orr_joint_row *row, double speed,
                             double impulse, bool relaxing) {
    const double h = (double)world->solver.h;
    if (row->kind == ROW_MOTOR) return impulse - row->mass * (speed + row->velocity_bias);
    if (row->kind == ROW_SPRING || row->softness > 0.0) {
        if (relaxing) return impulse;
        if (row->kind != ROW_SPRING)
            return impulse - (speed + row->velocity_bias + row->error / h + row->softness * impulse) /
                                 (1.0 / row->mass + row->softness);
        const double damping = (double)joint->spring.damping;
        return damping * impulse - row->mass * (damping * speed + (double)joint->spring.stiffness * row->error / h);
    }
    if (row->kind == ROW_LIMIT && row->error > 0.0)
        return impulse - row->mass * (speed + (relaxing ? 0.0 : row->velocity_bias) + row->error / h);
    if (relaxing) return impulse - row->mass * speed;
    const double omega_h = 2 * ORR_PI * mind(JOINT_HERTZ * h, 0.25);
    const double lag = 2 * JOINT_DAMPING + omega_h;
    const double bias = row->velocity_bias + clampd(row->error * omega_h / (lag * h), -BIAS_SPEED_MAX, BIAS_SPEED_MAX);
    return (impulse - row->mass * (speed + bias)) * omega_h * lag / (1.0 + omega_h * lag);
}

static void solve_rows(orr_world *world, bool relaxing) {
    const int iterations =
        world->joints.count > 1 ? (int)minu((uint32_t)world->scalars.settings.iterations, ITERATIONS_MAX) : 1;
    for (int iteration = 0; iteration < iterations; iteration++) {
        for (uint32_t i = 0; i < world->joints.count; i++) {
            orr_joint *joint = &world->joints.at[iteration % 2 == 0 ? i : world->joints.count - 1 - i];
            const orr_link *link = &world->links.at[joint->link];
            for (uint32_t r = 0; r < joint->row_count; r++) {
                const orr_joint_row *row = &joint->rows[r];
                if (row->mass == 0.0 || row->highest == 0.0) continue;
                const double wanted =
                    wanted_impulse(world, joint, row, speed_along(world, link, row), joint->impulses[r], relaxing);
                const double impulse = clampd(wanted, row->lowest, row->highest);
                apply(world, link, row, impulse - joint->impulses[r]);
                joint->impulses[r] = impulse;
            }
        }
    }
}

#define FOR_JOINTS(joint, link)                                                                                        \
    for (orr_joint *joint = world->joints.at; joint < world->joints.at + world->joints.count; joint++)                 \
        for (orr_link *link = &world->links.at[joint->link]; link; link = NULL)

void orr_prepare_joints(orr_world *world) {
    FOR_JOINTS(joint, link) {
        for (int r = 0; r < ORR_JOINT_ROWS; r++) joint->impulses[r] = (double)(link->loads[r] * world->solver.h);
        if (link->def.kind == ORR_WHEEL)
            joint->spring = orr_tune_spring(link->def.frequency, link->def.damping, world->solver.h);
        link->next_force = 0.0f;
    }
}

void orr_solve_joints(orr_world *world) {
    FOR_JOINTS(joint, link) prepare_rows(world, joint);
    FOR_JOINTS(joint, link) {
        for (uint32_t r = 0; r < joint->row_count; r++) {
            const orr_joint_row *row = &joint->rows[r];
            joint->impulses[r] = row->mass > 0.0 ? clampd(joint->impulses[r], row->lowest, row->highest) : 0.0;
            apply(world, link, row, joint->impulses[r]);
        }
    }
    solve_rows(world, false);
}

void orr_relax_joints(orr_world *world) {
    FOR_JOINTS(joint, link) prepare_rows(world, joint);
    solve_rows(world, true);
    FOR_JOINTS(joint, link) {
        orr_pos sum = {0};
        for (uint32_t r = 0; r < joint->row_count; r++) sum = pos_step(sum, joint->rows[r].linear, joint->impulses[r]);
        link->next_force = orr_clamp_force(link->next_force + (float)pos_length(sum) / world->dt);
    }
}

void orr_commit_joints(orr_world *world) {
    FOR_JOINTS(joint, link) {
        for (uint32_t r = 0; r < ORR_JOINT_ROWS; r++) {
            link->loads[r] = r < joint->row_count
                                 ? orr_clamp_force((float)(joint->impulses[r] * (double)world->solver.inv_h))
                                 : 0.0f;
        }
        link->force = link->next_force;
    }
}
