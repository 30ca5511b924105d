// A server steps thousands of small worlds in turn, and finds none of them in the cache.
#include "storage/storage.h"

static void prefetch(const void *start, size_t size) {
    for (size_t done = 0; done < size; done += ORR_CACHE_LINE) __builtin_prefetch((const char *)start + done);
}

/// Columns lie in memory in the order of the lists in storage.h. This takes those from `first` up to `end`.
#define PREFETCH_COLUMNS(first, end)                                                                                   \
    prefetch(world->first, (size_t)((const char *)world->end - (const char *)world->first))
#define PREFETCH_ARRAY(array, count) prefetch(world->array.at, (count) * sizeof *world->array.at)

void orr_prefetch(const orr_world *world) {
    if (world->state.slot_count > 128) return;
    prefetch(world, sizeof(orr_world_block));
    PREFETCH_ARRAY(step->piece_pairs, world->step->piece_pairs.count);
    PREFETCH_ARRAY(step->circle_tests, world->pair_cache->pairs.count / 8 + 1);
    PREFETCH_ARRAY(graph->unpartitioned, world->graph->unpartitioned.count);
    PREFETCH_ARRAY(graph->circle_shape_contacts, world->graph->circle_shape_contacts.count);
    PREFETCH_ARRAY(graph->ccd_candidates, 1);
    PREFETCH_COLUMNS(state.flags, state.props);
    PREFETCH_COLUMNS(derived.acceleration, step->listed_slots);
    PREFETCH_ARRAY(pair_cache->pairs, world->pair_cache->pairs.count);
    PREFETCH_ARRAY(step->contacts, world->state.contacts.count);
    PREFETCH_ARRAY(state.characters, world->state.characters.count);
    PREFETCH_ARRAY(state.contacts, world->state.contacts.count);
    PREFETCH_COLUMNS(derived.solver_mass, derived.acceleration);
}
