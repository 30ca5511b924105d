// Puts a body that is in a wall back inside.
#include "geometry/walls.h"

static double between_walls(double x, double low, double high, double tolerance, bool low_open, bool high_open) {
    if ((!low_open && x < low - tolerance) || (!high_open && x > high + tolerance)) {
        const bool too_narrow = !low_open && !high_open && low > high;
        x = too_narrow ? (low + high) / 2 : !low_open && x < low ? low : high;
    }
    return clampd(x, -ORR_COORD_MAX, ORR_COORD_MAX);
}

orr_pos orr_inside_walls(const orr_bounds *bounds, const orr_shape_proxy *proxy) {
    if (!bounds->enabled) return proxy->pos;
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
