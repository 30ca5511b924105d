#include "geometry/sweep.h"

/// Returns the distance and the direction from the nearest piece to a point. The distance is infinite if it is well
/// above `within`.
static orr_cast_output clearance_at(const orr_sweep *sweep, orr_pos point, double within) {
    orr_cast_output nearest = {.distance = HUGE_VAL};
    const orr_aabb aabb = aabb_around(point, (float)within);
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(sweep->geometry, aabb, &cursor)) != NULL;) {
        if (sweep->wants && !sweep->wants(sweep->context, piece->shape)) continue;
        orr_cast_output own = orr_point_distance(sweep->geometry, piece, point);
        own.distance -= (double)piece->radius;
        if (own.distance < nearest.distance) nearest = own;
    }
    return nearest;
}

bool orr_begin_sweep(orr_sweep *sweep) {
    const double clearance = clearance_at(sweep, sweep->from, sweep->radius + ORR_SWEEP_HAIR).distance;
    sweep->radius = clampd(clearance - ORR_SWEEP_HAIR, 0.0, sweep->radius);
    // Rounding can put a point on a cut outside both its pieces.
    return clearance > (sweep->geometry->piece_count > 1 ? ORR_SWEEP_HAIR : 0.0);
}

static bool comes_near(const orr_sweep *sweep, double limit, orr_aabb aabb) {
    const orr_pos low = {(double)aabb[0], (double)aabb[1]};
    const orr_pos high = {(double)-aabb[2], (double)-aabb[3]};
    const double pad = sweep->radius + 1e-6;
    const orr_pos half_size = {(high.x - low.x) / 2 + pad, (high.y - low.y) / 2 + pad};
    const orr_pos half_way = pos_scale(sweep->move, limit / 2);
    const orr_pos apart = pos_sub(pos_scale(pos_add(low, high), 0.5), pos_add(sweep->from, half_way));
    return fabs(apart.x) <= half_size.x + fabs(half_way.x) && fabs(apart.y) <= half_size.y + fabs(half_way.y) &&
           fabs(pos_cross(sweep->move, apart)) <= half_size.x * fabs(sweep->move.y) + half_size.y * fabs(sweep->move.x);
}

/// A ray that hits a sharp corner may have been given the normal of a cut that ends there. The surface that is nearest
/// to the ray just before it hits is never a cut.
static void mend_normal_at_corner(const orr_sweep *sweep, orr_sweep_hit *hit) {
    const double step = 1e-6;
    const orr_pos point = pos_step(sweep->from, sweep->move, hit->fraction);
    const orr_vertex *vertices = sweep->geometry->vertices + hit->piece->first;
    for (uint32_t i = 0; i < hit->piece->count; i++) {
        const orr_pos offset = pos_sub(point, vertices[i].at);
        if (pos_dot(offset, offset) > 100 * ORR_SWEEP_HAIR * ORR_SWEEP_HAIR) continue;
        const orr_cast_output before =
            clearance_at(sweep, pos_step(point, sweep->move, -step / pos_length(sweep->move)), 2 * step);
        if (before.distance > 0.0 && before.distance < 2 * step) hit->normal = before.normal;
        return;
    }
}

bool orr_next_sweep_hit(const orr_sweep *sweep, double limit, uint32_t *cursor, orr_sweep_hit *hit) {
    const orr_geometry *geometry = sweep->geometry;
    while (*cursor < geometry->node_count) {
        const orr_piece_node *node = &geometry->nodes[*cursor];
        const bool near = comes_near(sweep, limit, node->aabb);
        *cursor = near ? *cursor + 1 : node->after;
        if (!near || node->piece == ORR_NO_PIECE) continue;
        const orr_piece *piece = &geometry->pieces[node->piece];
        if (sweep->wants && !sweep->wants(sweep->context, piece->shape)) continue;
        const double reach = sweep->radius + (double)piece->radius;
        orr_cast_output output;
        if (!orr_cast_at_piece(geometry, piece, sweep->from, sweep->move, reach, &output) || output.fraction > limit)
            continue;
        *hit = (orr_sweep_hit){output.fraction, output.normal, piece};
        if (reach == 0.0 && piece->count > 2 && geometry->piece_count > 1) mend_normal_at_corner(sweep, hit);
        return true;
    }
    return false;
}
