// Puts a body that is in a wall back inside.
#include "geometry/walls.h"

static double between_walls(double x, double low, double high, double tolerance, bool low_open, bool high_open) {
    if ((!low_open && x < low - tolerance) || (!high_open && x > high + tolerance)) {
        const bool too_narrow = !low_open && !high_open && low > high;
        x = too_narrow ? (low + high) / 2 : !low_open && x < low ? low : high;
    }
    return clampd(x, -ORR_COORD_MAX, ORR_COORD_MAX);
}

/// Returns whether no solid piece is more than `depth` into a wall. It looks only at the pieces that are near the wall.
static bool is_clear_of_wall(const orr_bounds *bounds, uint32_t wall, const orr_shape_proxy *proxy, double depth) {
    const orr_geometry *geometry = proxy->geometry;
    const orr_pos up = pos_inv_rotate(orr_wall_normal(wall), proxy->rot);
    const double height = orr_height_over_wall(bounds, wall, proxy->pos) - (double)proxy->radius + depth;
    for (uint32_t next = 0; next < geometry->node_count;) {
        const orr_piece_node *node = &geometry->nodes[next];
        const orr_vec2 lowest = {up.x > 0.0 ? node->aabb[0] : -node->aabb[2],
                                 up.y > 0.0 ? node->aabb[1] : -node->aabb[3]};
        const bool near = height + pos_dot(pos_of(lowest), up) < 0.0;
        next = near ? next + 1 : node->after;
        if (!near || node->piece == ORR_NO_PIECE) continue;
        const orr_piece *piece = &geometry->pieces[node->piece];
        for (uint32_t i = 0; piece->has_mass && i < piece->count; i++) {
            if (height + pos_dot(geometry->vertices[piece->first + i].at, up) < (double)piece->radius) return false;
        }
    }
    return true;
}

static bool is_clear_of_walls(const orr_bounds *bounds, const orr_shape_proxy *proxy) {
    const double depth = (double)orr_core_depth(proxy->geometry->mass_data->core_radius);
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        if (orr_has_wall(bounds, wall) && !is_clear_of_wall(bounds, wall, proxy, depth)) return false;
    }
    return fabs(proxy->pos.x) <= ORR_COORD_MAX && fabs(proxy->pos.y) <= ORR_COORD_MAX;
}

orr_pos orr_inside_walls(const orr_bounds *bounds, const orr_shape_proxy *proxy) {
    if (!bounds->enabled || (proxy->geometry->piece_count > 1 && is_clear_of_walls(bounds, proxy))) return proxy->pos;
    orr_pos low = {INFINITY, INFINITY};
    orr_pos high = {-INFINITY, -INFINITY};
    const orr_geometry *geometry = proxy->geometry;
    for (const orr_piece *piece = geometry->pieces; piece < geometry->pieces + geometry->piece_count; piece++) {
        const double rounding = (double)piece->radius;
        for (uint32_t i = 0; piece->has_mass && i < piece->count; i++) {
            const orr_pos vertex = pos_rotate(geometry->vertices[piece->first + i].at, proxy->rot);
            low = (orr_pos){mind(low.x, vertex.x - rounding), mind(low.y, vertex.y - rounding)};
            high = (orr_pos){maxd(high.x, vertex.x + rounding), maxd(high.y, vertex.y + rounding)};
        }
    }
    const double radius = (double)proxy->radius;
    const double tolerance = 1.25 * (double)orr_core_depth(proxy->radius + (float)pos_length(pos_sub(high, low)) / 2);
    const orr_pos least = pos_sub(bounds->min, low);
    const orr_pos most = pos_sub(bounds->max, high);
    const uint8_t open = bounds->open;
    return (orr_pos){between_walls(proxy->pos.x, least.x + radius, most.x - radius, tolerance, open & ORR_WALL_LEFT,
                                   open & ORR_WALL_RIGHT),
                     between_walls(proxy->pos.y, least.y + radius, most.y - radius, tolerance, open & ORR_WALL_BOTTOM,
                                   open & ORR_WALL_TOP)};
}
