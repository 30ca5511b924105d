/// A hosted world is a simulation with its observers, its clock, and what the hub knows of who uses it. The functions
/// here are called with the hub's lock, and give it up around the simulation.
#ifndef ORRERY_PROTOCOL_HUB_WORLD_H
#define ORRERY_PROTOCOL_HUB_WORLD_H

#include "hub/async_tick.h"
#include "hub/claim.h"
#include "hub/rules_output.h"
#include "hub/seats.h"
#include "hub/tick_clock.h"
#include "replication/publisher.h"
#include "simulation/history.h"
#include "wal/log_writer.h"

typedef struct proto_world {
    proto_hub *hub;
    sim_world sim;
    bool temporary;
    bool registered; ///< Whether clients see it: it is among the hub's, and is not being built or replayed.
    bool stored;     ///< Whether it stands in for a world that has yet to be recovered from its log.
    bool runs_scene; ///< Whether it is running a command of a scene's script.
    bool traced;     ///< Whether the host has been shown it in this epoch.

    size_t users;       ///< How many sessions have it as their current world.
    size_t owner_count; ///< How many sessions may own something, or have a seat, in it.
    uint64_t used_ns;   ///< When a client was last seen to use it.
    bool expired;       ///< Whether it has been unused for long enough to be destroyed.
    bool has_orphans;   ///< Whether it may hold grabs or temporary bodies of clients that have left.

    seating seating;
    claim_state claim;
    struct step_job *step;  ///< The step that is under way, or NULL.
    proto_queue after_step; ///< The sessions whose next command waits for that step to end.
    tick_clock clock;
    proto_rules_output rules_output;
    async_tick async_tick;
    uint64_t items, cpu_began_ns; ///< proto_world_check_time keeps these for the open transaction.

    // A world that is only built or replayed has no observers.
    sim_observer observer;
    proto_publisher publisher;
    sim_history history;
    proto_log_writer log;
} proto_world;

/// Makes an empty world that is not among the hub's. @return NULL if memory ran out.
proto_world *proto_world_create(proto_hub *hub, const char *name);

/// Frees a world that is not, or is no longer, among the hub's. NULL is allowed.
void proto_world_free(proto_world *self);

/// Shows a world to clients or hides it. Either way it has its observers from then on.
void proto_world_set_registered(proto_world *self, bool registered);

static inline uint64_t proto_world_tick(const proto_world *self) {
    return sim_tick(&self->sim);
}

/// Tells whether a clock moves it.
bool proto_world_is_running(const proto_world *self);

/// Has the world settled when this client leaves. @return False if memory ran out.
bool proto_world_register_owner(proto_world *self, uint64_t client);

/// Counts one item of a batch or a list, and refuses to go on if the actor has used its `command_ms`. It is called
/// inside a transaction, without the lock.
bool proto_world_check_time(proto_world *self, sim_error *error);

/// Takes over all that a newly built world holds, as sim_take_over does.
void proto_world_take_over(proto_world *self, proto_world *built, bool rewound);

/// Does the same, once the log has it.
bool proto_world_replace(proto_world *self, proto_world *built, bool rewound, sim_error *error);

// These are the simulation's functions of the same names. A world is not idle while its subscribers wait for a tick.
void proto_world_run_due(proto_world *self);
bool proto_world_advance(proto_world *self, double dt);
bool proto_world_is_idle(const proto_world *self);
uint64_t proto_world_idle(proto_world *self, double dt, uint64_t ticks);

/// Estimates the cost of one tick, in units of which WORLD_SLICE_COST take about a millisecond.
uint64_t proto_world_tick_cost(const proto_world *self);
enum { WORLD_SLICE_COST = 4000 };

#endif
