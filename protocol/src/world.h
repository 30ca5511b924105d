/// A world: one object with all of its state, which only commands and ticks touch.
#ifndef ORRERY_PROTOCOL_WORLD_H
#define ORRERY_PROTOCOL_WORLD_H

#include "agenda.h"
#include "edit.h"
#include "labels.h"
#include "pace.h"
#include "waiting.h"
#include "watch.h"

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

/// What `reset` replaces.
typedef struct world_state {
    orr_world *engine;
    labels labels;
} world_state;

/// What `reset` returns to.
typedef struct world_mark {
    void *bytes;
    size_t size;
    labels labels;
} world_mark;

typedef struct world {
    proto_hub *hub;
    char name[WORLD_NAME_MAX + 1];
    world_state state;
    world_mark mark;
    world_capacity capacity;
    uint64_t epoch;
    bool paused, temporary;

    size_t users;     ///< Sessions whose current world it is.
    size_t holders;   ///< Sessions that may own something in it.
    bool has_orphans; ///< Whether it may hold grabs or temporary bodies of clients that have left.

    waiting_line inbox; ///< Sessions whose next command waits for the step to end.
    struct step *step;  ///< The one under way, or NULL.
    journal journal;
    agenda agenda;
    audience audience;
    pace pace;
} world;

/// An empty world that is not yet among the hub's. @return NULL if memory ran out.
world *world_create(proto_hub *hub, const char *name);

/// For a world that is not, or no longer, among the hub's. NULL is allowed.
void world_free(world *self);

uint64_t world_tick(const world *self);
bool world_has(const world *self, thing kind, uint64_t id);
world_settings world_settings_of(const world *self);

/// What a fixed capacity takes memory for.
orr_capacity world_reservation(const world *self);

/// Whether a clock moves it.
bool world_is_running(const world *self);
void world_set_paused(world *self, bool paused);

/// These two return false, with nothing changed, if memory ran out.
bool world_set_mark(world *self);
bool world_reset(world *self);

/// Takes over all that a newly built world holds, as a new epoch, and frees that world.
void world_replace(world *self, world *built);

/// Runs the commands that are due, then one tick, and tells the subscribers. @return False if memory ran out.
bool world_advance(world *self, double dt);

/// Lets up to `ticks` pass at no cost, for as long as nothing would happen in them. @return How many passed.
uint64_t world_idle(world *self, double dt, uint64_t ticks);

/// Whether a tick would do nothing but count.
bool world_is_idle(const world *self);

/// What one tick costs, and how much of that makes about a millisecond.
uint64_t world_tick_cost(const world *self);
enum { WORLD_SLICE_COST = 4000 };

/// Follows up whatever was done to a world: tells subscribers, sets its next tick, and destroys it if it is temporary
/// and unused. So the world may be gone afterwards.
void world_settle(world *self);

#endif
