#include "simulation/state/owners.h"

#include <stdlib.h>

static bool still_owns(const labels *all, const holding *held, thing kind, uint64_t id) {
    return labels_traits(all, kind, id).owner == held->client;
}

void owners_prune(owner_index *self, const labels *all, holding *held, thing kind) {
    id_list *ids = &held->ids[kind];
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        const bool repeated = kept > 0 && ids->items[kept - 1] == ids->items[i];
        if (!repeated && still_owns(all, held, kind, ids->items[i])) ids->items[kept++] = ids->items[i];
    }
    self->pruned |= kept < ids->count;
    ids->count = kept;
}

static holding *holding_for(owner_index *self, uint64_t client) {
    holding *held = table_find(&self->by_client, client, NULL, NULL);
    if (held || !table_reserve(&self->by_client) || !(held = calloc(1, sizeof *held))) return held;
    held->client = client;
    table_insert(&self->by_client, client, held);
    return held;
}

// A full list is pruned and then given twice the room that it needs, so pruning costs little for each id.
static bool add(owner_index *self, const labels *all, const label *owned) {
    holding *held = holding_for(self, owned->traits.owner);
    if (!held) return false;
    id_list *ids = &held->ids[owned->kind];
    if (ids->count == ids->room) {
        owners_prune(self, all, held, owned->kind);
        if (!LIST_RESERVE(ids, ids->count + 1)) return false;
    }
    ids->items[ids->count++] = owned->id;
    return true;
}

void owners_note(owner_index *self, const labels *all, const label *owned) {
    if (!self->stale) self->stale = !add(self, all, owned);
}

bool owners_refresh(owner_index *self, const labels *all) {
    if (!self->stale) return true;
    owners_forget(self);
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        size_t cursor = 0;
        for (const label *each; (each = table_next(&all->by_id[kind], &cursor));) {
            if (each->traits.owner != 0 && !add(self, all, each)) return false;
        }
    }
    size_t cursor = 0;
    for (holding *each; (each = table_next(&self->by_client, &cursor));) owners_prune(self, all, each, GRAB);
    self->stale = false;
    self->pruned = true; // It lacks whatever the present edit has removed so far.
    return true;
}

// Grabs are noted in rising order of id.
uint64_t owners_latest_grab(owner_index *self, const labels *all, uint64_t client) {
    holding *held = table_find(&self->by_client, client, NULL, NULL);
    if (!held) return 0;
    for (id_list *ids = &held->ids[GRAB]; ids->count > 0; ids->count--, self->pruned = true) {
        if (still_owns(all, held, GRAB, ids->items[ids->count - 1])) return ids->items[ids->count - 1];
    }
    return 0;
}

static void free_holding(holding *held) {
    for (thing kind = 0; kind < THING_KINDS; kind++) free(held->ids[kind].items);
    free(held);
}

void owners_drop(owner_index *self, holding *held) {
    table_remove(&self->by_client, held->client, held);
    free_holding(held);
}

void owners_forget(owner_index *self) {
    size_t cursor = 0;
    for (holding *each; (each = table_next(&self->by_client, &cursor));) free_holding(each);
    table_free(&self->by_client);
    self->stale = true;
}
