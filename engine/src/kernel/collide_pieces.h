/// The narrow phase for small convex pieces of dynamic bodies: a table of routines by the pieces' numbers of corners.
#ifndef ORRERY_KERNEL_COLLIDE_PIECES_H
#define ORRERY_KERNEL_COLLIDE_PIECES_H

#include "core/wide_records.h"
#include "kernel/kernel.h"
#include "kernel/speculation.h"

/// Loads one piece of each pair, with its centre of mass at `centre_of_mass`.
ORR_INLINE wide_convex load_piece(const orr_solver *solver, const orr_piece_batch *batch, int side, unsigned lane,
                                  uint32_t count, wide_vec rot, wide_corner *corners, wide_mover *mover) {
    const uint32_t *body = batch->body[side] + lane;
    const orr_quad *const *hull = batch->hull[side] + lane;
    const wide_record head = wide_transpose(wide_load_each(hull, 0));
    const wide_record velocity = wide_gather(solver->velocity, body);
    const wide_record prediction = wide_gather(solver->prediction, body);
    const wide_vec at = mover->centre_of_mass;
    const wide_vec centre = wide_rotate((wide_vec){head.x, head.y}, rot);
    mover->piece_centre = (wide_vec){at.x + centre.x, at.y + centre.y};
    mover->piece_radius = head.w;
    mover->move = (wide_vec){velocity.x * solver->dt, velocity.y * solver->dt};
    mover->turn = velocity.z * solver->dt;
    mover->expected = (wide_vec){prediction.x, prediction.y};
    if (count == 1) {
        const wide own_radius = wide_gather(solver->solver_mass, body).z; // It is 0 unless the body is a circle.
        mover->piece_radius += own_radius;
        mover->turn = wide_keep(own_radius == 0.0f, mover->turn);
        corners[0] = (wide_corner){mover->piece_centre, rot};
        return (wide_convex){corners, 1, head.z + own_radius};
    }
    const wide_convex convex = {corners, count, head.z};
    FOR_CORNERS(i, convex, 0) {
        const wide_record corner = wide_transpose(wide_load_each(hull, 1 + i));
        const wide_vec turned = wide_rotate((wide_vec){corner.x, corner.y}, rot);
        corners[i] =
            (wide_corner){{at.x + turned.x, at.y + turned.y}, wide_rotate((wide_vec){corner.z, corner.w}, rot)};
    }
    return convex;
}

/// Gives a pair's result for its bodies in the other order, in the lanes of `swapped`.
ORR_INLINE wide_piece_pair in_body_order(wide_piece_pair found, wide_mask swapped) {
    if (wide_bits(swapped) == 0) return found;
    const wide_record arms = found.arms;
    const wide_record ends = found.ends;
    const wide_mask trades_ends = swapped & (ends.x < ORR_NEVER);
    return (wide_piece_pair){
        {wide_select(swapped, -found.axis.x, found.axis.x), wide_select(swapped, -found.axis.y, found.axis.y),
         found.axis.z, found.axis.w},
        {wide_select(swapped, -arms.y, arms.x), wide_select(swapped, -arms.x, arms.y),
         wide_select(swapped, arms.w, arms.z), wide_select(swapped, arms.z, arms.w)},
        {wide_select(trades_ends, ends.y, ends.x), wide_select(trades_ends, ends.x, ends.y), ends.z, ends.w}};
}

ORR_INLINE void collide_piece_lanes(const orr_solver *solver, const orr_piece_batch *batch, unsigned lane,
                                    uint32_t first_count, uint32_t second_count) {
    const wide_record first_pose = wide_gather(solver->pose, batch->body[0] + lane);
    const wide_record second_pose = wide_gather(solver->pose, batch->body[1] + lane);
    const wide_vec offset = wide_offsets(solver->pos, batch->body[0] + lane, batch->body[1] + lane);
    wide_mover movers[2] = {
        {.centre_of_mass = {wide_of(0.0f), wide_of(0.0f)}},
        {.centre_of_mass = {offset.x + (second_pose.z - first_pose.z), offset.y + (second_pose.w - first_pose.w)}}};
    wide_corner corners[2][ORR_HULL_CORNERS_MAX];
    const wide_convex first =
        load_piece(solver, batch, 0, lane, first_count, (wide_vec){first_pose.x, first_pose.y}, corners[0], &movers[0]);
    const wide_convex second = load_piece(solver, batch, 1, lane, second_count,
                                          (wide_vec){second_pose.x, second_pose.y}, corners[1], &movers[1]);

    const wide_vec move = relative_move(&movers[0], &movers[1]);
    const wide_manifold manifold = collide_convex(first, second, move, ORR_EDGE_PREFERENCE);
    const wide rolling_radius = second_count > 1  ? wide_of(0.0f)
                                : first_count > 1 ? second.radius
                                                  : wide_min(first.radius, second.radius);
    const wide_piece_pair found = in_body_order(speculate(&manifold, &movers[0], &movers[1], move, rolling_radius),
                                                *(const wide *)&batch->swapped[lane] > 0.0f);
    wide_scatter(&solver->piece_pairs->axis, batch->piece_pair + lane, found.axis);
    wide_scatter(&solver->piece_pairs->arms, batch->piece_pair + lane, found.arms);
    wide_scatter(&solver->piece_pairs->ends, batch->piece_pair + lane, found.ends);
}

// The compiler unrolls a routine for each common pair. One more serves all the rest.
#define PIECE_ROUTINE(name, first, second)                                                                             \
    static void name(const orr_solver *solver, const orr_piece_batch *batch) {                                         \
        for (unsigned lane = 0; lane < batch->count; lane += WIDTH)                                                    \
            collide_piece_lanes(solver, batch, lane, first, second);                                                   \
    }
PIECE_ROUTINE(collide_circles, 1, 1)
PIECE_ROUTINE(collide_capsule_and_circle, 2, 1)
PIECE_ROUTINE(collide_capsules, 2, 2)
PIECE_ROUTINE(collide_triangles, 3, 3)
PIECE_ROUTINE(collide_quad_and_circle, 4, 1)
PIECE_ROUTINE(collide_quad_and_capsule, 4, 2)
PIECE_ROUTINE(collide_quads, 4, 4)
PIECE_ROUTINE(collide_pentagons, 5, 5)
PIECE_ROUTINE(collide_polygons, batch->corners[0], batch->corners[1])

static void collide_pieces(const orr_solver *solver, const orr_piece_batch *batch) {
    typedef void routine(const orr_solver *solver, const orr_piece_batch *batch);
    static routine *const routines[ORR_HULL_CORNERS_MAX + 1][ORR_HULL_CORNERS_MAX + 1] = {
        [1] = {[1] = collide_circles},
        [2] = {[1] = collide_capsule_and_circle, [2] = collide_capsules},
        [3] = {[3] = collide_triangles},
        [4] = {[1] = collide_quad_and_circle, [2] = collide_quad_and_capsule, [4] = collide_quads},
        [5] = {[5] = collide_pentagons},
    };
    routine *const special = routines[batch->corners[0]][batch->corners[1]];
    (special ? special : collide_polygons)(solver, batch);
}

#endif
