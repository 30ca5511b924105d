// Gives each contact what it had in the last tick, and a colour: no two contacts of a colour share a dynamic body.
//
// A long list is cut into slabs, each with colours of its own. Bodies with near slots tend to be near each other, so
// most of a slab's contacts reach only into the next. Every other slab can then be solved at once, each by a thread
// whose cache holds its bodies. Round contacts that reach farther, and those of other kinds, are in no slab.
#include "step/step.h"

enum { MASK_OF_SHAPES = 3, MASK_OF_UNPARTITIONED = 2 }; ///< In orr_taken. Even and odd slabs have the first two.

/// Takes the lowest colour that is free in both sets.
static uint32_t take_colour(uint32_t *one, uint32_t *other) {
    const uint32_t free = ~(*one | *other) | 1u << ORR_OVERFLOW_COLOUR;
    *one |= free & -free;
    *other |= free & -free;
    return (uint32_t)__builtin_ctz(free);
}

/// Both lists are in the same order, and the old one ends with a pair that no contact reaches.
/// @return Where to look for the next.
static inline const orr_contact *match_impulses(orr_contact *contact, const orr_contact *old, bool circles) {
    static const orr_quad_mask kept[] = {{0, 0, 0, 0}, {-1, -1, -1, -1}};
    static const orr_quad blank[] = {{0.0f, 0.0f, 0.0f, ORR_NOT_TOUCHING}, {0.0f, 0.0f, 0.0f, 0.0f}};
    while (circles ? old->pair < contact->pair : orr_contact_before(old, contact)) old++;
    const size_t known =
        (old->pair == contact->pair) & (circles || old->feature == contact->feature); // No branch could foresee it.
    contact->impulses = (orr_quad)(((orr_quad_mask)old->impulses & kept[known]) | (orr_quad_mask)blank[known]);
    return old + known;
}

/// The first slot that a slab's contacts may not reach.
static uint32_t limit_of(const orr_world *world, uint32_t partition) {
    const uint32_t beyond =
        partition + 1 < world->partition_count ? orr_partition_at(world, partition + 1)->end_contact : UINT32_MAX;
    return beyond < world->contacts.count ? world->contacts.at[beyond].a : UINT32_MAX;
}

static void colour_partition(orr_world *world, uint32_t index) {
    orr_colour_set *partition = orr_partition_at(world, index);
    orr_contact *contacts = world->contacts.at;
    const orr_contact *old = index > 0 && partition->first_contact < partition->end_contact
                                 ? orr_search_contacts(&world->cached_contacts, &contacts[partition->first_contact])
                                 : world->cached_contacts.at;

    const uint32_t limit = limit_of(world, index);
    uint32_t *colour_masks = &world->colour_masks->in[index % 2];
    uint32_t *unpartitioned = world->unpartitioned.at + partition->first_contact;
    uint32_t lanes[ORR_COLOURS] = {0};
    for (orr_contact *contact = contacts + partition->first_contact, *end = contacts + partition->end_contact;
         contact < end; contact++) {
        if (contact->lane == orr_colouring_for(ORR_CIRCLE_CIRCLE) && contact->b < limit) {
            old = match_impulses(contact, old, true);
            const uint32_t colour =
                take_colour(colour_masks + 4 * (size_t)contact->a, colour_masks + 4 * (size_t)contact->b);
            contact->lane = lanes[colour]++ * ORR_RANK + colour;
        } else {
            old = match_impulses(contact, old, false);
            *unpartitioned++ = (uint32_t)(contact - contacts);
        }
    }
    partition->unpartitioned = (uint32_t)(unpartitioned - (world->unpartitioned.at + partition->first_contact));
    memcpy(partition->lanes, lanes, sizeof lanes);
    for (uint32_t colour = 0; colour < ORR_COLOURS && lanes[colour] > 0; colour++) partition->in_use |= 1u << colour;
}

static void colour_partitions(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    for (uint32_t index = first; index < last; index++) colour_partition(world, index);
}

/// `before` is the last contact that was coloured here.
static void colour_unpartitioned(orr_world *world, orr_contact *contact, const orr_contact *before) {
    const uint32_t kind = contact->lane / ORR_COLOURS - 1;
    if (kind == ORR_SHAPE_SHAPE && before->pair == contact->pair && before->lane != ORR_SECOND_POINT) {
        contact->lane = ORR_SECOND_POINT;
        return;
    }
    const int mask = kind == ORR_SHAPE_SHAPE ? MASK_OF_SHAPES : MASK_OF_UNPARTITIONED;
    uint32_t of_non_dynamic = 0;
    uint32_t *one = orr_is_dynamic(world, contact->a) ? &world->colour_masks[contact->a].in[mask] : &of_non_dynamic;
    uint32_t *other = orr_is_dynamic(world, contact->b) ? &world->colour_masks[contact->b].in[mask] : &of_non_dynamic;
    const uint32_t colour = take_colour(one, other);
    contact->lane += world->colour_sets[kind].lanes[colour]++ * ORR_RANK + colour;
    world->colour_sets[kind].in_use |= 1u << colour;
}

/// The slabs of a square pile are then at least a dozen rows thick. One body's contacts are never cut apart.
static void cut_partitions(orr_world *world) {
    const uint32_t count = world->contacts.count;
    const orr_contact *contacts = world->contacts.at;
    uint32_t partitions = 1;
    for (uint32_t more = 4; more <= ORR_PARTITIONS_MAX && 512 * more * more <= count; more *= 2) partitions = more;
    world->partition_count = partitions;
    for (uint32_t i = 0; i < ORR_CONTACT_KINDS + partitions; i++)
        memset(&world->colour_sets[i], 0, offsetof(orr_colour_set, start));
    for (uint32_t index = 0, end = 0; index < partitions; index++) {
        orr_colour_set *partition = orr_partition_at(world, index);
        partition->first_contact = end;
        end = maxu(end, orr_part_start(count, index + 1, partitions));
        while (end < count && contacts[end].a == contacts[end - 1].a) end++;
        partition->end_contact = end;
    }
}

static bool colour_all(orr_world *world) {
    orr_indices *unpartitioned = &world->unpartitioned;
    unpartitioned->count = 0;
    cut_partitions(world);
    if (world->contacts.count == 0) return true;
    if (!(ORR_FITS(world, *unpartitioned, world->contacts.count) &
          ORR_FITS(world, world->cached_contacts, world->cached_contacts.count + 1)))
        return false;
    world->cached_contacts.at[world->cached_contacts.count] = (orr_contact){.pair = UINT64_MAX};
    orr_parallel_for_each(world, colour_partitions, NULL, world->partition_count);
    const orr_contact *before = &world->cached_contacts.at[world->cached_contacts.count];
    for (uint32_t index = 0; index < world->partition_count; index++) {
        const orr_colour_set *partition = orr_partition_at(world, index);
        for (uint32_t i = 0; i < partition->unpartitioned; i++) {
            const uint32_t other = unpartitioned->at[unpartitioned->count++] =
                unpartitioned->at[partition->first_contact + i];
            colour_unpartitioned(world, &world->contacts.at[other], before);
            before = &world->contacts.at[other];
        }
    }
    return true;
}

bool orr_colour_contacts(orr_world *world) {
    if (!colour_all(world)) return false;
    if (world->pair_cache.stale || !orr_exceeds_contact_cap(world)) return true;
    FOR_AWAKE(slot) world->colour_masks[slot].all = (orr_quad_mask){0};
    return orr_cap_contacts(world) && orr_collide_pairs(world) && colour_all(world);
}
