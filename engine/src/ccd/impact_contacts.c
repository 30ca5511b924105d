// An impact with no bounce leaves its bodies touching, so it becomes a contact for the next tick and for events.
#include "ccd/ccd.h"
#include "core/sort.h"

static orr_contact contact_of(const orr_toi_hit *hit) {
    return (orr_contact){.pair = orr_pair_key(hit->a, hit->b), hit->feature, .impulse = 0.0f, .normal_impulse = 0.0f};
}

void orr_mark_impact_contacts(orr_step *step, orr_ccd *ccd) {
    const orr_contacts *contacts = &step->contacts;
    for (orr_toi_hit *hit = ccd->hits.at, *end = hit + ccd->hits.count; hit < end; hit++) {
        if (hit->bounced) continue;
        const orr_contact touch = contact_of(hit);
        orr_contact *contact = orr_search_contacts(contacts, &touch);
        hit->lacks_contact = contact == contacts->at + contacts->count || orr_contact_before(&touch, contact);
        if (hit->lacks_contact) continue;
        if (!orr_is_touching(contact)) *contact = touch;
        contact->impulse += hit->impulse;
    }
}

/// Fills `hit_order`. The hits of one feature stay in order of time.
static bool sort_hits(orr_step *step, orr_ccd *ccd) {
    const uint32_t count = ccd->hits.count;
    if (count == 0) return true;
    if (!ORR_FITS(step->memory, ccd->hit_order, 2 * count)) return false;
    uint64_t *keys = ccd->hit_order.at;
    for (int field = 0; field < 3; field++) {
        uint32_t highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = field == 0 ? i : (uint32_t)keys[i];
            const orr_toi_hit *hit = &ccd->hits.at[index];
            const uint32_t values[] = {hit->feature, hit->b, hit->a};
            keys[i] = orr_pair_key(values[field], index);
            highest = maxu(highest, values[field]);
        }
        orr_sort(keys, keys + count, count, 32, 32 + bits_for(highest));
    }
    return true;
}

/// Adds a contact for each hit with no bounce that the solver had no contact for.
static bool add_inelastic_hits(orr_step *step, const orr_ccd *ccd) {
    orr_contacts *contacts = &step->contacts;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < ccd->hits.count; i++) missing += ccd->hits.at[i].lacks_contact;
    if (missing == 0) return true;
    if (!ORR_FITS(step->memory, *contacts, contacts->count + missing)) return false;

    // The merge runs from the back, and then closes the gap that duplicates have left.
    const uint32_t end = contacts->count + missing;
    uint32_t unread = contacts->count;
    uint32_t written = end;
    for (uint32_t i = ccd->hits.count; i-- > 0;) {
        const orr_toi_hit *hit = orr_hit_in_order(ccd, i);
        if (!hit->lacks_contact) continue;
        const orr_contact touch = contact_of(hit);
        while (unread > 0 && !orr_contact_before(&contacts->at[unread - 1], &touch)) {
            contacts->at[--written] = contacts->at[--unread];
        }
        if (written == end || orr_contact_before(&touch, &contacts->at[written])) contacts->at[--written] = touch;
        contacts->at[written].impulse += hit->impulse;
    }
    while (written < end) contacts->at[unread++] = contacts->at[written++];
    contacts->count = unread;
    return true;
}

orr_pass_result orr_add_impact_contacts(orr_step *step, orr_ccd *ccd) {
    return orr_result_if_fits(sort_hits(step, ccd) && add_inelastic_hits(step, ccd));
}
