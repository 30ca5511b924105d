// The narrow phase: which neighbours may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include "edit/edit.h"
#include "step/step.h"

static void collide_general_pairs(orr_world *world, const uint64_t *pairs, orr_circle_tests tests) {
    orr_box_manifolds manifolds;
    bool has_manifolds = false;
    for (unsigned near = tests.near; near != 0; near &= near - 1) {
        const int i = __builtin_ctz(near);
        const uint32_t a = (uint32_t)(pairs[i] >> 32);
        const uint32_t b = (uint32_t)pairs[i];
        const bool may_be_filtered =
            (world->flags[a] | world->flags[b]) & BODY_NOT_PLAIN & ~(uint32_t)BODY_NON_CIRCULAR;
        if (!aabb_overlaps(world->aabb[a], world->aabb[b]) || (may_be_filtered && !orr_should_collide(world, a, b)))
            continue;
        if (!(world->flags[a] & world->flags[b] & BODY_SHARP_BOX)) {
            orr_collide_bodies(world, a, b, tests.deep >> i & 1);
            continue;
        }
        if (!has_manifolds) world->kernel->collide_boxes(&world->solver, pairs, &manifolds);
        has_manifolds = true;
        orr_add_box_contacts(world, a, b, &manifolds, i);
    }
}

static void write_circle_contact(orr_contact *contact, uint64_t pair) {
    const uint64_t head[] = {pair, (uint64_t)orr_colouring_for(ORR_CIRCLE_CIRCLE) << 32};
    memcpy(contact, head, sizeof head);
}

static bool are_plain(const orr_world *world, const uint64_t *pairs) {
    uint32_t any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) any |= world->flags[pairs[i] >> 32] | world->flags[(uint32_t)pairs[i]];
    return !(any & BODY_NOT_PLAIN);
}

static void test_pairs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    const uint64_t *pairs = world->pair_cache.pairs.at;
    orr_circle_tests *circle_tests = world->circle_tests.at;
    world->kernel->test_pairs(&world->solver, pairs + 8 * (size_t)first, circle_tests + first, last - first);
    for (uint32_t group = first; !world->awake_set.all_plain && group < last; group++) {
        circle_tests[group].general = circle_tests[group].near != 0 && !are_plain(world, pairs + 8 * (size_t)group);
    }
}

static void trim_tests(orr_circle_tests *tests, uint32_t pairs) {
    tests->near &= (uint8_t)((1u << pairs) - 1);
    tests->deep &= tests->near;
    tests->count = (uint8_t)__builtin_popcount(tests->near);
}

/// Adds the unusual contacts, and leaves room between them for the plain ones.
static void add_general_contacts(orr_world *world, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) {
        orr_circle_tests *tests = &world->circle_tests.at[group];
        if (tests->general || tests->deep != 0) {
            collide_general_pairs(world, world->pair_cache.pairs.at + 8 * (size_t)group, *tests);
            tests->near = tests->count = 0;
        }
        tests->first = world->contacts.count;
        world->contacts.count += tests->count;
    }
}

static void write_plain_contacts(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    const uint64_t *pairs = world->pair_cache.pairs.at + 8 * (size_t)first;
    for (const orr_circle_tests *tests = world->circle_tests.at + first, *end = world->circle_tests.at + last;
         tests < end; tests++, pairs += 8) {
        const unsigned near = tests->near;
        if (near == 0) continue;
        // Each is written either way, since no branch could foresee which to keep, and then written over. The last
        // goes in at the end, so that nothing lands beyond it.
        const int highest = 31 - __builtin_clz(near);
        const unsigned steps = near & ~(1u << highest);
        orr_contact *next = world->contacts.at + tests->first;
#pragma GCC unroll 7
        for (int i = 0; i < 7; i++) {
            write_circle_contact(next, pairs[i]);
            next += steps >> i & 1;
        }
        write_circle_contact(next, pairs[highest]);
    }
}

bool orr_collide_pairs(orr_world *world) {
    const uint32_t pair_count = world->pair_cache.pairs.count;
    const uint32_t groups = (pair_count + 7) / 8;
    if (!ORR_FITS(world, world->circle_tests, groups)) return false;
    for (uint32_t i = pair_count; i < 8 * groups; i++) world->pair_cache.pairs.at[i] = 0;
    orr_parallel_for(world, test_pairs, NULL, groups, 2 * ORR_PACK_GRAIN);

    if (pair_count % 8 != 0) trim_tests(&world->circle_tests.at[groups - 1], pair_count % 8);

    world->contacts.count = world->contact_points.count = 0;
    orr_collide_walls(world);
    add_general_contacts(world, groups);
    const uint32_t count = world->contacts.count; // One more is a spare, for unused lanes.
    world->contacts.count = minu(count, world->contacts.capacity);
    const uint32_t points = world->contact_points.count;
    world->contact_points.count = minu(points, world->contact_points.capacity);
    if (count > 0 &&
        !(ORR_FITS(world, world->contacts, count + 1) & ORR_FITS(world, world->contact_points, points + 1)))
        return false;
    orr_parallel_for(world, write_plain_contacts, NULL, groups, 2 * ORR_PACK_GRAIN);
    for (uint32_t i = 0; world->hit_sleeper && i < count; i++) {
        orr_wake_island(world, world->contacts.at[i].a, ORR_TIME_TO_SLEEP);
        orr_wake_island(world, world->contacts.at[i].b, ORR_TIME_TO_SLEEP);
    }
    return !world->hit_sleeper;
}

bool orr_find_contacts(orr_world *world) {
    if (orr_is_capped(world)) return orr_collide_pairs(world);
    if (world->contacts_skipped > 0) {
        for (uint32_t slot = 1; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_CAPPED;
        world->contacts_skipped = 0;
    }

    if (world->pair_cache.stale && !orr_cap_contacts(world)) return false;
    return orr_collide_pairs(world);
}
