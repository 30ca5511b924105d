// Geometric stiffness brakes the turning of rods, and so does taking back their excess energy. Where nothing holds a
// set of rods from outside, that must leave no torque. So the set gets its angular momentum back as a rigid spin, and
// whatever energy that costs beyond what the rods took comes out of the rest of its motion.
#include "joints/joints.h"
#include "world/substep.h"

// The rods' impulses were given before the move, and their excess was taken back after it.
static void add_moments(const orr_step *step, const orr_rod_node *node, orr_rod_component *component) {
    orr_rod_moments *sum = &component->moments;
    const orr_pos pos = orr_pos_at(step, node->slot, 0.0f);
    if (sum->mass == 0.0) sum->origin = pos;
    const double mass = (double)step->world->derived.solver_mass[node->slot].mass;
    const orr_pos arm = pos_sub(pos, sum->origin);
    const orr_pos vel = pos_of(step->velocity[node->slot].vel);
    const orr_pos old_arm = pos_step(arm, vel, -(double)step->solver.h);
    sum->mass += mass;
    sum->moment = pos_step(sum->moment, arm, mass);
    sum->momentum = pos_step(sum->momentum, vel, mass);
    sum->inertia += mass * pos_dot(arm, arm);
    sum->angular_momentum += mass * pos_cross(arm, vel);
    sum->energy += mass * pos_dot(vel, vel) / 2;
    sum->twist += mass * pos_cross(pos_step(old_arm, arm, -(double)component->excess), pos_of(node->vel));
}

/// Moves the origin to the centre of mass, and fills in the spins and what is kept.
static void plan_spin(orr_rod_component *component) {
    orr_rod_moments *sum = &component->moments;
    const orr_pos centre = pos_scale(sum->moment, 1.0 / sum->mass);
    const double inertia = sum->inertia - pos_dot(centre, sum->moment);
    if (!(inertia > 1e-12 * sum->mass)) return;
    sum->origin = pos_add(sum->origin, centre);
    sum->spin = (sum->angular_momentum - pos_cross(centre, sum->momentum)) / inertia;
    const double owed = -sum->twist / inertia;
    const double rigid = (pos_dot(sum->momentum, sum->momentum) / sum->mass + inertia * sum->spin * sum->spin) / 2;
    const double rest = maxd(sum->energy - rigid, 0.0);
    const double taken = maxd(component->change - component->work + component->stored, 0.0);
    const double cost = owed * inertia * (sum->spin + owed / 2);
    sum->added_spin = cost > taken + rest ? owed * (taken + rest) / cost : owed;
    sum->kept = cost <= taken ? 1.0 : cost >= taken + rest ? 0.0 : sqrt(1.0 - (cost - taken) / rest);
}

void orr_restore_rod_spin(orr_step *step, orr_rods *rods) {
    orr_rod_component *components = rods->components.at;
    bool any_free = false;
    for (uint32_t i = 0; i < rods->components.count; i++) {
        components[i].moments = (orr_rod_moments){0};
        any_free |= !components[i].is_grounded;
    }
    if (!any_free) return;
    const orr_rod_node *end = rods->nodes.at + rods->nodes.count;
    for (const orr_rod_node *node = rods->nodes.at; node < end; node++) {
        if (!components[node->component].is_grounded) add_moments(step, node, &components[node->component]);
    }
    for (uint32_t i = 0; i < rods->components.count; i++) {
        if (!components[i].is_grounded) plan_spin(&components[i]);
    }
    for (const orr_rod_node *node = rods->nodes.at; node < end; node++) {
        const orr_rod_moments *sum = &components[node->component].moments;
        if (sum->added_spin == 0.0) continue;
        const orr_pos across = pos_perp(pos_sub(orr_pos_at(step, node->slot, 0.0f), sum->origin));
        const orr_pos vel = pos_of(step->velocity[node->slot].vel);
        const orr_pos rest = pos_sub(vel, pos_step(pos_scale(sum->momentum, 1.0 / sum->mass), across, sum->spin));
        step->velocity[node->slot].vel =
            vec_of(pos_step(pos_step(vel, across, sum->added_spin), rest, sum->kept - 1.0));
    }
}
