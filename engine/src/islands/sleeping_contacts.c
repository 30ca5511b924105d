// The contacts of sleepers are kept in a list of their own, so that a tick never reads them.
#include "islands/islands.h"

static bool is_sleeping(const orr_world *world, const orr_contact *contact) {
    const uint32_t either = world->state.flags[contact->a] | world->state.flags[contact->b];
    return (either & ORR_BODY_ASLEEP) && !(either & (ORR_BODY_GONE | BODY_EDITED));
}

static uint32_t count_misplaced(const orr_world *world, const orr_contacts *list, bool sleeping_contacts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) count += is_sleeping(world, &list->at[i]) != sleeping_contacts;
    return count;
}

/// Moves the contacts that do not belong in a list to `out`, in order.
static void take_misplaced(const orr_world *world, orr_contacts *list, bool sleeping_contacts, orr_contact *out) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const orr_contact contact = list->at[i];
        *(is_sleeping(world, &contact) == sleeping_contacts ? &list->at[kept++] : out++) = contact;
    }
    list->count = kept;
}

static void merge_into(orr_contacts *list, const orr_contact *more, uint32_t count) {
    uint32_t old = list->count;
    list->count += count;
    while (count > 0) {
        orr_contact *place = &list->at[old + count - 1];
        *place = old > 0 && orr_contact_before(&more[count - 1], &list->at[old - 1]) ? list->at[--old] : more[--count];
    }
}

/// A sleeping contact stays so until one of its bodies changes.
static bool may_have_woken(const orr_world *world) {
    for (uint32_t i = 0; i < world->awake_set.changed_count; i++) {
        if (world->awake_set.marks[world->awake_set.changed[i]] & MARK_SLEEPING_CONTACTS) return true;
    }
    return false;
}

static void mark_sleeping(orr_world *world, const orr_contact *contacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        world->awake_set.marks[contacts[i].a] |= MARK_SLEEPING_CONTACTS;
        world->awake_set.marks[contacts[i].b] |= MARK_SLEEPING_CONTACTS;
    }
}

static bool move_misplaced(orr_world *world, orr_step *step, uint32_t falling_asleep, uint32_t waking) {
    if (!ORR_FITS(&world->memory, step->contacts, falling_asleep + waking) ||
        !ORR_FITS(&world->memory, world->state.contacts, world->state.contacts.count - falling_asleep + waking) ||
        !ORR_FITS(&world->memory, world->state.sleeping_contacts,
                  world->state.sleeping_contacts.count - waking + falling_asleep)) {
        return false;
    }
    orr_contact *moving = step->contacts.at;
    step->contacts.count = 0;
    take_misplaced(world, &world->state.contacts, false, moving);
    mark_sleeping(world, moving, falling_asleep);
    if (waking > 0) take_misplaced(world, &world->state.sleeping_contacts, true, moving + falling_asleep);
    merge_into(&world->state.sleeping_contacts, moving, falling_asleep);
    merge_into(&world->state.contacts, moving + falling_asleep, waking);
    return true;
}

bool orr_move_sleeping_contacts(orr_world *world, orr_step *step) {
    const bool may_wake = may_have_woken(world);
    const uint32_t falling_asleep =
        world->state.counts.asleep > 0 ? count_misplaced(world, &world->state.contacts, false) : 0;
    const uint32_t waking = may_wake ? count_misplaced(world, &world->state.sleeping_contacts, true) : 0;
    if (falling_asleep + waking > 0 && !move_misplaced(world, step, falling_asleep, waking)) return false;
    if (!may_wake) return true;
    for (uint32_t i = 0; i < world->awake_set.changed_count; i++)
        world->awake_set.marks[world->awake_set.changed[i]] &= (uint8_t)~MARK_SLEEPING_CONTACTS;
    mark_sleeping(world, world->state.sleeping_contacts.at, world->state.sleeping_contacts.count);
    return true;
}
