/// This index finds a world's grabs and temporary bodies by the client that owns them. It is a cache of the metadata:
/// its arrays may still hold entities that are gone, and it is built again whenever it is stale.
#ifndef ORRERY_SIMULATION_STATE_OWNERS_H
#define ORRERY_SIMULATION_STATE_OWNERS_H

#include "simulation/base/array.h"
#include "simulation/state/metadata.h"

typedef ARRAY_OF(uint64_t) sim_id_array;

typedef struct sim_owned {
    uint64_t client;
    sim_id_array ids[ENTITY_KINDS];
} sim_owned;

typedef struct sim_owner_index {
    sim_map by_client; ///< It holds an owned set, a sim_owned, for each client.
    bool stale;
    bool pruned; ///< Whether an id was taken out during the present edit, so that undoing it makes the index stale.
} sim_owner_index;

/// Adds an entity that has just been given an owner. If memory runs out, the index goes stale.
void sim_owners_note(sim_owner_index *self, const sim_metadata_table *all, const sim_metadata_entry *owned);

/// Builds the index again if it is stale. @return False if memory ran out.
bool sim_owners_refresh(sim_owner_index *self, const sim_metadata_table *all);

/// Gives the newest of the client's grabs, or 0. The index must be fresh.
uint64_t sim_owners_latest_grab(sim_owner_index *self, const sim_metadata_table *all, uint64_t client);

/// Leaves one of an owned set's arrays with just what its client owns, in rising order.
void sim_owners_prune(sim_owner_index *self, const sim_metadata_table *all, sim_owned *held, sim_entity_kind kind);

/// Takes out an owned set whose client has left and owns nothing more.
void sim_owners_drop(sim_owner_index *self, sim_owned *held);

/// Frees the index and leaves it stale.
void sim_owners_forget(sim_owner_index *self);

#endif
