// Springs and grabs, which are given by frequency and damping ratio so that mass does not matter.
#include "joints/endpoints.h"

// A substep of   v' = v - damping v - stiffness x / h,   x' = x + h v'   has the poles of
//     z^2 - (2 - damping - stiffness) z + (1 - damping).
// Making them exp(s h), for the poles s of the true oscillator, gives its frequency and decay exactly.
orr_spring orr_tune_spring(float frequency, float ratio, float h) {
    const double omega_h =
        mind(2 * ORR_PI * (double)frequency * (double)h, 1.0); // A substep cannot follow a faster spring.
    const double zeta = (double)ratio;
    const double fade = orr_exp_neg(zeta * omega_h);
    const double root = sqrt(fabs(1.0 - zeta * zeta));
    const double pole_sum = zeta < 1.0 ? 2 * fade * orr_make_rot(omega_h * root).cos
                                       : orr_exp_neg(omega_h * (zeta + root)) + orr_exp_neg(omega_h / (zeta + root));
    return (orr_spring){.stiffness = (float)maxd(1.0 + fade * fade - pole_sum, 0.0),
                        .damping = (float)(1.0 - fade * fade)};
}

void orr_prepare_springs(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    uint32_t *springs_at = step->scratch->ints;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < link_cache->springs.count; i++) {
            const orr_link *link = &world->state.links.at[link_cache->springs.at[i].link];
            springs_at[link->a] = round == 0 ? 0 : springs_at[link->a] + orr_is_dynamic(world, link->a);
            springs_at[link->b] = round == 0 ? 0 : springs_at[link->b] + orr_is_dynamic(world, link->b);
        }
    }
    const orr_link *last = NULL;
    orr_spring tuning = {0};
    for (uint32_t i = 0; i < link_cache->springs.count; i++) {
        orr_spring *spring = &link_cache->springs.at[i];
        const orr_link *link = &world->state.links.at[spring->link];
        if (!last || last->def.frequency != link->def.frequency || last->def.damping != link->def.damping) {
            tuning = orr_tune_spring(link->def.frequency, link->def.damping, step->solver.h);
        }
        last = link;
        // Many stiff springs on one body would overshoot together, so each then pulls from where the body is going.
        spring->implicit_factor =
            minf(2.0f * tuning.stiffness * (float)maxu(springs_at[link->a], springs_at[link->b]), 1.0f);
        spring->stiffness = tuning.stiffness;
        spring->damping = maxf(tuning.damping - tuning.stiffness * spring->implicit_factor, 0.0f);

        link_cache->next_force.at[spring->link] = 0.0f;
    }
}

void orr_solve_springs(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    const float h = step->solver.h;
    for (uint32_t i = 0; i < link_cache->springs.count; i++) {
        const orr_spring *spring = &link_cache->springs.at[i];
        const orr_link *link = &world->state.links.at[spring->link];
        const orr_endpoints ends = orr_endpoints_of(step, link);
        const orr_arms arms = {vec_of(ends.arm_a), vec_of(ends.arm_b)};
        // The damper ignores half of this substep's gravity, or it would bear some of a hanging weight.
        const orr_vec2 fall = vec_scale(
            vec_sub(world->derived.acceleration[link->b].accel, world->derived.acceleration[link->a].accel), h / 2);
        const orr_vec2 vel = orr_relative_vel(step, link->a, link->b, arms);
        const orr_vec2 span = vec_add(vec_of(ends.span), vec_scale(vel, spring->implicit_factor * h));
        const float length = vec_length(span);
        const orr_vec2 axis = length > 1e-12f ? vec_scale(span, 1.0f / length) : (orr_vec2){1.0f, 0.0f};

        const float change =
            spring->stiffness * (length - link->def.length) / h + spring->damping * vec_dot(vec_sub(vel, fall), axis);
        const float pull = change * orr_mass_along(world, link->a, link->b, arms, axis);
        orr_apply_impulse(step, link->a, vec_scale(axis, pull), arms.a);
        orr_apply_impulse(step, link->b, vec_scale(axis, -pull), arms.b);
        link_cache->next_force.at[spring->link] =
            orr_clamp_force(link_cache->next_force.at[spring->link] + fabsf(pull) / step->dt);
    }
}

void orr_commit_springs(orr_world *world, const orr_link_cache *link_cache) {
    for (uint32_t i = 0; i < link_cache->springs.count; i++) {
        orr_link *link = &world->state.links.at[link_cache->springs.at[i].link];
        link->memory.force = link_cache->next_force.at[link_cache->springs.at[i].link];
    }
}

static void solve_grab(orr_step *step, const orr_grab *grab) {
    const float h = step->solver.h;
    const orr_solver_mass *solver_mass = &step->world->derived.solver_mass[grab->slot];
    orr_velocity *velocity = &step->velocity[grab->slot];
    const orr_spring tuning = orr_tune_spring(grab->def.frequency, 1.0f, h);
    const float max_force = grab->def.max_force == ORR_UNSET ? 1000.0f * solver_mass->mass : grab->def.max_force;

    const orr_pos arm = orr_arm_to(step, grab->slot, grab->def.local);
    const orr_pos error = pos_sub(grab->def.to, pos_add(orr_centre_at(step, grab->slot, 0.0f), arm));
    // From far away the body comes no faster than half the grab's force could stop it, so that it never overshoots.
    const double distance = pos_length(error);
    const double braked = (double)tuning.damping * sqrt((double)(max_force * solver_mass->inv_mass) * distance);
    const double urge = distance > 0.0 ? mind((double)(tuning.stiffness / h), braked / distance) : 0.0;
    const orr_pos side = {-arm.y, arm.x};
    const orr_pos point_vel = pos_step(pos_of(velocity->vel), side, (double)velocity->spin);
    const orr_pos change = pos_step(pos_scale(error, urge), point_vel, -(double)tuning.damping);

    // The point's mobility is w + i side side', whose inverse is (1 - i side side' / (w + i side . side)) / w.
    const double w = (double)solver_mass->inv_mass;
    const double i = (double)solver_mass->inv_inertia;
    orr_pos impulse =
        pos_scale(pos_step(change, side, -i * pos_dot(side, change) / (w + i * pos_dot(side, side))), 1.0 / w);
    const double most = (double)max_force * (double)h;
    if (pos_length(impulse) > most) impulse = pos_scale(impulse, most / pos_length(impulse));
    velocity->vel = vec_add(velocity->vel, vec_of(pos_scale(impulse, w)));
    velocity->spin =
        (float)clampd((double)velocity->spin + i * pos_dot(side, impulse), -(double)ORR_SPIN_MAX, (double)ORR_SPIN_MAX);
}

void orr_solve_grabs(orr_step *step) {
    const orr_world *world = step->world;
    for (uint32_t i = 0; i < world->state.grabs.count; i++) {
        const orr_grab *grab = &world->state.grabs.at[i];
        if (!grab->gone && !orr_is_asleep(world, grab->slot)) solve_grab(step, grab);
    }
}
