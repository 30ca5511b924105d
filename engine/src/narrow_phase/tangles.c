// Finds the dynamic bodies of many pieces that lie in each other. No impact would part them: their pieces cross all
// over, so each impact would be followed by another at once, and each search for it would sweep every piece of one body
// against many of the other. So the solver parts them, as it does two tangled pieces.
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/placed_pair.h"

static bool may_be_tangled(const orr_world *world, uint32_t slot) {
    return world->state.geometry[slot]->piece_count > ORR_FEW_PIECES && orr_is_dynamic(world, slot) &&
           !orr_is_asleep(world, slot);
}

// Until orr_find_tangles, the list holds the index of each candidate's first piece pair.
void orr_note_tangle_candidate(orr_step *step, uint32_t a, uint32_t b) {
    const orr_world *world = step->world;
    if (may_be_tangled(world, a) && may_be_tangled(world, b) &&
        ORR_FITS(step->memory, step->tangled_pairs, world->pair_cache->pairs.count))
        step->tangled_pairs.at[step->tangled_pairs.count++] = step->piece_pairs.count;
}

/// The pieces need have no contact, since seams hide those that are deep inside a body. Seams also turn a normal, and
/// so the depth is measured again without them.
static bool is_tangled(const orr_step *step, const orr_piece_pair *pair) {
    const float depth = orr_tangled_depth(step->world, pair->a, pair->b);
    if (!(pair->clearance < -depth)) return false;
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, 0.0f), pair->a, pair->b, pair->feature, &placed);
    const orr_manifold manifold = orr_manifold_of(&placed, (orr_pos){0});
    return manifold.clearance < -(double)depth && !orr_lets_through(&placed, &manifold);
}

void orr_find_tangles(orr_step *step) {
    orr_keys *listed = &step->tangled_pairs;
    uint32_t count = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        const orr_piece_pair *first = &step->piece_pairs.at[listed->at[i]];
        const orr_piece_pair *end = step->piece_pairs.at + step->piece_pairs.count;
        for (const orr_piece_pair *pair = first; pair < end && pair->pair == first->pair; pair++) {
            if (!is_tangled(step, pair)) continue;
            step->crowded[pair->a] = step->crowded[pair->b] = ORR_TANGLED;
            step->has_crowds = true;
            listed->at[count++] = pair->pair;
            break;
        }
    }
    listed->count = count;
}
