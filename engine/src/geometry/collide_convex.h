/// The contact manifold of two rounded convex pieces: circles, capsules, segments and polygons alike. The kernel
/// compiles this for eight pairs of floats, and manifold.c for one pair of doubles.
///
/// The separating axis test (SAT) chooses a normal, and the two edges that face each other across it are clipped to
/// each other. Where rounded pieces meet corner to corner, the normal runs through both corners instead.
#ifndef ORRERY_GEOMETRY_COLLIDE_CONVEX_H
#define ORRERY_GEOMETRY_COLLIDE_CONVEX_H

#include "core/constants.h"
#include "core/wide.h"
#include "geometry/manifold.h"

#define FOR_CORNERS(i, convex, first) _Pragma("GCC unroll 4") for (uint32_t i = first; i < (convex).count; i++)

#ifdef ORR_WIDE_DOUBLE
typedef orr_corner wide_corner;
typedef orr_manifold wide_manifold;
#else
typedef ORR_CORNER_OF(wide_vec) wide_corner;
typedef ORR_MANIFOLD_OF(wide, wide_vec, wide_mask) wide_manifold;
#endif

/// Both pieces of a pair are given in one frame.
typedef struct wide_convex {
    const wide_corner *corners;
    uint32_t count;
    wide radius;
} wide_convex;

typedef struct wide_edge {
    wide_vec from, to;
} wide_edge;

/// Returns how far along `direction` the lowest corner is.
ORR_INLINE wide lowest_along(wide_convex convex, wide_vec direction) {
    wide lowest = wide_dot(convex.corners[0].at, direction);
    FOR_CORNERS(i, convex, 1) lowest = wide_min(lowest, wide_dot(convex.corners[i].at, direction));
    return lowest;
}

ORR_INLINE wide separation_along(wide_convex a, wide_convex b, wide_vec normal) {
    return lowest_along(b, normal) + lowest_along(a, wide_negate(normal)) - (a.radius + b.radius);
}

typedef struct wide_axis {
    wide_vec normal;
    wide separation, merit;
} wide_axis;

/// Returns the best of a piece's edges to separate it from the other, which moves by `move`, of length `travel`.
///
/// Moving pieces meet on the axis that they cross last, so an axis is worth the distance travelled until it is crossed,
/// and more if it never is. At rest that is its separation. Crossing means going deeper than ORR_SLOP, so a body that
/// is sunk into its floor still slides over what is level with it.
ORR_INLINE wide_axis best_axis(wide_convex own, wide_convex other, wide_vec move, wide travel) {
    const float least = 1e-9f;
    wide_axis best = {own.corners[0].normal, wide_of(0.0f), wide_of(-INFINITY)};
    FOR_CORNERS(i, own, 0) {
        const wide_corner *corner = &own.corners[i];
        const wide separation =
            lowest_along(other, corner->normal) - wide_dot(corner->at, corner->normal) - (own.radius + other.radius);
        const wide clear = separation + ORR_SLOP;
        const wide slant = (travel + least) / wide_max(-wide_dot(move, corner->normal), wide_of(least));
        const wide merit = wide_select(clear > 0.0f, wide_min(clear * slant, clear + travel), clear);
        const wide_mask better = merit > best.merit;
        best = (wide_axis){wide_select_vec(better, corner->normal, best.normal),
                           wide_select(better, separation, best.separation), wide_select(better, merit, best.merit)};
    }
    return best;
}

/// Returns the edge whose normal is nearest to `direction`.
ORR_INLINE wide_edge edge_facing(wide_convex convex, wide_vec direction) {
    wide_edge edge = {convex.corners[0].at, convex.corners[convex.count > 1].at};
    wide best = wide_dot(convex.corners[0].normal, direction);
    FOR_CORNERS(i, convex, 1) {
        const wide facing = wide_dot(convex.corners[i].normal, direction);
        edge.from = wide_select_vec(facing > best, convex.corners[i].at, edge.from);
        edge.to = wide_select_vec(facing > best, convex.corners[i + 1 < convex.count ? i + 1 : 0].at, edge.to);
        best = wide_max(best, facing);
    }
    return edge;
}

/// Returns the edges with the two ends that are nearest to each other first, once b has moved by `shift`.
ORR_INLINE void put_nearest_ends_first(wide_edge *a, wide_edge *b, wide_vec shift) {
    const wide_vec ends[] = {wide_sub(a->from, shift), wide_sub(a->to, shift)};
    wide nearest[2];
    wide_mask by_to[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const wide_vec to_from = wide_sub(b->from, ends[i]);
        const wide_vec to_to = wide_sub(b->to, ends[i]);
        by_to[i] = wide_dot(to_to, to_to) < wide_dot(to_from, to_from);
        nearest[i] = wide_min(wide_dot(to_to, to_to), wide_dot(to_from, to_from));
    }
    const wide_mask turn_a = nearest[1] < nearest[0];
    const wide_mask turn_b = (turn_a & by_to[1]) | (wide_not(turn_a) & by_to[0]);
    *a = (wide_edge){wide_select_vec(turn_a, a->to, a->from), wide_select_vec(turn_a, a->from, a->to)};
    *b = (wide_edge){wide_select_vec(turn_b, b->to, b->from), wide_select_vec(turn_b, b->from, b->to)};
}

/// Returns the offset between two rounded corners when they first touch, or else when they are nearest, so that a
/// corner that passes by is not stopped at the tangent of the other.
ORR_INLINE wide_vec offset_at_meeting(wide_vec apart, wide_vec move, wide radius) {
    const wide closing = wide_positive(-wide_dot(apart, move));
    const wide square = wide_dot(move, move);
    const wide outside = wide_dot(apart, apart) - radius * radius;
    const wide early = wide_sqrt(wide_positive(closing * closing - square * outside));
    return wide_step(apart, move, wide_min(wide_positive((closing - early) * wide_inverse(square)), wide_of(1.0f)));
}

/// The parts of two pieces that meet: a's edge runs along the tangent, and b's against it.
typedef struct wide_features {
    wide_edge a, b;
    wide slide;           ///< How far b moves along the tangent before they touch.
    wide_mask at_corners; ///< Whether both edges have shrunk to a corner.
} wide_features;

/// An edge as its extent along the tangent, and its heights along the normal at both ends of that.
typedef struct wide_profile {
    wide low, high, at_low, at_high;
} wide_profile;

ORR_INLINE wide_profile profile_of(wide_vec low, wide_vec high, wide_vec normal, wide slide) {
    return (wide_profile){wide_cross(normal, low) + slide, wide_cross(normal, high) + slide, wide_dot(normal, low),
                          wide_dot(normal, high)};
}

/// Returns whether two edges overlap and are about parallel. They then meet along their length, even if their nearest
/// points are two corners.
ORR_INLINE wide_mask lie_flat(const wide_features *features, wide_vec normal) {
    const wide_profile a = profile_of(features->a.from, features->a.to, normal, wide_of(0.0f));
    const wide_profile b = profile_of(features->b.to, features->b.from, normal, features->slide);
    return (wide_min(a.high, b.high) - wide_max(a.low, b.low) > ORR_SLOP) &
           (wide_abs(a.at_high - a.at_low) < 0.05f * (a.high - a.low)) &
           (wide_abs(b.at_high - b.at_low) < 0.05f * (b.high - b.low));
}

/// Turns the normal toward the nearest corners in the lanes where those are the nearest points of two rounded pieces.
ORR_INLINE void meet_at_corners(wide_convex a, wide_convex b, wide_vec move, wide when, wide_features *features,
                                wide_manifold *found) {
    const wide radius = a.radius + b.radius;
    const wide_vec shift = wide_scale(move, when);
    wide_edge of_a = features->a;
    wide_edge of_b = features->b;
    put_nearest_ends_first(&of_a, &of_b, shift);
    const wide_vec now = wide_sub(of_b.from, of_a.from);
    const wide_vec apart = {now.x + shift.x, now.y + shift.y};
    const wide_vec meeting = offset_at_meeting(apart, wide_sub(move, shift), radius);
    const wide inverse = wide_inverse(wide_sqrt(wide_dot(meeting, meeting)));
    wide_mask corners = (radius > 0.0f) & (inverse > 0.0f) & (wide_dot(apart, wide_sub(of_a.to, of_a.from)) <= 0.0f) &
                        (wide_dot(apart, wide_sub(of_b.to, of_b.from)) >= 0.0f);
    if (b.count > 1 && a.count > 1) corners &= wide_not(lie_flat(features, found->normal));
    if (a.count > 1 || b.count > 1) corners &= found->clearance + radius > -ORR_SLOP;
    if (wide_bits(corners) == 0) return;

    found->normal = wide_select_vec(corners, wide_scale(meeting, inverse), found->normal);
    found->clearance = wide_select(corners, separation_along(a, b, found->normal), found->clearance);
    features->a.from = wide_select_vec(corners, of_a.from, features->a.from);
    features->a.to = wide_select_vec(corners, of_a.from, features->a.to);
    features->b.from = wide_select_vec(corners, of_b.from, features->b.from);
    features->b.to = wide_select_vec(corners, of_b.from, features->b.to);
    features->slide = wide_select(corners, wide_cross(now, found->normal), features->slide);
    features->at_corners = corners;
}

ORR_INLINE wide_profile cut_to(wide_profile edge, wide low, wide high) {
    const wide span = edge.high - edge.low;
    const wide slope = wide_keep(span > 1e-6f, (edge.at_high - edge.at_low) / span);
    return (wide_profile){low, high, edge.at_low + (low - edge.low) * slope, edge.at_high - (edge.high - high) * slope};
}

ORR_INLINE void clip_features(const wide_features *features, wide radius_a, wide radius_b, wide_manifold *found) {
    const wide_vec normal = found->normal;
    wide_profile a = profile_of(features->a.from, features->a.to, normal, wide_of(0.0f));
    wide_profile b = profile_of(features->b.to, features->b.from, normal, features->slide);
    const wide low = wide_max(a.low, b.low);
    const wide high = wide_min(a.high, b.high);

    // Sharp corners that overlap by less than the slop pass each other.
    const wide radius = radius_a + radius_b;
    const wide least = wide_min(0.5f * wide_min(a.high - a.low, b.high - b.low), wide_of(ORR_SLOP));
    found->overlaps = features->at_corners | (high - low >= wide_select(radius > 0.0f, wide_of(-ORR_SLOP), least));
    found->half_width = 0.5f * wide_positive(high - low);

    a = cut_to(a, low, high);
    b = cut_to(b, low, high);
    found->separation[0] = b.at_low - a.at_low - radius;
    found->separation[1] = b.at_high - a.at_high - radius;
    const wide_mask low_is_deeper = found->separation[0] <= found->separation[1];
    const wide middle = 0.5f * (low + high);
    found->on_a = wide_step(wide_scale(wide_perp(normal), middle), normal,
                            wide_select(low_is_deeper, a.at_low, a.at_high) + radius_a);
    found->on_b = wide_step(wide_scale(wide_perp(normal), middle - features->slide), normal,
                            wide_select(low_is_deeper, b.at_low, b.at_high) - radius_b);
}

/// Returns whether b moves past a, on one side or the other.
ORR_INLINE wide_mask passes_by(wide_convex a, wide_convex b, wide_vec move) {
    const wide_vec across = wide_scale(wide_perp(move), wide_inverse(wide_sqrt(wide_dot(move, move))));
    return wide_max(separation_along(a, b, across), separation_along(a, b, wide_negate(across))) > 0.0f;
}

/// Fills in a manifold whose normal and clearance are known. The edges are clipped where they will be when they meet.
/// With `may_turn`, rounded corners may change the normal.
ORR_INLINE void clip_convex(wide_convex a, wide_convex b, wide_vec move, bool may_turn, wide_manifold *found) {
    const wide closing = -wide_dot(move, found->normal);
    const wide when =
        wide_keep((found->clearance > ORR_TOUCHING) & (closing > found->clearance), found->clearance / closing);
    wide_features features = {edge_facing(a, found->normal), edge_facing(b, wide_negate(found->normal)),
                              wide_cross(found->normal, move) * when, when < 0.0f};
    if (may_turn && wide_bits(a.radius + b.radius > 0.0f) != 0) meet_at_corners(a, b, move, when, &features, found);
    clip_features(&features, a.radius, b.radius, found);
    if (wide_bits(found->overlaps & (when > 0.0f)) != 0)
        found->overlaps &= wide_not((when > 0.0f) & passes_by(a, b, move));
}

/// `move` is that of b relative to a. An edge of b must be better than those of a by `favour_a`.
ORR_INLINE wide_manifold collide_convex(wide_convex a, wide_convex b, wide_vec move, float favour_a) {
    const wide travel = wide_sqrt(wide_dot(move, move));
    const wide_axis none = {{wide_of(0.0f), wide_of(0.0f)}, wide_of(0.0f), wide_of(-INFINITY)};
    // A circle has no edge. Between two circles any axis will do, since they meet at their corners.
    const wide_axis by_a = a.count > 1 || b.count == 1 ? best_axis(a, b, move, travel) : none;
    const wide_axis by_b = b.count > 1 ? best_axis(b, a, wide_negate(move), travel) : none;
    wide_manifold found;
    found.of_b = by_b.merit - favour_a > by_a.merit;
    found.normal = wide_select_vec(found.of_b, wide_negate(by_b.normal), by_a.normal);
    found.clearance = wide_select(found.of_b, by_b.separation, by_a.separation);
    clip_convex(a, b, move, true, &found);
    return found;
}

#endif
