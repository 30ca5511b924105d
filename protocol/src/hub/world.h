/// A world: one object with all of its state, which only commands and ticks touch.
#ifndef ORRERY_PROTOCOL_WORLD_H
#define ORRERY_PROTOCOL_WORLD_H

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

typedef struct world_capacity {
    bool fixed;
    uint64_t bodies, links; ///< The most that it may hold, fixed or not.
} world_capacity;

typedef struct world_settings {
    orr_settings physics;
    bool paused;
    double history;
    world_capacity capacity;
} world_settings;

/// The parts of `stats` that take a pass over the whole world. They are kept until the engine changes.
typedef struct world_digest {
    bool valid;
    uint64_t generation, hash;
    orr_totals totals;
} world_digest;

typedef struct world {
    proto_hub *hub;
    char name[WORLD_NAME_MAX + 1];
    world_state state;
    image *mark; ///< What `reset` returns to.
    world_capacity capacity;
    uint64_t epoch;
    bool paused, temporary;
    bool listed; ///< Whether clients see it: it is among the hub's, and not being built or replayed.
    bool stored; ///< Whether it stands in for a world that has yet to be recovered from its log.
    bool traced; ///< Whether the host has been shown it in this epoch.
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
    struct step *step;       ///< The one under way, or NULL.
    waiting_line after_step; ///< The sessions whose next command waits for that step to end.
    owner_index owners;
    world_digest digest;
    journal journal;
    agenda agenda;
    history history;
    chronicle chronicle;
    audience audience;
    pace pace;
    flight flight;
} world;

/// An empty world that is not yet among the hub's. With no `name`, one is made up. @return NULL if memory ran out.
world *world_create(proto_hub *hub, const char *name);

/// Gives a world what another has besides its state: capacity, history, and whether it is paused or temporary.
void world_copy_options(world *self, const world *model);

/// For a world that is not, or no longer, among the hub's. NULL is allowed.
void world_free(world *self);

uint64_t world_tick(const world *self);
const world_digest *world_digest_of(world *self);
bool world_has(const world *self, thing kind, uint64_t id);
world_settings world_settings_of(const world *self);

orr_world_def world_engine_def(world *self);

/// Fixes those parts of an empty world's capacity that the object `given` has, and takes memory for them.
bool world_fix_capacity(world *self, const world_capacity *wanted, const cJSON *given, fault *why);

/// Whether a clock moves it.
bool world_is_running(const world *self);
void world_set_paused(world *self, bool paused);

/// The same, once the log has it.
bool world_change_paused(world *self, bool paused, fault *why);

/// These three are for a world that is being built. They return false, with nothing changed, if memory ran out.
bool world_set_mark(world *self);
bool world_restore(world *self, const image *from);
bool world_copy_state(world *self, const world *from);

/// Takes over a state, and tells all who waited on the old one.
void world_begin_epoch(world *self, world_state state);

/// Takes over all that a newly built world holds, as a new epoch. That world is then fit only to be freed.
void world_take_over(world *self, world *built);

/// The same, once the log has it.
bool world_replace(world *self, world *built, fault *why);

/// Runs the commands that are due, then one tick, and tells the subscribers. @return False if memory ran out.
bool world_advance(world *self, double dt);

/// The parts of world_advance that come before and after the engine's step.
tick_report world_begin_tick(world *self, double dt);
void world_end_tick(world *self, const tick_report *report);

/// Lets up to `ticks` pass at no cost, for as long as nothing would happen in them. @return How many passed.
uint64_t world_idle(world *self, double dt, uint64_t ticks);

/// Whether a tick would do nothing but count.
bool world_is_idle(const world *self);

/// What one tick costs, and how much of that makes about a millisecond.
uint64_t world_tick_cost(const world *self);
enum { WORLD_SLICE_COST = 4000 };

#endif
