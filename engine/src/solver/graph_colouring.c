// Gives each contact what it had in the last tick, and a colour: no two contacts of a colour share a dynamic body.
//
// A long list is cut into slabs, each with colours of its own. Bodies with near slots tend to be near each other, so
// most of a slab's contacts reach only into the next. Every other slab can then be solved at once, each by a thread
// whose cache holds its bodies. Round contacts that reach farther, and those of other kinds, are in no slab.
#include "step/step.h"

enum { SET_OF_HULLS = 3, SET_OF_OTHERS = 2 }; ///< In orr_taken. Even and odd slabs have the first two.

/// Takes the lowest colour that is free in both sets.
static uint32_t take_colour(uint32_t *one, uint32_t *other) {
    const uint32_t free = ~(*one | *other) | 1u << ORR_NO_COLOUR;
    *one |= free & -free;
    *other |= free & -free;
    return (uint32_t)__builtin_ctz(free);
}

/// Both lists are in the same order, and the old one ends with a pair that no contact reaches.
/// @return Where to look for the next.
static inline const orr_contact *recall(orr_contact *contact, const orr_contact *old, bool round) {
    static const orr_quad_mask kept[] = {{0, 0, 0, 0}, {-1, -1, -1, -1}};
    static const orr_quad blank[] = {{0.0f, 0.0f, 0.0f, ORR_APART}, {0.0f, 0.0f, 0.0f, 0.0f}};
    while (round ? old->pair < contact->pair : orr_contact_before(old, contact)) old++;
    const size_t known =
        (old->pair == contact->pair) & (round || old->feature == contact->feature); // No branch could foresee it.
    contact->memory = (orr_quad)(((orr_quad_mask)old->memory & kept[known]) | (orr_quad_mask)blank[known]);
    return old + known;
}

/// The first slot that a slab's contacts may not reach.
static uint32_t limit_of(const orr_world *world, uint32_t slab) {
    const uint32_t beyond = slab + 1 < world->slab_count ? orr_slab_at(world, slab + 1)->end_contact : UINT32_MAX;
    return beyond < world->contacts.count ? world->contacts.at[beyond].a : UINT32_MAX;
}

static void colour_slab(orr_world *world, uint32_t index) {
    orr_palette *slab = orr_slab_at(world, index);
    orr_contact *contacts = world->contacts.at;
    const orr_contact *old = index > 0 && slab->first_contact < slab->end_contact
                                 ? orr_search_contacts(&world->live, &contacts[slab->first_contact])
                                 : world->live.at;

    const uint32_t limit = limit_of(world, index);
    uint32_t *taken = &world->taken->in[index % 2];
    uint32_t *others = world->others.at + slab->first_contact;
    uint32_t lanes[ORR_COLOURS] = {0};
    for (orr_contact *contact = contacts + slab->first_contact, *end = contacts + slab->end_contact; contact < end;
         contact++) {
        if (contact->lane == orr_lane_for(ORR_ROUND) && contact->b < limit) {
            old = recall(contact, old, true);
            const uint32_t colour = take_colour(taken + 4 * (size_t)contact->a, taken + 4 * (size_t)contact->b);
            contact->lane = lanes[colour]++ * ORR_RANK + colour;
        } else {
            old = recall(contact, old, false);
            *others++ = (uint32_t)(contact - contacts);
        }
    }
    slab->others = (uint32_t)(others - (world->others.at + slab->first_contact));
    memcpy(slab->lanes, lanes, sizeof lanes);
    for (uint32_t colour = 0; colour < ORR_COLOURS && lanes[colour] > 0; colour++) slab->in_use |= 1u << colour;
}

static void colour_slabs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    for (uint32_t index = first; index < last; index++) colour_slab(world, index);
}

/// `before` is the last contact that was coloured here.
static void colour_other(orr_world *world, orr_contact *contact, const orr_contact *before) {
    const uint32_t kind = contact->lane / ORR_COLOURS - 1;
    if (kind == ORR_HULL && before->pair == contact->pair && before->lane != ORR_TWIN) {
        contact->lane = ORR_TWIN;
        return;
    }
    const int set = kind == ORR_HULL ? SET_OF_HULLS : SET_OF_OTHERS;
    uint32_t of_the_ground = 0;
    uint32_t *one = orr_is_dynamic(world, contact->a) ? &world->taken[contact->a].in[set] : &of_the_ground;
    uint32_t *other = orr_is_dynamic(world, contact->b) ? &world->taken[contact->b].in[set] : &of_the_ground;
    const uint32_t colour = take_colour(one, other);
    contact->lane += world->palettes[kind].lanes[colour]++ * ORR_RANK + colour;
    world->palettes[kind].in_use |= 1u << colour;
}

/// The slabs of a square pile are then at least a dozen rows thick. One body's contacts are never cut apart.
static void cut_slabs(orr_world *world) {
    const uint32_t count = world->contacts.count;
    const orr_contact *contacts = world->contacts.at;
    uint32_t slabs = 1;
    for (uint32_t more = 4; more <= ORR_SLABS_MAX && 512 * more * more <= count; more *= 2) slabs = more;
    world->slab_count = slabs;
    for (uint32_t i = 0; i < ORR_KINDS + slabs; i++) memset(&world->palettes[i], 0, offsetof(orr_palette, start));
    for (uint32_t index = 0, end = 0; index < slabs; index++) {
        orr_palette *slab = orr_slab_at(world, index);
        slab->first_contact = end;
        end = maxu(end, orr_part_start(count, index + 1, slabs));
        while (end < count && contacts[end].a == contacts[end - 1].a) end++;
        slab->end_contact = end;
    }
}

static bool colour_all(orr_world *world) {
    orr_indices *others = &world->others;
    others->count = 0;
    cut_slabs(world);
    if (world->contacts.count == 0) return true;
    if (!(ORR_FITS(world, *others, world->contacts.count) & ORR_FITS(world, world->live, world->live.count + 1)))
        return false;
    world->live.at[world->live.count] = (orr_contact){.pair = UINT64_MAX};
    orr_share_each(world, colour_slabs, NULL, world->slab_count);
    const orr_contact *before = &world->live.at[world->live.count];
    for (uint32_t index = 0; index < world->slab_count; index++) {
        const orr_palette *slab = orr_slab_at(world, index);
        for (uint32_t i = 0; i < slab->others; i++) {
            const uint32_t other = others->at[others->count++] = others->at[slab->first_contact + i];
            colour_other(world, &world->contacts.at[other], before);
            before = &world->contacts.at[other];
        }
    }
    return true;
}

bool orr_colour_contacts(orr_world *world) {
    if (!colour_all(world)) return false;
    if (world->neighbours.stale || !orr_is_crowded(world)) return true;
    FOR_MOVERS(slot) world->taken[slot].all = (orr_quad_mask){0};
    return orr_thin_crowds(world) && orr_test_neighbours(world) && colour_all(world);
}
