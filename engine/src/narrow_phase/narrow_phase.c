// Decides which of the cached pairs may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include <assert.h>
#include <string.h>

#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "world/parallel_for.h"

static void collide_general_pairs(orr_step *step, const uint64_t *pairs, orr_circle_tests tests) {
    const orr_world *world = step->world;
    orr_box_manifolds manifolds;
    bool has_manifolds = false;
    for (unsigned near = tests.near; near != 0; near &= near - 1) {
        const int i = __builtin_ctz(near);
        const uint32_t a = (uint32_t)(pairs[i] >> 32);
        const uint32_t b = (uint32_t)pairs[i];
        const bool may_be_filtered =
            (world->state.flags[a] | world->state.flags[b]) & BODY_NOT_PLAIN & ~(uint32_t)BODY_NON_CIRCULAR;
        if (!aabb_overlaps(world->derived.aabb[a], world->derived.aabb[b]) ||
            (may_be_filtered && !orr_should_collide(world, a, b)))
            continue;
        if (!(world->state.flags[a] & world->state.flags[b] & BODY_SHARP_BOX)) {
            orr_collide_bodies(step, a, b, tests.deep >> i & 1);
            continue;
        }
        if (!has_manifolds) world->kernel->collide_boxes(&step->solver, pairs, &manifolds);
        has_manifolds = true;
        orr_add_box_contacts(step, a, b, &manifolds, i);
    }
}

static void write_circle_contact(orr_contact *contact, uint64_t pair) {
    const uint64_t head[] = {pair, (uint64_t)orr_colouring_for(ORR_CIRCLE_CIRCLE) << 32};
    memcpy(contact, head, sizeof head);
}

static bool are_plain(const orr_world *world, const uint64_t *pairs) {
    uint32_t any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) any |= world->state.flags[pairs[i] >> 32] | world->state.flags[(uint32_t)pairs[i]];
    return !(any & BODY_NOT_PLAIN);
}

static void test_pairs(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const orr_pair_cache *pair_cache = context;
    const orr_world *world = step->world;
    const uint64_t *pairs = pair_cache->pairs.at;
    orr_circle_tests *circle_tests = step->circle_tests.at;
    world->kernel->test_pairs(&step->solver, pairs + 8 * (size_t)first, circle_tests + first, last - first);
    for (uint32_t group = first; !world->awake_set.all_plain && group < last; group++) {
        circle_tests[group].general = circle_tests[group].near != 0 && !are_plain(world, pairs + 8 * (size_t)group);
    }
}

static void trim_tests(orr_circle_tests *tests, uint32_t pairs) {
    tests->near &= (uint8_t)((1u << pairs) - 1);
    tests->deep &= tests->near;
    tests->count = (uint8_t)__builtin_popcount(tests->near);
}

/// Adds the contacts of the pairs that are not plain circles, and leaves places between them for the plain ones.
static void add_general_contacts(orr_step *step, const orr_pair_cache *pair_cache, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) {
        orr_circle_tests *tests = &step->circle_tests.at[group];
        if (tests->general || tests->deep != 0) {
            collide_general_pairs(step, pair_cache->pairs.at + 8 * (size_t)group, *tests);
            tests->near = tests->count = 0;
        }
        tests->first = step->contacts.count;
        step->contacts.count += tests->count;
    }
}

static void write_plain_contacts(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const orr_pair_cache *pair_cache = context;
    const uint64_t *pairs = pair_cache->pairs.at + 8 * (size_t)first;
    for (const orr_circle_tests *tests = step->circle_tests.at + first, *end = step->circle_tests.at + last;
         tests < end; tests++, pairs += 8) {
        const unsigned near = tests->near;
        if (near == 0) continue;
        // To avoid mispredicted branches, every pair is written, and the next overwrites it unless it is kept. The
        // last pair goes in at the end, so that nothing lands beyond it.
        const int highest = 31 - __builtin_clz(near);
        const unsigned steps = near & ~(1u << highest);
        orr_contact *next = step->contacts.at + tests->first;
#pragma GCC unroll 7
        for (int i = 0; i < 7; i++) {
            write_circle_contact(next, pairs[i]);
            next += steps >> i & 1;
        }
        write_circle_contact(next, pairs[highest]);
    }
}

orr_pass_result orr_collide_pairs(orr_step *step, orr_pair_cache *pair_cache) {
    const uint32_t pair_count = pair_cache->pairs.count;
    const uint32_t groups = (pair_count + 7) / 8;
    assert(8 * groups <= pair_cache->pairs.capacity);
    if (!ORR_FITS(step->memory, step->circle_tests, groups)) return ORR_PASS_NEEDS_ROOM;
    for (uint32_t i = pair_count; i < 8 * groups; i++) pair_cache->pairs.at[i] = 0;
    orr_parallel_for(step, test_pairs, pair_cache, groups, 2 * ORR_PACK_GRAIN);

    if (pair_count % 8 != 0) trim_tests(&step->circle_tests.at[groups - 1], pair_count % 8);

    step->contacts.count = step->contact_points.count = 0;
    orr_collide_walls(step);
    add_general_contacts(step, pair_cache, groups);
    const uint32_t count = step->contacts.count; // One more contact is a spare, for unused lanes.
    step->contacts.count = minu(count, step->contacts.capacity);
    const uint32_t points = step->contact_points.count;
    step->contact_points.count = minu(points, step->contact_points.capacity);
    if (count > 0 &&
        !(ORR_FITS(step->memory, step->contacts, count + 1) & ORR_FITS(step->memory, step->contact_points, points + 1)))
        return ORR_PASS_NEEDS_ROOM;
    orr_parallel_for(step, write_plain_contacts, pair_cache, groups, 2 * ORR_PACK_GRAIN);
    return step->hit_sleeper ? ORR_PASS_HIT_SLEEPER : ORR_PASS_OK;
}
