#include "step/step.h"

#include <assert.h>

#include "edit/edit.h"

/// A tick that has thrown away this many substeps of bodies, to wake sleepers one after another, wakes all the rest.
/// The work of its impacts counts half.
#define REDONE_MAX ((uint64_t)1 << 28)

typedef enum attempt_result { ATTEMPT_DONE, ATTEMPT_NEEDS_ROOM, ATTEMPT_WOKE, ATTEMPT_DROPPED } attempt_result;

/// A spring that makes `turns` of a cycle in a substep at most.
static orr_softness make_softness(float hertz, float damping, float turns, float h) {
    const float omega = 2.0f * (float)ORR_PI * minf(hertz, turns / h);
    const float lag = 2.0f * damping + h * omega;
    const float firmness = h * omega * lag;
    return (orr_softness){omega / lag, firmness / (1.0f + firmness), 1.0f / (1.0f + firmness)};
}

// Stiffer contacts than these jitter. A column of boxes buckles at the stiffness of balls, so hulls are stiffer, and
// are solved twice to make up for it.
static void prepare_solver(orr_world *world) {
    const orr_settings *settings = &world->scalars.settings;
    const float h = world->dt / (float)settings->substeps;
    const bool given = settings->bounce_threshold != ORR_UNSET;
    const float threshold = given ? settings->bounce_threshold : 0.02f * vec_length(settings->gravity);
    world->solver = (orr_solver){.pos = world->pos,
                                 .prediction = world->prediction,
                                 .aabb = world->aabb,
                                 .solver_mass = world->solver_mass,
                                 .material = world->material,
                                 .motion = world->motion,
                                 .fat_aabb = world->fat_aabb,
                                 .colour_masks = world->colour_masks,
                                 .body_packs = orr_body_packs(world),
                                 .obb = world->obb,
                                 .acceleration = world->acceleration,
                                 .delta = world->delta,
                                 .velocity = world->velocity,
                                 .contacts = world->contacts.at,
                                 .contact_points = world->contact_points.at,
                                 .ccd_candidates = world->ccd_candidates.at,
                                 .rolling = world->awake_set.has_rolling,
                                 .unequal_masses = world->awake_set.has_unequal_masses,
                                 .dt = world->dt,
                                 .h = h,
                                 .mean_force = 1.0f / (h * world->dt),
                                 .inv_h = 1.0f / h,
                                 .bounce_threshold = maxf(threshold, 1e-4f),
                                 .circle_softness = make_softness(60.0f, 10.0f, 0.25f, h),
                                 .shape_softness = make_softness(80.0f, 3.0f, 1.0f / 3, h)};
}

static bool run_substep(orr_world *world) {
    world->solver.progress = (float)(world->substep + 1) / (float)world->scalars.settings.substeps;
    orr_update_circle_contacts(world);
    orr_prepare_restitution(world);
    orr_integrate_velocities(world);
    orr_run_packs(world, ORR_WARM_START);
    orr_solve_springs(world);
    orr_solve_grabs(world);
    orr_solve_joints(world);
    orr_run_packs(world, ORR_SOLVE);
    orr_solve_rods(world);
    orr_solve_area_constraints(world);
    if (!orr_solve_impacts(world, orr_integrate_positions(world))) return false;
    orr_release_frozen(world);
    orr_remove_excess_rod_energy(world);
    orr_relax_joints(world);
    orr_run_packs(world, ORR_RELAX);
    orr_apply_restitution(world);
    return true;
}

static bool run_passes(orr_world *world, orr_step_arena *arena) {
    prepare_solver(world);
    if (!orr_update_pairs(world, orr_predict_motion(world))) return false;
    if (!orr_find_contacts(world) || !orr_colour_contacts(world) || !orr_pack_contacts(world, arena)) return false;
    orr_limit_depenetration(world);
    orr_prepare_rods(world);
    orr_prepare_springs(world);
    orr_prepare_joints(world);
    for (; world->substep < world->scalars.settings.substeps; world->substep++) {
        if (!run_substep(world)) return false;
    }
    orr_finish_orbits(world);

    return !orr_has_overflowed(world) && orr_store_contacts(world) && orr_update_sensors(world) &&
           orr_find_removals(world);
}

/// Each attempt repeats the work of the last, so a long row of sleepers would cost the square of its length.
static void count_redone_work(orr_world *world) {
    if (world->redone_in != world->generation) world->redone = 0;
    world->redone_in = world->generation;
    world->redone += (uint64_t)world->awake_set.count * (uint64_t)(world->substep + 1) + world->ccd.work / 2;
    if (world->redone <= REDONE_MAX) return;
    for (uint32_t slot = 1; slot < world->slot_count; slot++) orr_wake_island(world, slot, ORR_TIME_TO_SLEEP);
}

static attempt_result attempt_tick(orr_world *world, orr_step_arena *arena) {
    world->colour_sets = arena->colour_sets;
    world->hit_sleeper = false;
    world->substep = 0;
    world->ccd.work = 0;
    world->events.count = 0;
    if (!orr_update_awake_set(world)) return ATTEMPT_NEEDS_ROOM;
    const uint32_t asleep = world->scalars.asleep;
    const bool done = run_passes(world, arena);
    orr_clear_fast_bodies(world);
    if (done) return ATTEMPT_DONE;

    const bool overflowed = orr_has_overflowed(world);
    if (!world->memory.has_requests && world->scalars.asleep == asleep) {
        assert(overflowed || world->ccd.work > ORR_IMPACT_WORK_MAX);
        return ATTEMPT_DROPPED;
    }
    if (!world->memory.has_requests) count_redone_work(world);
    if (overflowed) orr_reset_awake_set(world); // NaN has spread to the working velocities of bodies that do not move.
    if (!world->memory.has_requests) return ATTEMPT_WOKE;
    world->velocity[0].all = (orr_quad){0};
    return ATTEMPT_NEEDS_ROOM;
}

static void commit_tick(orr_world *world) {
    const orr_contacts previous = world->cached_contacts;
    world->cached_contacts = world->contacts;
    world->contacts = previous;
    const orr_keys overlaps = world->overlaps;
    world->overlaps = world->next_overlaps;
    world->next_overlaps = overlaps;
    world->scalars.needs_step = false;
    world->memory.trim.stepped = true;

    orr_commit_rods(world);
    orr_commit_springs(world);
    orr_commit_joints(world);
    orr_update_sleep_timers(world);
    orr_commit_motion(world);
    orr_sleep_islands(world);
    orr_commit_removals(world);
}

static void advance_clock(orr_scalars *scalars, double dt, uint64_t ticks) {
    if (dt != scalars->run_dt || ticks > ORR_COUNT_MAX - scalars->run_ticks) {
        scalars->run_start = scalars->progress.time;
        scalars->run_dt = dt;
        scalars->run_ticks = 0;
    }
    scalars->run_ticks += ticks;
    scalars->progress.tick += ticks;
    scalars->progress.time = mind(scalars->run_start + (double)scalars->run_ticks / (1.0 / dt), ORR_TIME_MAX);
}

static orr_status begin_ticking(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(orr_begin_change(world));
    if (world->journal.open) return ORR_CONFLICT;
    if (ticks > ORR_COUNT_MAX - world->scalars.progress.tick)
        return orr_refuse(world, "ticks", "must not take the world past tick 2^53");
    return dt >= ORR_DT_MIN && dt <= ORR_DT_MAX ? ORR_OK : orr_refuse(world, "dt", "must be from 1e-6 to 1 s");
}

orr_status orr_world_step(orr_world *world, double dt) {
    ORR_TRY(begin_ticking(world, dt, 1));
    if (!orr_is_at_rest(world)) {
        orr_prefetch(world);
        orr_compact(world);
        world->dt = (float)dt;
        orr_step_arena arena;
        attempt_result result;
        do { // An attempt is repeated only if it left fewer bodies asleep, so the loop ends.
            result = attempt_tick(world, &arena);
        } while (result == ATTEMPT_WOKE);
        if (result == ATTEMPT_NEEDS_ROOM) return ORR_NEEDS_ROOM;
        if (result == ATTEMPT_DONE)
            commit_tick(world);
        else
            orr_stop_awake_bodies(world);
    }
    advance_clock(&world->scalars, dt, 1);
    return orr_end_change(world);
}

bool orr_world_asleep(const orr_world *world) {
    return world && world->scalars.settings.sleep && orr_is_at_rest(world);
}

orr_status orr_world_idle(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(begin_ticking(world, dt, ticks));
    if (!orr_is_at_rest(world)) return ORR_CONFLICT;

    if (ticks > 0) advance_clock(&world->scalars, dt, ticks);
    return orr_end_change(world);
}
