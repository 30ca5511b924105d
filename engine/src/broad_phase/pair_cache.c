// Keeps the pair cache. The BVH holds a fat AABB for each body, and the pairs of fat AABBs that overlap are listed
// once and used for as long as every body stays inside its own. A few bodies that escape are queried one by one; when
// many do, all the pairs are found anew. While that happens in every tick, fat AABBs would only add pairs, so the BVH
// holds the tight ones, and the fat ones serve only to tell when the bodies have calmed down.
#include <assert.h>
#include <string.h>

#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "world/parallel_for.h"

/// A dynamic particle collides only with non-dynamic bodies and the walls, so it needs no pairs when there are none.
static bool wants_pairs(const orr_world *world, uint32_t slot) {
    return !(world->state.flags[slot] & BODY_SENSOR) &&
           (world->awake_set.has_non_dynamic || !(world->state.flags[slot] & BODY_PARTICLE));
}

/// The step has no contacts yet, so their memory serves to sort pairs in.
enum { KEYS_IN_A_CONTACT = sizeof(orr_contact) / sizeof(uint64_t) };

/// How many ticks of its move a body's fat AABB has room for.
#define TICKS_AHEAD_MIN 0.5f
#define TICKS_AHEAD_MAX 6.0f

static uint64_t *spare_keys(const orr_step *step) {
    return (uint64_t *)step->contacts.at;
}

static uint32_t spare_capacity(const orr_step *step) {
    return step->contacts.capacity * KEYS_IN_A_CONTACT;
}

/// Returns a body's AABB with some room on every side, and for `ticks` more of its move.
static orr_aabb fat_aabb_of(const orr_world *world, uint32_t slot, float ticks) {
    const orr_prediction *prediction = &world->derived.prediction[slot];
    return aabb_swept(aabb_inflated(world->derived.aabb[slot], 0.3f * prediction->tolerance),
                      vec_scale(prediction->move, ticks));
}

static void fatten_some(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)step;
    (void)part;
    orr_world *world = context;
    const orr_aabb *shown = world->pair_cache->tight ? world->derived.aabb : world->derived.fat_aabb;
    FOR_SOME_AWAKE(slot, first, last) {
        const uint32_t place = world->bvh.place_of[slot];
        world->derived.fat_aabb[slot] = fat_aabb_of(world, slot, TICKS_AHEAD_MIN);
        orr_node_set(&world->bvh.nodes[place / 8], place % 8, shown[slot]);
    }
}

/// Gives every awake body a new fat AABB, and refits the BVH. @return The leaves' summed half perimeter for each awake
/// body.
static float fatten_awake_bodies(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    orr_bvh *bvh = &world->bvh;
    orr_rebuild_bvh_if_needed(world);
    orr_parallel_for(step, fatten_some, world, world->awake_set.count, ORR_BODY_GRAIN);
    if (pair_cache->stale || pair_cache->masks_stale) {
        pair_cache->masks_stale = false;
        memset(bvh->awake, 0, 8 * (size_t)(bvh->count / 64 + 1));
        memset(bvh->query_masks, 0, 8 * (size_t)(bvh->count / 64 + 1));
        FOR_AWAKE(slot) {
            const uint32_t place = bvh->place_of[slot];
            bvh->awake[place / 8] = true;
            bvh->query_masks[place / 8] |= (uint8_t)(wants_pairs(world, slot) << place % 8);
        }
    }
    return orr_bvh_refit(bvh) / (float)maxu(world->awake_set.count, 1);
}

static void refit_bvh(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    orr_bvh *bvh = &world->bvh;
    float perimeter = fatten_awake_bodies(world, step, pair_cache);
    // Disorder shows as leaves that grow. When few bodies move, a rebuild would cost more than it saves.
    const bool many_move = world->awake_set.count > bvh->count / 8;
    if (many_move && bvh->built_perimeter > 0.0f && perimeter > 1.2f * bvh->built_perimeter) {
        bvh->stale = true;
        perimeter = fatten_awake_bodies(world, step, pair_cache);
    }
    if (many_move && (bvh->built_perimeter == 0.0f || perimeter < bvh->built_perimeter))
        bvh->built_perimeter = perimeter;
    if (!many_move) FOR_AWAKE(slot) orr_bvh_note_move(bvh, slot);
}

static uint32_t most_pairs(const orr_world *world) {
    return 32 * world->state.slot_count + 1024;
}

/// Each worker writes the pairs that it finds to its own stretch of the spare keys.
static uint32_t spare_capacity_per_worker(const orr_step *step) {
    return spare_capacity(step) / maxu(step->world->workers.count, 1);
}

/// The parts of a ragdoll overlap all the time. An edit of its group makes a body be looked up again.
/// @return How many pairs are left.
static uint32_t drop_aloof_pairs(const orr_world *world, uint64_t *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t pair = pairs[kept] = pairs[i];
        kept += !orr_are_aloof(world, (uint32_t)(pair >> 32), (uint32_t)pair);
    }
    return kept;
}

static void find_pairs(orr_step *step, void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const orr_world *world = step->world;
    const uint32_t capacity = spare_capacity_per_worker(step);
    step->worker_counts[part] = world->kernel->find_pairs(
        &world->bvh, first, last, spare_keys(step) + (size_t)part * capacity, capacity, most_pairs(world));
}

/// Finds all the pairs by colliding the BVH with itself. It leaves the cache stale if they are too many to keep.
static bool list_by_bvh(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    refit_bvh(world, step, pair_cache);
    pair_cache->stale = true;
    pair_cache->pairs.count = 0;
    orr_runs found = {spare_keys(step), spare_capacity_per_worker(step), .lengths = step->worker_counts};
    found.count = orr_parallel_for(step, find_pairs, NULL, (world->bvh.count + 63) / 64, ORR_BODY_GRAIN / 256);
    uint64_t count = 0;
    uint32_t longest = 0;
    for (uint32_t part = 0; part < found.count; part++) {
        count += step->worker_counts[part];
        longest = maxu(longest, step->worker_counts[part]);
    }
    if (!pair_cache->tight && count + 8 > pair_cache->pairs.raw.peak &&
        world->state.progress.tick < pair_cache->ticks_run) {
        pair_cache->tight = true; // A tick that is run again after a rollback is to need no more memory than it did.
        return list_by_bvh(world, step, pair_cache);
    }
    if (count > most_pairs(world)) return true;
    if (!(ORR_FITS(step->memory, pair_cache->pairs, count + 8) &
          ORR_FITS(step->memory, step->contacts,
                   (uint64_t)longest * maxu(world->workers.count, 1) / KEYS_IN_A_CONTACT + 1)))
        return false;
    for (uint32_t part = 0; world->derived.has_aloof_groups && part < found.count; part++) {
        const uint32_t kept =
            drop_aloof_pairs(world, spare_keys(step) + (size_t)part * found.stride, step->worker_counts[part]);
        count -= step->worker_counts[part] - kept;
        step->worker_counts[part] = kept;
    }
    pair_cache->count_when_fresh = pair_cache->pairs.count = (uint32_t)count;
    orr_sort_pair_runs(step, &found, &pair_cache->pairs);
    pair_cache->stale = false;
    return true;
}

typedef struct lookup {
    uint64_t *keys;
    uint32_t count, capacity; ///< The count may exceed the capacity.
    uint32_t slots[ORR_BVH_REGIONS_MAX];
} lookup;

static void note_pairs(void *context, const orr_bvh_hit *hits, uint32_t count) {
    lookup *self = context;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = self->slots[orr_hit_region(hits[i])];
        const uint32_t other = orr_hit_slot(hits[i]);
        if (self->count < self->capacity) self->keys[self->count] = orr_pair_key(minu(slot, other), maxu(slot, other));
        self->count += other != slot;
    }
}

/// Writes the pairs of some bodies' fat AABBs to the first half of the spare keys, as far as they fit.
/// @return Their number. It stops counting soon after `most`.
static uint32_t look_up(const orr_step *step, const uint32_t *slots, uint32_t count, uint32_t most) {
    const orr_world *world = step->world;
    lookup found;
    found.keys = spare_keys(step);
    found.count = 0;
    found.capacity = spare_capacity(step) / 2;
    orr_aabb regions[ORR_BVH_REGIONS_MAX];
    for (uint32_t i = 0; i < count && found.count <= most;) {
        orr_bvh_search search = {regions, .loose = true, .take = note_pairs, .context = &found};
        for (; i < count && search.count < ORR_BVH_REGIONS_MAX; i++) {
            found.slots[search.count] = slots[i];
            regions[search.count] = world->derived.fat_aabb[slots[i]];
            search.count += wants_pairs(world, slots[i]);
        }
        orr_bvh_find(&world->bvh, &search);
    }
    return found.count;
}

/// Adds sorted pairs to the cache, except those that it has. `more` is overwritten.
static void merge_pairs(orr_pair_cache *pair_cache, uint64_t *more, uint32_t count) {
    assert(pair_cache->pairs.count + count <= pair_cache->pairs.capacity);
    uint64_t *pairs = pair_cache->pairs.at;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = orr_search_ids(pairs, sizeof *pairs, pair_cache->pairs.count, more[i]);
        if (place == pair_cache->pairs.count || pairs[place] != more[i]) more[fresh++] = more[i];
    }
    uint32_t end = pair_cache->pairs.count;
    pair_cache->pairs.count += fresh;
    for (; fresh > 0; fresh--) {
        const uint32_t place = orr_search_ids(pairs, sizeof *pairs, end, more[fresh - 1]);
        memmove(pairs + place + fresh, pairs + place, (end - place) * sizeof *pairs);
        pairs[place + fresh - 1] = more[fresh - 1];
        end = place;
    }
}

/// Keeps the pairs whose AABBs still overlap in the BVH.
static void prune_pairs(const orr_world *world, orr_pair_cache *pair_cache) {
    uint64_t *pairs = pair_cache->pairs.at;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = pair_cache->pairs.count; i < count; i++) {
        const uint64_t pair = pairs[kept] = pairs[i];
        kept +=
            aabb_overlaps(orr_bvh_aabb(&world->bvh, (uint32_t)(pair >> 32)), orr_bvh_aabb(&world->bvh, (uint32_t)pair));
    }
    pair_cache->count_when_fresh = pair_cache->pairs.count = kept;
}

/// Gives a body that is about to be looked up its new fat AABB. A lookup is dear, so that reaches about the body's
/// own width ahead.
static void fatten_one(orr_world *world, uint32_t slot) {
    const orr_vec2 move = world->derived.prediction[slot].move;
    const float ticks = 2.0f * orr_outer_radius(world, slot) / (fabsf(move.x) + fabsf(move.y) + 1e-9f);
    world->derived.fat_aabb[slot] = fat_aabb_of(world, slot, clampf(ticks, TICKS_AHEAD_MIN, TICKS_AHEAD_MAX));
    orr_bvh_refit_one(&world->bvh, slot, world->derived.fat_aabb[slot]);
    orr_bvh_note_move(&world->bvh, slot);
}

/// Gives new fat AABBs to the bodies that have escaped theirs, and adds their pairs. @return False if they do not fit.
static bool update_escaped(orr_world *world, orr_step *step, orr_pair_cache *pair_cache, orr_slot_list escaped) {
    for (uint32_t i = 0; i < escaped.count; i++) fatten_one(world, escaped.at[i]);
    if (pair_cache->pairs.count > pair_cache->count_when_fresh + pair_cache->count_when_fresh / 8 + 16)
        prune_pairs(world, pair_cache);
    const uint32_t half = spare_capacity(step) / 2;
    const uint32_t found = look_up(step, escaped.at, escaped.count, half);
    if (found > half || pair_cache->pairs.count + found + 8 > pair_cache->pairs.capacity) return false;
    if (found == 0) return true;
    orr_sort_pairs(spare_keys(step), spare_keys(step) + half, found, world->state.slot_count);
    merge_pairs(pair_cache, spare_keys(step), orr_unique(spare_keys(step), found));
    return true;
}

/// Finds all the pairs by one query for each awake body, at a cost that does not depend on how many bodies stand
/// still.
static bool list_by_awake_bodies(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    pair_cache->masks_stale = pair_cache->stale = true;
    pair_cache->pairs.count = 0;
    FOR_AWAKE(slot) fatten_one(world, slot);
    const uint32_t found = look_up(step, world->awake_set.slots, world->awake_set.count, most_pairs(world));
    if (found > most_pairs(world)) return list_by_bvh(world, step, pair_cache);
    if (!(ORR_FITS(step->memory, pair_cache->pairs, found + 8) &
          ORR_FITS(step->memory, step->contacts, 2 * (uint64_t)found / KEYS_IN_A_CONTACT + 1)))
        return false;
    orr_sort_pairs(spare_keys(step), pair_cache->pairs.at, found, world->state.slot_count);
    pair_cache->count_when_fresh = pair_cache->pairs.count = orr_unique(spare_keys(step), found);
    memcpy(pair_cache->pairs.at, spare_keys(step), pair_cache->pairs.count * sizeof *pair_cache->pairs.at);
    pair_cache->stale = false;
    return true;
}

/// Returns whether it costs less to look up so many bodies one by one than to collide the BVH with itself. That has a
/// price for each awake body, and a lower one for each that stands still.
static bool are_few(const orr_world *world, uint32_t lookups) {
    const uint32_t awake = world->awake_set.count;
    return lookups <= awake / 32 + (world->bvh.count - awake) / 32;
}

static bool list_anew(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    pair_cache->listed_at = world->state.progress.tick;
    return are_few(world, world->awake_set.count) ? list_by_awake_bodies(world, step, pair_cache)
                                                  : list_by_bvh(world, step, pair_cache);
}

static bool update_pairs(orr_world *world, orr_step *step, orr_pair_cache *pair_cache, orr_slot_list escaped) {
    if (orr_is_capped(step, pair_cache)) return true;
    orr_rebuild_bvh_if_needed(world);
    const bool many_escaped = !are_few(world, escaped.count);
    const bool must_list = pair_cache->stale || pair_cache->tight || many_escaped;
    // In a further attempt at the same tick, the bodies have not had the time to escape.
    const uint64_t age = world->state.progress.tick - pair_cache->listed_at;
    if (age > 0) pair_cache->tight = many_escaped && age == 1;
    if (must_list) return list_anew(world, step, pair_cache);
    return escaped.count == 0 || update_escaped(world, step, pair_cache, escaped) || list_anew(world, step, pair_cache);
}

static void drop_removed_pairs(const orr_world *world, orr_pair_cache *pair_cache) {
    const uint32_t *flags = world->state.flags;
    uint64_t *pairs = pair_cache->pairs.at;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = pair_cache->pairs.count; i < count; i++) {
        const uint64_t pair = pairs[kept] = pairs[i];
        kept += !((flags[pair >> 32] | flags[(uint32_t)pair]) & ORR_BODY_GONE);
    }
    pair_cache->pairs.count = kept;
}

void orr_note_changed_pairs(orr_world *world, orr_pair_cache *pair_cache) {
    pair_cache->capped_in = 0;
    pair_cache->masks_stale = true;
    pair_cache->stale |= world->bvh.stale;
    bool any_removed = false;
    for (uint32_t i = 0; i < world->awake_set.changed_count; i++) {
        const uint32_t slot = world->awake_set.changed[i];
        world->derived.fat_aabb[slot] = ORR_AABB_EMPTY; // An awake body then counts as escaped, and is looked up.
        if (orr_is_gone(world, slot)) {
            any_removed = true;
            if (!world->bvh.stale) orr_bvh_refit_one(&world->bvh, slot, ORR_AABB_EMPTY);
        } else if (!orr_is_awake(world, slot)) {
            pair_cache->stale = true;
        }
    }
    if (any_removed && !pair_cache->stale) drop_removed_pairs(world, pair_cache);
}

orr_pass_result orr_update_pairs(orr_world *world, orr_step *step, orr_pair_cache *pair_cache, orr_slot_list escaped) {
    if (!update_pairs(world, step, pair_cache, escaped)) return ORR_PASS_NEEDS_ROOM;
    if (pair_cache->ticks_run <= world->state.progress.tick) pair_cache->ticks_run = world->state.progress.tick + 1;
    return ORR_PASS_OK;
}
