// The answer is the top of the pieces' Minkowski difference above the origin. Each pair of features gives a height that
// is no greater, so the greatest is taken.
#include "characters/rest.h"

#define HAIR 1e-6 ///< A normal that rises less is a wall's, and of two heights that differ by less the first is kept.

/// Returns the least and the greatest x of a piece.
static orr_pos extent_of(const orr_convex *convex) {
    orr_pos extent = {convex->corners->at.x, convex->corners->at.x};
    for (uint32_t i = 1; i < convex->count; i++)
        extent = (orr_pos){mind(extent.x, convex->corners[i].at.x), maxd(extent.y, convex->corners[i].at.x)};
    return (orr_pos){extent.x - convex->radius, extent.y + convex->radius};
}

/// Tries the vertices of one piece on those edges of another that face it. `sign` is 1 if the edges are the lower's.
static void try_edges(const orr_convex *edges, const orr_convex *vertices, double sign, orr_rest *rest) {
    const double radius = edges->radius + vertices->radius;
    for (uint32_t i = 0; i < edges->count && edges->count > 1; i++) {
        const orr_corner *edge = &edges->corners[i];
        if (sign * edge->normal.y <= HAIR) continue;
        const double end = edges->corners[i + 1 < edges->count ? i + 1 : 0].at.x;
        for (uint32_t j = 0; j < vertices->count; j++) {
            const orr_pos at = pos_step(vertices->corners[j].at, edge->normal, -radius);
            if ((at.x - edge->at.x) * (at.x - end) > 0.0) continue;
            const double lift = sign * pos_dot(pos_sub(edge->at, at), edge->normal) / edge->normal.y;
            if (lift <= rest->lift + HAIR) continue;
            const orr_pos normal = pos_scale(edge->normal, sign);
            if (sign > 0.0) {
                *rest = (orr_rest){lift, normal, pos_step((orr_pos){at.x, at.y + lift}, normal, edges->radius), i,
                                   ORR_ON_EDGE};
            } else {
                *rest = (orr_rest){lift, normal, pos_step(vertices->corners[j].at, normal, vertices->radius), j,
                                   ORR_UNDER_EDGE};
            }
        }
    }
}

static void try_vertices(const orr_convex *lower, const orr_convex *upper, orr_rest *rest) {
    const double radius = lower->radius + upper->radius;
    for (uint32_t i = 0; i < lower->count && radius > 0.0; i++) {
        const orr_pos at = lower->corners[i].at;
        for (uint32_t j = 0; j < upper->count; j++) {
            const orr_pos apart = pos_sub(upper->corners[j].at, at);
            if (fabs(apart.x) >= radius || radius - apart.y <= rest->lift + HAIR) continue;
            const double height = sqrt(radius * radius - apart.x * apart.x);
            if (height - apart.y <= rest->lift + HAIR) continue;
            const orr_pos normal = {apart.x / radius, height / radius};
            *rest = (orr_rest){height - apart.y, normal, pos_step(at, normal, lower->radius), i, ORR_ON_VERTEX};
        }
    }
}

bool orr_find_rest(const orr_convex *lower, const orr_convex *upper, double least_overlap, orr_rest *rest) {
    const orr_pos below = extent_of(lower);
    const orr_pos above = extent_of(upper);
    if (mind(below.y - above.x, above.y - below.x) < least_overlap) return false;
    rest->lift = -INFINITY;
    try_edges(lower, upper, 1.0, rest);
    try_edges(upper, lower, -1.0, rest);
    try_vertices(lower, upper, rest);
    return isfinite(rest->lift);
}
