// Puts a body that is in a wall back inside.
#include "geometry/walls.h"

static double between_walls(double x, double low, double high, double give, bool low_open, bool high_open) {
    if ((!low_open && x < low - give) || (!high_open && x > high + give)) {
        const bool too_narrow = !low_open && !high_open && low > high;
        x = too_narrow ? (low + high) / 2 : !low_open && x < low ? low : high;
    }
    return clampd(x, -ORR_COORD_MAX, ORR_COORD_MAX);
}

orr_pos orr_inside_walls(const orr_bounds *bounds, const orr_figure *figure) {
    if (!bounds->enabled) return figure->pos;
    orr_pos low = {INFINITY, INFINITY};
    orr_pos high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < figure->outline->corner_count; i++) {
        const orr_pos corner = pos_turn(figure->outline->corners[i].at, figure->turn);
        low = (orr_pos){mind(low.x, corner.x), mind(low.y, corner.y)};
        high = (orr_pos){maxd(high.x, corner.x), maxd(high.y, corner.y)};
    }
    const double radius = (double)figure->radius;
    const double give = 1.25 * (double)orr_core_depth(figure->radius + (float)pos_length(pos_sub(high, low)) / 2);
    const orr_pos least = pos_sub(bounds->min, low);
    const orr_pos most = pos_sub(bounds->max, high);
    const uint8_t open = bounds->open;
    return (orr_pos){between_walls(figure->pos.x, least.x + radius, most.x - radius, give, open & ORR_WALL_LEFT,
                                   open & ORR_WALL_RIGHT),
                     between_walls(figure->pos.y, least.y + radius, most.y - radius, give, open & ORR_WALL_BOTTOM,
                                   open & ORR_WALL_TOP)};
}
