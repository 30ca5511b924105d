// Finds the groups of bodies that shape-shape contacts join. A small group can afford exact impacts and the direct
// solver. A crowd cannot, since each impact in it would set off many more.
#include "core/union_find.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"

enum { DENSE_BODIES = 16 }; ///< A group of more is small only if it is about as thin as a chain.

/// The exact methods would only fight over bodies that are inside each other, so their group counts as this large.
#define TANGLED_TALLY ((uint64_t)1 << 62)

/// A group's tally is its bodies in the high half, and the pairs of them that have a contact in the low half.
static void tally_groups(const orr_step *step, uint32_t *root, uint64_t *tally) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) {
        root[slot] = slot;
        tally[slot] = (uint64_t)(world->state.flags[slot] & BODY_IN_LARGE_ASSEMBLY ? ORR_GROUP_BODIES_MAX + 1 : 1)
                      << 32;
    }
    const uint32_t *flags = world->state.flags;
    uint64_t last = 0;
    for (const orr_contact *contact = step->contacts.at, *end = contact + step->contacts.count; contact < end;
         contact++) {
        const uint32_t either = flags[contact->a] | flags[contact->b];
        if ((either & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR)) != BODY_NON_CIRCULAR) continue;
        tally[contact->a] += contact->pair != last;
        last = contact->pair;
        // Most often b is in no group yet, or in that of a. Neither case then needs a branch of its own.
        const uint32_t of_a = root[root[contact->a]];
        const uint32_t of_b = root[root[contact->b]];
        if ((of_b == of_a) | (of_b == contact->b)) {
            root[contact->b] = of_a;
        } else {
            orr_unite(root, of_a, of_b);
        }
    }
    FOR_AWAKE(slot) { // A root is the lowest slot of its group, so each parent has been seen.
        root[slot] = root[root[slot]];
        if (root[slot] != slot) tally[root[slot]] += tally[slot] & ~TANGLED_TALLY;
        tally[root[slot]] |= step->crowded[slot] ? TANGLED_TALLY : 0;
    }
}

static bool is_small(uint64_t tally) {
    const uint32_t bodies = (uint32_t)(tally >> 32);
    return bodies <= DENSE_BODIES || (bodies <= ORR_GROUP_BODIES_MAX && 2 * (uint32_t)tally <= 3 * bodies);
}

/// The circles of a crowd meet each other as its shapes do.
static bool convert_circle_contacts(orr_step *step) {
    const orr_hull circle = {orr_point_geometry.hulls, 1};
    orr_batches batches;
    orr_empty_batches(&batches);
    for (uint32_t i = 0; i < step->contacts.count; i++) {
        orr_contact *contact = &step->contacts.at[i];
        if (contact->colouring != orr_colouring_for(ORR_CIRCLE_CIRCLE) ||
            orr_is_circle_pair(step, contact->a, contact->b))
            continue;
        contact->colouring = orr_colouring_for(ORR_SHAPE_SHAPE);
        step->piece_pair_of.at[i] = step->piece_pairs.count;
        orr_queue_pieces(step, &batches, contact->pair, 0, circle, circle);
    }
    orr_flush_batches(step, &batches);
    const uint32_t count = step->piece_pairs.count;
    step->piece_pairs.count = minu(count, step->piece_pairs.capacity);
    if (!ORR_FITS(step->memory, step->piece_pairs, count + 1)) return false;
    for (uint32_t i = step->ordered_pairs; i < count; i++) { // Each has its contact, however far apart it is.
        orr_piece_pair *pair = &step->piece_pairs.at[i];
        pair->separation[0] = pair->separation[1];
    }
    return true;
}

void orr_clear_crowds(orr_step *step) {
    const orr_world *world = step->world;
    if (step->has_crowds) FOR_AWAKE(slot) step->crowded[slot] = 0;
    step->has_crowds = false;
}

orr_pass_result orr_find_groups(orr_step *step) {
    const orr_world *world = step->world;
    step->ordered_pairs = step->piece_pairs.count;
    step->has_small_groups = false;

    if (!world->awake_set.has_shapes || step->contacts.count == 0) return ORR_PASS_OK;

    uint64_t *tally = step->scratch->longs;
    tally_groups(step, step->group, tally);

    uint32_t circles = 0;
    FOR_AWAKE(slot) {
        const uint64_t own = tally[step->group[slot]];
        const bool crowded = own >> 32 > ORR_FEW_BODIES;
        step->crowded[slot] |= crowded ? ORR_CROWDED : 0;
        step->has_crowds |= crowded;
        circles |= crowded ? ~world->state.flags[slot] & (BODY_NON_CIRCULAR) : 0;
        step->has_small_groups |= is_small(own);
        if (!is_small(own)) step->group[slot] = 0;
    }
    return orr_result_if_fits(circles == 0 || convert_circle_contacts(step));
}
