// The contacts of sleepers are shelved apart from the live ones, so that a tick never reads them.
#include "step/step.h"

static bool is_dormant(const orr_world *world, const orr_contact *contact) {
    const uint32_t either = world->flags[contact->a] | world->flags[contact->b];
    return (either & ORR_BODY_ASLEEP) && !(either & (ORR_BODY_GONE | BODY_EDITED));
}

static uint32_t count_misplaced(const orr_world *world, const orr_contacts *shelf, bool dormant) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shelf->count; i++) count += is_dormant(world, &shelf->at[i]) != dormant;
    return count;
}

/// Moves the contacts that do not belong on a shelf to `out`, in order.
static void take_misplaced(const orr_world *world, orr_contacts *shelf, bool dormant, orr_contact *out) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < shelf->count; i++) {
        const orr_contact contact = shelf->at[i];
        *(is_dormant(world, &contact) == dormant ? &shelf->at[kept++] : out++) = contact;
    }
    shelf->count = kept;
}

static void merge_into(orr_contacts *shelf, const orr_contact *more, uint32_t count) {
    uint32_t old = shelf->count;
    shelf->count += count;
    while (count > 0) {
        orr_contact *place = &shelf->at[old + count - 1];
        *place =
            old > 0 && orr_contact_before(&more[count - 1], &shelf->at[old - 1]) ? shelf->at[--old] : more[--count];
    }
}

/// A dormant contact stays so until one of its bodies changes.
static bool may_have_woken(const orr_world *world) {
    for (uint32_t i = 0; i < world->roster.changed_count; i++) {
        if (world->noted[world->changed[i]] & NOTED_DORMANT) return true;
    }
    return false;
}

static void note_dormant(orr_world *world, const orr_contact *contacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        world->noted[contacts[i].a] |= NOTED_DORMANT;
        world->noted[contacts[i].b] |= NOTED_DORMANT;
    }
}

static bool move_misplaced(orr_world *world, uint32_t dozing, uint32_t waking) {
    if (!ORR_FITS(world, world->contacts, dozing + waking) ||
        !ORR_FITS(world, world->live, world->live.count - dozing + waking) ||
        !ORR_FITS(world, world->dormant, world->dormant.count - waking + dozing)) {
        return false;
    }
    orr_contact *in_hand = world->contacts.at;
    world->contacts.count = 0;
    take_misplaced(world, &world->live, false, in_hand);
    note_dormant(world, in_hand, dozing);
    if (waking > 0) take_misplaced(world, &world->dormant, true, in_hand + dozing);
    merge_into(&world->dormant, in_hand, dozing);
    merge_into(&world->live, in_hand + dozing, waking);
    return true;
}

bool orr_shelve_contacts(orr_world *world) {
    const bool reviews = may_have_woken(world);
    const uint32_t dozing = world->tally.asleep > 0 ? count_misplaced(world, &world->live, false) : 0;
    const uint32_t waking = reviews ? count_misplaced(world, &world->dormant, true) : 0;
    if (dozing + waking > 0 && !move_misplaced(world, dozing, waking)) return false;
    if (!reviews) return true;
    for (uint32_t i = 0; i < world->roster.changed_count; i++)
        world->noted[world->changed[i]] &= (uint8_t)~NOTED_DORMANT;
    note_dormant(world, world->dormant.at, world->dormant.count);
    return true;
}
