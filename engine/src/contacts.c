// The narrow phase: which neighbours may touch in this tick. The answer depends on the state alone, never on how many
// other pairs the broad phase offers.
#include "edit.h"
#include "pairing.h"

/// Counts a contact even when there is no room for it, so that the right room can be asked for.
static void add_contact(orr_world *world, orr_contact contact) {
    if (orr_is_asleep(world, contact.a) || orr_is_asleep(world, contact.b)) world->roused = true;
    if (world->contacts.count < world->contacts.room) world->contacts.at[world->contacts.count] = contact;
    world->contacts.count++;
}

static void find_wall_contacts(orr_world *world) {
    const orr_bounds *bounds = &world->tally.settings.bounds;
    if (!bounds->enabled) return;
    const orr_box room = orr_room_within_walls(bounds);
    FOR_MOVERS(slot) {
        if (box_holds(room, world->box[slot]) || !orr_is_dynamic(world, slot)) continue;
        const orr_reach *reach = &world->reach[slot];
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            const double toward = maxd(-pos_dot(pos_of(reach->move), orr_wall_normal(wall)), 0.0);
            if (orr_has_wall(bounds, wall) &&
                orr_height_over_wall(bounds, wall, world->pos[slot]) < (double)reach->range + toward) {
                add_contact(world, (orr_contact){.b = slot, .feature = wall, .levered = true});
            }
        }
    }
}

static void find_ground_contacts(orr_world *world, uint32_t a, uint32_t b) {
    const orr_pairing pair = orr_pair_up(world, a, b);
    const orr_figure ground = orr_figure_of(world, pair.other);
    const orr_pos centre = orr_to_local(&ground, world->pos[pair.ball]);
    const orr_reach *reach = &world->reach[pair.ball];
    float range = reach->range + ground.radius + vec_length(reach->move) + vec_length(world->reach[pair.other].move);
    range += minf(fabsf(world->velocity[pair.other].spin) * world->dt, 2.0f) *
             minf((float)pos_length(centre) + range, ground.outline->extent);
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(ground.outline, box_around(centre, range), &cursor)) != NULL;) {
        if (orr_nearest(ground.outline, part, centre).distance > (double)range) continue;
        add_contact(world, (orr_contact){a, b, (uint32_t)(part - ground.outline->parts), .levered = true});
    }
}

/// Circles added on one spot have no direction to part in. Give each pair its own, so that a heap spreads out.
static orr_vec2 made_up_offset(const orr_world *world, uint32_t a, uint32_t b) {
    const uint64_t mixed = (world->id[a] * 0x9E3779B97F4A7C15u + world->id[b]) * 0xD1B54A32D192ED03u;
    const orr_turn turn = orr_turn_by((double)(mixed >> 48) * (2 * ORR_PI / 65536));
    return vec_of((orr_pos){1e-7 * turn.cos, 1e-7 * turn.sin});
}

static void find_unusual_contacts(orr_world *world, uint32_t a, uint32_t b, orr_vec2 offset) {
    if (!box_meets(world->box[a], world->box[b]) || !orr_bodies_meet(world, a, b)) return;
    if (!orr_is_dynamic(world, a) || !orr_is_dynamic(world, b)) {
        find_ground_contacts(world, a, b);
    } else if (orr_circles_may_touch(world, a, b, offset)) {
        if (orr_is_buried(world, a, b, offset)) world->roster.may_have_heaps = true;
        const bool odd = (world->flags[a] | world->flags[b]) & BODY_ODD;
        add_contact(world, (orr_contact){a, b, .levered = odd,
                                         .offset = vec_is_zero(offset) ? made_up_offset(world, a, b) : offset});
    }
}

static void test_pairs(orr_world *world) {
    const unsigned bits = world->neighbours.bits;
    const uint64_t *pairs = world->neighbours.pairs.at;
    orr_contact *contacts = world->contacts.at;
    const uint32_t room = world->contacts.room;
    uint32_t count = world->contacts.count;
    for (uint32_t i = 0, pair_count = world->neighbours.pairs.count; i < pair_count; i++) {
        const uint32_t a = (uint32_t)(pairs[i] >> bits);
        const uint32_t b = (uint32_t)pairs[i] & ((1u << bits) - 1);
        const orr_vec2 offset = vec_of(pos_sub(world->pos[b], world->pos[a]));
        if (((world->flags[a] | world->flags[b]) & BODY_NOT_PLAIN) || count >= room ||
            orr_is_buried(world, a, b, offset)) {
            world->contacts.count = count;
            find_unusual_contacts(world, a, b, offset);
            count = world->contacts.count;
            continue;
        }
        // Written always and kept or not, because no branch could foresee which.
        contacts[count] = (orr_contact){a, b, .offset = offset};
        count += orr_circles_may_touch(world, a, b, offset);
    }
    world->contacts.count = count;
}

bool orr_test_neighbours(orr_world *world) {
    world->contacts.count = 0;
    find_wall_contacts(world);
    test_pairs(world);
    const uint32_t count = world->contacts.count;
    world->contacts.count = minu(count, world->contacts.room);
    if (!ORR_FITS(world, world->contacts, count)) return false;
    for (uint32_t i = 0; world->roused && i < count; i++) {
        orr_wake_island(world, world->contacts.at[i].a, ORR_STILL_TIME);
        orr_wake_island(world, world->contacts.at[i].b, ORR_STILL_TIME);
    }
    return !world->roused;
}

bool orr_find_contacts(orr_world *world) {
    if (world->contacts_skipped > 0) {
        for (uint32_t slot = 1; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_CROWDED;
        world->contacts_skipped = 0;
    }
    if (!orr_list_neighbours(world)) return false;
    if (world->neighbours.stale && !orr_thin_crowds(world)) return false;
    return orr_test_neighbours(world);
}
