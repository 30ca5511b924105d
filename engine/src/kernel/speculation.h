/// Turns the manifold of two pieces into a speculative contact. Like geometry/collide_convex.h, this is compiled for
/// eight pairs of floats and for one pair of doubles.
#ifndef ORRERY_KERNEL_SPECULATION_H
#define ORRERY_KERNEL_SPECULATION_H

#include "geometry/collide_convex.h"

/// How a piece is expected to move in this tick. Its points are in the frame of the manifold.
typedef struct wide_mover {
    wide_vec centre_of_mass, piece_centre;
    wide piece_radius; ///< The radius of a circle about `piece_centre` that holds the piece.
    wide_vec move;     ///< The move of its body at its present velocity.
    wide turn;         ///< The angle that its body turns through at its present spin; 0 for a circle.
    wide_vec expected; ///< The move that is predicted for its body.
} wide_mover;

/// Returns the move of b relative to a, at the centre of the smaller piece.
ORR_INLINE wide_vec relative_move(const wide_mover *a, const wide_mover *b) {
    const wide_vec at = wide_select_vec(a->piece_radius < b->piece_radius, a->piece_centre, b->piece_centre);
    const wide_vec by_a = wide_step(a->move, wide_perp(wide_sub(at, a->centre_of_mass)), a->turn);
    return wide_sub(wide_step(b->move, wide_perp(wide_sub(at, b->centre_of_mass)), b->turn), by_a);
}

/// The three records of an orr_piece_pair that follow its head.
typedef struct wide_piece_pair {
    wide_record axis, arms, ends;
} wide_piece_pair;

/// A pair gets a contact if it may touch in this tick. That includes what each body is expected to move toward the
/// other, up to the size of the smaller piece, so that the contact is there even if one of them is stopped on the way.
ORR_INLINE wide_piece_pair speculate(const wide_manifold *manifold, const wide_mover *a, const wide_mover *b,
                                     wide_vec move, wide rolling_radius) {
    const wide_vec normal = manifold->normal;
    const wide_vec arm_a = wide_sub(manifold->on_a, a->centre_of_mass);
    const wide_vec arm_b = wide_sub(manifold->on_b, b->centre_of_mass);
    const wide lever_a = wide_cross(arm_a, normal);
    const wide lever_b = wide_cross(arm_b, normal);
    const wide size = wide_min(a->piece_radius, b->piece_radius);

    const wide chasing = wide_dot(a->expected, normal);
    const wide fleeing = wide_dot(b->expected, normal);
    const wide closing = wide_max(chasing - fleeing, wide_min(wide_positive(chasing) + wide_positive(-fleeing), size));
    const wide swing = wide_abs(a->turn) * (wide_abs(lever_a) + manifold->half_width) +
                       wide_abs(b->turn) * (wide_abs(lever_b) + manifold->half_width);
    const wide_mask may_touch = manifold->overlaps & (wide_min(manifold->separation[0], manifold->separation[1]) <=
                                                      ORR_SPECULATIVE_MARGIN + closing + swing);

    const wide spread =
        2.0f * size + wide_abs(wide_cross(normal, move)) + wide_keep(wide_not(manifold->overlaps), wide_of(ORR_NEVER));
    return (wide_piece_pair){{normal.x, normal.y, manifold->clearance, spread},
                             {lever_a, lever_b, wide_dot(arm_a, normal), -wide_dot(arm_b, normal)},
                             {wide_select(may_touch, manifold->separation[0], wide_of(ORR_NEVER)),
                              manifold->separation[1], manifold->half_width, rolling_radius}};
}

#endif
