/// Grabs and temporary bodies whose clients have left.
#ifndef ORRERY_PROTOCOL_HUB_ORPHANS_H
#define ORRERY_PROTOCOL_HUB_ORPHANS_H

#include "hub/world.h"

/// Removes them and clears `has_orphans`. If memory runs out it changes nothing, and the next world_settle tries again.
void proto_orphans_remove(proto_world *world);

/// Ends every client's grab in a state that is about to begin an epoch. @return False if memory ran out.
bool proto_orphans_release_all_grabs(sim_state *state, sim_budget *memory);

#endif
