#include "geometry/decompose.h"

/// Some of a polygon's points, counter-clockwise.
typedef struct ring {
    uint8_t index[ORR_POLYGON_MAX];
    uint32_t count;
} ring;

typedef struct splitter {
    const orr_vec2 *points;
    orr_piece_callback *take;
    void *context;
} splitter;

/// Returns a positive number if a, b, c turn left.
static double orientation(orr_pos a, orr_pos b, orr_pos c) {
    return pos_cross(pos_sub(b, a), pos_sub(c, a));
}

static bool lies_on(orr_pos point, orr_pos from, orr_pos to) {
    return orientation(from, to, point) == 0.0 && pos_dot(pos_sub(from, point), pos_sub(to, point)) <= 0.0;
}

static bool segments_intersect(orr_pos a, orr_pos b, orr_pos c, orr_pos d) {
    if (orientation(a, b, c) * orientation(a, b, d) < 0.0 && orientation(c, d, a) * orientation(c, d, b) < 0.0)
        return true;
    return lies_on(c, a, b) || lies_on(d, a, b) || lies_on(a, c, d) || lies_on(b, c, d);
}

double orr_polygon_area(const orr_vec2 *points, uint32_t count) {
    double twice = 0.0;
    for (uint32_t i = 2; i < count; i++)
        twice += orientation(pos_of(points[0]), pos_of(points[i - 1]), pos_of(points[i]));
    return twice / 2;
}

bool orr_polygon_crosses_itself(const orr_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos a = pos_of(points[i]);
        const orr_pos b = pos_of(points[(i + 1) % count]);
        const orr_pos next = pos_of(points[(i + 2) % count]);
        if (lies_on(next, a, b) || lies_on(a, b, next)) return true;
        for (uint32_t j = i + 2; j < count - (i == 0 ? 1 : 0); j++) {
            if (segments_intersect(a, b, pos_of(points[j]), pos_of(points[(j + 1) % count]))) return true;
        }
    }
    return false;
}

static orr_pos point_at(const splitter *split, const ring *shape, uint32_t i) {
    return pos_of(split->points[shape->index[i % shape->count]]);
}

static double orientation_at(const splitter *split, const ring *shape, uint32_t i) {
    return orientation(point_at(split, shape, i + shape->count - 1), point_at(split, shape, i),
                       point_at(split, shape, i + 1));
}

/// Returns how many of the two angles that a cut leaves at the reflex vertex `from` are convex; 0 if the cut is no
/// diagonal.
static int cut_merit(const splitter *split, const ring *shape, uint32_t from, uint32_t to) {
    const orr_pos a = point_at(split, shape, from);
    const orr_pos b = point_at(split, shape, to);
    for (uint32_t i = 0; i < shape->count; i++) {
        const uint32_t next = (i + 1) % shape->count;
        if (i == from || i == to || next == from || next == to) continue;
        if (segments_intersect(a, b, point_at(split, shape, i), point_at(split, shape, next))) return 0;
    }
    const double before = orientation(point_at(split, shape, from + shape->count - 1), a, b);
    const double after = orientation(b, a, point_at(split, shape, from + 1));
    if (before <= 0.0 && after <= 0.0) return 0;
    return (before >= 0.0) + (after >= 0.0);
}

/// Returns the best vertex to cut to from a reflex vertex, or `from` if there is none.
static uint32_t best_cut(const splitter *split, const ring *shape, uint32_t from) {
    uint32_t best = from;
    double lowest_cost = INFINITY;
    for (uint32_t step = 2; step + 1 < shape->count; step++) {
        const uint32_t to = (from + step) % shape->count;
        const double length = pos_length(pos_sub(point_at(split, shape, to), point_at(split, shape, from)));
        if (length >= lowest_cost) continue;
        const int merit = cut_merit(split, shape, from, to);
        const double cost = merit == 2 ? length : 4 * length;
        if (merit > 0 && cost < lowest_cost) {
            lowest_cost = cost;
            best = to;
        }
    }
    return best;
}

static ring arc_of(const ring *shape, uint32_t from, uint32_t to) {
    ring arc = {.count = (to + shape->count - from) % shape->count + 1};
    for (uint32_t i = 0; i < arc.count; i++) arc.index[i] = shape->index[(from + i) % shape->count];
    return arc;
}

static void give_piece(const splitter *split, const ring *shape) {
    orr_pos vertices[ORR_POLYGON_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        if (orientation_at(split, shape, i) > 0.0) vertices[count++] = point_at(split, shape, i);
    }
    if (count >= 3) split->take(split->context, vertices, count);
}

// NOLINTNEXTLINE(misc-no-recursion): each half has fewer points, so the depth is below ORR_POLYGON_MAX.
static void split_ring(const splitter *split, const ring *shape) {
    for (uint32_t from = 0; from < shape->count; from++) {
        if (orientation_at(split, shape, from) >= 0.0) continue;
        const uint32_t to = best_cut(split, shape, from);
        if (to == from) continue;
        ring half = arc_of(shape, from, to);
        split_ring(split, &half);
        half = arc_of(shape, to, from);
        split_ring(split, &half);
        return;
    }
    give_piece(split, shape);
}

void orr_decompose_polygon(const orr_vec2 *points, uint32_t count, orr_piece_callback *take, void *context) {
    const bool clockwise = orr_polygon_area(points, count) < 0.0;
    ring whole = {.count = count};
    for (uint32_t i = 0; i < count; i++) whole.index[i] = (uint8_t)(clockwise ? count - 1 - i : i);
    split_ring(&(splitter){points, take, context}, &whole);
}
