// A state of other physics says which pairs touch, but its feature ids mean nothing here, so the narrow phase is asked
// for this solver's. Contacts that are known to have touched go on touching across a small gap, so with wrong ids the
// next tick would emit false separate events.
#include "geometry/walls.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "save/from_records.h"
#include "world/input_checks.h"

/// Lists the piece pairs of a pair of bodies that touched.
static void collide_anew(orr_world *world, const orr_contact *touch) {
    world->step->piece_pairs.count = 0;
    if (touch->a > 0) {
        if (orr_should_collide(world, touch->a, touch->b)) orr_collide_bodies(world->step, NULL, touch->a, touch->b);
    } else if (orr_is_dynamic(world, touch->b)) {
        orr_collide_with_walls(world->step, touch->b);
    }
}

static void insert_in_order(orr_contacts *found, orr_contact contact) {
    uint32_t place = found->count++;
    for (; place > 0 && orr_contact_before(&contact, &found->at[place - 1]); place--) {
        found->at[place] = found->at[place - 1];
    }
    found->at[place] = contact;
}

/// Appends a pair's contacts to the step's list. A pair that has none gets one all the same, so that it can separate.
/// @return False, having requested capacity, if there is none.
static bool find_pair(orr_world *world, const orr_contact *touch) {
    orr_step *step = world->step;
    collide_anew(world, touch);
    const uint32_t count = step->piece_pairs.count;
    step->piece_pairs.count = 0;
    if (!ORR_FITS_SO_FAR(&world->memory, step->piece_pairs, count) ||
        !ORR_FITS_SO_FAR(&world->memory, step->contacts, step->contacts.count + count + ORR_WALL_COUNT) ||
        world->memory.has_requests)
        return false;
    uint32_t seen = 0;
    for (const orr_piece_pair *pair = step->piece_pairs.at; pair < step->piece_pairs.at + count; pair++) {
        const uint32_t bit = touch->a > 0 ? 1 : 1u << pair->feature % ORR_WALL_COUNT;
        if (!orr_is_contact(pair) || !(touch->feature & bit)) continue;
        step->contacts.at[step->contacts.count++] = (orr_contact){.pair = touch->pair, pair->feature};
        seen |= bit;
    }
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        if ((touch->feature & ~seen) >> wall & 1)
            insert_in_order(&step->contacts, (orr_contact){.pair = touch->pair, wall});
    }
    return true;
}

orr_status orr_find_features(orr_world *world) {
    for (uint32_t i = 0; i < world->state.contacts.count;) {
        orr_rebuild_bvh_if_needed(world);
        const bool fitted = find_pair(world, &world->state.contacts.at[i]);
        if (!fitted) ORR_TRY(orr_world_grow(world));
        i += fitted;
    }
    const orr_contacts found = world->step->contacts;
    for (uint32_t i = 0; i < found.count; i++) found.at[i].impulses = (orr_quad){0};
    world->step->contacts = world->state.contacts;
    world->step->contacts.count = 0;
    world->state.contacts = found;
    return ORR_OK;
}
