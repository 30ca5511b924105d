// Fills in the kernel's view of a tick, with the stiffness of its contacts.
#include "solver/solver.h"

/// Returns the softness of a spring of `hertz`, slowed so that it makes at most `turns` of a cycle in a substep.
static orr_softness make_softness(float hertz, float damping, float turns, float h) {
    const float omega = 2.0f * (float)ORR_PI * minf(hertz, turns / h);
    const float lag = 2.0f * damping + h * omega;
    const float firmness = h * omega * lag;
    return (orr_softness){omega / lag, firmness / (1.0f + firmness), 1.0f / (1.0f + firmness)};
}

// Stiffer contacts than these jitter.
void orr_prepare_solver(orr_step *step, const orr_constraint_graph *graph) {
    const orr_world *world = step->world;
    const orr_settings *settings = &world->state.settings;
    const float h = step->dt / (float)settings->substeps;
    const bool given = settings->bounce_threshold != ORR_UNSET;
    const float threshold = given ? settings->bounce_threshold : 0.02f * vec_length(settings->gravity);
    step->solver = (orr_solver){.pos = world->state.pos,
                                .prediction = world->derived.prediction,
                                .aabb = world->derived.aabb,
                                .solver_mass = world->derived.solver_mass,
                                .material = world->derived.material,
                                .motion = world->state.motion,
                                .fat_aabb = world->derived.fat_aabb,
                                .colour_masks = step->colour_masks,
                                .body_packs = orr_body_packs(world),
                                .pose = world->derived.pose,
                                .extent = world->derived.extent,
                                .acceleration = world->derived.acceleration,
                                .delta = step->delta,
                                .velocity = step->velocity,
                                .contacts = step->contacts.at,
                                .piece_pairs = step->piece_pairs.at,
                                .manifold_packs = graph->manifold_packs.at,
                                .off_centre = world->awake_set.has_off_centre || world->state.counts.asleep > 0,
                                .ccd_candidates = graph->ccd_candidates.at,
                                .rolling = world->awake_set.has_rolling,
                                .unequal_masses = world->awake_set.has_unequal_masses,
                                .dt = step->dt,
                                .h = h,
                                .mean_force = 1.0f / (h * step->dt),
                                .inv_h = 1.0f / h,
                                .bounce_threshold = maxf(threshold, 1e-4f),
                                .circle_softness = make_softness(60.0f, 10.0f, 0.25f, h),
                                .shape_softness = make_softness(60.0f, 10.0f, 0.25f, h)};
}
