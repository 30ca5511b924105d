#include "overlap.h"

#include <stdlib.h>

#include "shape_list.h"

enum { CORE_MAX = 8 };

/// Shapes that lie flush overlap by less than this, in metres, through rounding. They would water down the mean.
static const double depth_min = 1e-5;

/// A convex core in world coordinates, grown by a radius.
typedef struct convex {
    orr_pos min, max;
    orr_pos points[CORE_MAX];
    uint32_t count;
    double radius;
    orr_body_id body;
    bool dynamic;
    uint32_t category, mask;
    int32_t group;
} convex;

typedef struct body_pair {
    orr_body_id low, high;
} body_pair;

/// Returns the convex of `count` points of a shape's core, from `first` on and round its end.
static convex convex_of(orr_body_id id, const orr_body_def *body, const orr_shape_def *shape, uint32_t first,
                        uint32_t count) {
    convex made = {.min = {INFINITY, INFINITY},
                   .max = {-INFINITY, -INFINITY},
                   .count = count,
                   .radius = shape->radius,
                   .body = id,
                   .dynamic = body->type == ORR_DYNAMIC,
                   .category = shape->category,
                   .mask = shape->mask,
                   .group = shape->group};
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos p = placed(body->pos, body->angle, core_point_of(shape, (first + i) % core_count_of(shape)));
        made.points[i] = p;
        made.min = (orr_pos){fmin(made.min.x, p.x - made.radius), fmin(made.min.y, p.y - made.radius)};
        made.max = (orr_pos){fmax(made.max.x, p.x + made.radius), fmax(made.max.y, p.y + made.radius)};
    }
    return made;
}

/// Counts the world's convexes, and writes them unless `list` is NULL.
static orr_status list_convexes(const orr_world *world, convex *list, size_t *count) {
    *count = 0;
    for (orr_body_id id = 1; id <= orr_world_progress(world).last_body; id++) {
        orr_body_def body;
        if (orr_body_get(world, id, &body, NULL) != ORR_OK) continue;
        for (uint32_t i = 0; i < shape_count_of(&body); i++) {
            const orr_shape_def shape = shape_of(&body, i);
            const bool chain = shape.shape == ORR_CHAIN;
            const uint32_t pieces = !chain ? 1 : shape.loop ? shape.point_count : shape.point_count - 1;
            const uint32_t points = chain ? 2 : core_count_of(&shape);
            if (points > CORE_MAX) return ORR_BAD_VALUE;
            for (uint32_t k = 0; list && k < pieces; k++) list[*count + k] = convex_of(id, &body, &shape, k, points);
            *count += pieces;
        }
    }
    return ORR_OK;
}

typedef struct interval {
    double low, high;
} interval;

static interval project(const convex *shape, orr_pos axis) {
    interval span = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < shape->count; i++) {
        const double along = axis.x * shape->points[i].x + axis.y * shape->points[i].y;
        span = (interval){fmin(span.low, along), fmax(span.high, along)};
    }
    return span;
}

/// Returns the least overlap of two cores along the normals of `a`. It is negative if one of them parts the cores.
static double least_overlap(const convex *a, const convex *b) {
    double least = INFINITY;
    for (uint32_t i = 0; a->count > 1 && i < a->count; i++) {
        const orr_pos from = a->points[i];
        const orr_pos to = a->points[(i + 1) % a->count];
        const double length = hypot(to.x - from.x, to.y - from.y);
        const orr_pos normal = {(to.y - from.y) / length, (from.x - to.x) / length};
        const interval of_a = project(a, normal);
        const interval of_b = project(b, normal);
        least = fmin(least, fmin(of_a.high - of_b.low, of_b.high - of_a.low));
    }
    return least;
}

/// Returns the least distance from a point of `b` to an edge of `a`.
static double least_distance(const convex *a, const convex *b) {
    double least = INFINITY;
    for (uint32_t i = 0; i < a->count; i++) {
        const orr_pos from = a->points[i];
        const orr_pos edge = {a->points[(i + 1) % a->count].x - from.x, a->points[(i + 1) % a->count].y - from.y};
        const double square = edge.x * edge.x + edge.y * edge.y;
        for (uint32_t k = 0; k < b->count; k++) {
            const orr_pos p = {b->points[k].x - from.x, b->points[k].y - from.y};
            const double t = square > 0.0 ? fmin(fmax((p.x * edge.x + p.y * edge.y) / square, 0.0), 1.0) : 0.0;
            least = fmin(least, hypot(p.x - t * edge.x, p.y - t * edge.y));
        }
    }
    return least;
}

/// Returns the length of the shortest move that parts two shapes, or at most 0 if they are apart.
static double penetration(const convex *a, const convex *b) {
    const double radii = a->radius + b->radius;
    const double cores = fmin(least_overlap(a, b), least_overlap(b, a));
    // A point and a segment have no area to overlap with, and two points have no normal.
    const bool have_area = a->count + b->count > 3;
    if (have_area && (cores > 0.0 || cores + radii <= 0.0)) return cores + radii;
    return radii - fmin(least_distance(a, b), least_distance(b, a));
}

static body_pair pair_of(orr_body_id a, orr_body_id b) {
    return a < b ? (body_pair){a, b} : (body_pair){b, a};
}

static int compare_pairs(const void *left, const void *right) {
    const body_pair *a = left;
    const body_pair *b = right;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a->high > b->high) - (a->high < b->high);
}

/// Writes the pairs of bodies that a link keeps from colliding, in order. @return Their number.
static size_t list_linked(const orr_world *world, body_pair *pairs) {
    size_t count = 0;
    for (orr_link_id id = orr_link_next(world, 0); id != 0; id = orr_link_next(world, id)) {
        orr_link_def link;
        if (orr_link_get(world, id, &link, NULL, NULL) == ORR_OK && !link.collide) {
            pairs[count++] = pair_of(link.a, link.b);
        }
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    return count;
}

static bool should_collide(const convex *a, const convex *b, const body_pair *linked, size_t linked_count) {
    if (a->body == b->body || !(a->dynamic || b->dynamic)) return false;
    const bool grouped = a->group != 0 && a->group == b->group;
    if (grouped ? a->group < 0 : !(a->category & b->mask) || !(b->category & a->mask)) return false;
    const body_pair pair = pair_of(a->body, b->body);
    return !bsearch(&pair, linked, linked_count, sizeof pair, compare_pairs);
}

static int compare_left_edges(const void *left, const void *right) {
    const convex *a = left;
    const convex *b = right;
    return (a->min.x > b->min.x) - (a->min.x < b->min.x);
}

static overlap sweep(convex *list, size_t count, const body_pair *linked, size_t linked_count) {
    qsort(list, count, sizeof *list, compare_left_edges);
    overlap found = {0};
    double pairs = 0.0;
    for (const convex *a = list; a < list + count; a++) {
        for (const convex *b = a + 1; b < list + count && b->min.x <= a->max.x; b++) {
            if (b->min.y > a->max.y || a->min.y > b->max.y || !should_collide(a, b, linked, linked_count)) continue;
            const double depth = penetration(a, b);
            if (depth < depth_min) continue;
            found = (overlap){found.mean + depth, fmax(found.worst, depth)};
            pairs++;
        }
    }
    found.mean /= fmax(pairs, 1.0);
    return found;
}

orr_status measure_overlap(const orr_world *world, overlap *result) {
    size_t count;
    orr_status status = list_convexes(world, NULL, &count);
    if (status != ORR_OK) return status;
    convex *list = malloc((count + 1) * sizeof *list);
    body_pair *linked = malloc(((size_t)orr_world_counts(world).links + 1) * sizeof *linked);
    status = list && linked ? list_convexes(world, list, &count) : ORR_NO_MEMORY;
    if (status == ORR_OK) *result = sweep(list, count, linked, list_linked(world, linked));
    free(list);
    free(linked);
    return status;
}
