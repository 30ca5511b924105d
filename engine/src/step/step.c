#include "step/step.h"

#include <assert.h>

#include "edit/edit.h"

/// A tick that has thrown away this many substeps of bodies, to wake sleepers one after another, wakes all the rest.
/// The work of its impacts counts half.
#define REDONE_MAX ((uint64_t)1 << 28)

typedef enum attempt_result { ATTEMPT_DONE, ATTEMPT_NEEDS_ROOM, ATTEMPT_WOKE, ATTEMPT_DROPPED } attempt_result;

/// A spring that makes `turns` of a cycle in a substep at most.
static orr_softness soften(float hertz, float damping, float turns, float h) {
    const float omega = 2.0f * (float)ORR_PI * minf(hertz, turns / h);
    const float lag = 2.0f * damping + h * omega;
    const float firmness = h * omega * lag;
    return (orr_softness){omega / lag, firmness / (1.0f + firmness), 1.0f / (1.0f + firmness)};
}

// Stiffer contacts than these jitter. A column of boxes buckles at the stiffness of balls, so hulls are stiffer, and
// are solved twice to make up for it.
static void tune_solver(orr_world *world) {
    const orr_settings *settings = &world->tally.settings;
    const float h = world->dt / (float)settings->substeps;
    const bool given = settings->bounce_threshold != ORR_UNSET;
    const float threshold = given ? settings->bounce_threshold : 0.02f * vec_length(settings->gravity);
    world->solver = (orr_solver){.pos = world->pos,
                                 .reach = world->reach,
                                 .box = world->box,
                                 .bulk = world->bulk,
                                 .surface = world->surface,
                                 .motion = world->motion,
                                 .listed = world->listed,
                                 .taken = world->taken,
                                 .squads = orr_squads(world),
                                 .stance = world->stance,
                                 .drive = world->drive,
                                 .shift = world->shift,
                                 .velocity = world->velocity,
                                 .contacts = world->contacts.at,
                                 .touch_points = world->touch_points.at,
                                 .suspects = world->suspects.at,
                                 .rolling = world->roster.has_rolling,
                                 .unequal_masses = world->roster.has_unequal_masses,
                                 .dt = world->dt,
                                 .h = h,
                                 .mean_force = 1.0f / (h * world->dt),
                                 .inv_h = 1.0f / h,
                                 .bounce_threshold = maxf(threshold, 1e-4f),
                                 .ball = soften(60.0f, 10.0f, 0.25f, h),
                                 .hull = soften(80.0f, 3.0f, 1.0f / 3, h)};
}

static bool run_substep(orr_world *world) {
    world->solver.progress = (float)(world->substep + 1) / (float)world->tally.settings.substeps;
    orr_measure_levered(world);
    orr_note_approaches(world);
    orr_integrate_velocities(world);
    orr_run_packs(world, ORR_WARM_START);
    orr_pull_springs(world);
    orr_pull_grabs(world);
    orr_solve_joints(world);
    orr_run_packs(world, ORR_SOLVE);
    orr_pull_rods(world);
    orr_keep_areas(world);
    if (!orr_resolve_impacts(world, orr_integrate_positions(world))) return false;
    orr_release_jams(world);
    orr_drain_rods(world);
    orr_relax_joints(world);
    orr_run_packs(world, ORR_RELAX);
    orr_rebound_hulls(world);
    return true;
}

static bool run_passes(orr_world *world, orr_bench *bench) {
    tune_solver(world);
    if (!orr_list_neighbours(world, orr_predict_motion(world))) return false;
    if (!orr_find_contacts(world) || !orr_colour_contacts(world) || !orr_pack_contacts(world, bench)) return false;
    orr_brake_heaps(world);
    orr_load_rods(world);
    orr_load_springs(world);
    orr_load_joints(world);
    for (; world->substep < world->tally.settings.substeps; world->substep++) {
        if (!run_substep(world)) return false;
    }
    orr_finish_orbits(world);

    return !orr_has_overflowed(world) && orr_review_touches(world) && orr_review_sensors(world) &&
           orr_review_losses(world);
}

/// Each attempt repeats the work of the last, so a long row of sleepers would cost the square of its length.
static void count_redone_work(orr_world *world) {
    if (world->redone_in != world->generation) world->redone = 0;
    world->redone_in = world->generation;
    world->redone += (uint64_t)world->roster.mover_count * (uint64_t)(world->substep + 1) + world->impacts.work / 2;
    if (world->redone <= REDONE_MAX) return;
    for (uint32_t slot = 1; slot < world->slot_count; slot++) orr_wake_island(world, slot, ORR_STILL_TIME);
}

static attempt_result attempt_tick(orr_world *world, orr_bench *bench) {
    world->palettes = bench->palettes;
    world->roused = false;
    world->substep = 0;
    world->impacts.work = 0;
    world->events.count = 0;
    if (!orr_call_roll(world)) return ATTEMPT_NEEDS_ROOM;
    const uint32_t asleep = world->tally.asleep;
    const bool done = run_passes(world, bench);
    orr_dismiss_actors(world);
    if (done) return ATTEMPT_DONE;

    const bool overflowed = orr_has_overflowed(world);
    if (!world->room.wanting && world->tally.asleep == asleep) {
        assert(overflowed || world->impacts.work > ORR_IMPACT_WORK_MAX);
        return ATTEMPT_DROPPED;
    }
    if (!world->room.wanting) count_redone_work(world);
    if (overflowed) orr_reset_roster(world); // NaN has spread to the working velocities of bodies that do not move.
    if (!world->room.wanting) return ATTEMPT_WOKE;
    world->velocity[0].all = (orr_quad){0};
    return ATTEMPT_NEEDS_ROOM;
}

static void commit_tick(orr_world *world) {
    const orr_contacts remembered = world->live;
    world->live = world->contacts;
    world->contacts = remembered;
    const orr_keys overlaps = world->overlaps;
    world->overlaps = world->next_overlaps;
    world->next_overlaps = overlaps;
    world->tally.unsettled = false;
    world->room.trim.stepped = true;

    orr_commit_rods(world);
    orr_commit_springs(world);
    orr_commit_joints(world);
    orr_time_rest(world);
    orr_commit_motion(world);
    orr_sleep_islands(world);
    orr_commit_losses(world);
}

static void advance_clock(orr_tally *tally, double dt, uint64_t ticks) {
    if (dt != tally->run_dt || ticks > ORR_COUNT_MAX - tally->run_ticks) {
        tally->run_start = tally->progress.time;
        tally->run_dt = dt;
        tally->run_ticks = 0;
    }
    tally->run_ticks += ticks;
    tally->progress.tick += ticks;
    tally->progress.time = mind(tally->run_start + (double)tally->run_ticks / (1.0 / dt), ORR_TIME_MAX);
}

static orr_status begin_ticking(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(orr_begin_change(world));
    if (world->journal.open) return ORR_CONFLICT;
    if (ticks > ORR_COUNT_MAX - world->tally.progress.tick)
        return orr_refuse(world, "ticks", "must not take the world past tick 2^53");
    return dt >= ORR_DT_MIN && dt <= ORR_DT_MAX ? ORR_OK : orr_refuse(world, "dt", "must be from 1e-6 to 1 s");
}

orr_status orr_world_step(orr_world *world, double dt) {
    ORR_TRY(begin_ticking(world, dt, 1));
    if (!orr_is_at_rest(world)) {
        orr_prefetch(world);
        orr_compact(world);
        world->dt = (float)dt;
        orr_bench bench;
        attempt_result result;
        do { // An attempt is repeated only if it left fewer bodies asleep, so the loop ends.
            result = attempt_tick(world, &bench);
        } while (result == ATTEMPT_WOKE);
        if (result == ATTEMPT_NEEDS_ROOM) return ORR_NEEDS_ROOM;
        if (result == ATTEMPT_DONE)
            commit_tick(world);
        else
            orr_hold_still(world);
    }
    advance_clock(&world->tally, dt, 1);
    return orr_end_change(world);
}

bool orr_world_asleep(const orr_world *world) {
    return world && world->tally.settings.sleep && orr_is_at_rest(world);
}

orr_status orr_world_idle(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(begin_ticking(world, dt, ticks));
    if (!orr_is_at_rest(world)) return ORR_CONFLICT;

    if (ticks > 0) advance_clock(&world->tally, dt, ticks);
    return orr_end_change(world);
}
