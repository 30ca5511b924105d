// A state of other physics says which pairs touch, but its feature ids mean nothing here, so the narrow phase is asked
// for this solver's. Contacts that are known to have touched go on touching across a small gap, so with wrong ids the
// next tick would emit false separate events.
#include "geometry/walls.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "save/from_records.h"
#include "world/input_checks.h"

/// Keeps those of the contacts from `first` on that are with one of `walls`. @return The walls that have any.
static uint32_t keep_walls(orr_contacts *found, uint32_t first, uint32_t walls) {
    uint32_t seen = 0;
    uint32_t kept = first;
    for (uint32_t i = first; i < found->count; i++) {
        const uint32_t wall = 1u << found->at[i].feature % ORR_WALL_COUNT;
        if (walls & wall) found->at[kept++] = found->at[i];
        seen |= wall;
    }
    found->count = kept;
    return seen;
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
    orr_contacts *found = &world->step->contacts;
    const uint32_t first = found->count;
    if (touch->a > 0) {
        if (orr_should_collide(world, touch->a, touch->b)) orr_collide_bodies(world->step, touch->a, touch->b, false);
    } else if (orr_is_dynamic(world, touch->b) && (world->state.flags[touch->b] & BODY_NON_CIRCULAR)) {
        orr_collide_shape_and_walls(world->step, touch->b);
    }
    if (!ORR_FITS_SO_FAR(&world->memory, *found, found->count + ORR_WALL_COUNT)) {
        found->count = first;
        return false;
    }
    const uint32_t seen = touch->a > 0 ? found->count > first : keep_walls(found, first, touch->feature);
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        if ((touch->feature & ~seen) >> wall & 1) insert_in_order(found, (orr_contact){.pair = touch->pair, wall});
    }
    return true;
}

orr_status orr_find_features(orr_world *world) {
    for (uint32_t i = 0; i < world->state.contacts.count;) {
        const bool fitted = find_pair(world, &world->state.contacts.at[i]);
        world->step->contact_points.count = 0;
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
