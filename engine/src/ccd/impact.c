// What an impact does: how fast its bodies bounce, and the impulses that make them.
#define ORR_WIDE_SCALAR
#include "ccd/impact_site.h"
#include "ccd/toi_solver.h"
#include "kernel/contact_rules.h"
#include "narrow_phase/narrow_phase.h"

static float relative_spin(const orr_step *step, const orr_toi_event *impact) {
    return step->velocity[impact->b].spin - step->velocity[impact->a].spin;
}

orr_impact_response orr_compute_response(const orr_step *step, const orr_toi_event *impact, orr_impact_site site) {
    const orr_world *world = step->world;
    const uint32_t a = impact->a;
    const uint32_t b = impact->b;
    const float h = step->solver.h;
    orr_impact_response response = {site, orr_mix_materials(world, a, b, impact->feature), 0, 0, 0};
    response.approach = site.half_width * fabsf(relative_spin(step, impact)) -
                        vec_dot(orr_relative_vel(step, a, b, site.arms), impact->normal);

    // A substep's path is the chord of a parabola, and has the parabola's velocity halfway through.
    const float gain =
        -vec_dot(vec_sub(world->derived.acceleration[b].accel, world->derived.acceleration[a].accel), impact->normal);
    response.speed = response.approach + gain * (impact->time + h / 2);

    // What the solver has added in this substep, as when it pushes overlap apart, is not given back as a bounce.
    const orr_vec2 added_a = vec_sub(step->velocity[a].vel, step->delta[a].presolve_vel);
    const orr_vec2 added_b = vec_sub(step->velocity[b].vel, step->delta[b].presolve_vel);
    const float presolve_approach = response.approach + vec_dot(vec_sub(added_b, added_a), impact->normal);
    const float elastic = minf(response.speed, 1.05f * presolve_approach + 1.5f * fabsf(gain) * h);
    if (elastic > bounce_speed_of(response.material.restitution, step->solver.bounce_threshold))
        response.restitution_speed = response.material.restitution * elastic;
    return response;
}

static void push_body(orr_step *step, uint32_t slot, orr_vec2 impulse, float angular, float time) {
    if (!orr_is_dynamic(step->world, slot)) return;
    const orr_solver_mass *solver_mass = &step->world->derived.solver_mass[slot];
    orr_redirect(step, slot, vec_scale(impulse, solver_mass->inv_mass), angular * solver_mass->inv_inertia, time);
}

static inline void push_pair(orr_step *step, const orr_toi_event *impact, orr_arms arms, orr_vec2 impulse,
                             float angular) {
    push_body(step, impact->a, vec_scale(impulse, -1.0f), -(vec_cross(arms.a, impulse) + angular), impact->time);
    push_body(step, impact->b, impulse, vec_cross(arms.b, impulse) + angular, impact->time);
}

/// Returns the impulses that stop the approach at both ends of a site.
static wide_ends stopping_impulses(const orr_step *step, const orr_toi_event *impact, orr_impact_site site) {
    const orr_solver_mass *a = &step->world->derived.solver_mass[impact->a];
    const orr_solver_mass *b = &step->world->derived.solver_mass[impact->b];
    const wide_block block = block_of(
        (wide_record){a->inv_mass, a->inv_inertia, vec_cross(site.arms.a, impact->normal), 0.0f},
        (wide_record){b->inv_mass, b->inv_inertia, vec_cross(site.arms.b, impact->normal), 0.0f}, site.half_width);
    const wide_ends speed = {vec_dot(orr_relative_vel(step, impact->a, impact->b, site.arms), impact->normal),
                             site.half_width * relative_spin(step, impact)};
    return solve_block(block, (wide_ends){0.0f, 0.0f}, speed);
}

/// A flat face can shift its load toward one end, and so keep friction from tipping it. It never adds energy so.
static void apply_friction(orr_step *step, const orr_toi_event *impact, const orr_impact_response *response,
                           wide_ends normal) {
    const orr_world *world = step->world;
    const orr_arms arms = response->site.arms;
    const orr_vec2 tangent = vec_perp(impact->normal);
    const float slip = vec_dot(orr_relative_vel(step, impact->a, impact->b, arms), tangent) + response->material.speed;
    wide_grip grip = {.most_tangent = response->material.friction * normal.sum,
                      .most_rolling = response->site.half_width * (normal.sum - fabsf(normal.lean)),
                      .tangent_mass = orr_mass_along(world, impact->a, impact->b, arms, tangent)};
    if (grip.most_rolling > 0.0f) {
        const float inv_inertia_a = world->derived.solver_mass[impact->a].inv_inertia;
        const float inv_inertia_b = world->derived.solver_mass[impact->b].inv_inertia;
        grip.coupling = inv_inertia_a * vec_cross(arms.a, tangent) + inv_inertia_b * vec_cross(arms.b, tangent);
        grip.mobility = inv_inertia_a + inv_inertia_b;
        const float spin = relative_spin(step, impact);
        resist_rolling(&grip, slip, grip.coupling * slip * spin > 0.0f ? spin : 0.0f);
    } else {
        grip.tangent_impulse = clampf(-slip * grip.tangent_mass, -grip.most_tangent, grip.most_tangent);
    }
    push_pair(step, impact, arms, vec_scale(tangent, grip.tangent_impulse), grip.rolling_impulse);
}

/// Adds what keeps a body out of a turning surface until the substep ends.
static float lead_turning_surface(orr_step *step, const orr_toi_event *impact, orr_arms arms) {
    const float lead = orr_turning_lead(step, impact, vec_sub(arms.a, arms.b));
    const float lacking = lead - vec_dot(orr_relative_vel(step, impact->a, impact->b, arms), impact->normal);
    if (lead == 0.0f || lacking <= 0.0f) return 0.0f;
    const float impulse = lacking * orr_mass_along(step->world, impact->a, impact->b, arms, impact->normal);
    push_pair(step, impact, arms, vec_scale(impact->normal, impulse), 0.0f);
    return impulse;
}

// The impulses that would stop the approach are scaled up to make the bounce. That is Moreau's rule, which keeps the
// energy at restitution 1 however the pieces meet.
orr_blow orr_apply_impact(orr_step *step, const orr_toi_event *impact, const orr_impact_response *response) {
    const orr_impact_site site = response->site;
    const float change = response->restitution_speed > 0.0f
                             ? maxf(response->speed + response->restitution_speed, response->approach)
                             : maxf(response->approach, 0.0f);
    wide_ends normal = {change * orr_mass_along(step->world, impact->a, impact->b, site.arms, impact->normal), 0.0f};
    if (site.half_width > 0.0f) {
        const wide_ends stopping = stopping_impulses(step, impact, site);
        const float scale = response->approach > 0.0f ? change / response->approach : 1.0f;
        normal = (wide_ends){stopping.sum * scale, stopping.lean * scale};
    }
    push_pair(step, impact, site.arms, vec_scale(impact->normal, normal.sum), site.half_width * normal.lean);
    apply_friction(step, impact, response, normal);
    const uint32_t either = step->world->state.flags[impact->a] | step->world->state.flags[impact->b];
    if (!(either & BODY_NON_CIRCULAR)) return (orr_blow){normal.sum, 0.0f};

    // Friction may have turned a shape into the other again.
    const wide_ends more = stopping_impulses(step, impact, site);
    push_pair(step, impact, site.arms, vec_scale(impact->normal, more.sum), site.half_width * more.lean);
    const float impulse = normal.sum + more.sum + lead_turning_surface(step, impact, site.arms);
    return (orr_blow){impulse, impulse > 0.0f ? -site.half_width * (normal.lean + more.lean) / impulse : 0.0f};
}
