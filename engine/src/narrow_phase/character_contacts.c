// Changes the contacts of a character that is on the ground. Whatever is too steep for it pushes back along the ground,
// so that no speed or strength takes it up there. The steps that characters/plan.c has found let it in.
#include "narrow_phase/placed_pair.h"

#define LIFTING 1e-3 ///< A normal with more than this cosine with that of the ground would lift the character off it.

static orr_tread tread_between(const orr_world *world, const orr_walker *walker, uint32_t a, uint32_t b,
                               uint32_t feature) {
    if (walker->tread_count == 0) return ORR_AS_USUAL;
    const orr_piece_indices pieces = orr_pieces_in(world, a, b, feature);
    return orr_tread_of(walker, walker->slot == a ? orr_piece_key(b, pieces.b) : orr_piece_key(a, pieces.a));
}

static void let_pass(orr_manifold *manifold) {
    manifold->overlaps = false;
    manifold->clearance = (double)ORR_IDLE_SEPARATION;
}

static void bear(orr_manifold *manifold, orr_pos normal, double gap) {
    *manifold = (orr_manifold){normal,           manifold->on_a,  manifold->on_a, .separation = {gap, gap},
                               .clearance = gap, .overlaps = true};
}

/// Turns the normal to a direction along which the gap is as much longer as the cosine between the two is less.
static void turn_to(orr_manifold *manifold, orr_pos normal) {
    const double cosine = pos_dot(manifold->normal, normal);
    manifold->normal = normal;
    manifold->half_width *= cosine;
    manifold->clearance /= cosine;
    for (int end = 0; end < 2; end++) manifold->separation[end] /= cosine;
}

static bool adapt_side(const orr_placed_pair *pair, int side, orr_manifold *manifold) {
    const orr_walker *walker = orr_walker_of(pair->instant.step, pair->slot[side]);
    if (!walker || !walker->on_ground) return false;
    const double sign = side == 1 ? 1.0 : -1.0;
    const orr_pos inward = pos_scale(manifold->normal, sign);
    const bool is_steep = pos_dot(inward, pos_of(walker->up)) < (double)walker->least_rise;
    const orr_tread tread = tread_between(pair->instant.world, walker, pair->slot[0], pair->slot[1], pair->feature);
    if (tread == ORR_BEARS) {
        bear(manifold, pos_scale(pos_of(walker->up), sign), (double)walker->gap);
        return true;
    }
    if (tread == ORR_PASSES || (tread == ORR_PASSES_RISER && is_steep)) {
        let_pass(manifold);
        return true;
    }
    const orr_pos along = pos_of(orr_right_of(walker->normal));
    const double facing = pos_dot(inward, along);
    const bool lifts = pos_dot(inward, pos_of(walker->normal)) > LIFTING && fabs(facing) > LIFTING;
    if (!manifold->overlaps || !lifts || !(is_steep || tread == ORR_BARS)) return false;
    turn_to(manifold, pos_scale(along, facing > 0.0 ? sign : -sign));
    return true;
}

bool orr_adapt_to_character(const orr_placed_pair *pair, orr_manifold *manifold) {
    return adapt_side(pair, 0, manifold) || adapt_side(pair, 1, manifold);
}

static bool walks_into(const orr_step *step, uint32_t slot, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_walker *walker = orr_walker_of(step, slot);
    return walker && orr_lets_in(tread_between(step->world, walker, a, b, feature));
}

bool orr_may_walk_into(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature) {
    return step->walkers.count > 0 && (walks_into(step, a, a, b, feature) || walks_into(step, b, a, b, feature));
}
