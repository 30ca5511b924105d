/// The commands that wait for their `at_tick`. Those for tick T run just before the world goes from T to T + 1, in the
/// order they came.
#ifndef ORRERY_SIMULATION_SCHEDULE_H
#define ORRERY_SIMULATION_SCHEDULE_H

#include "simulation/base/array.h"
#include "simulation/base/budget.h"
#include "simulation/base/error.h"
#include "simulation/state/actor.h"

#include <protocol/protocol.h>

struct proto_world;

typedef struct sim_scheduled {
    uint64_t tick;
    uint64_t ticket; ///< Its number in its world, from 1.
    sim_actor actor;
    cJSON *command;
    char *text;
    size_t bytes;        ///< Counted against the worlds' budget and `account`.
    sim_budget *account; ///< May be NULL.
} sim_scheduled;

typedef struct sim_schedule {
    ARRAY_OF(sim_scheduled) entries; ///< The last is the first to run.
    uint64_t last_ticket;
} sim_schedule;

/// Takes over the request's JSON and text, and gives it the next ticket, unless it fails.
bool sim_schedule_add(struct proto_world *world, uint64_t tick, sim_actor actor, sim_budget *account,
                      proto_request *request, sim_error *error);

/// Which of the commands are meant: those with this ticket and of this player. A member that is 0 allows any.
typedef struct sim_schedule_filter {
    uint64_t ticket, player;
} sim_schedule_filter;

size_t sim_schedule_count(const struct proto_world *world, sim_schedule_filter filter);

/// Writes a list with the `ticket`, sender and `command` of each, in the order they will run.
void sim_schedule_write(proto_json *out, const char *key, const struct proto_world *world, sim_schedule_filter filter);

/// Adds one from an object that has those members.
bool sim_schedule_read(struct proto_world *world, const cJSON *entry, sim_error *error);

/// UINT64_MAX if nothing waits.
uint64_t sim_schedule_next_tick(const struct proto_world *world);

/// The next one, if its tick has come; or else NULL.
const sim_scheduled *sim_schedule_due(const struct proto_world *world);

/// Ends the next one without running it.
void sim_schedule_pop(struct proto_world *world);

/// Runs what is due. The sender of a command that fails gets a `failed` event.
void sim_schedule_run_due(struct proto_world *world);

/// Fails those that wait. `reason` reads on from "because".
void sim_schedule_cancel(struct proto_world *world, sim_schedule_filter filter, const char *reason);

void sim_schedule_free(struct proto_world *world);

#endif
