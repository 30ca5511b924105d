// Turns the tick's contacts and impacts into what is remembered for the next: impulses, and who touches whom.
#include "solver/warm_start.h"

#include "core/sort.h"

#define BURDEN_RATIO 10.0f ///< A body that bears one this many times as heavy learns how far it sags.
#define SAG_TIME 1.0f      ///< s in which a burdened contact learns how far it sags; much less, and it would ring.

static void mark_burdened(orr_world *world) {
    FOR_MOVERS(slot) world->flags[slot] &= ~(uint32_t)BODY_BURDENED;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[i];
        if (contact->push == 0.0f || !orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b)) continue;
        const float mass_a = world->bulk[contact->a].mass;
        const float mass_b = world->bulk[contact->b].mass;
        if (mass_a >= BURDEN_RATIO * mass_b) world->flags[contact->b] |= BODY_BURDENED;
        if (mass_b >= BURDEN_RATIO * mass_a) world->flags[contact->a] |= BODY_BURDENED;
    }
}

/// A soft contact is only as stiff as its lighter body allows, so a heavy load sinks into it. Those of a burdened
/// body slowly learn the overlap that their load causes, and push it out in advance.
static void learn_sags(orr_world *world) {
    const orr_softness *soft = &world->solver.ball;
    const float give = soft->impulse_scale / (soft->mass_scale * soft->bias_rate);
    mark_burdened(world);
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        orr_contact *contact = &world->contacts.at[i];
        const bool burdened = (world->flags[contact->a] | world->flags[contact->b]) & BODY_BURDENED;
        if (!burdened && contact->sag == 0.0f) continue;
        const float caused =
            contact->push * give * (world->bulk[contact->a].inv_mass + world->bulk[contact->b].inv_mass);
        const float sag = contact->sag + ((burdened ? caused : 0.0f) - contact->sag) * minf(world->dt / SAG_TIME, 1.0f);
        contact->sag = sag > 1e-7f ? minf(sag, caused) : 0.0f;
    }
}

static orr_contact touch_of(const orr_hit *hit) {
    return (orr_contact){.pair = orr_pair_key(hit->a, hit->b), hit->feature, ORR_NO_LANE, .push = 0.0f};
}

/// A hit with no bounce leaves its bodies touching. This marks those that the solver had a contact for.
static void mark_stuck_hits(orr_world *world) {
    const orr_contacts *contacts = &world->contacts;
    for (orr_hit *hit = world->impacts.hits.at, *end = hit + world->impacts.hits.count; hit < end; hit++) {
        if (hit->bounced) continue;
        const orr_contact touch = touch_of(hit);
        orr_contact *contact = orr_search_contacts(contacts, &touch);
        hit->unlisted = contact == contacts->at + contacts->count || orr_contact_before(&touch, contact);
        if (!hit->unlisted && contact->sag < 0.0f) *contact = touch;
    }
}

/// Keeps the contacts that touch, with their impulses.
static void harvest_contacts(orr_world *world) {
    orr_run_packs(world, ORR_UNLOAD);
    mark_stuck_hits(world);
    orr_contact *contacts = world->contacts.at;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = world->contacts.count; i < count; i++) {
        const bool touches = contacts[i].sag >= 0.0f;
        contacts[kept] = contacts[i]; // Written either way, since no branch could foresee which.
        kept += touches;
    }
    world->contacts.count = kept;
    if (world->roster.has_unequal_masses) learn_sags(world);
}

/// Lists the hits in `order`, as contacts are ordered; those of one feature stay in order of time.
static bool order_hits(orr_world *world) {
    const uint32_t count = world->impacts.hits.count;
    if (count == 0) return true;
    if (!ORR_FITS(world, world->order, 2 * count)) return false;
    uint64_t *keys = world->order.at;
    for (int field = 0; field < 3; field++) {
        uint32_t highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = field == 0 ? i : (uint32_t)keys[i];
            const orr_hit *hit = &world->impacts.hits.at[index];
            const uint32_t values[] = {hit->feature, hit->b, hit->a};
            keys[i] = orr_pair_key(values[field], index);
            highest = maxu(highest, values[field]);
        }
        orr_sort(keys, keys + count, count, 32, 32 + bits_for(highest));
    }
    return true;
}

/// Adds those that it had none for.
static bool add_stuck_hits(orr_world *world) {
    orr_contacts *contacts = &world->contacts;
    uint32_t stuck = 0;
    for (uint32_t i = 0; i < world->impacts.hits.count; i++) stuck += world->impacts.hits.at[i].unlisted;
    if (stuck == 0) return true;
    if (!ORR_FITS(world, *contacts, contacts->count + stuck)) return false;

    // Merges from the back, then closes the gap that repeats have left.
    const uint32_t end = contacts->count + stuck;
    uint32_t unread = contacts->count;
    uint32_t written = end;
    for (uint32_t i = world->impacts.hits.count; i-- > 0;) {
        const orr_hit *hit = orr_hit_in_order(world, i);
        if (!hit->unlisted) continue;
        const orr_contact touch = touch_of(hit);
        while (unread > 0 && !orr_contact_before(&contacts->at[unread - 1], &touch)) {
            contacts->at[--written] = contacts->at[--unread];
        }
        if (written == end || orr_contact_before(&touch, &contacts->at[written])) contacts->at[--written] = touch;
    }
    while (written < end) contacts->at[unread++] = contacts->at[written++];
    contacts->count = unread;
    return true;
}

bool orr_review_touches(orr_world *world) {
    harvest_contacts(world);
    return order_hits(world) && add_stuck_hits(world) && (!world->report_contacts || orr_report_touches(world));
}
