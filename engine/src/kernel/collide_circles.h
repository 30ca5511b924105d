/// The narrow phase for circles, and its first test of other bodies, by the circles that hold them.
#ifndef ORRERY_KERNEL_COLLIDE_CIRCLES_H
#define ORRERY_KERNEL_COLLIDE_CIRCLES_H

#include "core/wide_records.h"
#include "kernel/kernel.h"

/// The two bodies of each of eight pairs.
typedef struct pair_refs {
    uint32_t a[8], b[8];
} pair_refs;

ORR_INLINE pair_refs refs_of(const uint64_t *pairs) {

    pair_refs refs;
    FOR_LANES {
        const wide_vec slots = wide_halves(pairs + lane);
        wide_store_refs(refs.a + lane, slots.y);
        wide_store_refs(refs.b + lane, slots.x);
    }
    return refs;
}

typedef struct circle_test {
    wide_mask near; ///< The pairs that may touch in this tick.
    wide_mask deep; ///< The pairs that overlap so deeply that only adding them there can have done it.
    wide distance;
} circle_test;

/// Two circles may touch if their separation is within their margins, plus what each is expected to move toward the
/// other: that holds even if one of them is stopped. Their AABBs must overlap too, so that the broad phase is sure to
/// offer them.
ORR_INLINE circle_test test_circles(const orr_solver *solver, const uint32_t *a, const uint32_t *b) {
    wide_vec offset = wide_offsets(solver->pos, a, b);
    if (solver->off_centre) {
        const wide_record centres = wide_transpose(rows_sub(wide_load(solver->pose, b), wide_load(solver->pose, a)));
        offset = (wide_vec){offset.x + centres.z, offset.y + centres.w};
    }
    const wide_record from = wide_gather(solver->prediction, a);
    const wide_record to = wide_gather(solver->prediction, b);
    const wide square = wide_dot(offset, offset);
    const wide distance = wide_sqrt(square);
    const wide excess = (distance - (from.z + to.z)) * distance;
    const wide closing = wide_positive(wide_dot(offset, (wide_vec){from.x, from.y})) +
                         wide_positive(-wide_dot(offset, (wide_vec){to.x, to.y}));
    circle_test found = {excess <= 0.0f, square < 0.8f * from.z * to.z, distance};
    const wide_mask approaching = (excess <= closing) & wide_not(found.near);
    if (wide_bits(approaching) != 0) {
        const wide_record one = wide_gather(solver->aabb, a);
        const wide_record other = wide_gather(solver->aabb, b);
        found.near |=
            approaching & (one.x <= -other.z) & (one.y <= -other.w) & (other.x <= -one.z) & (other.y <= -one.w);
    }
    return found;
}

#endif
