// Changes the settings and the progress of a world.
#include "geometry/walls.h"
#include "islands/islands.h"
#include "world/input_checks.h"

orr_world_def orr_world_def_default(void) {
    return (orr_world_def){.settings = {.gravity = {0.0f, -9.81f},
                                        .bounce_threshold = ORR_UNSET,
                                        .rate = 60.0,
                                        .substeps = 4,
                                        .iterations = 16,
                                        .sleep = true}};
}

/// Returns whether new bounds would move a body, and writes to where.
static bool is_displaced(const orr_world *world, uint32_t slot, const orr_bounds *bounds, orr_pos *to) {
    if (!orr_is_dynamic(world, slot) || orr_is_gone(world, slot)) return false;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    *to = orr_inside_walls(bounds, &proxy);
    return to->x != world->state.pos[slot].x || to->y != world->state.pos[slot].y;
}

orr_status orr_world_configure(orr_world *world, const orr_settings *settings) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_settings(world, settings));
    uint32_t displaced = 0;
    orr_pos to;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        displaced += is_displaced(world, slot, &settings->bounds, &to);
    }
    if (!orr_journal_fits(world, displaced)) return ORR_NEEDS_ROOM;

    orr_wake_all(world);
    world->state.settings = orr_tidy_settings(*settings);
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (is_displaced(world, slot, &settings->bounds, &to)) {
            orr_journal_body(world, slot);
            world->state.pos[slot] = to;
        }
        orr_update_derived(world, slot);
    }
    orr_reset_awake_set(world);
    return orr_end_change(world);
}

orr_status orr_world_set_progress(orr_world *world, orr_progress progress) {
    ORR_TRY(orr_begin_change(world));
    orr_state *state = &world->state;
    ORR_TRY(orr_check_progress(world, progress, state->progress));
    progress.time += 0.0;
    if (progress.time != state->progress.time) {
        state->timing.run_start = progress.time;
        state->timing.run_ticks = 0;
    }
    state->progress = progress;
    return orr_end_change(world);
}
