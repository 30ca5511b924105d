/// An index of a world's grabs and temporary bodies by the client that owns them. It is a cache of the labels: its
/// lists may still hold things that are gone, and it is built again whenever it is stale.
#ifndef ORRERY_PROTOCOL_OWNERS_H
#define ORRERY_PROTOCOL_OWNERS_H

#include "simulation/base/array.h"
#include "simulation/state/metadata.h"

typedef LIST_OF(uint64_t) id_list;

typedef struct holding {
    uint64_t client;
    id_list ids[THING_KINDS];
} holding;

typedef struct owner_index {
    table by_client; ///< Of holdings.
    bool stale;
    bool pruned; ///< Whether an id was taken out during the present edit, so that undoing it makes the index stale.
} owner_index;

/// Adds a thing that has just been given an owner. If memory runs out, the index goes stale.
void owners_note(owner_index *self, const labels *all, const label *owned);

/// Builds the index again if it is stale. @return False if memory ran out.
bool owners_refresh(owner_index *self, const labels *all);

/// The newest of the client's grabs, or 0. The index must be fresh.
uint64_t owners_latest_grab(owner_index *self, const labels *all, uint64_t client);

/// Leaves one of a holding's lists with just what its client owns, in rising order.
void owners_prune(owner_index *self, const labels *all, holding *held, thing kind);

/// Takes out a holding whose client has left and owns nothing more.
void owners_drop(owner_index *self, holding *held);

/// Frees the index and leaves it stale.
void owners_forget(owner_index *self);

#endif
