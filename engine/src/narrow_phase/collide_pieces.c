// The routine for the pairs of pieces that the kernel cannot take: those that are large, have many corners, are
// one-way, are not dynamic or are of a character.
#define ORR_WIDE_DOUBLE
#include "kernel/speculation.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/placed_pair.h"

/// A character may be up to its speed long before the tick ends.
static wide_mover mover_of(const orr_step *step, const orr_placed_pair *placed, int side, float duration) {
    const uint32_t slot = placed->slot[side];
    const orr_velocity *velocity = &step->velocity[slot];
    const orr_walker *walker = step->substep == 0 ? orr_walker_of(step, slot) : NULL;
    const orr_vec2 vel = walker ? vec_add(velocity->vel, walker->gain) : velocity->vel;
    const float own_radius = step->world->derived.solver_mass[slot].radius;
    return (wide_mover){placed->centre_of_mass[side],
                        placed->convex[side].centre,
                        slot == 0 ? (double)ORR_NEVER : (double)(placed->piece[side]->outer_radius + own_radius),
                        pos_scale(pos_of(vel), (double)duration),
                        own_radius > 0.0f ? 0.0 : (double)(velocity->spin * duration),
                        pos_of(step->world->derived.prediction[slot].move)};
}

/// Only the circle of a dynamic body rolls.
static double rolling_radius_of(const orr_placed_pair *placed) {
    double radius = INFINITY;
    for (int side = 0; side < 2; side++) {
        if (placed->convex[side].count == 1 && orr_is_dynamic(placed->instant.world, placed->slot[side]))
            radius = mind(radius, placed->convex[side].radius);
    }
    return isinf(radius) ? 0.0 : radius;
}

/// Returns whether a piece is about level with a non-dynamic one that it has yet to come over.
static bool may_skim(const orr_placed_pair *placed, const orr_manifold *manifold, orr_pos move) {
    const orr_world *world = placed->instant.world;
    return !manifold->overlaps && !(orr_is_dynamic(world, placed->slot[0]) && orr_is_dynamic(world, placed->slot[1])) &&
           manifold->clearance + mind(pos_dot(move, manifold->normal), 0.0) <= (double)ORR_SPECULATIVE_MARGIN;
}

/// Finds the manifold of a piece that is in front of a flat edge of the other, and not deep in it.
static bool meets_flat_edge(const orr_placed_pair *placed, orr_pos move, orr_manifold *manifold) {
    const int side = placed->piece[1]->flat_edges != 0;
    const uint32_t *flags = placed->instant.world->state.flags;
    if ((flags[placed->slot[0]] | flags[placed->slot[1]]) & BODY_ONE_WAY_OR_CONVEYOR || placed->slot[0] == 0)
        return false;
    const orr_convex *convex = placed->convex;
    for (unsigned edges = placed->piece[side]->flat_edges; edges != 0; edges &= edges - 1) {
        const orr_corner *edge = &convex[side].corners[__builtin_ctz(edges)];
        const double surface = pos_dot(edge->at, edge->normal) + convex[side].radius;
        if (pos_dot(convex[!side].centre, edge->normal) <= surface ||
            orr_lowest_along(&convex[!side], edge->normal) - surface < -(double)ORR_CORE_MAX)
            continue;
        *manifold =
            orr_manifold_along(convex, convex + 1, move, pos_scale(edge->normal, side == 0 ? 1.0 : -1.0), side == 1);
        manifold->overlaps |= manifold->half_width > 0.0 && manifold->half_width < (double)ORR_SLOP;
        if (!manifold->overlaps) return true;
        // The edge may be buried. That does no harm to a piece that is over it now, but would trip one that is not.
        const orr_pos along = pos_perp(edge->normal);
        const double start = pos_dot(edge->at, along);
        const double end =
            pos_dot(convex[side].corners[((unsigned)__builtin_ctz(edges) + 1) % convex[side].count].at, along);
        return orr_lowest_along(&convex[!side], along) < end &&
               -orr_lowest_along(&convex[!side], pos_scale(along, -1.0)) > start;
    }
    return false;
}

static orr_quad quad_of(wide_record record) {
    return (orr_quad){(float)record.x, (float)record.y, (float)record.z, (float)record.w};
}

// A piece that may slide onto the next tile in this tick gets an idle contact with it, for exact_pairs.c to measure.
void orr_collide_pieces(const orr_step *step, orr_piece_pair *pair, float duration, orr_neighbour_memo *memo) {
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, 0.0f), pair->a, pair->b, pair->feature, &placed);
    placed.memo = memo;
    const wide_mover a = mover_of(step, &placed, 0, duration);
    const wide_mover b = mover_of(step, &placed, 1, duration);
    const orr_pos move = relative_move(&a, &b);
    const double rolling_radius = rolling_radius_of(&placed);
    orr_manifold manifold;
    const bool is_flat = meets_flat_edge(&placed, move, &manifold);
    if (!is_flat) manifold = orr_manifold_of(&placed, move);
    wide_piece_pair found = speculate(&manifold, &a, &b, move, rolling_radius);
    bool skims = may_skim(&placed, &manifold, move);
    if (!is_flat && (found.ends.x < (double)ORR_NEVER || skims)) {
        const bool is_real = orr_mend_seams(&placed, move, &manifold) && !orr_lets_through(&placed, &manifold);
        skims = may_skim(&placed, &manifold, move);
        manifold.overlaps &= is_real;
        found = speculate(&manifold, &a, &b, move, rolling_radius);
    }
    const uint32_t either = step->world->state.flags[pair->a] | step->world->state.flags[pair->b];
    if ((either & BODY_CHARACTER) && orr_adapt_to_character(&placed, &manifold)) {
        skims = false;
        found = speculate(&manifold, &a, &b, move, rolling_radius);
    }
    const double slide =
        fabs(pos_cross(manifold.normal, move)) + fabs(a.turn - b.turn) * mind(a.piece_radius, b.piece_radius);
    const bool stays_crowded = either & BODY_IN_LARGE_ASSEMBLY;
    if (skims && !stays_crowded && slide > (double)ORR_SLOP) found.ends.x = found.ends.y = (double)ORR_IDLE_SEPARATION;
    pair->axis = quad_of(found.axis);
    pair->arms = quad_of(found.arms);
    pair->ends = quad_of(found.ends);
}
