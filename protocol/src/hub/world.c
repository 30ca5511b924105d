#include "hub/world.h"

#include "hub/hub.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EMPTY_TICK_COST = 20 };

static orr_capacity reservation(const world *self) {
    // A count that was left at the server's limit is not one to take memory for.
    const proto_limits *limits = &self->hub->limits;
    return (orr_capacity){
        .bodies = self->capacity.bodies < limits->bodies ? (uint32_t)self->capacity.bodies : 0,
        .links = self->capacity.links < limits->links ? (uint32_t)self->capacity.links : 0,
    };
}

orr_world_def world_engine_def(world *self) {
    orr_world_def def = orr_world_def_default();
    def.allocator = (orr_allocator){budget_allocate, budget_release, &self->hub->memory};
    def.kernel = self->hub->kernel;
    if (self->capacity.fixed) def.capacity = reservation(self);
    return def;
}

bool world_fix_capacity(world *self, const world_capacity *wanted, const cJSON *given, fault *why) {
    if (wanted->bodies > self->capacity.bodies || wanted->links > self->capacity.links) {
        return FAIL(why, LIMIT, "capacity", "a world may hold %" PRIu64 " bodies and %" PRIu64 " links at most",
                    self->capacity.bodies, self->capacity.links);
    }
    self->capacity.fixed = true;
    if (json_given(given, "bodies")) self->capacity.bodies = wanted->bodies;
    if (json_given(given, "links")) self->capacity.links = wanted->links;
    return engine_agreed(self, orr_world_reserve(self->state.engine, reservation(self)), why);
}

static void make_up_name(world *self) {
    do {
        (void)snprintf(self->name, sizeof self->name, "world-%" PRIu64, ++self->hub->last_made_up_name);
    } while (hub_find_world(self->hub, self->name));
}

world *world_create(proto_hub *hub, const char *name) {
    world *self = budget_allocate(&hub->memory, sizeof *self);
    if (!self) return NULL;
    *self = (world){
        .hub = hub,
        .epoch = 1,
        .capacity = {.bodies = hub->limits.bodies, .links = hub->limits.links},
        .owners.stale = true,
    };
    if (name) {
        (void)snprintf(self->name, sizeof self->name, "%s", name);
    } else {
        make_up_name(self);
    }
    const orr_world_def def = world_engine_def(self);
    if (orr_world_create(&def, &self->state.engine) == ORR_OK) return self;
    budget_release(&hub->memory, self, sizeof *self);
    return NULL;
}

void world_copy_options(world *self, const world *model) {
    self->capacity = model->capacity;
    self->history.seconds = model->history.seconds;
    self->paused = model->paused;
    self->temporary = model->temporary;
}

void world_free(world *self) {
    if (!self) return;
    proto_hub *hub = self->hub;
    self->listed = false;
    hub_unlock(hub);
    state_free(&self->state, &hub->memory);
    image_release(self->mark, &hub->memory);
    history_clear(self);
    free(self->journal.entries.items);
    owners_forget(&self->owners);
    agenda_free(self);
    audience_free(&self->audience);
    budget_release(&hub->memory, self, sizeof *self);
    hub_lock(hub);
}

uint64_t world_tick(const world *self) {
    return orr_world_progress(self->state.engine).tick;
}

const world_digest *world_digest_of(world *self) {
    orr_world *engine = self->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    const uint64_t generation = view.generation;
    orr_view_release(engine, &view);
    if (!self->digest.valid || self->digest.generation != generation) {
        self->digest = (world_digest){true, generation, orr_world_hash(engine), orr_world_totals(engine)};
    }
    return &self->digest;
}

bool world_has(const world *self, thing kind, uint64_t id) {
    orr_body_def body;
    orr_link_def link;
    orr_grab_def grab;
    if (kind == BODY) return orr_body_get(self->state.engine, id, &body, NULL) == ORR_OK;
    if (kind == LINK) return orr_link_get(self->state.engine, id, &link, NULL, NULL) == ORR_OK;
    return orr_grab_get(self->state.engine, id, &grab) == ORR_OK;
}

world_settings world_settings_of(const world *self) {
    return (world_settings){
        .physics = orr_world_settings(self->state.engine),
        .paused = self->paused,
        .history = self->history.seconds,
        .capacity = self->capacity,
    };
}

bool world_is_running(const world *self) {
    return !self->paused && !self->hub->clockless;
}

void world_set_paused(world *self, bool paused) {
    if (self->paused == paused) return;
    self->paused = paused;
    self->audience.settings_changed = true;
}

bool world_change_paused(world *self, bool paused, fault *why) {
    if (self->paused != paused && !chronicle_paused(self, paused, why)) return false;
    world_set_paused(self, paused);
    return true;
}

// ---- Epochs

bool world_set_mark(world *self) {
    image *mark = image_take(&self->state, &self->hub->memory);
    if (!mark) return false;
    image_release(self->mark, &self->hub->memory);
    self->mark = mark;
    return true;
}

bool world_restore(world *self, const image *from) {
    const orr_world_def def = world_engine_def(self);
    world_state state;
    if (!image_restore(from, &def, &self->hub->memory, &state)) return false;
    state_free(&self->state, &self->hub->memory);
    self->state = state;
    return true;
}

bool world_copy_state(world *self, const world *from) {
    image *taken = image_take(&from->state, &self->hub->memory);
    const bool ok = taken && world_restore(self, taken);
    image_release(taken, &self->hub->memory);
    return ok;
}

void world_begin_epoch(world *self, world_state state) {
    agenda_cancel(self, (agenda_filter){0}, "the world began a new epoch");
    watch_end_epoch(self);
    hub_unlock(self->hub);
    state_free(&self->state, &self->hub->memory);
    owners_forget(&self->owners);
    hub_lock(self->hub);
    self->state = state;
    self->digest.valid = false;
    self->epoch++;
    self->traced = false;
    self->has_orphans = true;
    chronicle_restart(self);
    watch_begin_epoch(self);
}

void world_take_over(world *self, world *built) {
    world_begin_epoch(self, built->state);
    built->state = (world_state){0};
    image *const old_mark = self->mark;
    self->mark = built->mark;
    built->mark = old_mark;
    const agenda emptied = self->agenda;
    self->agenda = built->agenda;
    built->agenda = emptied;
    self->capacity = built->capacity;
    self->history.seconds = built->history.seconds;
    self->paused = built->paused;
    self->temporary = built->temporary;
    self->inexact = built->inexact;
}

bool world_replace(world *self, world *built, fault *why) {
    built->epoch = self->epoch + 1;
    built->agenda.last_ticket = self->agenda.last_ticket;
    if (!chronicle_state(self, built, why)) return false;
    world_take_over(self, built);
    return true;
}

// ---- Ticks

static void trace(world *self) {
    const proto_hub *hub = self->hub;
    if (self->listed && hub->trace) hub->trace(hub->trace_context, self->name, self->epoch, self->state.engine);
    self->traced = true;
}

static void before_ticks(world *self, double dt) {
    if (!self->traced) trace(self);
    history_before_ticks(self);
    chronicle_before_ticks(self, dt);
}

static void after_ticks(world *self, double dt, uint64_t ticks) {
    trace(self);
    history_after_ticks(self, dt, ticks);
    chronicle_after_ticks(self);
}

tick_report world_begin_tick(world *self, double dt) {
    agenda_run_due(self);
    before_ticks(self, dt);
    return (tick_report){orr_world_progress(self->state.engine).time, dt, !orr_world_asleep(self->state.engine)};
}

void world_end_tick(world *self, const tick_report *report) {
    world_update_summary(self);
    edit_note_removals(self);
    watch_tell_tick(self, report);
    after_ticks(self, report->dt, 1);
}

bool world_advance(world *self, double dt) {
    const tick_report report = world_begin_tick(self, dt);
    orr_status status;
    hub_unlock(self->hub);
    ORR_WITH_ROOM(status, self->state.engine, orr_world_step(self->state.engine, dt));
    hub_lock(self->hub);
    if (status == ORR_OK) world_end_tick(self, &report);
    return status == ORR_OK;
}

bool world_is_idle(const world *self) {
    return orr_world_asleep(self->state.engine) && !watch_has_news(self) && agenda_next_tick(self) > world_tick(self);
}

uint64_t world_idle(world *self, double dt, uint64_t ticks) {
    if (ticks == 0 || !world_is_idle(self)) return 0;
    const uint64_t quiet = agenda_next_tick(self) - world_tick(self);
    if (ticks > quiet) ticks = quiet;
    before_ticks(self, dt);
    if (orr_world_idle(self->state.engine, dt, ticks) != ORR_OK) return 0;
    after_ticks(self, dt, ticks);
    return ticks;
}

uint64_t world_tick_cost(const world *self) {
    const orr_counts counts = orr_world_counts(self->state.engine);
    const uint64_t substeps = (uint64_t)orr_world_settings(self->state.engine).substeps;
    const uint64_t things = (uint64_t)EMPTY_TICK_COST + counts.bodies + counts.links;
    return things * ((substeps + 3) / 4) + self->audience.subscriptions.count;
}
