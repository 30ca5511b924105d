#include "simulation/rules/calls.h"

#include "simulation/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_EVENTS_MAX = 64 };

static void call(sim_world *world, sim_call made, int64_t *budget) {
    if (!sim_rules_handle(&world->state.rules, made.handler) || *budget <= 0) return;
    world->calls.running = true;
    world->calls.diverged |= !world->config->runner->call(world, &made, budget);
    world->calls.running = false;
}

void sim_calls_tell(sim_world *world) {
    if (world->calls.diverged) NOTIFY(diverged, world);
    NOTIFY(rules_ran, world, world->calls.changed_state);
    world->calls.diverged = world->calls.changed_state = world->calls.changed_source = false;
}

// ---- Between ticks

bool sim_calls_announce(sim_world *world, sim_handler handler, const char *player, const char *data, sim_error *error) {
    if (!sim_rules_handle(&world->state.rules, handler)) return true;
    sim_announced announced = {handler, .data = data ? sim_text_copy(data) : NULL};
    if (player) memcpy(announced.player, player, strlen(player) + 1);
    if ((!data || announced.data) && ARRAY_APPEND(&world->calls.announced, announced)) return true;
    free(announced.data);
    return FAIL_FOR_MEMORY(error);
}

bool sim_finish(sim_world *world, bool keep, sim_error *error) {
    sim_calls *self = &world->calls;
    const bool changed_rules = world->transaction.changed_rules;
    const bool kept = sim_end(world, keep, error);
    if (self->announced.count == 0 && !changed_rules) return kept;
    for (size_t i = 0; i < self->announced.count; i++) {
        sim_announced *each = &self->announced.items[i];
        const sim_call made = {each->handler, each->player[0] ? each->player : NULL, .data = each->data};
        if (kept) call(world, made, &(int64_t){world->state.rules.settings.rules_budget});
        free(each->data);
    }
    free(self->announced.items);
    memset(&self->announced, 0, sizeof self->announced);
    if (!world->state.rules.source) sim_calls_forget_script(world);
    sim_calls_tell(world);
    return kept;
}

// ---- Events

void sim_calls_before_step(sim_world *world) {
    const sim_rules *rules = &world->state.rules;
    world->calls.budget = rules->settings.rules_budget;
    call(world, (sim_call){.handler = ON_TICK}, &world->calls.budget);
    if (sim_rules_handle(rules, ON_COLLIDE) || sim_rules_handle(rules, ON_SEPARATE))
        orr_world_report_contacts(world->state.engine, true);
}

const orr_event *sim_tick_events(const sim_world *world, uint32_t *count) {
    if (!world->state.rules.source) return orr_world_events(world->state.engine, count);
    *count = (uint32_t)world->calls.events.count;
    return world->calls.events.items;
}

static void keep_events(sim_world *world) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    if (count == 0) return;
    if (ARRAY_RESERVE(&world->calls.events, count)) {
        memcpy(world->calls.events.items, events, count * sizeof *events);
        world->calls.events.count = count;
    } else {
        world->calls.diverged = true;
    }
}

static bool has_bodies(const sim_world *world, const orr_event *event) {
    return sim_has(world, BODY, event->a) && (event->b == 0 || sim_has(world, BODY, event->b));
}

// Nothing begins with a body that is gone, as a coin is for the second of two players who reach it in one tick.
static void call_for_event(sim_world *world, const orr_event *event) {
    static const sim_handler handlers[] = {[ORR_EVENT_COLLIDE] = ON_COLLIDE,
                                           [ORR_EVENT_SEPARATE] = ON_SEPARATE,
                                           [ORR_EVENT_ENTER] = ON_SENSOR,
                                           [ORR_EVENT_LEAVE] = ON_SENSOR,
                                           [ORR_EVENT_BREAK] = ON_BREAK};
    if (event->kind >= COUNT_OF(handlers) || !sim_rules_handle(&world->state.rules, handlers[event->kind])) return;
    const bool begins = event->kind == ORR_EVENT_COLLIDE || event->kind == ORR_EVENT_ENTER;
    if (begins && !has_bodies(world, event)) return;
    call(world, (sim_call){handlers[event->kind], .event = event}, &world->calls.budget);
}

static int compare_endings(const void *one, const void *other) {
    const orr_event *x = one;
    const orr_event *y = other;
    if (x->a != y->a) return x->a < y->a ? -1 : 1;
    if (x->b != y->b) return x->b < y->b ? -1 : 1;
    if (x->kind != y->kind) return x->kind < y->kind ? -1 : 1;
    return x->shape_a != y->shape_a ? x->shape_a - y->shape_a : x->shape_b - y->shape_b;
}

// A restored engine gives the events that end with a removed body in another order than the one that was saved. The
// rules must not be able to tell, so they are given those first, and sorted.
static void call_for_events(sim_world *world) {
    const orr_event *events = world->calls.events.items;
    const orr_event *end = events + world->calls.events.count;
    const bool hears_separate = sim_rules_handle(&world->state.rules, ON_SEPARATE);
    ARRAY_OF(orr_event) endings = {0};
    for (const orr_event *event = events; event < end; event++) {
        const bool ends = event->kind == ORR_EVENT_LEAVE || (event->kind == ORR_EVENT_SEPARATE && hears_separate);
        if (ends && !has_bodies(world, event) && !ARRAY_APPEND(&endings, *event)) world->calls.diverged = true;
    }
    if (endings.count > 1) qsort(endings.items, endings.count, sizeof *events, compare_endings);
    for (size_t i = 0; i < endings.count; i++) call_for_event(world, &endings.items[i]);
    for (const orr_event *event = events; event < end; event++) {
        if (endings.count == 0 || !bsearch(event, endings.items, endings.count, sizeof *events, compare_endings))
            call_for_event(world, event);
    }
    free(endings.items);
}

// ---- Timers

static uint64_t tick_of_first_timer(const sim_world *world) {
    sim_timer first;
    return sim_timers_next(world->state.rules.timers, &(size_t){0}, &first) ? first.tick : UINT64_MAX;
}

// The timers that the calls set are for later ticks, so those that are due stay at the start. One that the budget did
// not reach waits for the next tick.
static void fire_timers(sim_world *world) {
    if (tick_of_first_timer(world) > sim_tick(world)) return;
    sim_parcel *timers = sim_parcel_share(world->state.rules.timers);
    size_t fired_bytes = 0;
    size_t fired = 0;
    sim_timer timer;
    for (size_t next = 0;
         world->calls.budget > 0 && sim_timers_next(timers, &next, &timer) && timer.tick <= sim_tick(world); fired++) {
        call(world, (sim_call){ON_TIMER, .timer = &timer}, &world->calls.budget);
        fired_bytes = next;
    }
    sim_parcel_release(world->config->memory, timers);
    if (fired > 0 && !sim_timers_drop(world, fired_bytes, fired)) world->calls.diverged = true;
}

void sim_calls_after_step(sim_world *world) {
    keep_events(world);
    sim_forget_removed(world);
    if (world->calls.events.count > 0) call_for_events(world);
    fire_timers(world);
    world->calls.spent = (uint64_t)(world->state.rules.settings.rules_budget - world->calls.budget);
}

void sim_calls_end_tick(sim_world *world) {
    sim_calls *self = &world->calls;
    self->events.count = 0;
    if (self->events.capacity <= IDLE_EVENTS_MAX) return;
    free(self->events.items);
    memset(&self->events, 0, sizeof self->events);
}

uint64_t sim_calls_next_tick(const sim_world *world) {
    if (sim_rules_handle(&world->state.rules, ON_TICK)) return sim_tick(world);
    const uint64_t first = tick_of_first_timer(world);
    return first == UINT64_MAX || first == 0 ? first : first - 1;
}

void sim_calls_forget_script(sim_world *world) {
    if (world->calls.cache) world->config->runner->release(world);
    world->calls.spent = 0;
}

void sim_calls_free(sim_world *world) {
    sim_calls_forget_script(world);
    free(world->calls.events.items);
}
