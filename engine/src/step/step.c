// One tick, as a list of passes. docs/physics.md explains them.
//
// Until commit_tick, no pass moves a body or changes a stored impulse. So any pass can abandon the attempt, and the
// next attempt gives the same result as if it were the first. An abandoned attempt may leave two marks on the state:
// sleepers that it woke, and BODY_DEPENETRATING.
#include <assert.h>

#include "characters/characters.h"
#include "events/events.h"
#include "islands/islands.h"
#include "narrow_phase/narrow_phase.h"
#include "step/step.h"
#include "storage/storage.h"
#include "world/input_checks.h"

/// A tick that has thrown away this many substeps of bodies, to wake sleepers one after another, wakes all the rest.
/// The work of its impacts counts half.
#define REDONE_MAX ((uint64_t)1 << 28)

#define RUN(pass)                                                                                                      \
    do {                                                                                                               \
        const orr_pass_result pass_result = (pass);                                                                    \
        if (pass_result != ORR_PASS_OK) return pass_result;                                                            \
    } while (0)

static orr_pass_result collide_and_colour(orr_world *world, orr_step *step) {
    const orr_pass_result collided = orr_collide_pairs(step, world->pair_cache);
    if (collided == ORR_PASS_HIT_SLEEPER) orr_wake_contacts(world, &step->contacts);
    RUN(collided);
    RUN(orr_find_groups(step));
    RUN(orr_prepare_warm_start(world, step));
    return orr_colour_contacts(step, world->graph);
}

static orr_pass_result find_contacts(orr_world *world, orr_step *step) {
    const orr_slot_list escaped = orr_predict_motion(world, step);
    RUN(orr_update_pairs(world, step, world->pair_cache, escaped));
    if (!orr_is_capped(step, world->pair_cache)) {
        orr_reset_contact_cap(world);
        const bool too_many_pairs = world->pair_cache->stale;
        if (too_many_pairs) RUN(orr_cap_contacts(world, step, world->pair_cache));
    }
    RUN(collide_and_colour(world, step));

    // Otherwise it is the colouring that shows whether the cap is needed, and the contacts are then found again.
    if (world->pair_cache->stale || !orr_exceeds_contact_cap(step, orr_colours_in_use(world->graph)))
        return ORR_PASS_OK;
    orr_clear_colours(step);
    RUN(orr_cap_contacts(world, step, world->pair_cache));
    return collide_and_colour(world, step);
}

static orr_pass_result run_substep(orr_world *world, orr_step *step) {
    step->solver.progress = (float)(step->substep + 1) / (float)world->state.settings.substeps;
    step->solver.is_first_substep = step->substep == 0;
    step->solver.is_last_substep = step->substep == world->state.settings.substeps - 1;
    const bool has_pressed_joints = world->link_cache->pressed.packs.count > 0;
    const bool has_characters = step->walkers.count > 0;
    orr_update_circle_contacts(step, world->graph);
    orr_update_exact_contacts(step, world->graph);
    orr_foresee_bounces(step, world->graph);
    if (has_characters) orr_measure_lag(step);
    orr_integrate_velocities(step);
    orr_damp_rings(step, world->link_cache);
    orr_run_packs(step, world->graph, ORR_WARM_START);
    if (has_characters) orr_drive_characters(step);
    orr_solve_springs(step, world->link_cache);
    orr_solve_grabs(step);
    orr_solve_joints(step, world->link_cache);
    orr_begin_rod_nets(step, world->link_cache);
    orr_run_packs(step, world->graph, ORR_SOLVE);
    orr_solve_groups(step, world->direct, false);
    if (has_pressed_joints) orr_solve_pressed_joints(step, world->link_cache, false);
    orr_solve_rods(step, world->link_cache);
    orr_solve_rod_nets(step, world->link_cache);
    orr_solve_area_constraints(step, world->link_cache);

    const orr_slot_list off_course = orr_integrate_positions(step);
    const orr_pass_result swept = orr_solve_impacts(world, step, world->graph, world->ccd, off_course);
    if (swept == ORR_PASS_HIT_SLEEPER) {
        orr_wake_island(world, world->ccd->sleeper, ORR_TIME_TO_SLEEP);
        orr_wake_within(world, world->ccd->wake_aabb, ORR_TIME_TO_SLEEP);
    }
    RUN(swept);
    orr_release_frozen(step, world->ccd);

    orr_remove_excess_rod_energy(step, world->ccd, world->link_cache);
    orr_relax_rod_nets(step, world->link_cache);
    orr_relax_joints(step, world->link_cache);
    orr_run_packs(step, world->graph, ORR_RELAX);
    orr_solve_groups(step, world->direct, true);
    if (has_pressed_joints) orr_solve_pressed_joints(step, world->link_cache, true);

    return ORR_PASS_OK;
}

static orr_pass_result run_passes(orr_world *world, orr_step *step, orr_step_arena *arena) {
    orr_prepare_solver(step, world->graph);
    step->walkers.count = 0;
    if (world->state.characters.count > 0) RUN(orr_plan_characters(world, step));
    const bool has_characters = step->walkers.count > 0;
    RUN(find_contacts(world, step));
    RUN(orr_pack_contacts(step, world->graph, arena));
    if (has_characters) orr_prepare_characters(step, world->graph);
    RUN(orr_choose_direct_groups(step, world->graph, world->direct));
    RUN(orr_list_exact_pairs(step, world->graph));
    orr_limit_depenetration(world, step, world->graph);
    orr_prepare_rods(step, world->link_cache);
    RUN(orr_find_rod_nets(world, step, world->link_cache, world->direct));
    orr_prepare_springs(step, world->link_cache);
    RUN(orr_prepare_joints(step, world->link_cache));

    for (; step->substep < world->state.settings.substeps; step->substep++) RUN(run_substep(world, step));
    orr_finish_orbits(step);
    if (orr_has_overflowed(step)) return ORR_PASS_OVERFLOWED;
    if (has_characters) RUN(orr_settle_characters(world, step, world->graph));

    orr_run_packs(step, world->graph, ORR_STORE);
    orr_mark_impact_contacts(step, world->ccd);
    orr_keep_touching_contacts(step);
    orr_update_compensation(step);
    RUN(orr_add_impact_contacts(step, world->ccd));
    if (world->state.endings.count > 0) RUN(orr_emit_endings(world));
    if (world->report_contacts) RUN(orr_emit_contact_events(step, world->ccd, &world->events));
    RUN(orr_update_sensors(step, world->ccd, &world->events));
    return orr_find_removals(world, step, world->link_cache);
}

static void commit_tick(orr_world *world, orr_step *step) {
    const orr_contacts contacts = world->state.contacts;
    world->state.contacts = step->contacts;
    step->contacts = contacts;
    const orr_keys overlaps = world->state.overlaps;
    world->state.overlaps = step->overlaps;
    step->overlaps = overlaps;
    world->state.endings.count = 0;
    world->state.timing.needs_step = false;
    world->memory.trim.stepped = true;

    orr_commit_rods(step, world->link_cache);
    orr_commit_springs(world, world->link_cache);
    orr_commit_joints(world, step, world->link_cache);
    orr_update_sleep_timers(world, step);
    orr_commit_characters(world, step);
    orr_commit_motion(world, step);
    orr_sleep_islands(world, step, world->graph);
    orr_commit_removals(world, step);
}

/// Each attempt repeats the work of the last, so a long row of sleepers would cost the square of its length.
static void count_redone_work(orr_world *world, orr_step *step) {
    if (step->redone_in != world->generation) step->redone = 0;
    step->redone_in = world->generation;
    step->redone += (uint64_t)world->awake_set.count * (uint64_t)(step->substep + 1) + world->ccd->work / 2;
    if (step->redone <= REDONE_MAX) return;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) orr_wake_island(world, slot, ORR_TIME_TO_SLEEP);
}

static orr_pass_result attempt_tick(orr_world *world, orr_step *step, orr_step_arena *arena) {
    world->graph->colour_sets = arena->colour_sets;
    world->ccd->work = 0;
    world->events.count = 0;
    step->hit_sleeper = false;
    step->substep = 0;
    RUN(orr_update_awake_set(world, step, world->pair_cache, world->link_cache));

    const uint32_t asleep = world->state.counts.asleep;
    const orr_pass_result result = run_passes(world, step, arena);
    orr_clear_fast_bodies(step, world->ccd);
    assert((result == ORR_PASS_NEEDS_ROOM) == world->memory.has_requests);
    assert((result == ORR_PASS_HIT_SLEEPER) == (world->state.counts.asleep < asleep));
    (void)asleep;
    if (result != ORR_PASS_NEEDS_ROOM && result != ORR_PASS_HIT_SLEEPER) return result;

    if (result == ORR_PASS_HIT_SLEEPER) count_redone_work(world, step);
    // After an overflow, NaN has spread to the working velocities of bodies that do not move.
    if (orr_has_overflowed(step)) orr_reset_awake_set(world);
    if (result == ORR_PASS_NEEDS_ROOM) step->velocity[0].all = (orr_quad){0};
    return result;
}

static orr_status run_tick(orr_world *world, orr_step *step, float dt) {
    orr_prefetch(world);
    orr_compact(world);
    step->dt = dt;
    orr_step_arena arena;
    orr_pass_result result;
    do { // An attempt is repeated only if it left fewer bodies asleep, so the loop ends.
        result = attempt_tick(world, step, &arena);
    } while (result == ORR_PASS_HIT_SLEEPER);

    if (result == ORR_PASS_NEEDS_ROOM) return ORR_NEEDS_ROOM;
    if (result == ORR_PASS_OK) {
        commit_tick(world, step);
    } else {
        orr_stop_awake_bodies(world);
    }
    return ORR_OK;
}

static void advance_clock(orr_state *state, double dt, uint64_t ticks) {
    if (dt != state->timing.run_dt || ticks > ORR_COUNT_MAX - state->timing.run_ticks) {
        state->timing.run_start = state->progress.time;
        state->timing.run_dt = dt;
        state->timing.run_ticks = 0;
    }
    state->timing.run_ticks += ticks;
    state->progress.tick += ticks;
    state->progress.time = mind(state->timing.run_start + (double)state->timing.run_ticks / (1.0 / dt), ORR_TIME_MAX);
}

static orr_status begin_ticking(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(orr_begin_change(world));
    if (world->journal.open) return ORR_CONFLICT;
    if (ticks > ORR_COUNT_MAX - world->state.progress.tick)
        return orr_refuse(world, "ticks", "must not take the world past tick 2^53");
    return dt >= ORR_DT_MIN && dt <= ORR_DT_MAX ? ORR_OK : orr_refuse(world, "dt", "must be from 1e-6 to 1 s");
}

orr_status orr_world_step(orr_world *world, double dt) {
    ORR_TRY(begin_ticking(world, dt, 1));
    if (!orr_is_at_rest(world)) ORR_TRY(run_tick(world, world->step, (float)dt));
    advance_clock(&world->state, dt, 1);
    return orr_end_change(world);
}

bool orr_world_asleep(const orr_world *world) {
    return world && world->state.settings.sleep && orr_is_at_rest(world);
}

orr_status orr_world_idle(orr_world *world, double dt, uint64_t ticks) {
    ORR_TRY(begin_ticking(world, dt, ticks));
    if (!orr_is_at_rest(world)) return ORR_CONFLICT;

    if (ticks > 0) advance_clock(&world->state, dt, ticks);
    return orr_end_change(world);
}
