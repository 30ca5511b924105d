/// A history keeps a world's recent past, for `rewind`. It is a series of segments, each of which is an image and the
/// edits and ticks that came after it. If memory runs out, the past is forgotten and the world goes on.
#ifndef ORRERY_SIMULATION_HISTORY_H
#define ORRERY_SIMULATION_HISTORY_H

#include "simulation/simulation.h"

/// A zeroed history is empty.
typedef struct sim_history {
    sim_observer observer;
    sim_world *world;
    sim_pointer_array segments; ///< The oldest comes first.
    size_t bytes;
    sim_edit_list pending; ///< The edits of the open transaction.
    bool pending_lost;     ///< Whether memory ran out for those edits.
} sim_history;

/// Begins to observe a world. The history keeps as many seconds as the world's options say.
void sim_history_attach(sim_history *self, sim_world *world);

void sim_history_clear(sim_history *self);

/// Makes `past`, an empty world, what the observed one was on reaching `tick`, ready for sim_take_over. The history
/// begins as the world leaves a tick, so at that first tick it includes the edits that were made there.
bool sim_history_recall(const sim_history *self, uint64_t tick, sim_world *past, sim_error *error);

#endif
