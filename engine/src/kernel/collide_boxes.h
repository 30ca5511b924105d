/// Where two crates touch: what manifold.c finds for any two convex parts, in closed form for rectangles. Edges are
/// numbered as in an outline: 0 below, then counter-clockwise.
#ifndef ORRERY_KERNEL_COLLIDE_BOXES_H
#define ORRERY_KERNEL_COLLIDE_BOXES_H

#include "kernel/collide_circles.h"

typedef struct crate {
    wide_vec axis; ///< Its own x.
    wide half_x, half_y;
} crate;

typedef struct crate_edge {
    wide_vec outward;
    wide depth, half_length, number;
} crate_edge;

ORR_INLINE crate crate_at(const orr_solver *solver, const uint32_t *index) {
    const wide_record stance = wide_gather(solver->stance, index);
    return (crate){{stance.x, stance.y}, stance.z, stance.w};
}

ORR_INLINE crate select_crate(wide_mask mask, crate yes, crate no) {
    return (crate){wide_select_vec(mask, yes.axis, no.axis), wide_select(mask, yes.half_x, no.half_x),
                   wide_select(mask, yes.half_y, no.half_y)};
}

/// `toward` is in the crate's frame. The edge is the one across its x or its y that faces that way.
ORR_INLINE crate_edge edge_of(crate box, wide_mask across_x, wide_vec toward) {
    const wide sign = wide_select(wide_select(across_x, toward.x, toward.y) < 0.0f, wide_of(-1.0f), wide_of(1.0f));
    return (crate_edge){wide_scale(wide_select_vec(across_x, box.axis, wide_perp(box.axis)), sign),
                        wide_select(across_x, box.half_x, box.half_y), wide_select(across_x, box.half_y, box.half_x),
                        wide_select(across_x, 2.0f - sign, 1.0f + sign)};
}

ORR_INLINE crate_edge select_edge(wide_mask mask, crate_edge yes, crate_edge no) {
    return (crate_edge){wide_select_vec(mask, yes.outward, no.outward), wide_select(mask, yes.depth, no.depth),
                        wide_select(mask, yes.half_length, no.half_length), wide_select(mask, yes.number, no.number)};
}

ORR_INLINE wide_vec in_frame_of(crate box, wide_vec direction) {
    return (wide_vec){wide_dot(box.axis, direction), wide_cross(box.axis, direction)};
}

/// What is known of a pair before its edges are looked at. `move` is that of b against a, at their present velocities.
typedef struct crate_approach {
    wide_vec move, expected_a, expected_b;
    wide margin, clipping;
} crate_approach;

/// The edge of one crate that the other is clearest of.
typedef struct crate_axis {
    crate_edge edge;
    wide gap, gap_across;
    wide closing;
    wide reach; ///< The widest gap that may close in this tick.
    wide entry; ///< When the crates get deeper than clipping along it, from 0 to 1; -1 if they already are.
} crate_axis;

/// `side` is 1 if `own` is a, and -1 if it is b.
ORR_INLINE crate_axis best_axis(crate own, crate other, wide_vec offset, float side, const crate_approach *approach) {
    const wide_vec centre = in_frame_of(own, wide_scale(offset, wide_of(side)));
    const wide cosine = wide_abs(wide_dot(own.axis, other.axis));
    const wide sine = wide_abs(wide_cross(own.axis, other.axis));
    const wide gap_x = wide_abs(centre.x) - own.half_x - (other.half_x * cosine + other.half_y * sine);
    const wide gap_y = wide_abs(centre.y) - own.half_y - (other.half_x * sine + other.half_y * cosine);
    crate_axis axis = {.edge = edge_of(own, gap_x > gap_y, centre), wide_max(gap_x, gap_y), wide_min(gap_x, gap_y)};
    const wide_vec normal = wide_scale(axis.edge.outward, wide_of(side));
    axis.closing = -wide_dot(approach->move, normal);
    axis.reach = approach->margin + wide_positive(wide_dot(approach->expected_a, normal)) +
                 wide_positive(-wide_dot(approach->expected_b, normal));
    const wide room = axis.gap + approach->clipping;
    axis.entry =
        wide_select(room < 0.0f, wide_of(-1.0f), wide_select(axis.closing > room, room / axis.closing, wide_of(1.0f)));
    return axis;
}

/// How far a crate's turning may take any point of it in this tick.
ORR_INLINE wide swing_of(crate box, wide spin, float dt) {
    return wide_min(wide_abs(spin) * dt, wide_of(2.0f)) * wide_sqrt(box.half_x * box.half_x + box.half_y * box.half_y);
}

ORR_INLINE crate_approach approach_of(const orr_solver *solver, const uint32_t *a, const uint32_t *b, crate one,
                                      crate other) {
    const wide_record vel_a = wide_gather(solver->velocity, a);
    const wide_record vel_b = wide_gather(solver->velocity, b);
    const wide_record reach_a = wide_gather(solver->reach, a);
    const wide_record reach_b = wide_gather(solver->reach, b);
    return (crate_approach){
        {(vel_b.x - vel_a.x) * solver->dt, (vel_b.y - vel_a.y) * solver->dt},
        {reach_a.x, reach_a.y},
        {reach_b.x, reach_b.y},
        ORR_HULL_MARGIN + swing_of(one, vel_a.z, solver->dt) + swing_of(other, vel_b.z, solver->dt),
        wide_min(wide_of(ORR_CLIPPING_MAX), ORR_CLIPPING_SHARE * wide_min(other.half_x, other.half_y))};
}

/// The edge that is measured from, and the one that faces it. All is seen from the centre of the first one's crate.
typedef struct crate_meeting {
    wide_mask of_b, possible;
    crate_edge face, edge;
    wide_vec centre; ///< Of the other crate.
    wide slide;      ///< How far that moves along the face before they meet.
    wide reach;
} crate_meeting;

/// Clips the facing edge to the face. It runs against the face, so its start is farther along.
ORR_INLINE void clip_edge(const crate_meeting *met, orr_crate_contacts *found, unsigned lane) {
    static const uint32_t places[] = {0, 32, 64, 96, 128, 160, 192, 224};
    const wide_vec normal = met->face.outward;
    const wide_vec along = wide_perp(normal);
    const wide_vec edge_along = wide_perp(met->edge.outward);
    const wide_vec corner =
        wide_step(wide_scale(met->edge.outward, met->edge.depth), edge_along, -met->edge.half_length);
    const wide start = wide_dot(met->centre, along) + wide_dot(corner, along) + met->slide;
    const wide slope = -wide_dot(edge_along, along);
    const wide length = 2.0f * met->edge.half_length;
    const wide_mask meets =
        met->possible & (start >= -met->face.half_length) & (start - slope * length <= met->face.half_length);
    const wide ends[] = {wide_min((start + met->face.half_length) / slope, length),
                         wide_positive((start - met->face.half_length) / slope)};
    const wide_vec to_b = wide_select_vec(met->of_b, (wide_vec){-normal.x, -normal.y}, normal);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const wide kept = wide_select(met->of_b, ends[1 - i], ends[i]);
        const wide_vec on_face = wide_step(wide_scale(normal, met->face.depth), along, start - slope * kept);
        const wide_vec on_edge = wide_step(corner, edge_along, kept);
        const wide gap = wide_dot(met->centre, normal) + wide_dot(on_edge, normal) - met->face.depth;
        const wide_vec on_a = wide_select_vec(met->of_b, on_edge, on_face);
        const wide_vec on_b = wide_select_vec(met->of_b, on_face, on_edge);
        wide_scatter(found->points[i], places + lane, (wide_record){to_b.x, to_b.y, gap, wide_of(0.0f)});
        wide_scatter(&found->points[i]->arms, places + lane, (wide_record){on_a.x, on_a.y, on_b.x, on_b.y});
        found->found[i] |= wide_bits(meets & (gap <= met->reach)) << lane;
    }
}

ORR_INLINE void meet_some_crates(const orr_solver *solver, const uint32_t *a, const uint32_t *b,
                                 orr_crate_contacts *found, unsigned lane) {
    const crate one = crate_at(solver, a);
    const crate other = crate_at(solver, b);
    const wide_vec offset = wide_offsets(solver->pos, a, b);
    const crate_approach approach = approach_of(solver, a, b, one, other);
    const crate_axis by_a = best_axis(one, other, offset, 1.0f, &approach);
    const crate_axis by_b = best_axis(other, one, offset, -1.0f, &approach);

    crate_meeting met = {.possible = (by_a.gap <= by_a.reach) & (by_b.gap <= by_b.reach)};
    const wide_mask both_clear = wide_min(by_a.entry, by_b.entry) >= 0.0f;
    const wide facing_each_other = -wide_dot(by_a.edge.outward, by_b.edge.outward);
    const wide_mask askew = both_clear & (facing_each_other < 0.5f);
    const wide_mask cornered = wide_max(by_a.gap_across, by_b.gap_across) >= -approach.clipping;
    const wide least = wide_min(wide_min(one.half_x, one.half_y), wide_min(other.half_x, other.half_y));
    const wide_mask buried = wide_max(by_a.gap, by_b.gap) < -0.4f * least;
    found->unsure |= wide_bits(met.possible & (askew | cornered | buried)) << lane;

    // Moving crates meet on the axis that they cross last.
    met.of_b = (by_b.entry > by_a.entry) | ((by_b.entry == by_a.entry) & (by_b.gap - ORR_EDGE_PREFERENCE > by_a.gap));
    met.face = select_edge(met.of_b, by_b.edge, by_a.edge);
    const crate facing = select_crate(met.of_b, one, other);
    const wide_vec back = in_frame_of(facing, (wide_vec){-met.face.outward.x, -met.face.outward.y});
    met.edge = edge_of(facing, wide_abs(back.x) > wide_abs(back.y), back);
    const wide side = wide_select(met.of_b, wide_of(-1.0f), wide_of(1.0f));
    const wide gap = wide_select(met.of_b, by_b.gap, by_a.gap);
    const wide closing = wide_select(met.of_b, by_b.closing, by_a.closing);
    const wide when = wide_keep((gap > 0.0f) & (closing > gap), gap / closing);
    met.centre = wide_scale(offset, side);
    met.slide = wide_cross(met.face.outward, approach.move) * (side * when);
    met.reach = wide_select(met.of_b, by_b.reach, by_a.reach);
    LANES(found->edges) =
        wide_select(met.of_b, 5.0f * met.edge.number + met.face.number, 5.0f * met.face.number + met.edge.number);
    clip_edge(&met, found, lane);
}

static void meet_crates(const orr_solver *solver, const uint64_t *pairs, orr_crate_contacts *found) {
    const pair_refs refs = refs_of(pairs);
    found->found[0] = found->found[1] = found->unsure = 0;
    FOR_LANES meet_some_crates(solver, refs.a + lane, refs.b + lane, found, lane);
}

#endif
