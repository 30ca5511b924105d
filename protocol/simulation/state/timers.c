// Keeps the timers of a world's rules. In their parcel each is a head and then its arguments.
#include "simulation/state/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct head {
    uint64_t tick, size;
} head;

bool sim_timers_next(const sim_parcel *timers, size_t *offset, sim_timer *timer) {
    if (*offset >= sim_parcel_size(timers)) return false;
    head found;
    memcpy(&found, timers->bytes + *offset, sizeof found);
    *timer = (sim_timer){found.tick, timers->bytes + *offset + sizeof found, (size_t)found.size};
    *offset += sizeof found + timer->size;
    return true;
}

// The caller's arguments lie in the order in which the timers were set.
static int compare_timers(const void *left, const void *right) {
    const sim_timer *a = left;
    const sim_timer *b = right;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    return (a->arguments > b->arguments) - (a->arguments < b->arguments);
}

static char *put(char *end, const void *bytes, size_t size) {
    return (char *)memcpy(end, bytes, size) + size;
}

// Gives the offset of the first timer from `offset` on that is after `tick`.
static size_t offset_after(const sim_parcel *timers, size_t offset, uint64_t tick) {
    sim_timer each;
    for (size_t next = offset; sim_timers_next(timers, &next, &each) && each.tick <= tick;) offset = next;
    return offset;
}

bool sim_timers_add(sim_world *world, sim_timer *added, size_t count, sim_error *error) {
    if (count == 0) return true;
    sim_rules *rules = sim_rules_change(world);
    sim_parcel *old = rules->timers;
    size_t size = sim_parcel_size(old);
    for (size_t i = 0; i < count; i++) size += sizeof(head) + added[i].size;
    sim_parcel *merged = sim_parcel_create(world->config->memory, NULL, size);
    if (!merged) return FAIL_FOR_MEMORY(error);

    qsort(added, count, sizeof *added, compare_timers);
    char *end = merged->bytes;
    for (size_t i = 0, copied = 0; i <= count; i++) {
        const size_t earlier = i < count ? offset_after(old, copied, added[i].tick) : sim_parcel_size(old);
        if (old && earlier > copied) end = put(end, old->bytes + copied, earlier - copied);
        copied = earlier;
        if (i == count) break;
        end = put(put(end, &(head){added[i].tick, added[i].size}, sizeof(head)), added[i].arguments, added[i].size);
    }
    sim_parcel_release(world->config->memory, old);
    rules->timers = merged;
    rules->timer_count += count;
    return true;
}

bool sim_timers_drop(sim_world *world, size_t offset, size_t count) {
    sim_rules *rules = &world->state.rules;
    sim_parcel *old = rules->timers;
    sim_parcel *rest = NULL;
    if (offset < old->size) {
        rest = sim_parcel_create(world->config->memory, old->bytes + offset, old->size - offset);
        if (!rest) return false;
    }
    sim_parcel_release(world->config->memory, old);
    rules->timers = rest;
    rules->timer_count -= count;
    world->digest.valid = false;
    return true;
}
