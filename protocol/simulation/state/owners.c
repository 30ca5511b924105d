#include "simulation/state/owners.h"

#include <stdlib.h>

static bool still_owns(const sim_metadata_table *all, const sim_owned *held, sim_entity_kind kind, uint64_t id) {
    return sim_metadata_of(all, kind, id).owner == held->client;
}

void sim_owners_prune(sim_owner_index *self, const sim_metadata_table *all, sim_owned *held, sim_entity_kind kind) {
    sim_id_array *ids = &held->ids[kind];
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, sim_compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        const bool repeated = kept > 0 && ids->items[kept - 1] == ids->items[i];
        if (!repeated && still_owns(all, held, kind, ids->items[i])) ids->items[kept++] = ids->items[i];
    }
    self->pruned |= kept < ids->count;
    ids->count = kept;
}

static sim_owned *owned_set_for(sim_owner_index *self, uint64_t client) {
    sim_owned *held = sim_map_find(&self->by_client, client, NULL, NULL);
    if (held || !sim_map_reserve(&self->by_client) || !(held = calloc(1, sizeof *held))) return held;
    held->client = client;
    sim_map_insert(&self->by_client, client, held);
    return held;
}

// A full array is pruned and then given twice the capacity that it needs, so pruning costs little for each id.
static bool add(sim_owner_index *self, const sim_metadata_table *all, const sim_metadata_entry *owned) {
    sim_owned *held = owned_set_for(self, owned->metadata.owner);
    if (!held) return false;
    sim_id_array *ids = &held->ids[owned->kind];
    if (ids->count == ids->capacity) {
        sim_owners_prune(self, all, held, owned->kind);
        if (!ARRAY_RESERVE(ids, ids->count + 1)) return false;
    }
    ids->items[ids->count++] = owned->id;
    return true;
}

void sim_owners_note(sim_owner_index *self, const sim_metadata_table *all, const sim_metadata_entry *owned) {
    if (!self->stale) self->stale = !add(self, all, owned);
}

bool sim_owners_refresh(sim_owner_index *self, const sim_metadata_table *all) {
    if (!self->stale) return true;
    sim_owners_forget(self);
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        size_t cursor = 0;
        for (const sim_metadata_entry *each; (each = sim_map_next(&all->by_id[kind], &cursor));) {
            if (each->metadata.owner != 0 && !add(self, all, each)) return false;
        }
    }
    size_t cursor = 0;
    for (sim_owned *each; (each = sim_map_next(&self->by_client, &cursor));) sim_owners_prune(self, all, each, GRAB);
    self->stale = false;
    self->pruned = true; // It lacks whatever the present edit has removed so far.
    return true;
}

// Grabs are noted in rising order of id.
uint64_t sim_owners_latest_grab(sim_owner_index *self, const sim_metadata_table *all, uint64_t client) {
    sim_owned *held = sim_map_find(&self->by_client, client, NULL, NULL);
    if (!held) return 0;
    for (sim_id_array *ids = &held->ids[GRAB]; ids->count > 0; ids->count--, self->pruned = true) {
        if (still_owns(all, held, GRAB, ids->items[ids->count - 1])) return ids->items[ids->count - 1];
    }
    return 0;
}

static void free_owned_set(sim_owned *held) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) free(held->ids[kind].items);
    free(held);
}

void sim_owners_drop(sim_owner_index *self, sim_owned *held) {
    sim_map_remove(&self->by_client, held->client, held);
    free_owned_set(held);
}

void sim_owners_forget(sim_owner_index *self) {
    size_t cursor = 0;
    for (sim_owned *each; (each = sim_map_next(&self->by_client, &cursor));) free_owned_set(each);
    sim_map_free(&self->by_client);
    self->stale = true;
}
