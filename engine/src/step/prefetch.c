// A server steps thousands of small worlds in turn, and finds none of them in the cache.
#include "world/world.h"

enum { LINE = 64 };

static void prefetch(const void *start, size_t size) {
    for (size_t done = 0; done < size; done += LINE) __builtin_prefetch((const char *)start + done);
}

#define PREFETCH_COLUMNS(first, end)                                                                                   \
    prefetch(world->first, (size_t)((const char *)world->end - (const char *)world->first))
#define PREFETCH_ARRAY(array, count) prefetch(world->array.at, (count) * sizeof *world->array.at)

void orr_prefetch(const orr_world *world) {
    if (world->slot_count > 128) return;
    prefetch(world, offsetof(orr_world, journal));
    PREFETCH_ARRAY(contact_points, world->contact_points.count);
    PREFETCH_ARRAY(circle_tests, world->pair_cache.pairs.count / 8 + 1);
    PREFETCH_ARRAY(unpartitioned, world->unpartitioned.count);
    PREFETCH_ARRAY(circle_shape_contacts, world->circle_shape_contacts.count);
    PREFETCH_ARRAY(ccd_candidates, 1);
    PREFETCH_COLUMNS(flags, props);
    PREFETCH_COLUMNS(acceleration, scratch);

    PREFETCH_ARRAY(pair_cache.pairs, world->pair_cache.pairs.count);
    PREFETCH_ARRAY(contacts, world->cached_contacts.count);
    PREFETCH_ARRAY(cached_contacts, world->cached_contacts.count);
    PREFETCH_COLUMNS(solver_mass, acceleration);
}
