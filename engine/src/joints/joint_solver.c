// Solves joints as contacts are solved: warm started, softly, then relaxed. Within a joint, each row is first made
// independent of the exact rows before it (Gram-Schmidt, weighted by mass), so one iteration solves a lone joint
// exactly.
#include "joints/endpoints.h"
#include "joints/joint_rows.h"

#define JOINT_HERTZ 60.0
#define JOINT_DAMPING 2.0
#define BIAS_SPEED_MAX 10.0 ///< m/s or rad/s, the fastest that an error is corrected.

enum { ITERATIONS_MAX = 4 };

/// Returns the change in one row's speed for a unit of impulse along another.
static double coupling(const orr_solver_mass *a, const orr_solver_mass *b, const orr_joint_row *one,
                       const orr_joint_row *other) {
    return (double)(a->inv_mass + b->inv_mass) * pos_dot(one->linear, other->linear) +
           (double)a->inv_inertia * one->lever_a * other->lever_a +
           (double)b->inv_inertia * one->lever_b * other->lever_b;
}

static void prepare_rows(const orr_step *step, orr_joint *joint) {
    const orr_world *world = step->world;
    const orr_link *link = &world->state.links.at[joint->link];
    const orr_solver_mass *a = &world->derived.solver_mass[link->a];
    const orr_solver_mass *b = &world->derived.solver_mass[link->b];
    orr_build_joint_rows(step, joint);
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

static void apply_to(orr_step *step, uint32_t slot, const orr_joint_row *row, double side, double lever,
                     double impulse) {
    const orr_solver_mass *solver_mass = &step->world->derived.solver_mass[slot];
    if (solver_mass->inv_mass == 0.0f) return;
    const orr_vec2 change = vec_of(pos_scale(row->linear, side * impulse * (double)solver_mass->inv_mass));
    step->velocity[slot].all +=
        (orr_quad){change.x, change.y, (float)(lever * impulse * (double)solver_mass->inv_inertia), 0.0f};
}

static void apply(orr_step *step, const orr_link *link, const orr_joint_row *row, double impulse) {
    apply_to(step, link->a, row, -1.0, row->lever_a, impulse);
    apply_to(step, link->b, row, 1.0, row->lever_b, impulse);
}

static double speed_along(const orr_step *step, const orr_link *link, const orr_joint_row *row) {
    const orr_velocity *a = &step->velocity[link->a];
    const orr_velocity *b = &step->velocity[link->b];
    return pos_dot(row->linear, pos_sub(pos_of(b->vel), pos_of(a->vel))) + row->lever_a * (double)a->spin +
           row->lever_b * (double)b->spin;
}

/// Returns the impulse that a row should have, given the one that it has.
static double wanted_impulse(const orr_step *step, const orr_joint *joint, const orr_joint_row *row, double speed,
                             double impulse, bool relaxing) {
    const double h = (double)step->solver.h;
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

static void solve_rows(orr_step *step, orr_link_cache *link_cache, bool relaxing) {
    const int iterations =
        link_cache->joints.count > 1 ? (int)minu((uint32_t)step->world->state.settings.iterations, ITERATIONS_MAX) : 1;
    for (int iteration = 0; iteration < iterations; iteration++) {
        for (uint32_t i = 0; i < link_cache->joints.count; i++) {
            orr_joint *joint = &link_cache->joints.at[iteration % 2 == 0 ? i : link_cache->joints.count - 1 - i];
            const orr_link *link = &step->world->state.links.at[joint->link];
            for (uint32_t r = 0; r < joint->row_count; r++) {
                const orr_joint_row *row = &joint->rows[r];
                if (row->mass == 0.0 || row->highest == 0.0) continue;
                const double wanted =
                    wanted_impulse(step, joint, row, speed_along(step, link, row), joint->impulses[r], relaxing);
                const double impulse = clampd(wanted, row->lowest, row->highest);
                apply(step, link, row, impulse - joint->impulses[r]);
                joint->impulses[r] = impulse;
            }
        }
    }
}

#define FOR_JOINTS(joint, link)                                                                                        \
    for (orr_joint *joint = link_cache->joints.at; joint < link_cache->joints.at + link_cache->joints.count; joint++)  \
        for (const orr_link *link = &world->state.links.at[joint->link]; link; link = NULL)

void orr_prepare_joints(const orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    FOR_JOINTS(joint, link) {
        for (int r = 0; r < ORR_JOINT_ROWS; r++) joint->impulses[r] = (double)(link->loads[r] * step->solver.h);
        if (link->def.kind == ORR_WHEEL)
            joint->spring = orr_tune_spring(link->def.frequency, link->def.damping, step->solver.h);
        link_cache->next_force.at[joint->link] = 0.0f;
    }
}

void orr_solve_joints(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    FOR_JOINTS(joint, link) prepare_rows(step, joint);
    FOR_JOINTS(joint, link) {
        for (uint32_t r = 0; r < joint->row_count; r++) {
            const orr_joint_row *row = &joint->rows[r];
            joint->impulses[r] = row->mass > 0.0 ? clampd(joint->impulses[r], row->lowest, row->highest) : 0.0;
            apply(step, link, row, joint->impulses[r]);
        }
    }
    solve_rows(step, link_cache, false);
}

void orr_relax_joints(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    FOR_JOINTS(joint, link) prepare_rows(step, joint);
    solve_rows(step, link_cache, true);
    FOR_JOINTS(joint, link) {
        orr_pos sum = {0};
        for (uint32_t r = 0; r < joint->row_count; r++) sum = pos_step(sum, joint->rows[r].linear, joint->impulses[r]);
        link_cache->next_force.at[joint->link] =
            orr_clamp_force(link_cache->next_force.at[joint->link] + (float)pos_length(sum) / step->dt);
    }
}

void orr_commit_joints(orr_world *world, const orr_step *step, const orr_link_cache *link_cache) {
    for (const orr_joint *joint = link_cache->joints.at; joint < link_cache->joints.at + link_cache->joints.count;
         joint++) {
        orr_link *link = &world->state.links.at[joint->link];
        for (uint32_t r = 0; r < ORR_JOINT_ROWS; r++) {
            link->loads[r] =
                r < joint->row_count ? orr_clamp_force((float)(joint->impulses[r] * (double)step->solver.inv_h)) : 0.0f;
        }
        link->force = link_cache->next_force.at[joint->link];
    }
}
