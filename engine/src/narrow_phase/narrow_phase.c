// The narrow phase: which neighbours may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include "edit/edit.h"
#include "step/step.h"

static void take_unusual_verdicts(orr_world *world, const uint64_t *pairs, orr_verdict verdict) {
    orr_crate_contacts crates;
    bool crates_met = false;
    for (unsigned near = verdict.near; near != 0; near &= near - 1) {
        const int i = __builtin_ctz(near);
        const uint32_t a = (uint32_t)(pairs[i] >> 32);
        const uint32_t b = (uint32_t)pairs[i];
        const bool may_pass = (world->flags[a] | world->flags[b]) & BODY_NOT_PLAIN & ~(uint32_t)BODY_SHAPED;
        if (!box_meets(world->box[a], world->box[b]) || (may_pass && !orr_bodies_meet(world, a, b))) continue;
        if (!(world->flags[a] & world->flags[b] & BODY_CRATE)) {
            orr_find_unusual_contacts(world, a, b, verdict.buried >> i & 1);
            continue;
        }
        if (!crates_met) world->kernel->meet_crates(&world->solver, pairs, &crates);
        crates_met = true;
        orr_add_crate_contacts(world, a, b, &crates, i);
    }
}

static void write_round(orr_contact *contact, uint64_t pair) {
    const uint64_t head[] = {pair, (uint64_t)orr_lane_for(ORR_ROUND) << 32};
    memcpy(contact, head, sizeof head);
}

static bool are_plain(const orr_world *world, const uint64_t *pairs) {
    uint32_t any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) any |= world->flags[pairs[i] >> 32] | world->flags[(uint32_t)pairs[i]];
    return !(any & BODY_NOT_PLAIN);
}

static void judge_pairs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    const uint64_t *pairs = world->neighbours.pairs.at;
    orr_verdict *verdicts = world->verdicts.at;
    world->kernel->judge_pairs(&world->solver, pairs + 8 * (size_t)first, verdicts + first, last - first);
    for (uint32_t group = first; !world->roster.all_plain && group < last; group++) {
        verdicts[group].unusual = verdicts[group].near != 0 && !are_plain(world, pairs + 8 * (size_t)group);
    }
}

static void trim_verdict(orr_verdict *verdict, uint32_t pairs) {
    verdict->near &= (uint8_t)((1u << pairs) - 1);
    verdict->buried &= verdict->near;
    verdict->count = (uint8_t)__builtin_popcount(verdict->near);
}

/// Adds the unusual contacts, and leaves room between them for the plain ones.
static void take_verdicts(orr_world *world, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) {
        orr_verdict *verdict = &world->verdicts.at[group];
        if (verdict->unusual || verdict->buried != 0) {
            take_unusual_verdicts(world, world->neighbours.pairs.at + 8 * (size_t)group, *verdict);
            verdict->near = verdict->count = 0;
        }
        verdict->first = world->contacts.count;
        world->contacts.count += verdict->count;
    }
}

static void write_plain_contacts(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    const uint64_t *pairs = world->neighbours.pairs.at + 8 * (size_t)first;
    for (const orr_verdict *verdict = world->verdicts.at + first, *end = world->verdicts.at + last; verdict < end;
         verdict++, pairs += 8) {
        const unsigned near = verdict->near;
        if (near == 0) continue;
        // Each is written either way, since no branch could foresee which to keep, and then written over. The last
        // goes in at the end, so that nothing lands beyond it.
        const int highest = 31 - __builtin_clz(near);
        const unsigned steps = near & ~(1u << highest);
        orr_contact *next = world->contacts.at + verdict->first;
#pragma GCC unroll 7
        for (int i = 0; i < 7; i++) {
            write_round(next, pairs[i]);
            next += steps >> i & 1;
        }
        write_round(next, pairs[highest]);
    }
}

bool orr_test_neighbours(orr_world *world) {
    const uint32_t pair_count = world->neighbours.pairs.count;
    const uint32_t groups = (pair_count + 7) / 8;
    if (!ORR_FITS(world, world->verdicts, groups)) return false;
    for (uint32_t i = pair_count; i < 8 * groups; i++) world->neighbours.pairs.at[i] = 0;
    orr_share(world, judge_pairs, NULL, groups, 2 * ORR_PACK_GRAIN);

    if (pair_count % 8 != 0) trim_verdict(&world->verdicts.at[groups - 1], pair_count % 8);

    world->contacts.count = world->touch_points.count = 0;
    orr_find_wall_contacts(world);
    take_verdicts(world, groups);
    const uint32_t count = world->contacts.count; // One more is a spare, for unused lanes.
    world->contacts.count = minu(count, world->contacts.room);
    const uint32_t points = world->touch_points.count;
    world->touch_points.count = minu(points, world->touch_points.room);
    if (count > 0 && !(ORR_FITS(world, world->contacts, count + 1) & ORR_FITS(world, world->touch_points, points + 1)))
        return false;
    orr_share(world, write_plain_contacts, NULL, groups, 2 * ORR_PACK_GRAIN);
    for (uint32_t i = 0; world->roused && i < count; i++) {
        orr_wake_island(world, world->contacts.at[i].a, ORR_STILL_TIME);
        orr_wake_island(world, world->contacts.at[i].b, ORR_STILL_TIME);
    }
    return !world->roused;
}

bool orr_find_contacts(orr_world *world) {
    if (orr_is_thinned(world)) return orr_test_neighbours(world);
    if (world->contacts_skipped > 0) {
        for (uint32_t slot = 1; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_CROWDED;
        world->contacts_skipped = 0;
    }

    if (world->neighbours.stale && !orr_thin_crowds(world)) return false;
    return orr_test_neighbours(world);
}
