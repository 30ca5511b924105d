/// A world: one object with all of its state, which only commands and ticks touch.
#ifndef ORRERY_PROTOCOL_HUB_WORLD_H
#define ORRERY_PROTOCOL_HUB_WORLD_H

#include "hub/async_tick.h"
#include "hub/claim.h"
#include "hub/tick_clock.h"
#include "replication/replication.h"
#include "simulation/history.h"
#include "simulation/schedule.h"
#include "simulation/state/image.h"
#include "simulation/state/owners.h"
#include "simulation/state/transaction.h"
#include "wal/wal.h"

#include <protocol/protocol.h>

#define WORLD_NAME_MAX 64

typedef struct sim_capacity {
    bool fixed;
    uint64_t bodies, links; ///< The most that it may hold, fixed or not.
} sim_capacity;

typedef struct sim_settings {
    orr_settings physics;
    bool paused;
    double history;
    sim_capacity capacity;
} sim_settings;

/// The parts of `stats` that take a pass over the whole world. They are kept until the engine changes.
typedef struct world_digest {
    bool valid;
    uint64_t generation, hash;
    orr_totals totals;
} world_digest;

typedef struct proto_world {
    proto_hub *hub;
    char name[WORLD_NAME_MAX + 1];
    sim_state state;
    sim_image *mark; ///< What `reset` returns to.
    sim_capacity capacity;
    uint64_t epoch;
    bool paused, temporary;
    bool registered; ///< Whether clients see it: it is among the hub's, and not being built or replayed.
    bool stored;     ///< Whether it stands in for a world that has yet to be recovered from its log.
    bool traced;     ///< Whether the host has been shown it in this epoch.
    /// Why a world that was read from a saved scene does not go on bit for bit as the saved one would, or NULL. The
    /// text is static.
    const char *inexact;

    size_t users;     ///< Sessions whose current world it is.
    size_t holders;   ///< Sessions that may own something in it.
    uint64_t used_ns; ///< When a client was last seen to use it.
    bool lost_a_name; ///< Whether a tick has ever removed something that had a name.
    bool expired;     ///< Whether it has been unused for long enough to be destroyed.
    bool has_orphans; ///< Whether it may hold grabs or temporary bodies of clients that have left.

    claim_state claim;
    struct step_job *step;  ///< The one under way, or NULL.
    proto_queue after_step; ///< The sessions whose next command waits for that step to end.
    sim_owner_index owners;
    world_digest digest;
    sim_transaction transaction;
    sim_schedule schedule;
    sim_history history;
    proto_log_writer log;
    proto_publisher publisher;
    tick_clock clock;
    async_tick async_tick;
} proto_world;

/// An empty world that is not yet among the hub's. With no `name`, one is made up. @return NULL if memory ran out.
proto_world *proto_world_create(proto_hub *hub, const char *name);

/// Gives a world what another has besides its state: capacity, history, and whether it is paused or temporary.
void proto_world_copy_options(proto_world *self, const proto_world *model);

/// For a world that is not, or no longer, among the hub's. NULL is allowed.
void proto_world_free(proto_world *self);

uint64_t proto_world_tick(const proto_world *self);
const world_digest *proto_world_digest_of(proto_world *self);
bool proto_world_has(const proto_world *self, sim_entity_kind kind, uint64_t id);
sim_settings proto_world_settings_of(const proto_world *self);

orr_world_def proto_world_engine_def(proto_world *self);

/// Fixes those parts of an empty world's capacity that the object `given` has, and takes memory for them.
bool proto_world_fix_capacity(proto_world *self, const sim_capacity *wanted, const cJSON *given, sim_error *error);

/// Whether a clock moves it.
bool proto_world_is_running(const proto_world *self);
void proto_world_set_paused(proto_world *self, bool paused);

/// The same, once the log has it.
bool proto_world_change_paused(proto_world *self, bool paused, sim_error *error);

/// These three are for a world that is being built. They return false, with nothing changed, if memory ran out.
bool proto_world_set_mark(proto_world *self);
bool proto_world_restore(proto_world *self, const sim_image *from);
bool proto_world_copy_state(proto_world *self, const proto_world *from);

/// Takes over a state, and tells all who waited on the old one.
void proto_world_begin_epoch(proto_world *self, sim_state state);

/// Takes over all that a newly built world holds, as a new epoch. That world is then fit only to be freed.
void proto_world_take_over(proto_world *self, proto_world *built);

/// The same, once the log has it.
bool proto_world_replace(proto_world *self, proto_world *built, sim_error *error);

/// Runs the commands that are due, then one tick, and tells the subscribers. @return False if memory ran out.
bool proto_world_advance(proto_world *self, double dt);

/// The parts of world_advance that come before and after the engine's step.
sim_tick_report proto_world_begin_tick(proto_world *self, double dt);
void proto_world_end_tick(proto_world *self, const sim_tick_report *report);

/// Lets up to `ticks` pass at no cost, for as long as nothing would happen in them. @return How many passed.
uint64_t proto_world_idle(proto_world *self, double dt, uint64_t ticks);

/// Whether a tick would do nothing but count.
bool proto_world_is_idle(const proto_world *self);

/// What one tick costs, and how much of that makes about a millisecond.
uint64_t proto_world_tick_cost(const proto_world *self);
enum { WORLD_SLICE_COST = 4000 };

#endif
