/// Predicts and integrates the awake bodies, eight at a time.
#ifndef ORRERY_KERNEL_INTEGRATE_BODIES_H
#define ORRERY_KERNEL_INTEGRATE_BODIES_H

#include "core/wide_records.h"
#include "kernel/kernel.h"

#define FOR_BODY_PACKS(body_pack)                                                                                      \
    for (const orr_body_pack *body_pack = solver.body_packs + first; body_pack < solver.body_packs + last;             \
         body_pack++)                                                                                                  \
    FOR_LANES

ORR_INLINE uint32_t *list_lanes(uint32_t *slots, const uint32_t *body, wide_mask chosen) {
    for (unsigned bits = wide_bits(chosen); bits != 0;) {
        const uint32_t ref = body[take_bit(&bits)];
        if (ref != 0) *slots++ = orr_slot_in(ref);
    }
    return slots;
}

/// Returns the move that each body is expected to make, cut to `farthest`. A faster body has no use for contacts: CCD
/// sweeps it.
ORR_INLINE wide_vec expected_move(const orr_solver *solver, const uint32_t *body, wide_rows motion, wide farthest) {
    const wide_rows dt = rows_of(solver->dt, solver->dt, 0.0f, 0.0f);
    const wide_record whole =
        wide_transpose(rows_mul(rows_add(motion, rows_mul(wide_load(solver->acceleration, body), dt)), dt));
    const wide_vec move = {whole.x, whole.y};
    const wide square = wide_dot(move, move);
    const wide_mask too_far = square > farthest * farthest;
    if (wide_bits(too_far) == 0) return move;
    return wide_scale(move, wide_select(too_far, farthest / wide_sqrt(square), wide_of(1.0f)));
}

/// Returns the AABB that a circle passes through, grown by more than rounding to floats can have taken from it.
ORR_INLINE wide_record swept_aabb(wide_vec at, wide radius, wide_vec move) {
    const wide_vec half = {wide_abs(at.x) * 4e-7f + radius * 1.000001f, wide_abs(at.y) * 4e-7f + radius * 1.000001f};
    return (wide_record){(at.x - half.x) - wide_positive(-move.x), (at.y - half.y) - wide_positive(-move.y),
                         (-at.x - half.x) - wide_positive(move.x), (-at.y - half.y) - wide_positive(move.y)};
}

static uint32_t predict(const orr_solver *shared, uint32_t first, uint32_t last, uint32_t *slots) {
    static const uint32_t origin[8];
    const orr_solver solver = *shared;
    uint32_t *next = slots;
    FOR_BODY_PACKS(body_pack) {
        uint32_t body[WIDTH];
        memcpy(body, body_pack->body + lane, sizeof body);
        const wide_rows zero = rows_of(0.0f, 0.0f, 0.0f, 0.0f);
        const wide_rows motion = wide_load(solver.motion, body);
        wide_store(solver.velocity, body, rows_mul(motion, rows_of(1.0f, 1.0f, 1.0f, 0.0f)));
        wide_store(solver.delta, body, zero);
        wide_store(solver.colour_masks, body, zero);

        const wide farthest = *(const wide *)&body_pack->farthest[lane];
        const wide_vec move = expected_move(&solver, body, motion, farthest);
        wide_record prediction = wide_gather(solver.prediction, body);
        prediction.x = move.x;
        prediction.y = move.y;
        wide_scatter(solver.prediction, body, prediction);
        wide_vec at = wide_offsets(solver.pos, origin, body);
        if (solver.off_centre) {
            const wide_record pose = wide_gather(solver.pose, body);
            at = (wide_vec){at.x + pose.z, at.y + pose.w};
        }
        const wide_record aabb = swept_aabb(at, prediction.z, move);
        wide_scatter(solver.aabb, body, aabb);
        const wide_record fat_aabb = wide_gather(solver.fat_aabb, body);
        const wide_mask escapes =
            (aabb.x < fat_aabb.x) | (aabb.y < fat_aabb.y) | (aabb.z < fat_aabb.z) | (aabb.w < fat_aabb.w);
        next = list_lanes(next, body, escapes | (farthest < 0.0f));
    }
    return (uint32_t)(next - slots);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of every pass over body packs.
static uint32_t accelerate(const orr_solver *shared, uint32_t first, uint32_t last, uint32_t *slots) {
    (void)slots;
    const orr_solver solver = *shared;
    const wide_rows h = rows_of(solver.h, solver.h, solver.h, 0.0f);
    FOR_BODY_PACKS(body_pack) {
        uint32_t body[WIDTH];
        memcpy(body, body_pack->body + lane, sizeof body);
        const wide_rows before = wide_load(solver.velocity, body);
        const wide_rows delta = wide_load(solver.delta, body);
        const wide_rows gain = rows_mul(wide_load(solver.acceleration, body), h);
        wide_store(solver.delta, body, ROWS_MIX(delta, before, 0, 1, 0, 1));
        wide_store(solver.velocity, body, rows_add(before, gain));
    }
    return 0;
}

// A velocity or spin that has overflowed spreads to the move, and so the body is listed.
static uint32_t move(const orr_solver *shared, uint32_t first, uint32_t last, uint32_t *slots) {
    const orr_solver solver = *shared;
    const wide_rows turning = rows_of(0.0f, 0.0f, 0.0f, solver.h);
    const wide_rows moving = rows_of(solver.h, solver.h, 0.0f, 0.0f);
    uint32_t *next = slots;
    FOR_BODY_PACKS(body_pack) {
        uint32_t body[WIDTH];
        memcpy(body, body_pack->body + lane, sizeof body);
        wide_rows velocity = wide_load(solver.velocity, body);
        velocity = rows_add(velocity, rows_mul(ROWS_MIX(velocity, velocity, 2, 2, 2, 2), turning));
        const wide_rows delta = rows_add(wide_load(solver.delta, body), rows_mul(velocity, moving));
        const wide_record prediction = wide_gather(solver.prediction, body);
        wide_store(solver.velocity, body, velocity);
        wide_store(solver.delta, body, delta);
        const wide_record moved = wide_transpose(delta);
        const wide off =
            wide_abs(moved.x - prediction.x * solver.progress) + wide_abs(moved.y - prediction.y * solver.progress);
        next = list_lanes(next, body, wide_not(off <= prediction.w));
    }
    return (uint32_t)(next - slots);
}

#endif
