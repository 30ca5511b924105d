/// A world's recent past, for `rewind`: an image now and then, and the edits and ticks that came after each.
#ifndef ORRERY_SIMULATION_HISTORY_H
#define ORRERY_SIMULATION_HISTORY_H

#include "simulation/base/array.h"
#include "simulation/base/error.h"
#include "simulation/state/actor.h"

struct proto_world;

typedef struct sim_history {
    double seconds;             ///< The setting.
    sim_pointer_array segments; ///< The oldest first.
    size_t bytes;
} sim_history;

/// These three keep it up to date. If memory runs out, the past is forgotten and the world goes on.
void sim_history_before_ticks(struct proto_world *world);
void sim_history_after_ticks(struct proto_world *world, double dt, uint64_t ticks);
void sim_history_note_edit(struct proto_world *world, sim_actor actor, const char *text);

/// Makes `past`, an empty world, what `home` was on reaching `tick`. History begins as the world leaves a tick, so
/// at that first tick it has the commands that ran there.
bool sim_history_recall(const struct proto_world *world, uint64_t tick, struct proto_world *past, sim_error *error);

/// Forgets what came after the tick that the world has been taken back to.
void sim_history_cut(struct proto_world *world);

void sim_history_clear(struct proto_world *world);

#endif
