// The narrow phase: which neighbours may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include <string.h>

#include "edit.h"
#include "pairing.h"

void orr_add_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature, uint32_t kind) {
    if (orr_is_asleep(world, a) || orr_is_asleep(world, b)) world->roused = true;
    if (world->contacts.count < world->contacts.room) {
        world->contacts.at[world->contacts.count] = (orr_contact){.a = a, .b = b, .feature = feature, .lane = kind};
    }
    world->contacts.count++;
}

static void find_wall_contacts(orr_world *world) {
    const orr_bounds *bounds = &world->tally.settings.bounds;
    if (!bounds->enabled) return;
    const orr_box room = orr_room_within_walls(bounds);
    FOR_MOVERS(slot) {
        if (box_holds(room, world->box[slot]) || !orr_is_dynamic(world, slot)) continue;
        if (world->flags[slot] & BODY_SHAPED) {
            orr_find_corner_contacts(world, slot);
            continue;
        }
        const orr_reach *reach = &world->reach[slot];
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            const double toward = maxd(-pos_dot(pos_of(reach->move), orr_wall_normal(wall)), 0.0);
            if (orr_has_wall(bounds, wall) &&
                orr_height_over_wall(bounds, wall, world->pos[slot]) < (double)reach->range + toward) {
                orr_add_contact(world, 0, slot, wall, ORR_LEVERED);
            }
        }
    }
}

void orr_find_levered_contacts(orr_world *world, uint32_t a, uint32_t b) {
    if (world->flags[a] & world->flags[b] & BODY_SHAPED) {
        orr_find_hull_contacts(world, a, b);
        return;
    }
    const orr_pairing pair = orr_pair_up(world, a, b);
    const orr_figure ground = orr_figure_of(world, pair.other);
    const orr_pos centre = orr_to_local(&ground, world->pos[pair.ball]);
    const orr_reach *reach = &world->reach[pair.ball];
    const orr_frame *frame = ground.outline->frame;
    float range = minf(reach->range, pair.radius + reach->tolerance) + ground.radius + vec_length(reach->move) +
                  vec_length(world->reach[pair.other].move);
    const float lever = minf((float)pos_length(pos_sub(centre, frame->centre)) + range, frame->outer_radius);
    range += minf(fabsf(world->velocity[pair.other].spin) * world->dt, 2.0f) * lever +
             (orr_is_dynamic(world, pair.other) ? 0.01f : 0.0f);
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(ground.outline, box_around(centre, range), &cursor)) != NULL;) {
        if (orr_nearest(ground.outline, part, centre).distance > (double)range) continue;
        orr_add_contact(world, a, b, (uint32_t)(part - ground.outline->parts), ORR_LEVERED);
    }
}

static void find_unusual_contacts(orr_world *world, uint32_t a, uint32_t b, bool buried) {
    if (!box_meets(world->box[a], world->box[b]) || !orr_bodies_meet(world, a, b)) return;
    const uint32_t either = world->flags[a] | world->flags[b];
    if (either & (BODY_FIXED | BODY_SHAPED)) {
        const bool has_ball = !(world->flags[a] & world->flags[b] & BODY_SHAPED);
        if (!(either & BODY_FIXED) && has_ball && orr_core_overlap(world, a, b) > 1.0f)
            world->roster.may_have_heaps = true;
        orr_find_levered_contacts(world, a, b);
    } else {
        world->roster.may_have_heaps |= buried;
        orr_add_contact(world, a, b, 0, either & BODY_ODD ? ORR_LEVERED : ORR_ROUND);
    }
}

static void judge_pairs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    world->kernel->judge_pairs(&world->solver, world->neighbours.pairs.at + 8 * (size_t)first,
                               world->verdicts.at + first, last - first);
}

static void take_verdicts(orr_world *world, uint32_t groups) {
    const uint32_t *flags = world->flags;
    orr_contact *contacts = world->contacts.at;
    uint32_t count = world->contacts.count;
    for (uint32_t group = 0; group < groups; group++) {
        const uint64_t *pairs = world->neighbours.pairs.at + 8 * (size_t)group;
        const orr_verdict verdict = world->verdicts.at[group];
        uint32_t any = 0;
        for (int i = 0; i < 8; i++) any |= flags[pairs[i] >> 32] | flags[(uint32_t)pairs[i]];
        if (!(any & BODY_NOT_PLAIN) && verdict.buried == 0 && count + 8 <= world->contacts.room) {
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) { // Each is written either way, since no branch could foresee which to keep.
                const uint64_t head[] = {pairs[i] << 32 | pairs[i] >> 32, (uint64_t)ORR_ROUND << 32};
                memcpy(&contacts[count], head, sizeof head);
                count += verdict.near >> i & 1;
            }
            continue;
        }
        world->contacts.count = count;
        for (int i = 0; i < 8; i++) {
            if (verdict.near >> i & 1)
                find_unusual_contacts(world, (uint32_t)(pairs[i] >> 32), (uint32_t)pairs[i], verdict.buried >> i & 1);
        }
        count = world->contacts.count;
    }
    world->contacts.count = count;
}

bool orr_test_neighbours(orr_world *world) {
    const uint32_t pair_count = world->neighbours.pairs.count;
    const uint32_t groups = (pair_count + 7) / 8;
    if (!ORR_FITS(world, world->verdicts, groups)) return false;
    for (uint32_t i = pair_count; i < 8 * groups; i++) world->neighbours.pairs.at[i] = 0; // The walls with themselves.
    orr_share(world, judge_pairs, NULL, groups, 2 * ORR_PACK_GRAIN);

    world->contacts.count = world->touch_points.count = 0;
    find_wall_contacts(world);
    take_verdicts(world, groups);
    const uint32_t count = world->contacts.count; // One more is a spare, for unused lanes.
    world->contacts.count = minu(count, world->contacts.room);
    const uint32_t points = world->touch_points.count;
    world->touch_points.count = minu(points, world->touch_points.room);
    if (count > 0 && !(ORR_FITS(world, world->contacts, count + 1) & ORR_FITS(world, world->touch_points, points)))
        return false;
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
