#include "narrow_phase/circle_pair.h"

#include "narrow_phase/placed_pair.h"

/// Beside a seam the circle is left to the neighbour, unless it is over the crack between the two.
static bool mend_seam(const orr_placed_pair *placed, int side, orr_cast_output *output) {
    const orr_rot rot = placed->proxy[side].rot;
    const orr_seam_verdict verdict =
        orr_look_at_seam(placed, side, (uint32_t)output->vertex, pos_rotate(output->normal, rot));
    if (verdict.kind != ORR_MOVED) return verdict.kind != ORR_HIDDEN;
    const orr_pos normal = pos_inv_rotate(placed->convex[side].corners[verdict.edge].normal, rot);
    if (output->distance * fabs(pos_cross(normal, output->normal)) > 2.0 * (double)ORR_SLOP) return false;
    *output = (orr_cast_output){output->distance * pos_dot(normal, output->normal), output->fraction, normal, -1};
    return true;
}

bool orr_admit_circle(const orr_step *step, const orr_circle_pair *pair, uint32_t feature, float time, bool closes,
                      orr_cast_output *output) {
    const uint32_t a = minu(pair->circle, pair->other);
    const uint32_t b = maxu(pair->circle, pair->other);
    const bool has_edges = step->world->state.flags[pair->other] & BODY_NON_CIRCULAR;
    const bool at_vertex = has_edges && output->vertex >= 0;
    const bool closes_on_edge = has_edges && !at_vertex && closes;
    if (!at_vertex && !closes_on_edge && !orr_may_be_one_way(step->world, a, b)) return true;

    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, time), a, b, feature, &placed);
    const int side = pair->other == b;
    if (at_vertex && !mend_seam(&placed, side, output)) return false;
    const orr_pos outward = pos_rotate(output->normal, placed.proxy[side].rot);
    if (closes_on_edge && orr_is_buried_edge(&placed, side, outward)) return false;
    const orr_pos on_circle = pos_step(placed.convex[!side].centre, outward, -(double)pair->radius);
    const double separation =
        pos_dot(on_circle, outward) + orr_lowest_along(&placed.convex[side], pos_scale(outward, -1.0));
    const orr_pos on_other = pos_step(on_circle, outward, -separation);
    return !orr_lets_through(&placed, &(orr_manifold){.normal = pos_scale(outward, (double)pair->sign),
                                                      .on_a = side == 0 ? on_other : on_circle,
                                                      .on_b = side == 0 ? on_circle : on_other});
}
