/// The contact manifold of two sharp boxes: what geometry/manifold.c finds for any two convex pieces, in closed form.
/// Edges are numbered as in a geometry: 0 below, then counter-clockwise.
#ifndef ORRERY_KERNEL_COLLIDE_BOXES_H
#define ORRERY_KERNEL_COLLIDE_BOXES_H

#include "kernel/collide_circles.h"

typedef struct obb {
    wide_vec axis; ///< The direction of the box's own x axis.
    wide half_x, half_y;
} obb;

typedef struct obb_edge {
    wide_vec outward;
    wide depth, half_length, number;
} obb_edge;

ORR_INLINE obb obb_at(const orr_solver *solver, const uint32_t *index) {
    const wide_record record = wide_gather(solver->obb, index);
    return (obb){{record.x, record.y}, record.z, record.w};
}

ORR_INLINE obb select_obb(wide_mask mask, obb yes, obb no) {
    return (obb){wide_select_vec(mask, yes.axis, no.axis), wide_select(mask, yes.half_x, no.half_x),
                 wide_select(mask, yes.half_y, no.half_y)};
}

/// Returns the edge across the box's x or y axis that faces `toward`, which is in the box's frame.
ORR_INLINE obb_edge edge_of(obb box, wide_mask across_x, wide_vec toward) {
    const wide sign = wide_select(wide_select(across_x, toward.x, toward.y) < 0.0f, wide_of(-1.0f), wide_of(1.0f));
    return (obb_edge){wide_scale(wide_select_vec(across_x, box.axis, wide_perp(box.axis)), sign),
                      wide_select(across_x, box.half_x, box.half_y), wide_select(across_x, box.half_y, box.half_x),
                      wide_select(across_x, 2.0f - sign, 1.0f + sign)};
}

ORR_INLINE obb_edge select_edge(wide_mask mask, obb_edge yes, obb_edge no) {
    return (obb_edge){wide_select_vec(mask, yes.outward, no.outward), wide_select(mask, yes.depth, no.depth),
                      wide_select(mask, yes.half_length, no.half_length), wide_select(mask, yes.number, no.number)};
}

ORR_INLINE wide_vec to_local(obb box, wide_vec direction) {
    return (wide_vec){wide_dot(box.axis, direction), wide_cross(box.axis, direction)};
}

/// What is known of a pair before its edges are tested. `move` is that of b relative to a, at their present
/// velocities.
typedef struct obb_approach {
    wide_vec move, expected_a, expected_b;
    wide margin, clipping;
} obb_approach;

/// The edge of one box that the other box is farthest outside of.
typedef struct obb_axis {
    obb_edge edge;
    wide separation, separation_across;
    wide closing;
    wide speculative_distance; ///< The widest separation that may close in this tick.
    wide entry; ///< When the boxes get deeper than clipping along this axis, from 0 to 1; -1 if they already are.
} obb_axis;

/// `side` is 1 if `own` is a, and -1 if it is b.
ORR_INLINE obb_axis best_axis(obb own, obb other, wide_vec offset, float side, const obb_approach *approach) {
    const wide_vec centre = to_local(own, wide_scale(offset, wide_of(side)));
    const wide cosine = wide_abs(wide_dot(own.axis, other.axis));
    const wide sine = wide_abs(wide_cross(own.axis, other.axis));
    const wide separation_x = wide_abs(centre.x) - own.half_x - (other.half_x * cosine + other.half_y * sine);
    const wide separation_y = wide_abs(centre.y) - own.half_y - (other.half_x * sine + other.half_y * cosine);
    obb_axis axis = {.edge = edge_of(own, separation_x > separation_y, centre),
                     wide_max(separation_x, separation_y),
                     wide_min(separation_x, separation_y)};
    const wide_vec normal = wide_scale(axis.edge.outward, wide_of(side));
    axis.closing = -wide_dot(approach->move, normal);
    axis.speculative_distance = approach->margin + wide_positive(wide_dot(approach->expected_a, normal)) +
                                wide_positive(-wide_dot(approach->expected_b, normal));
    const wide clearance = axis.separation + approach->clipping;
    axis.entry = wide_select(clearance < 0.0f, wide_of(-1.0f),
                             wide_select(axis.closing > clearance, clearance / axis.closing, wide_of(1.0f)));
    return axis;
}

/// Returns how far a box's rotation may take any point of it in this tick.
ORR_INLINE wide rotation_margin(obb box, wide spin, float dt) {
    return wide_min(wide_abs(spin) * dt, wide_of(2.0f)) * wide_sqrt(box.half_x * box.half_x + box.half_y * box.half_y);
}

ORR_INLINE obb_approach approach_of(const orr_solver *solver, const uint32_t *a, const uint32_t *b, obb one,
                                    obb other) {
    const wide_record vel_a = wide_gather(solver->velocity, a);
    const wide_record vel_b = wide_gather(solver->velocity, b);
    const wide_record prediction_a = wide_gather(solver->prediction, a);
    const wide_record prediction_b = wide_gather(solver->prediction, b);
    return (obb_approach){
        {(vel_b.x - vel_a.x) * solver->dt, (vel_b.y - vel_a.y) * solver->dt},
        {prediction_a.x, prediction_a.y},
        {prediction_b.x, prediction_b.y},
        ORR_SPECULATIVE_MARGIN + rotation_margin(one, vel_a.z, solver->dt) +
            rotation_margin(other, vel_b.z, solver->dt),
        wide_min(wide_of(ORR_CLIPPING_MAX), ORR_CLIPPING_FRACTION * wide_min(other.half_x, other.half_y))};
}

/// The reference edge (`face`) and the incident edge (`edge`). Positions are relative to the centre of the reference
/// box.
typedef struct obb_features {
    wide_mask of_b, possible;
    obb_edge face, edge;
    wide_vec centre; ///< The centre of the incident box.
    wide slide;      ///< How far the incident box moves along the face before they touch.
    wide speculative_distance;
} obb_features;

/// Clips the incident edge to the reference edge. It runs the other way, so its start is farther along.
ORR_INLINE void clip_edge(const obb_features *features, orr_box_manifolds *found, unsigned lane) {
    static const uint32_t places[] = {0, 32, 64, 96, 128, 160, 192, 224};
    const wide_vec normal = features->face.outward;
    const wide_vec along = wide_perp(normal);
    const wide_vec edge_along = wide_perp(features->edge.outward);
    const wide_vec vertex =
        wide_step(wide_scale(features->edge.outward, features->edge.depth), edge_along, -features->edge.half_length);
    const wide start = wide_dot(features->centre, along) + wide_dot(vertex, along) + features->slide;
    const wide slope = -wide_dot(edge_along, along);
    const wide length = 2.0f * features->edge.half_length;
    const wide_mask overlaps = features->possible & (start >= -features->face.half_length) &
                               (start - slope * length <= features->face.half_length);
    const wide ends[] = {wide_min((start + features->face.half_length) / slope, length),
                         wide_positive((start - features->face.half_length) / slope)};
    const wide_vec to_b = wide_select_vec(features->of_b, (wide_vec){-normal.x, -normal.y}, normal);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const wide kept = wide_select(features->of_b, ends[1 - i], ends[i]);
        const wide_vec on_face = wide_step(wide_scale(normal, features->face.depth), along, start - slope * kept);
        const wide_vec on_edge = wide_step(vertex, edge_along, kept);
        const wide separation = wide_dot(features->centre, normal) + wide_dot(on_edge, normal) - features->face.depth;
        const wide_vec on_a = wide_select_vec(features->of_b, on_edge, on_face);
        const wide_vec on_b = wide_select_vec(features->of_b, on_face, on_edge);
        wide_scatter(found->points[i], places + lane, (wide_record){to_b.x, to_b.y, separation, wide_of(0.0f)});
        wide_scatter(&found->points[i]->arms, places + lane, (wide_record){on_a.x, on_a.y, on_b.x, on_b.y});
        found->found[i] |= wide_bits(overlaps & (separation <= features->speculative_distance)) << lane;
    }
}

ORR_INLINE void collide_box_lanes(const orr_solver *solver, const uint32_t *a, const uint32_t *b,
                                  orr_box_manifolds *found, unsigned lane) {
    const obb one = obb_at(solver, a);
    const obb other = obb_at(solver, b);
    const wide_vec offset = wide_offsets(solver->pos, a, b);
    const obb_approach approach = approach_of(solver, a, b, one, other);
    const obb_axis by_a = best_axis(one, other, offset, 1.0f, &approach);
    const obb_axis by_b = best_axis(other, one, offset, -1.0f, &approach);

    obb_features features = {.possible = (by_a.separation <= by_a.speculative_distance) &
                                         (by_b.separation <= by_b.speculative_distance)};
    const wide_mask both_clear = wide_min(by_a.entry, by_b.entry) >= 0.0f;
    const wide facing_each_other = -wide_dot(by_a.edge.outward, by_b.edge.outward);
    const wide_mask askew = both_clear & (facing_each_other < 0.5f);
    const wide_mask at_corners = wide_max(by_a.separation_across, by_b.separation_across) >= -approach.clipping;
    const wide least = wide_min(wide_min(one.half_x, one.half_y), wide_min(other.half_x, other.half_y));
    const wide_mask deep = wide_max(by_a.separation, by_b.separation) < -0.4f * least;
    found->needs_fallback |= wide_bits(features.possible & (askew | at_corners | deep)) << lane;

    // Moving boxes meet on the axis that they cross last.
    features.of_b = (by_b.entry > by_a.entry) |
                    ((by_b.entry == by_a.entry) & (by_b.separation - ORR_EDGE_PREFERENCE > by_a.separation));
    features.face = select_edge(features.of_b, by_b.edge, by_a.edge);
    const obb facing = select_obb(features.of_b, one, other);
    const wide_vec back = to_local(facing, (wide_vec){-features.face.outward.x, -features.face.outward.y});
    features.edge = edge_of(facing, wide_abs(back.x) > wide_abs(back.y), back);
    const wide side = wide_select(features.of_b, wide_of(-1.0f), wide_of(1.0f));
    const wide separation = wide_select(features.of_b, by_b.separation, by_a.separation);
    const wide closing = wide_select(features.of_b, by_b.closing, by_a.closing);
    const wide when = wide_keep((separation > 0.0f) & (closing > separation), separation / closing);
    features.centre = wide_scale(offset, side);
    features.slide = wide_cross(features.face.outward, approach.move) * (side * when);
    features.speculative_distance = wide_select(features.of_b, by_b.speculative_distance, by_a.speculative_distance);
    LANES(found->edges) = wide_select(features.of_b, 5.0f * features.edge.number + features.face.number,
                                      5.0f * features.face.number + features.edge.number);
    clip_edge(&features, found, lane);
}

static void collide_boxes(const orr_solver *solver, const uint64_t *pairs, orr_box_manifolds *found) {
    const pair_refs refs = refs_of(pairs);
    found->found[0] = found->found[1] = found->needs_fallback = 0;
    FOR_LANES collide_box_lanes(solver, refs.a + lane, refs.b + lane, found, lane);
}

#endif
