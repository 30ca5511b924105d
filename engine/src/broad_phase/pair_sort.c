// Sorts the pairs that the broad phase found. Each body has only a few, so a bucket sort by the first body leaves each
// pair within a step or two of its place.
#include <string.h>

#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "world/parallel_for.h"

enum { FEW_PAIRS = 32 };

typedef struct sort_job {
    const orr_runs *runs;
    uint64_t *sorted;
} sort_job;

#define FOR_KEYS(key, runs)                                                                                            \
    for (uint32_t run_ = 0; run_ < (runs)->count; run_++)                                                              \
        for (const uint64_t *key = (runs)->keys + (size_t)run_ * (runs)->stride, *end_ = key + (runs)->lengths[run_];  \
             key < end_; key++)

/// Buckets the pairs whose first body is from `first` up to `last`, and notes in scratch memory where each bucket
/// ends.
static void bucket_pairs(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const sort_job *job = context;
    const orr_runs *runs = job->runs;
    uint32_t *next = memset(step->scratch->ints + first, 0, (last - first) * sizeof *next);
    uint64_t *pairs = job->sorted;
    uint32_t before = 0;
    FOR_KEYS(key, runs) {
        const uint32_t a = (uint32_t)(*key >> 32);
        if (a - first < last - first) next[a - first]++;
        before += a < first;
    }
    for (uint32_t i = 0; i < last - first; i++) {
        const uint32_t count = next[i];
        next[i] = before;
        before += count;
    }
    FOR_KEYS(key, runs) {
        const uint32_t i = (uint32_t)(*key >> 32) - first;
        if (i < last - first) pairs[next[i]++] = *key;
    }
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
