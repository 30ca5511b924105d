// A region is connected, so its rings can touch but never enclose a part of it. Any walk along its borders therefore
// gives whole rings, and the walk from its leftmost corner includes the outer one. The engine lets rings touch.
#include "geometry/outlines.h"

#include <stdlib.h>

#define WALKED UINT32_MAX ///< This replaces the `line` of a border that is in a ring.

typedef struct tracer {
    level_job *job;
    transform to_metres;
    level_border *borders, *end; ///< Those of one region.
    ARRAY_OF(level_point) ring;
    ARRAY_OF(orr_hole) holes;
} tracer;

static int compare_points(level_point a, level_point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_borders(const void *left, const void *right) {
    const level_border *a = left;
    const level_border *b = right;
    if (a->region != b->region) return a->region > b->region ? 1 : -1;
    const int order = compare_points(a->from, b->from);
    return order != 0 ? order : compare_points(a->to, b->to);
}

// Gives a border that starts at the point and has not been walked, or NULL.
static level_border *border_from(const tracer *self, level_point point) {
    level_border *low = self->borders;
    for (level_border *high = self->end; low < high;) {
        level_border *middle = low + (high - low) / 2;
        if (compare_points(middle->from, point) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < self->end && compare_points(low->from, point) == 0; low++) {
        if (low->line != WALKED) return low;
    }
    return NULL;
}

static bool are_in_line(level_point a, level_point b, level_point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) == (int64_t)(b.y - a.y) * (c.x - a.x);
}

// Takes off the ring's last points for as long as they are on the way to `next`.
static void straighten(tracer *self, level_point next) {
    const level_point *points = self->ring.items;
    size_t *count = &self->ring.count;
    while (*count >= 2 && are_in_line(points[*count - 2], points[*count - 1], next)) --*count;
}

static void walk_ring(tracer *self, level_border *border) {
    const level_point start = border->from;
    uint32_t line = WALKED;
    for (self->ring.count = 0; border; border = border_from(self, border->to)) {
        if (border->line != line) {
            straighten(self, border->from);
            if (!LEVEL_APPEND(self->job, &self->ring, border->from)) return;
        }
        line = border->line;
        border->line = WALKED;
    }
    straighten(self, start);
}

static orr_hole ring_in_metres(tracer *self, level_point origin) {
    orr_vec2 *points = level_allocate(self->job, self->ring.count, sizeof *points);
    for (size_t i = 0; points && i < self->ring.count; i++) {
        const orr_pos offset = {self->ring.items[i].x - origin.x, self->ring.items[i].y - origin.y};
        points[i] = tidy_vec(transform_vector(self->to_metres, offset));
    }
    return (orr_hole){points, (uint32_t)self->ring.count};
}

static bool is_rectangle(const level_point *points, size_t count) {
    return count == 4 && points[0].y == points[1].y && points[1].x == points[2].x && points[2].y == points[3].y &&
           points[3].x == points[0].x;
}

static bool is_all_walked(const tracer *self) {
    for (const level_border *each = self->borders; each < self->end; each++) {
        if (each->line != WALKED) return false;
    }
    return true;
}

static level_shape box_of(const tracer *self, level_point min, level_point max) {
    level_shape box = level_shape_blank(ORR_BOX);
    box.pos = transform_point(self->to_metres, (orr_pos){(min.x + max.x) / 2.0, (min.y + max.y) / 2.0});
    box.def.size = tidy_vec(transform_vector(self->to_metres, (orr_pos){max.x - min.x, max.y - min.y}));
    return box;
}

// The outer ring has been walked.
static level_shape polygon_of(tracer *self) {
    const level_point origin = self->borders->from;
    const orr_hole outline = ring_in_metres(self, origin);
    self->holes.count = 0;
    for (level_border *each = self->borders; each < self->end && !self->job->failed; each++) {
        if (each->line == WALKED) continue;
        walk_ring(self, each);
        if (self->ring.count >= 3) (void)LEVEL_APPEND(self->job, &self->holes, ring_in_metres(self, origin));
    }
    orr_hole *holes = self->holes.count > 0 ? level_allocate(self->job, self->holes.count, sizeof *holes) : NULL;
    for (size_t i = 0; holes && i < self->holes.count; i++) holes[i] = self->holes.items[i];

    level_shape polygon = level_shape_blank(ORR_POLYGON);
    polygon.pos = transform_point(self->to_metres, (orr_pos){origin.x, origin.y});
    polygon.def.points = outline.points;
    polygon.def.point_count = outline.point_count;
    polygon.def.holes = holes;
    polygon.def.hole_count = (uint32_t)self->holes.count;
    return polygon;
}

void level_outlines(level_job *job, level_borders *borders, transform to_metres, level_shapes *shapes) {
    if (borders->count == 0) return;
    qsort(borders->items, borders->count, sizeof(level_border), compare_borders);
    const level_border *last = borders->items + borders->count;
    tracer self = {.job = job, .to_metres = to_metres, .end = borders->items};
    while (self.end < last && !job->failed) {
        self.borders = self.end;
        while (self.end < last && self.end->region == self.borders->region) self.end++;
        walk_ring(&self, self.borders);
        if (self.ring.count < 3) continue; // It is a sliver that rounding has left.
        const level_point *points = self.ring.items;
        const bool is_box = is_rectangle(points, self.ring.count) && is_all_walked(&self);
        const level_shape shape = is_box ? box_of(&self, points[0], points[2]) : polygon_of(&self);
        (void)LEVEL_APPEND(job, shapes, shape);
    }
    free(self.ring.items);
    free(self.holes.items);
}
