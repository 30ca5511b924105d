#include "hub/world.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "replication/event_json.h"

#include <inttypes.h>

enum { EMPTY_TICK_COST = 20, RULES_UNITS_PER_COST = 16, ITEMS_PER_CLOCK_READING = 8, NS_PER_MS = 1000000 };

proto_world *proto_world_create(proto_hub *hub, const char *name) {
    proto_runtime *runtime = &hub->runtime;
    proto_world *self = sim_budget_allocate(&runtime->memory, sizeof *self);
    if (!self) return NULL;
    *self = (proto_world){
        .hub = hub,
        .publisher = {.runtime = runtime, .world = &self->sim},
        .log = {.runtime = runtime, .world = &self->sim},
    };
    if (sim_init(&self->sim, &runtime->config, name)) return self;
    sim_budget_release(&runtime->memory, self, sizeof *self);
    return NULL;
}

void proto_world_free(proto_world *self) {
    if (!self) return;
    proto_hub *hub = self->hub;
    hub_unlock(hub);
    sim_history_clear(&self->history);
    proto_publisher_free(&self->publisher);
    proto_seats_free(&self->seating);
    proto_rules_output_free(&self->rules_output);
    sim_free(&self->sim);
    sim_budget_release(&hub->runtime.memory, self, sizeof *self);
    hub_lock(hub);
}

bool proto_world_is_running(const proto_world *self) {
    return proto_runtime_runs(&self->hub->runtime, &self->sim);
}

// Reading the clock is a system call, so a short batch never does.
bool proto_world_check_time(proto_world *self, sim_error *error) {
    const proto_host *host = &self->hub->runtime.host;
    if (!self->sim.transaction.origin.account || !host->cpu_time_ns || ++self->items % ITEMS_PER_CLOCK_READING != 0)
        return true;
    const uint64_t now_ns = host->cpu_time_ns(host->context);
    if (self->items == ITEMS_PER_CLOCK_READING) self->cpu_began_ns = now_ns;
    const uint64_t most = self->hub->limits.command_ms;
    return (now_ns - self->cpu_began_ns) / NS_PER_MS < most ||
           FAIL(error, LIMIT, NULL,
                "this token's commands may hold a world for %" PRIu64 " ms each (command_ms); split this one", most);
}

// ---- What the hub itself observes

static proto_world *world_of(sim_observer *observer) {
    return CONTAINER_OF(observer, proto_world, observer);
}

static bool on_beginning(sim_observer *observer, sim_world *sim, sim_error *error) {
    (void)sim, (void)error;
    world_of(observer)->items = 0;
    return true;
}

static bool on_edited(sim_observer *observer, sim_world *sim, const sim_edit *edit, sim_error *error) {
    (void)sim, (void)edit;
    return proto_world_check_time(world_of(observer), error);
}

// The session is looked up afresh, since the client of a scheduled command may have left.
bool proto_world_register_owner(proto_world *self, uint64_t client) {
    proto_session *session = proto_hub_find_session(self->hub, client);
    if (!session) self->has_orphans = true;
    if (!session || sim_array_holds(&session->owns_in, self)) return true;
    if (!ARRAY_APPEND(&session->owns_in, self)) return false;
    self->owner_count++;
    return true;
}

static bool on_approve(sim_observer *observer, sim_world *sim, sim_change change, const sim_origin *origin,
                       sim_error *error) {
    if (change != SIM_EDIT || !sim->transaction.gave_owner) return true;
    proto_world *self = world_of(observer);
    hub_lock(self->hub);
    const bool added = proto_world_register_owner(self, origin->actor.client);
    hub_unlock(self->hub);
    return added || FAIL_FOR_MEMORY(error);
}

static void on_scheduled_ended(sim_observer *observer, sim_world *sim, const sim_scheduled *command, bool came_due,
                               const sim_error *error) {
    (void)came_due;
    if (!error) return;
    proto_hub *hub = world_of(observer)->hub;
    proto_message *failed = proto_event_failed(sim, command->tag, error);
    hub_lock(hub);
    proto_session *session = proto_hub_find_session(hub, command->origin.actor.client);
    if (session) proto_outbox_send(&session->outbox, failed);
    proto_message_release(failed);
    hub_unlock(hub);
}

static void trace(proto_world *self) {
    const proto_hub *hub = self->hub;
    if (hub->trace) hub->trace(hub->trace_context, self->sim.name, self->sim.epoch, self->sim.state.engine);
    self->traced = true;
}

static void on_before_ticks(sim_observer *observer, sim_world *sim, double dt) {
    (void)sim, (void)dt;
    proto_world *self = world_of(observer);
    if (self->traced) return;
    hub_lock(self->hub);
    trace(self);
    hub_unlock(self->hub);
}

// The summary must not lag behind the events that the publisher is about to send.
static void on_after_ticks(sim_observer *observer, sim_world *sim, const sim_tick_report *report) {
    (void)sim;
    proto_world *self = world_of(observer);
    if (!self->hub->trace && (report->idle || self->publisher.subscriptions.count == 0)) return;
    hub_lock(self->hub);
    if (!report->idle) proto_world_update_summary(self);
    trace(self);
    hub_unlock(self->hub);
}

static void on_rules_ran(sim_observer *observer, sim_world *sim, bool changed_state) {
    (void)sim;
    proto_rules_output_send(world_of(observer), changed_state);
}

static void on_epoch_begun(sim_observer *observer, sim_world *sim, bool rewound) {
    (void)sim, (void)rewound;
    proto_world *self = world_of(observer);
    hub_lock(self->hub);
    proto_rules_output_forget_errors(&self->rules_output);
    self->traced = false;
    self->has_orphans = self->seating.stale = true;
    hub_unlock(self->hub);
}

void proto_world_set_registered(proto_world *self, bool registered) {
    static const sim_hooks hooks = {.beginning = on_beginning,
                                    .edited = on_edited,
                                    .approve = on_approve,
                                    .scheduled_ended = on_scheduled_ended,
                                    .before_ticks = on_before_ticks,
                                    .after_ticks = on_after_ticks,
                                    .rules_ran = on_rules_ran,
                                    .epoch_begun = on_epoch_begun};
    self->registered = registered;
    self->seating.stale = true;
    self->log.wanted = registered && !self->temporary;
    if (self->sim.observers) return;
    sim_observe(&self->sim, &self->observer, &hooks);
    proto_publisher_attach(&self->publisher);
    sim_history_attach(&self->history, &self->sim);
    proto_log_attach(&self->log);
}

// ---- Epochs

void proto_world_take_over(proto_world *self, proto_world *built, bool rewound) {
    hub_unlock(self->hub);
    sim_take_over(&self->sim, &built->sim, rewound);
    hub_lock(self->hub);
    self->temporary = built->temporary;
    proto_world_set_registered(self, self->registered);
}

bool proto_world_replace(proto_world *self, proto_world *built, bool rewound, sim_error *error) {
    built->sim.epoch = self->sim.epoch + 1;
    built->sim.schedule.last_ticket = self->sim.schedule.last_ticket;
    if (!(built->temporary ? proto_log_end(&self->log, error) : proto_log_state(&self->log, &built->sim, error)))
        return false;
    proto_world_take_over(self, built, rewound);
    return true;
}

// ---- Ticks

void proto_world_run_due(proto_world *self) {
    if (!sim_schedule_due(&self->sim)) return;
    hub_unlock(self->hub);
    sim_schedule_run_due(&self->sim);
    hub_lock(self->hub);
}

bool proto_world_advance(proto_world *self, double dt) {
    hub_unlock(self->hub);
    const bool advanced = sim_advance(&self->sim, dt);
    hub_lock(self->hub);
    proto_world_update_summary(self);
    return advanced;
}

bool proto_world_is_idle(const proto_world *self) {
    return sim_is_idle(&self->sim) && !proto_publisher_has_news(&self->publisher);
}

uint64_t proto_world_idle(proto_world *self, double dt, uint64_t ticks) {
    if (ticks == 0 || !proto_world_is_idle(self)) return 0;
    hub_unlock(self->hub);
    const uint64_t idled = sim_idle(&self->sim, dt, ticks);
    hub_lock(self->hub);
    return idled;
}

uint64_t proto_world_tick_cost(const proto_world *self) {
    const orr_counts counts = orr_world_counts(self->sim.state.engine);
    const uint64_t substeps = (uint64_t)orr_world_settings(self->sim.state.engine).substeps;
    const uint64_t entities = (uint64_t)EMPTY_TICK_COST + counts.bodies + counts.links;
    return entities * ((substeps + 3) / 4) + self->publisher.subscriptions.count +
           self->sim.calls.spent / RULES_UNITS_PER_COST;
}
