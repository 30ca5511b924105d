/// Warm starting: each contact begins a tick with the impulses that it ended the last one with.
#ifndef ORRERY_SOLVER_WARM_START_H
#define ORRERY_SOLVER_WARM_START_H

#include "world/state.h"

/// Gives a contact the impulses of the old contact with its pair and feature, or none. Both lists are in the same
/// order, and the old one ends with a sentinel. @return Where to look for the next contact.
static inline const orr_contact *orr_match_impulses(orr_contact *contact, const orr_contact *old, bool circles) {
    static const orr_quad_mask kept[] = {{0, 0, 0, 0}, {-1, -1, -1, -1}};
    static const orr_quad blank[] = {{0.0f, 0.0f, 0.0f, ORR_NOT_TOUCHING}, {0.0f, 0.0f, 0.0f, 0.0f}};
    while (circles ? old->pair < contact->pair : orr_contact_before(old, contact)) old++;
    const size_t known = (old->pair == contact->pair) &
                         (circles || old->feature == contact->feature); // This is branchless, to avoid mispredictions.
    contact->impulses = (orr_quad)(((orr_quad_mask)old->impulses & kept[known]) | (orr_quad_mask)blank[known]);
    return old + known;
}

#endif
