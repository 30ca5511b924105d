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
    PREFETCH_ARRAY(touch_points, world->touch_points.count);
    PREFETCH_ARRAY(verdicts, world->neighbours.pairs.count / 8 + 1);
    PREFETCH_ARRAY(others, world->others.count);
    PREFETCH_ARRAY(levered, world->levered.count);
    PREFETCH_ARRAY(suspects, 1);
    PREFETCH_COLUMNS(flags, traits);
    PREFETCH_COLUMNS(drive, scratch);

    PREFETCH_ARRAY(neighbours.pairs, world->neighbours.pairs.count);
    PREFETCH_ARRAY(contacts, world->live.count);
    PREFETCH_ARRAY(live, world->live.count);
    PREFETCH_COLUMNS(bulk, drive);
}
