/// Finds, after each substep's move, the few pairs of pieces that CCD must sweep. The normal that the narrow phase
/// found bounds their separation for the whole tick, so most pairs are cleared without a look at their shapes.
#ifndef ORRERY_KERNEL_WATCH_PIECES_H
#define ORRERY_KERNEL_WATCH_PIECES_H

#include "kernel/ccd_limits.h"
#include "kernel/collide_circles.h"
#include "kernel/integrate_bodies.h"
#include "kernel/lanes.h"

static bool any_body_moves(const orr_solver *shared, uint32_t body_packs, float farther_than) {
    const orr_solver solver = *shared;
    const uint32_t first = 0;
    const uint32_t last = body_packs;
    FOR_BODY_PACKS(body_pack) {
        const wide_record v = wide_gather(solver.velocity, body_pack->body + lane);
        const wide radius = wide_gather(solver.extent, body_pack->body + lane).z;
        const wide speed = wide_abs(v.x) + wide_abs(v.y) + wide_abs(v.z) * radius;
        if (wide_bits(speed * solver.h > farther_than) != 0) return true;
    }
    return false;
}

static uint32_t find_quick_pairs(const orr_solver *shared, const uint64_t *pairs, const orr_circle_tests *tests,
                                 uint32_t first, uint32_t last, uint32_t *found) {
    const orr_solver solver = *shared;
    uint32_t *next = found;
    for (uint32_t group = first; group < last; group++) {
        if (!tests[group].general) continue;
        const pair_refs refs = refs_of(pairs + 8 * (size_t)group);
        unsigned quick = 0;
        FOR_LANES {
            const wide_pair v = {wide_gather(solver.velocity, refs.a + lane),
                                 wide_gather(solver.velocity, refs.b + lane)};
            const wide_pair extent = {wide_gather(solver.extent, refs.a + lane),
                                      wide_gather(solver.extent, refs.b + lane)};
            const wide slowest = 0.99f * slowest_impact(extent.a, extent.b, v.a.z, v.b.z, solver.inv_h);
            const wide_vec vel = {v.b.x - v.a.x, v.b.y - v.a.y};
            quick |= wide_bits((wide_dot(vel, vel) > slowest * wide_abs(slowest)) &
                               (wide_max(extent.a.y, extent.b.y) < ORR_NEVER));
        }
        *next = group;
        next += quick != 0;
    }
    return (uint32_t)(next - found);
}

ORR_INLINE wide_mask may_hit(const orr_solver *solver, const uint32_t *index, orr_watch watch) {
    const orr_piece_pair *piece_pairs = solver->piece_pairs;
    const wide_record head = wide_gather(piece_pairs, index);
    uint32_t a[WIDTH];
    uint32_t b[WIDTH];
    wide_store_refs(a, head.y);
    wide_store_refs(b, head.x);
    const wide_pair v = {wide_gather(solver->velocity, a), wide_gather(solver->velocity, b)};
    const wide_pair extent = {wide_gather(solver->extent, a), wide_gather(solver->extent, b)};

    const wide radius_a = watch == ORR_WATCH_CROWD ? extent.a.z : extent.a.x;
    const wide radius_b = watch == ORR_WATCH_CROWD ? extent.b.z : extent.b.x;
    const wide_record axis = wide_gather(&piece_pairs->axis, index);
    const wide_record arms = wide_gather(&piece_pairs->arms, index);
    const wide_record delta = difference((wide_pair){wide_load(solver->delta, a), wide_load(solver->delta, b)});

    // A turn brings no point of either piece nearer than the angle times this.
    const wide reach_a = wide_min(radius_a, wide_abs(arms.x) + axis.w + wide_abs(v.a.w) * extent.a.x);
    const wide reach_b = wide_min(radius_b, wide_abs(arms.y) + axis.w + wide_abs(v.b.w) * extent.b.x);
    const wide_vec normal = {axis.x, axis.y};
    const wide_vec vel = {v.b.x - v.a.x, v.b.y - v.a.y};
    const wide swing = wide_abs(v.a.z) * reach_a + wide_abs(v.b.z) * reach_b;
    const wide move = (wide_sqrt(wide_dot(vel, vel)) + swing) * solver->h;
    const wide nearest = axis.z + wide_dot((wide_vec){delta.x, delta.y}, normal) -
                         wide_positive(wide_dot(vel, normal) * solver->h) -
                         (wide_abs(v.a.w) * reach_a + wide_abs(v.b.w) * reach_b);
    if (watch == ORR_WATCH_EXACT) { // Pieces that only slide along the normal that parts them have no impact.
        const wide closing = wide_select(nearest < -ORR_SLOP, move, (swing - wide_dot(vel, normal)) * solver->h);
        return (nearest < ORR_SLOP) & (closing > minf(0.5f * solver->bounce_threshold * solver->h, ORR_FIRM_MOVE));
    }

    const wide_mask supported = wide_max(extent.a.y, extent.b.y) >= ORR_NEVER;
    const wide_ccd_limits limits = ccd_limits(wide_min(extent.a.y, extent.b.y), supported);
    const wide_mask goes_deep = (nearest < -limits.depth) & (move > limits.move);
    return watch == ORR_WATCH_CROWD ? goes_deep & wide_not(supported) : goes_deep | (nearest < -limits.crushing_depth);
}

static uint32_t watch_pieces(const orr_solver *shared, const uint32_t *listed, uint32_t first, uint32_t count,
                             orr_watch watch, uint32_t *found) {
    const orr_solver solver = *shared;
    uint32_t *next = found;
    for (uint32_t done = 0; done < count; done += WIDTH) {
        uint32_t index[WIDTH];
        for (uint32_t i = 0; i < WIDTH; i++) index[i] = first + minu(done + i, count - 1);
        for (uint32_t i = 0; listed && i < WIDTH; i++) index[i] = listed[index[i]];
        for (uint32_t i = 0; i < WIDTH; i++) index[i] *= (uint32_t)sizeof(orr_piece_pair);
        for (unsigned bits = wide_bits(may_hit(&solver, index, watch)); bits != 0;) {
            const uint32_t i = take_bit(&bits);
            if (done + i < count) *next++ = index[i] / (uint32_t)sizeof(orr_piece_pair);
        }
    }
    return (uint32_t)(next - found);
}

#endif
