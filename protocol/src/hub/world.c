#include "hub/world.h"

#include "hub/hub.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EMPTY_TICK_COST = 20 };

static orr_capacity reservation(const proto_world *self) {
    // A count that was left at the server's limit is not one to take memory for.
    const proto_limits *limits = &self->hub->limits;
    return (orr_capacity){
        .bodies = self->capacity.bodies < limits->bodies ? (uint32_t)self->capacity.bodies : 0,
        .links = self->capacity.links < limits->links ? (uint32_t)self->capacity.links : 0,
    };
}

orr_world_def proto_world_engine_def(proto_world *self) {
    orr_world_def def = orr_world_def_default();
    def.allocator = (orr_allocator){sim_budget_allocate, sim_budget_release, &self->hub->memory};
    def.kernel = self->hub->kernel;
    if (self->capacity.fixed) def.capacity = reservation(self);
    return def;
}

bool proto_world_fix_capacity(proto_world *self, const sim_capacity *wanted, const cJSON *given, sim_error *error) {
    if (wanted->bodies > self->capacity.bodies || wanted->links > self->capacity.links) {
        return FAIL(error, LIMIT, "capacity", "a world may hold %" PRIu64 " bodies and %" PRIu64 " links at most",
                    self->capacity.bodies, self->capacity.links);
    }
    self->capacity.fixed = true;
    if (proto_json_given(given, "bodies")) self->capacity.bodies = wanted->bodies;
    if (proto_json_given(given, "links")) self->capacity.links = wanted->links;
    return sim_engine_agreed(self, orr_world_reserve(self->state.engine, reservation(self)), error);
}

static void make_up_name(proto_world *self) {
    do {
        (void)snprintf(self->name, sizeof self->name, "world-%" PRIu64, ++self->hub->last_made_up_name);
    } while (proto_hub_find_world(self->hub, self->name));
}

proto_world *proto_world_create(proto_hub *hub, const char *name) {
    proto_world *self = sim_budget_allocate(&hub->memory, sizeof *self);
    if (!self) return NULL;
    *self = (proto_world){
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
    const orr_world_def def = proto_world_engine_def(self);
    if (orr_world_create(&def, &self->state.engine) == ORR_OK) return self;
    sim_budget_release(&hub->memory, self, sizeof *self);
    return NULL;
}

void proto_world_copy_options(proto_world *self, const proto_world *model) {
    self->capacity = model->capacity;
    self->history.seconds = model->history.seconds;
    self->paused = model->paused;
    self->temporary = model->temporary;
}

void proto_world_free(proto_world *self) {
    if (!self) return;
    proto_hub *hub = self->hub;
    self->registered = false;
    hub_unlock(hub);
    sim_state_free(&self->state, &hub->memory);
    sim_image_release(self->mark, &hub->memory);
    sim_history_clear(self);
    free(self->transaction.entries.items);
    sim_owners_forget(&self->owners);
    sim_schedule_free(self);
    proto_publisher_free(&self->publisher);
    sim_budget_release(&hub->memory, self, sizeof *self);
    hub_lock(hub);
}

uint64_t proto_world_tick(const proto_world *self) {
    return orr_world_progress(self->state.engine).tick;
}

const world_digest *proto_world_digest_of(proto_world *self) {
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

bool proto_world_has(const proto_world *self, sim_entity_kind kind, uint64_t id) {
    orr_body_def body;
    orr_link_def link;
    orr_grab_def grab;
    if (kind == BODY) return orr_body_get(self->state.engine, id, &body, NULL) == ORR_OK;
    if (kind == LINK) return orr_link_get(self->state.engine, id, &link, NULL, NULL) == ORR_OK;
    return orr_grab_get(self->state.engine, id, &grab) == ORR_OK;
}

sim_settings proto_world_settings_of(const proto_world *self) {
    return (sim_settings){
        .physics = orr_world_settings(self->state.engine),
        .paused = self->paused,
        .history = self->history.seconds,
        .capacity = self->capacity,
    };
}

bool proto_world_is_running(const proto_world *self) {
    return !self->paused && !self->hub->clockless;
}

void proto_world_set_paused(proto_world *self, bool paused) {
    if (self->paused == paused) return;
    self->paused = paused;
    self->publisher.settings_changed = true;
}

bool proto_world_change_paused(proto_world *self, bool paused, sim_error *error) {
    if (self->paused != paused && !proto_log_paused(self, paused, error)) return false;
    proto_world_set_paused(self, paused);
    return true;
}

// ---- Epochs

bool proto_world_set_mark(proto_world *self) {
    sim_image *mark = sim_image_take(&self->state, &self->hub->memory);
    if (!mark) return false;
    sim_image_release(self->mark, &self->hub->memory);
    self->mark = mark;
    return true;
}

bool proto_world_restore(proto_world *self, const sim_image *from) {
    const orr_world_def def = proto_world_engine_def(self);
    sim_state state;
    if (!sim_image_restore(from, &def, &self->hub->memory, &state)) return false;
    sim_state_free(&self->state, &self->hub->memory);
    self->state = state;
    return true;
}

bool proto_world_copy_state(proto_world *self, const proto_world *from) {
    sim_image *taken = sim_image_take(&from->state, &self->hub->memory);
    const bool ok = taken && proto_world_restore(self, taken);
    sim_image_release(taken, &self->hub->memory);
    return ok;
}

void proto_world_begin_epoch(proto_world *self, sim_state state) {
    sim_schedule_cancel(self, (sim_schedule_filter){0}, "the world began a new epoch");
    proto_publisher_end_epoch(self);
    hub_unlock(self->hub);
    sim_state_free(&self->state, &self->hub->memory);
    sim_owners_forget(&self->owners);
    hub_lock(self->hub);
    self->state = state;
    self->digest.valid = false;
    self->epoch++;
    self->traced = false;
    self->has_orphans = true;
    proto_log_restart(self);
    proto_publisher_begin_epoch(self);
}

void proto_world_take_over(proto_world *self, proto_world *built) {
    proto_world_begin_epoch(self, built->state);
    built->state = (sim_state){0};
    sim_image *const old_mark = self->mark;
    self->mark = built->mark;
    built->mark = old_mark;
    const sim_schedule emptied = self->schedule;
    self->schedule = built->schedule;
    built->schedule = emptied;
    self->capacity = built->capacity;
    self->history.seconds = built->history.seconds;
    self->paused = built->paused;
    self->temporary = built->temporary;
    self->inexact = built->inexact;
}

bool proto_world_replace(proto_world *self, proto_world *built, sim_error *error) {
    built->epoch = self->epoch + 1;
    built->schedule.last_ticket = self->schedule.last_ticket;
    if (!proto_log_state(self, built, error)) return false;
    proto_world_take_over(self, built);
    return true;
}

// ---- Ticks

static void trace(proto_world *self) {
    const proto_hub *hub = self->hub;
    if (self->registered && hub->trace) hub->trace(hub->trace_context, self->name, self->epoch, self->state.engine);
    self->traced = true;
}

static void before_ticks(proto_world *self, double dt) {
    if (!self->traced) trace(self);
    sim_history_before_ticks(self);
    proto_log_before_ticks(self, dt);
}

static void after_ticks(proto_world *self, double dt, uint64_t ticks) {
    trace(self);
    sim_history_after_ticks(self, dt, ticks);
    proto_log_after_ticks(self);
}

sim_tick_report proto_world_begin_tick(proto_world *self, double dt) {
    sim_schedule_run_due(self);
    before_ticks(self, dt);
    return (sim_tick_report){orr_world_progress(self->state.engine).time, dt, !orr_world_asleep(self->state.engine)};
}

void proto_world_end_tick(proto_world *self, const sim_tick_report *report) {
    proto_world_update_summary(self);
    sim_edit_note_removals(self);
    proto_publisher_tell_tick(self, report);
    after_ticks(self, report->dt, 1);
}

bool proto_world_advance(proto_world *self, double dt) {
    const sim_tick_report report = proto_world_begin_tick(self, dt);
    orr_status status;
    hub_unlock(self->hub);
    ORR_WITH_ROOM(status, self->state.engine, orr_world_step(self->state.engine, dt));
    hub_lock(self->hub);
    if (status == ORR_OK) proto_world_end_tick(self, &report);
    return status == ORR_OK;
}

bool proto_world_is_idle(const proto_world *self) {
    return orr_world_asleep(self->state.engine) && !proto_publisher_has_news(self) &&
           sim_schedule_next_tick(self) > proto_world_tick(self);
}

uint64_t proto_world_idle(proto_world *self, double dt, uint64_t ticks) {
    if (ticks == 0 || !proto_world_is_idle(self)) return 0;
    const uint64_t quiet = sim_schedule_next_tick(self) - proto_world_tick(self);
    if (ticks > quiet) ticks = quiet;
    before_ticks(self, dt);
    if (orr_world_idle(self->state.engine, dt, ticks) != ORR_OK) return 0;
    after_ticks(self, dt, ticks);
    return ticks;
}

uint64_t proto_world_tick_cost(const proto_world *self) {
    const orr_counts counts = orr_world_counts(self->state.engine);
    const uint64_t substeps = (uint64_t)orr_world_settings(self->state.engine).substeps;
    const uint64_t things = (uint64_t)EMPTY_TICK_COST + counts.bodies + counts.links;
    return things * ((substeps + 3) / 4) + self->publisher.subscriptions.count;
}
