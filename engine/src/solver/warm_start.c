// Keeps the contacts that touch, with their impulses, so that the next tick can be warm started from them.
#include "solver/solver.h"

void orr_keep_touching_contacts(orr_step *step) {
    orr_contact *contacts = step->contacts.at;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = step->contacts.count; i < count; i++) {
        const bool touches = orr_is_touching(&contacts[i]);
        contacts[kept] = contacts[i]; // The contact is written either way, to avoid a mispredicted branch.
        kept += touches;
    }
    step->contacts.count = kept;
}

orr_pass_result orr_prepare_warm_start(orr_world *world, const orr_step *step) {
    orr_contacts *cached = &world->state.contacts;
    if (step->contacts.count == 0) return ORR_PASS_OK;
    if (!ORR_FITS(&world->memory, *cached, cached->count + 1)) return ORR_PASS_NEEDS_ROOM;
    cached->at[cached->count] = (orr_contact){.pair = UINT64_MAX};
    return ORR_PASS_OK;
}
