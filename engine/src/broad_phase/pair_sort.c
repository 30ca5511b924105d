// Sorts the pairs that the broad phase found. Each body has only a few, so a bucket sort by the first body leaves each
// pair within a step or two of its place.
#include <string.h>

#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "core/wide.h"
#include "world/parallel_for.h"

enum { FEW_PAIRS = 32, GROUP = 4 };

typedef struct sort_job {
    const orr_runs *runs;
    uint64_t *sorted;
} sort_job;

#define FOR_KEYS(key, runs)                                                                                            \
    for (uint32_t run_ = 0; run_ < (runs)->count; run_++)                                                              \
        for (const uint64_t *key = (runs)->keys + (size_t)run_ * (runs)->stride, *end_ = key + (runs)->lengths[run_];  \
             key < end_; key++)

/// The buckets of the first bodies from `first` on, `count` of them.
typedef struct buckets {
    uint32_t first, count;
    uint32_t *next;  ///< The size of each, and later the index of its next pair.
    uint32_t before; ///< The number of pairs in the buckets before these.
    uint64_t *pairs;
} buckets;

// These two load a group of keys before they store anything, which lets the loads overlap.
ORR_INLINE void count_group(buckets *self, const uint64_t *keys, uint32_t count) {
    uint32_t bodies[GROUP];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) bodies[i] = (uint32_t)(keys[i] >> 32);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i] - self->first < self->count) self->next[bodies[i] - self->first]++;
        self->before += bodies[i] < self->first;
    }
}

ORR_INLINE void place_group(buckets *self, const uint64_t *keys, uint32_t count) {
    uint64_t group[GROUP];
    uint64_t *places[GROUP];
    uint64_t nowhere;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) group[i] = keys[i];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bucket = (uint32_t)(group[i] >> 32) - self->first;
        places[i] = bucket < self->count ? self->pairs + self->next[bucket]++ : &nowhere;
    }
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) *places[i] = group[i];
}

ORR_INLINE void for_groups(buckets *self, const orr_runs *runs, void (*take)(buckets *, const uint64_t *, uint32_t)) {
    for (uint32_t run = 0; run < runs->count; run++) {
        const uint64_t *key = runs->keys + (size_t)run * runs->stride;
        const uint64_t *const end = key + runs->lengths[run];
        for (; end - key >= GROUP; key += GROUP) take(self, key, GROUP);
        for (; key < end; key++) take(self, key, 1);
    }
}

/// Buckets the pairs whose first body is from `first` up to `last`, and notes in scratch memory where each bucket
/// ends.
static void bucket_pairs(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const sort_job *job = context;
    buckets self = {first, last - first, step->scratch->ints + first, .pairs = job->sorted};
    memset(self.next, 0, self.count * sizeof *self.next);
    for_groups(&self, job->runs, count_group);
    for (uint32_t i = 0; i < self.count; i++) {
        const uint32_t count = self.next[i];
        self.next[i] = self.before;
        self.before += count;
    }
    for_groups(&self, job->runs, place_group);
}

static void sort_buckets(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const sort_job *job = context;
    const orr_runs *runs = job->runs;
    uint64_t *pairs = job->sorted;
    for (uint32_t slot = first, start = first > 0 ? step->scratch->ints[first - 1] : 0; slot < last;
         start = step->scratch->ints[slot++]) {
        const uint32_t count = step->scratch->ints[slot] - start;
        if (count > FEW_PAIRS) {
            orr_sort(pairs + start, runs->keys + start, count, 0, bits_for(step->world->state.slot_count));
            continue;
        }
        for (uint32_t end = start + 1; end < start + count; end++) { // This insertion is branchless.
            uint64_t key = pairs[end];
            for (uint32_t i = end; i > start; i--) {
                const uint64_t other = pairs[i - 1];
                pairs[i] = other > key ? other : key;
                key = other > key ? key : other;
            }
            pairs[start] = key;
        }
    }
}

void orr_sort_pair_runs(orr_step *step, const orr_runs *runs, orr_keys *pairs) {
    const orr_world *world = step->world;
    sort_job job = {runs, pairs->at};
    if (pairs->count > world->state.slot_count / 2) {
        orr_parallel_for(step, bucket_pairs, &job, world->state.slot_count, ORR_BODY_GRAIN);
        orr_parallel_for(step, sort_buckets, &job, world->state.slot_count, ORR_BODY_GRAIN);
        return;
    }
    uint64_t *next = pairs->at;
    FOR_KEYS(key, runs) *next++ = *key;
    orr_sort_pairs(pairs->at, runs->keys, pairs->count, world->state.slot_count);
}
