// Decides which of the cached pairs may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include <assert.h>
#include <string.h>

#include "geometry/walls.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "world/parallel_for.h"

/// The kernel names a piece pair by a byte offset of 32 bits.
#define PIECE_PAIRS_MAX (UINT32_MAX / sizeof(orr_piece_pair))

/// Two small dynamic bodies of one piece each go straight to the kernel.
static void collide_general_pairs(orr_step *step, orr_batches *batches, const uint64_t *pairs, orr_circle_tests tests) {
    const orr_world *world = step->world;
    const uint32_t *flags = world->state.flags;
    const orr_geometry *const *geometry = world->state.geometry;
    const uint32_t unusual = (BODY_NOT_PLAIN & ~(uint32_t)BODY_NON_CIRCULAR) | BODY_NO_RANGE;
    uint32_t any = 0;
    for (unsigned near = tests.near; near != 0; near &= near - 1) {
        const int i = __builtin_ctz(near);
        const uint32_t a = (uint32_t)(pairs[i] >> 32);
        const uint32_t b = (uint32_t)pairs[i];
        const uint32_t either = flags[a] | flags[b];
        if ((either & unusual) &&
            (!aabb_overlaps(world->derived.aabb[a], world->derived.aabb[b]) || !orr_should_collide(world, a, b)))
            continue;
        any |= either;
        const orr_hull hulls[] = {{geometry[a]->hulls, (flags[a] & BODY_HULL_CORNERS) / BODY_HULL_CORNER},
                                  {geometry[b]->hulls, (flags[b] & BODY_HULL_CORNERS) / BODY_HULL_CORNER}};
        const uint32_t kind = either & (BODY_NON_CIRCULAR | BODY_ONE_WAY_OR_CONVEYOR | BODY_OWN_FILTERS);
        if (kind == BODY_NON_CIRCULAR && hulls[0].corners * hulls[1].corners > 0) {
            orr_queue_pieces(step, batches, pairs[i], 0, hulls[0], hulls[1]);
        } else {
            if (!(either & (BODY_NON_CIRCULAR | BODY_NON_DYNAMIC))) step->may_have_deep_overlaps |= tests.deep >> i & 1;
            orr_collide_bodies(step, batches, a, b);
        }
    }
    step->paired_flags |= any;
}

static void collide_walls(orr_step *step) {
    const orr_world *world = step->world;
    if (!world->state.settings.bounds.enabled) return;
    const orr_aabb interior = orr_interior_aabb(&world->state.settings.bounds);
    const orr_aabb *aabb = world->derived.aabb;
    FOR_AWAKE(slot) {
        if (aabb_contains(interior, aabb[slot]) || !orr_is_dynamic(world, slot)) continue;
        step->paired_flags |= world->state.flags[slot] | ORR_BODY_STATIC;
        orr_collide_with_walls(step, slot);
    }
}

/// Lists the piece pairs of the groups that are not all plain circles, and notes in each where its own begin.
static void list_piece_pairs(orr_step *step, const orr_pair_cache *pair_cache, uint32_t groups) {
    orr_batches batches;
    orr_empty_batches(&batches);
    for (uint32_t group = 0; group < groups; group++) {
        orr_circle_tests *tests = &step->circle_tests.at[group];
        if (!tests->general) continue;
        const orr_circle_tests found = *tests;
        *tests = (orr_circle_tests){.general = true, .first = step->piece_pairs.count};
        collide_general_pairs(step, &batches, pair_cache->pairs.at + 8 * (size_t)group, found);
    }
    orr_flush_batches(step, &batches);
}

/// Looks closer at a contact that is deep, has a sleeper, or is about to land on a body of several pieces. The kernel
/// knows nothing of the seams between those.
static void review_contact(orr_step *step, orr_piece_pair *pair) {
    const orr_world *world = step->world;
    const uint32_t either = world->state.flags[pair->a] | world->state.flags[pair->b];
    if (pair->kind == ORR_SHAPE_SHAPE &&
        minf(pair->separation[0], pair->separation[1]) < -orr_tangled_depth(world, pair->a, pair->b)) {
        step->crowded[pair->a] = orr_is_dynamic(world, pair->a) ? ORR_TANGLED : 0;
        step->crowded[pair->b] = orr_is_dynamic(world, pair->b) ? ORR_TANGLED : 0;
        step->has_crowds = true;
    }
    if (pair->kind == ORR_SHAPE_SHAPE && !(either & BODY_NON_DYNAMIC)) {
        const float size = minf(orr_inner_radius(world, pair->a), orr_inner_radius(world, pair->b));
        if (pair->clearance < -size && orr_core_overlap(world, pair->a, pair->b) > 1.0f)
            step->may_have_deep_overlaps = true;
        const float closing =
            vec_dot(vec_sub(step->velocity[pair->a].vel, step->velocity[pair->b].vel), pair->normal) * step->dt;
        if ((either & BODY_PIECES) && pair->clearance > ORR_SLOP && closing > pair->clearance)
            orr_collide_pieces(step, pair, step->dt, NULL);
    }
    if ((either & ORR_BODY_ASLEEP) && orr_is_contact(pair)) step->hit_sleeper = true;
}

/// Makes contacts of those piece pairs from `first` up to `last` that may touch.
static void take_contacts(orr_step *step, uint32_t first, uint32_t last, float deep) {
    const bool has_sleepers = step->paired_flags & ORR_BODY_ASLEEP;
    const float far = step->paired_flags & BODY_PIECES ? ORR_SLOP : ORR_NEVER;
    orr_contact *contacts = step->contacts.at;
    uint32_t *piece_pair_of = step->piece_pair_of.at;
    orr_piece_pair *pairs = step->piece_pairs.at;
    const uint32_t capacity = minu(step->contacts.capacity, step->piece_pair_of.capacity);
    uint32_t count = step->contacts.count;
    for (uint32_t index = first; index < last; index++) {
        orr_piece_pair *pair = &pairs[index];
        if ((has_sleepers | (pair->clearance < deep) | (pair->clearance > far)) & orr_is_contact(pair))
            review_contact(step, pair);
        if (count < capacity) { // The contact is written either way, to avoid a mispredicted branch.
            const uint64_t head[] = {pair->pair, orr_pair_key(orr_colouring_for(pair->kind), pair->feature)};
            memcpy(&contacts[count], head, sizeof head);
            piece_pair_of[count] = index;
        }
        count += orr_is_contact(pair);
    }
    step->contacts.count = count;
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

/// Adds the contacts of the piece pairs, and leaves places between them for those of plain circles.
static void add_general_contacts(orr_step *step, uint32_t groups) {
    const float deep = -step->world->awake_set.least_size;
    uint32_t taken = 0;
    uint8_t any_deep = 0;
    const orr_circle_tests *end = step->circle_tests.at + groups;
    const orr_circle_tests *next_general = step->world->awake_set.all_plain ? end : step->circle_tests.at;
    for (orr_circle_tests *tests = step->circle_tests.at; tests < end; tests++) {
        if (tests->count == 0) continue;
        while (next_general < end && (next_general < tests || !next_general->general)) next_general++;
        const uint32_t listed = next_general < end ? next_general->first : step->piece_pairs.count;
        if (taken < listed) take_contacts(step, taken, listed, deep);
        taken = listed;
        any_deep |= tests->deep;
        tests->first = step->contacts.count;
        step->contacts.count += tests->count;
    }
    take_contacts(step, taken, step->piece_pairs.count, deep);
    step->may_have_deep_overlaps |= any_deep != 0;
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

    step->contacts.count = step->piece_pairs.count = step->tangled_pairs.count = step->paired_flags = 0;
    orr_clear_crowds(step);
    collide_walls(step);

    if (!step->world->awake_set.all_plain) list_piece_pairs(step, pair_cache, groups);

    // One more of each is a spare, for unused lanes.
    const uint32_t piece_pairs = step->piece_pairs.count;
    step->piece_pairs.count = minu(piece_pairs, step->piece_pairs.capacity);
    if (piece_pairs >= PIECE_PAIRS_MAX && !step->memory->has_requests) return ORR_PASS_OVER_BUDGET;
    if ((piece_pairs > 0 && !ORR_FITS(step->memory, step->piece_pairs, piece_pairs + 1)) || step->memory->has_requests)
        return ORR_PASS_NEEDS_ROOM;
    orr_find_tangles(step);
    add_general_contacts(step, groups);
    const uint32_t count = step->contacts.count;
    step->contacts.count = minu(count, step->contacts.capacity);
    if (count > 0 && !(ORR_FITS(step->memory, step->contacts, count + 1) &
                       ORR_FITS(step->memory, step->piece_pair_of, piece_pairs > 0 ? count : 0)))
        return ORR_PASS_NEEDS_ROOM;
    orr_parallel_for(step, write_plain_contacts, pair_cache, groups, 2 * ORR_PACK_GRAIN);
    return step->hit_sleeper ? ORR_PASS_HIT_SLEEPER : ORR_PASS_OK;
}
