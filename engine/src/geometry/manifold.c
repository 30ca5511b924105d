// The separating axis test (SAT) finds a reference edge on one piece, and the incident edge of the other is clipped to
// it.
#include "geometry/manifold.h"

#include "core/constants.h"

/// The normal of an edge, as a direction in which to separate the pieces.
typedef struct axis {
    orr_pos normal; ///< It points from a to b.
    double separation, closing;
    uint32_t edge;
    bool of_b;
} axis;

/// Returns how far either piece is expected to move toward the other.
static double expected_closing(const orr_convex *a, const orr_convex *b, orr_pos normal) {
    const double chasing = pos_dot(a->expected, normal);
    const double fleeing = pos_dot(b->expected, normal);
    return 0.5 * ((fabs(chasing) + chasing) + (fabs(fleeing) - fleeing));
}

typedef struct axes {
    axis deepest;  ///< The axis with the least overlap.
    axis clear[8]; ///< The axes along which the pieces are apart, or only clip; the widest apart if there are more.
    uint32_t clear_count;
} axes;

static void note_clear(axes *found, const axis *next) {
    uint32_t place = found->clear_count;
    if (place == sizeof found->clear / sizeof *found->clear) {
        place = 0;
        for (uint32_t i = 1; i < found->clear_count; i++)
            place = found->clear[i].separation < found->clear[place].separation ? i : place;
        if (found->clear[place].separation >= next->separation) return;
    } else {
        found->clear_count++;
    }
    found->clear[place] = *next;
}

static double merit(const axis *candidate) {
    return candidate->separation - (candidate->of_b ? (double)ORR_EDGE_PREFERENCE : 0.0);
}

/// Tests the edges of one piece as separating axes. @return False if one shows that the pieces cannot touch in this
/// tick.
static bool try_edges(const orr_convex *a, const orr_convex *b, bool of_b, const orr_approach *approach, axes *found) {
    const orr_convex *own = of_b ? b : a;
    const orr_convex *other = of_b ? a : b;
    for (uint32_t edge = 0; edge < own->count; edge++) {
        const orr_pos outward = orr_edge_normal(&own->vertices[edge]);
        double lowest = pos_dot(other->vertices[0].at, outward);
        for (uint32_t i = 1; i < other->count; i++) lowest = mind(lowest, pos_dot(other->vertices[i].at, outward));
        const double separation = lowest - pos_dot(own->vertices[edge].at, outward) - (a->radius + b->radius);
        if (separation < -approach->clipping && separation <= found->deepest.separation) continue;

        const orr_pos normal = pos_scale(outward, of_b ? -1.0 : 1.0);
        const axis next = {normal, separation, -pos_dot(approach->move, normal), edge, of_b};
        if (separation > approach->margin + expected_closing(a, b, normal)) return false;
        if (merit(&next) > merit(&found->deepest)) found->deepest = next;
        if (separation >= -approach->clipping) note_clear(found, &next);
    }
    return true;
}

/// Returns when in the tick the pieces get deeper than clipping along an axis, from 0 to 1; or 1 if they do not.
static double entry_of(const axis *candidate, const orr_approach *approach) {
    const double clearance = candidate->separation + approach->clipping;
    return candidate->closing > clearance ? clearance / candidate->closing : 1.0;
}

/// Where corner meets corner there are two axes across each other. Returns whether `candidate` is the better one to
/// slide along, so that a box crosses a seam.
static bool slides_better(const axis *candidate, const axis *best, const orr_approach *approach) {
    if (pos_length(approach->move) > approach->creeping) return fabs(candidate->closing) < fabs(best->closing);
    return pos_dot(approach->load, candidate->normal) < pos_dot(approach->load, best->normal);
}

/// Moving pieces meet on the axis that they cross last.
static const axis *choose_axis(const axes *found, const orr_approach *approach) {
    if (found->clear_count == 0) return &found->deepest;
    const axis *best = found->clear;
    double latest = entry_of(best, approach);
    for (const axis *next = best + 1; next < found->clear + found->clear_count; next++) {
        const double entry = entry_of(next, approach);
        if (entry < latest) continue;
        const bool across = entry == 1.0 && latest == 1.0 && fabs(pos_dot(next->normal, best->normal)) < 0.5;
        if (entry > latest || (across ? slides_better(next, best, approach) : merit(next) > merit(best))) best = next;
        latest = entry;
    }
    return best;
}

static uint32_t facing_edge(const orr_convex *convex, orr_pos normal) {
    uint32_t best = 0;
    double most_opposed = INFINITY;
    for (uint32_t i = 0; i < convex->count; i++) {
        const double facing = pos_dot(orr_edge_normal(&convex->vertices[i]), normal);
        best = facing < most_opposed ? i : best;
        most_opposed = mind(most_opposed, facing);
    }
    return best;
}

/// `on_own` and `on_other` are on the pieces, before their radii are added.
static void add_point(orr_manifold *manifold, const orr_convex *a, const orr_convex *b, bool of_b, orr_pos on_own,
                      orr_pos on_other, uint32_t id, const orr_approach *approach) {
    const orr_pos on_a = pos_step(of_b ? on_other : on_own, manifold->normal, a->radius);
    const orr_pos on_b = pos_step(of_b ? on_own : on_other, manifold->normal, -b->radius);
    if (pos_dot(pos_sub(on_b, on_a), manifold->normal) > approach->margin + expected_closing(a, b, manifold->normal))
        return;
    manifold->points[manifold->count].on_a = on_a;
    manifold->points[manifold->count].on_b = on_b;
    manifold->points[manifold->count++].id = id;
}

void orr_find_manifold(const orr_convex *a, const orr_convex *b, const orr_approach *approach, orr_manifold *manifold) {
    axes found;
    found.deepest = (axis){.separation = -INFINITY};
    found.clear_count = manifold->count = 0;
    if (!try_edges(a, b, false, approach, &found) || !try_edges(a, b, true, approach, &found)) return;
    const axis *chosen = choose_axis(&found, approach);
    const bool of_b = chosen->of_b;
    const orr_vertex *face = &(of_b ? b : a)->vertices[chosen->edge];
    const uint32_t other_edge = facing_edge(of_b ? a : b, orr_edge_normal(face));
    const orr_vertex *edge = &(of_b ? a : b)->vertices[other_edge];
    const uint32_t id = 2 * ((of_b ? 5 * other_edge + chosen->edge : 5 * chosen->edge + other_edge) % 32);

    // The edge is clipped where it will be when they meet. It runs against the face, so its start is farther along.
    const double when =
        chosen->separation > 0.0 && chosen->closing > chosen->separation ? chosen->separation / chosen->closing : 0.0;
    const double start =
        pos_dot(pos_step(pos_sub(edge->at, face->at), approach->move, of_b ? -when : when), face->along);
    const double slope = mind(pos_dot(edge->along, face->along), -1e-12);
    const double end = start + slope * edge->length;
    if (start >= 0.0 && end <= face->length) {
        manifold->normal = chosen->normal;
        const double kept[] = {mind(start / -slope, edge->length), maxd((start - face->length) / -slope, 0.0)};
        for (uint32_t i = 0; i < 2; i++) { // The points are in order along the edge of a.
            const double along = kept[of_b ? 1 - i : i];
            add_point(manifold, a, b, of_b, pos_step(face->at, face->along, start + slope * along),
                      pos_step(edge->at, edge->along, along), id + i, approach);
        }
    } else if (a->radius + b->radius > 0.0 && chosen->separation < -approach->clipping) { // Two rounded corners meet.
        const orr_pos on_own = pos_step(face->at, face->along, start < 0.0 ? 0.0 : face->length);
        const orr_pos on_other = pos_step(edge->at, edge->along, start < 0.0 ? 0.0 : edge->length);
        const orr_pos apart = pos_sub(on_other, on_own);
        manifold->normal =
            pos_length(apart) > 0.0 ? pos_scale(apart, (of_b ? -1.0 : 1.0) / pos_length(apart)) : chosen->normal;
        add_point(manifold, a, b, of_b, on_own, on_other, id, approach);
    }
}
