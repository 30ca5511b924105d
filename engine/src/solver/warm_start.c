// Turns the tick's contacts and impacts into what is remembered for the next: impulses, and who touches whom.
#include "solver/warm_start.h"

#include "core/sort.h"

#define OVERLOAD_RATIO 10.0f   ///< A body that bears one this many times as heavy learns how far it sags.
#define COMPENSATION_TIME 1.0f ///< s in which a burdened contact learns how far it sags; much less, and it would ring.

static void mark_overloaded(orr_world *world) {
    FOR_AWAKE(slot) world->flags[slot] &= ~(uint32_t)BODY_OVERLOADED;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[i];
        if (contact->normal_impulse == 0.0f || !orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b))
            continue;
        const float mass_a = world->solver_mass[contact->a].mass;
        const float mass_b = world->solver_mass[contact->b].mass;
        if (mass_a >= OVERLOAD_RATIO * mass_b) world->flags[contact->b] |= BODY_OVERLOADED;
        if (mass_b >= OVERLOAD_RATIO * mass_a) world->flags[contact->a] |= BODY_OVERLOADED;
    }
}

/// A soft contact is only as stiff as its lighter body allows, so a heavy load sinks into it. Those of a burdened
/// body slowly learn the overlap that their load causes, and push it out in advance.
static void update_compensation(orr_world *world) {
    const orr_softness *soft = &world->solver.circle_softness;
    const float flexibility = soft->impulse_scale / (soft->mass_scale * soft->bias_rate);
    mark_overloaded(world);
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        orr_contact *contact = &world->contacts.at[i];
        const bool overloaded = (world->flags[contact->a] | world->flags[contact->b]) & BODY_OVERLOADED;
        if (!overloaded && contact->compensation == 0.0f) continue;
        const float caused = contact->normal_impulse * flexibility *
                             (world->solver_mass[contact->a].inv_mass + world->solver_mass[contact->b].inv_mass);
        const float compensation = contact->compensation + ((overloaded ? caused : 0.0f) - contact->compensation) *
                                                               minf(world->dt / COMPENSATION_TIME, 1.0f);
        contact->compensation = compensation > 1e-7f ? minf(compensation, caused) : 0.0f;
    }
}

static orr_contact contact_of(const orr_toi_hit *hit) {
    return (orr_contact){.pair = orr_pair_key(hit->a, hit->b), hit->feature, ORR_NO_LANE, .normal_impulse = 0.0f};
}

/// A hit with no bounce leaves its bodies touching. This marks those that the solver had a contact for.
static void mark_inelastic_hits(orr_world *world) {
    const orr_contacts *contacts = &world->contacts;
    for (orr_toi_hit *hit = world->ccd.hits.at, *end = hit + world->ccd.hits.count; hit < end; hit++) {
        if (hit->bounced) continue;
        const orr_contact touch = contact_of(hit);
        orr_contact *contact = orr_search_contacts(contacts, &touch);
        hit->lacks_contact = contact == contacts->at + contacts->count || orr_contact_before(&touch, contact);
        if (!hit->lacks_contact && contact->compensation < 0.0f) *contact = touch;
    }
}

/// Keeps the contacts that touch, with their impulses.
static void keep_touching_contacts(orr_world *world) {
    orr_run_packs(world, ORR_STORE);
    mark_inelastic_hits(world);
    orr_contact *contacts = world->contacts.at;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = world->contacts.count; i < count; i++) {
        const bool touches = contacts[i].compensation >= 0.0f;
        contacts[kept] = contacts[i]; // Written either way, since no branch could foresee which.
        kept += touches;
    }
    world->contacts.count = kept;
    if (world->awake_set.has_unequal_masses) update_compensation(world);
}

/// Lists the hits in `order`, as contacts are ordered; those of one feature stay in order of time.
static bool sort_hits(orr_world *world) {
    const uint32_t count = world->ccd.hits.count;
    if (count == 0) return true;
    if (!ORR_FITS(world, world->sort_keys, 2 * count)) return false;
    uint64_t *keys = world->sort_keys.at;
    for (int field = 0; field < 3; field++) {
        uint32_t highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = field == 0 ? i : (uint32_t)keys[i];
            const orr_toi_hit *hit = &world->ccd.hits.at[index];
            const uint32_t values[] = {hit->feature, hit->b, hit->a};
            keys[i] = orr_pair_key(values[field], index);
            highest = maxu(highest, values[field]);
        }
        orr_sort(keys, keys + count, count, 32, 32 + bits_for(highest));
    }
    return true;
}

/// Adds those that it had none for.
static bool add_inelastic_hits(orr_world *world) {
    orr_contacts *contacts = &world->contacts;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < world->ccd.hits.count; i++) missing += world->ccd.hits.at[i].lacks_contact;
    if (missing == 0) return true;
    if (!ORR_FITS(world, *contacts, contacts->count + missing)) return false;

    // Merges from the back, then closes the gap that repeats have left.
    const uint32_t end = contacts->count + missing;
    uint32_t unread = contacts->count;
    uint32_t written = end;
    for (uint32_t i = world->ccd.hits.count; i-- > 0;) {
        const orr_toi_hit *hit = orr_hit_in_order(world, i);
        if (!hit->lacks_contact) continue;
        const orr_contact touch = contact_of(hit);
        while (unread > 0 && !orr_contact_before(&contacts->at[unread - 1], &touch)) {
            contacts->at[--written] = contacts->at[--unread];
        }
        if (written == end || orr_contact_before(&touch, &contacts->at[written])) contacts->at[--written] = touch;
    }
    while (written < end) contacts->at[unread++] = contacts->at[written++];
    contacts->count = unread;
    return true;
}

bool orr_store_contacts(orr_world *world) {
    keep_touching_contacts(world);
    return sort_hits(world) && add_inelastic_hits(world) && (!world->report_contacts || orr_emit_contact_events(world));
}
