#include "world.h"

#include "hub.h"
#include "orphans.h"

#include <stdio.h>
#include <stdlib.h>

enum { EMPTY_TICK_COST = 20 };

static orr_world_def engine_def(world *self) {
    orr_world_def def = orr_world_def_default();
    def.allocator = (orr_allocator){budget_allocate, budget_release, &self->hub->memory};
    def.kernel = self->hub->kernel;
    if (self->capacity.fixed) def.capacity = world_reservation(self);
    return def;
}

orr_capacity world_reservation(const world *self) {
    // A count that was left at the server's limit is not one to take memory for.
    const proto_limits *limits = &self->hub->limits;
    return (orr_capacity){
        .bodies = self->capacity.bodies < limits->bodies ? (uint32_t)self->capacity.bodies : 0,
        .links = self->capacity.links < limits->links ? (uint32_t)self->capacity.links : 0,
    };
}

world *world_create(proto_hub *hub, const char *name) {
    world *self = budget_allocate(&hub->memory, sizeof *self);
    if (!self) return NULL;
    *self = (world){.hub = hub, .epoch = 1, .capacity = {.bodies = hub->limits.bodies, .links = hub->limits.links}};
    (void)snprintf(self->name, sizeof self->name, "%s", name);
    const orr_world_def def = engine_def(self);
    if (orr_world_create(&def, &self->state.engine) == ORR_OK) return self;
    budget_release(&hub->memory, self, sizeof *self);
    return NULL;
}

static void free_state(world_state *state, budget *memory) {
    if (state->engine) orr_world_destroy(state->engine);
    labels_free(&state->labels, memory);
}

static void free_mark(world_mark *mark, budget *memory) {
    budget_release(memory, mark->bytes, mark->size);
    labels_free(&mark->labels, memory);
}

void world_free(world *self) {
    if (!self) return;
    budget *memory = &self->hub->memory;
    free_state(&self->state, memory);
    free_mark(&self->mark, memory);
    free(self->journal.entries.items);
    agenda_free(self);
    audience_free(&self->audience);
    budget_release(memory, self, sizeof *self);
}

uint64_t world_tick(const world *self) {
    return orr_world_progress(self->state.engine).tick;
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
        .physics = orr_world_settings(self->state.engine), .paused = self->paused, .capacity = self->capacity};
}

bool world_is_running(const world *self) {
    return !self->paused && !self->hub->clockless;
}

void world_set_paused(world *self, bool paused) {
    if (self->paused == paused) return;
    self->paused = paused;
    self->audience.settings_changed = true;
}

// ---- Epochs

bool world_set_mark(world *self) {
    budget *memory = &self->hub->memory;
    world_mark mark = {.size = orr_world_save(self->state.engine, NULL, 0)};
    mark.bytes = budget_allocate(memory, mark.size);
    if (!mark.bytes || !labels_copy(&mark.labels, &self->state.labels, memory)) {
        free_mark(&mark, memory);
        return false;
    }
    orr_world_save(self->state.engine, mark.bytes, mark.size);
    free_mark(&self->mark, memory);
    self->mark = mark;
    return true;
}

static void begin_epoch(world *self, world_state state) {
    agenda_cancel(self, "the world began a new epoch");
    watch_end_epoch(self);
    free_state(&self->state, &self->hub->memory);
    self->state = state;
    self->epoch++;
    watch_begin_epoch(self);
}

bool world_reset(world *self) {
    const orr_world_def def = engine_def(self);
    world_state state = {0};
    const bool restored = orr_world_restore(&def, self->mark.bytes, self->mark.size, &state.engine) == ORR_OK &&
                          labels_copy(&state.labels, &self->mark.labels, &self->hub->memory) &&
                          orphans_release_all_grabs(&state, &self->hub->memory);
    if (!restored) {
        free_state(&state, &self->hub->memory);
        return false;
    }
    begin_epoch(self, state);
    self->has_orphans = true;
    return true;
}

void world_replace(world *self, world *built) {
    begin_epoch(self, built->state);
    const world_mark old_mark = self->mark;
    self->mark = built->mark;
    self->capacity = built->capacity;
    self->paused = built->paused;
    self->temporary = built->temporary;
    built->state = (world_state){0};
    built->mark = old_mark;
    world_free(built);
}

// ---- Ticks

bool world_advance(world *self, double dt) {
    agenda_run_due(self);
    orr_world *engine = self->state.engine;
    const tick_report report = {orr_world_progress(engine).time, dt, !orr_world_asleep(engine)};
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_world_step(engine, dt));
    if (status != ORR_OK) return false;
    edit_note_removals(self);
    watch_tell_tick(self, &report);
    return true;
}

bool world_is_idle(const world *self) {
    return orr_world_asleep(self->state.engine) && !watch_has_news(self) && agenda_next_tick(self) > world_tick(self);
}

uint64_t world_idle(world *self, double dt, uint64_t ticks) {
    if (ticks == 0 || !world_is_idle(self)) return 0;
    const uint64_t quiet = agenda_next_tick(self) - world_tick(self);
    if (ticks > quiet) ticks = quiet;
    return orr_world_idle(self->state.engine, dt, ticks) == ORR_OK ? ticks : 0;
}

uint64_t world_tick_cost(const world *self) {
    const orr_counts counts = orr_world_counts(self->state.engine);
    const uint64_t substeps = (uint64_t)orr_world_settings(self->state.engine).substeps;
    const uint64_t things = (uint64_t)EMPTY_TICK_COST + counts.bodies + counts.links;
    return things * ((substeps + 3) / 4) + self->audience.subscriptions.count;
}

void world_settle(world *self) {
    if (self->step) return; // A step is one act, and settles the world when it ends.
    if (self->temporary && self->users == 0 && self->audience.subscriptions.count == 0) {
        hub_destroy_world(self);
        return;
    }
    if (self->has_orphans) orphans_remove(self);
    watch_tell_news(self);
    pace_plan(self);
}
