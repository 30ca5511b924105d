#include "simulation/simulation.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// ---- A world's life

bool sim_init(sim_world *world, const sim_config *config, const char *name) {
    *world = (sim_world){
        .config = config,
        .options = {.grace = GRACE_DEFAULT,
                    .prediction = true,
                    .capacity = {.bodies = config->bodies, .links = config->links}},
        .state.rules.settings = sim_rules_default_settings,
        .epoch = 1,
        .owners.stale = true,
    };
    (void)snprintf(world->name, sizeof world->name, "%s", name);
    const orr_world_def def = sim_engine_def(world);
    return orr_world_create(&def, &world->state.engine) == ORR_OK;
}

void sim_free(sim_world *world) {
    assert(!world->transaction.open);
    while (world->schedule.entries.count > 0) sim_schedule_pop(world);
    free(world->schedule.entries.items);
    free(world->transaction.undo.items);
    free(world->transaction.players_undo.items);
    sim_calls_free(world);
    sim_owners_forget(&world->owners);
    sim_image_release(world->mark, world->config->memory);
    sim_state_free(&world->state, world->config->memory);
}

void sim_observe(sim_world *world, sim_observer *observer, const sim_hooks *hooks) {
    sim_observer **end = &world->observers;
    while (*end) end = &(*end)->next;
    *observer = (sim_observer){.hooks = hooks};
    *end = observer;
}

bool sim_fix_capacity(sim_world *world, sim_values values, sim_error *error) {
    const sim_capacity *wanted = values.data;
    sim_capacity *capacity = &world->options.capacity;
    if (wanted->bodies > capacity->bodies || wanted->links > capacity->links) {
        return FAIL(error, LIMIT, "capacity", "a world may hold %" PRIu64 " bodies and %" PRIu64 " links at most",
                    capacity->bodies, capacity->links);
    }
    capacity->fixed = true;
    if (GIVEN(values, wanted->bodies)) capacity->bodies = wanted->bodies;
    if (GIVEN(values, wanted->links)) capacity->links = wanted->links;
    return sim_engine_agreed(world, orr_world_reserve(world->state.engine, sim_engine_def(world).capacity), error);
}

void sim_set_paused(sim_world *world, bool paused) {
    if (world->options.paused == paused) return;
    world->options.paused = paused;
    NOTIFY(settings_changed, world);
}

bool sim_request_paused(sim_world *world, bool paused, sim_error *error) {
    if (world->options.paused != paused &&
        !sim_approve(world, paused ? SIM_PAUSE : SIM_RESUME, &(sim_origin){0}, error))
        return false;
    sim_set_paused(world, paused);
    return true;
}

// ---- Marks and epochs

bool sim_mark(sim_world *world, const sim_origin *origin, sim_error *error) {
    sim_image *mark = sim_image_take(world);
    const bool ok = mark ? sim_approve(world, SIM_MARK, origin, error) : FAIL_FOR_MEMORY(error);
    sim_image_release(ok ? world->mark : mark, world->config->memory);
    if (ok) world->mark = mark;
    return ok;
}

bool sim_release_owned_grabs(sim_state *state, sim_budget *memory) {
    for (orr_grab_id id = 0; (id = orr_grab_next(state->engine, id)) != 0;) {
        if (sim_metadata_of(&state->metadata, GRAB, id).owner == 0) continue;
        orr_status status;
        ORR_WITH_ROOM(status, state->engine, orr_grab_release(state->engine, id, NULL));
        if (status != ORR_OK) return false;
        sim_metadata_entry_release(memory, sim_metadata_detach(&state->metadata, GRAB, id));
    }
    return true;
}

// The observers are told of the new epoch only once the caller has set all of it.
static void replace_state(sim_world *world, sim_state state) {
    sim_schedule_fail(world, (sim_schedule_filter){0}, "the world began a new epoch");
    NOTIFY(epoch_ending, world);
    sim_state_free(&world->state, world->config->memory);
    sim_owners_forget(&world->owners);
    world->state = state;
    if (!state.rules.source) sim_calls_forget_script(world);
    world->digest.valid = false;
    world->epoch++;
}

bool sim_reset(sim_world *world, const sim_origin *origin, sim_error *error) {
    sim_budget *memory = world->config->memory;
    sim_state state;
    const bool restored = sim_image_restore(world->mark, world, &state) && sim_release_owned_grabs(&state, memory);
    if (!(restored ? sim_approve(world, SIM_RESET, origin, error) : FAIL_FOR_MEMORY(error))) {
        sim_state_free(&state, memory);
        return false;
    }
    replace_state(world, state);
    NOTIFY(epoch_begun, world, false);
    return true;
}

void sim_take_over(sim_world *world, sim_world *built, bool rewound) {
    replace_state(world, built->state);
    built->state = (sim_state){0};
    sim_image *const old_mark = world->mark;
    world->mark = built->mark;
    built->mark = old_mark;
    const sim_schedule emptied = world->schedule;
    world->schedule = built->schedule;
    built->schedule = emptied;
    world->options = built->options;
    world->inexact = built->inexact;
    NOTIFY(epoch_begun, world, rewound);
}

bool sim_restore(sim_world *world, const sim_image *image) {
    sim_state state;
    if (!sim_image_restore(image, world, &state)) return false;
    sim_state_free(&world->state, world->config->memory);
    world->state = state;
    return true;
}

bool sim_fork(sim_world *copy, const sim_world *original) {
    copy->options = original->options;
    copy->options.paused = true;
    copy->mark = sim_image_take(original);
    return copy->mark && sim_metadata_disown(&copy->mark->metadata, copy->config->memory) &&
           sim_restore(copy, copy->mark);
}

// ---- Ticks

// What the observers keep before the tick, such as an image or a hash, must be a state from which the tick can be run
// again. So the inputs are taken only after that.
sim_tick_report sim_begin_tick(sim_world *world, double dt) {
    assert(!world->transaction.open);
    sim_schedule_run_due(world);
    NOTIFY(before_ticks, world, dt);
    sim_players_take_inputs(world);
    const orr_world *engine = world->state.engine;
    return (sim_tick_report){orr_world_progress(engine).time, dt, .ticks = 1, .was_awake = !orr_world_asleep(engine)};
}

bool sim_step(sim_world *world, double dt) {
    const bool has_rules = world->state.rules.source != NULL;
    if (has_rules) sim_calls_before_step(world);
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_step(world->state.engine, dt));
    if (status == ORR_OK && has_rules) sim_calls_after_step(world);
    return status == ORR_OK;
}

// A tick that could not be stepped may still have taken inputs and called on_tick.
void sim_end_tick(sim_world *world, const sim_tick_report *report, bool stepped) {
    if (!stepped) {
        world->calls.diverged |= sim_has_game(world);
        sim_calls_tell(world);
    } else if (world->state.rules.source) {
        sim_calls_tell(world);
        NOTIFY(after_ticks, world, report);
        sim_calls_end_tick(world);
    } else {
        sim_forget_removed(world);
        NOTIFY(after_ticks, world, report);
    }
}

bool sim_advance(sim_world *world, double dt) {
    const sim_tick_report report = sim_begin_tick(world, dt);
    const bool stepped = sim_step(world, dt);
    sim_end_tick(world, &report, stepped);
    return stepped;
}

uint64_t sim_next_due_tick(const sim_world *world) {
    const uint64_t command = sim_schedule_next_tick(world);
    const uint64_t input = sim_players_next_tick(&world->state.players);
    const uint64_t call = sim_calls_next_tick(world);
    const uint64_t earlier = command < input ? command : input;
    return call < earlier ? call : earlier;
}

bool sim_is_idle(const sim_world *world) {
    return orr_world_asleep(world->state.engine) && sim_next_due_tick(world) > sim_tick(world);
}

uint64_t sim_idle(sim_world *world, double dt, uint64_t ticks) {
    if (ticks == 0 || !sim_is_idle(world)) return 0;
    const orr_progress before = orr_world_progress(world->state.engine);
    const uint64_t quiet = sim_next_due_tick(world) - before.tick;
    const sim_tick_report report = {before.time, dt, .ticks = ticks < quiet ? ticks : quiet, .idle = true};
    NOTIFY(before_ticks, world, dt);
    if (orr_world_idle(world->state.engine, dt, report.ticks) != ORR_OK) return 0;
    NOTIFY(after_ticks, world, &report);
    return report.ticks;
}

bool sim_run(sim_world *world, double dt, uint64_t ticks) {
    while (ticks > 0) {
        const uint64_t idled = sim_idle(world, dt, ticks);
        if (idled == 0 && !sim_advance(world, dt)) return false;
        ticks -= idled > 0 ? idled : 1;
    }
    return true;
}
