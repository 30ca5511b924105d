// The mass properties of an outline, and the circles that fit inside and around it.
#include "geometry/distance.h"

/// Area, and its first and second moments about the body's origin.
typedef struct moments {
    double area, second;
    orr_pos first;
} moments;

static void add_piece(moments *sum, double area, orr_pos centre, double second_about_centre) {
    sum->area += area;
    sum->first = pos_step(sum->first, centre, area);
    sum->second += second_about_centre + area * pos_dot(centre, centre);
}

/// The angle from one direction to another, 0 to pi. Each round triples the digits that are right.
static double angle_between(orr_pos from, orr_pos to) {
    double angle = ORR_PI / 2;
    for (int round = 0; round < 5; round++) angle += pos_cross(pos_turn(from, orr_turn_by(angle)), to);
    return angle;
}

/// A convex part is a fan of triangles. Its rounding adds a strip to each edge and a sector to each corner.
static moments moments_of(const orr_corner *corners, uint32_t count, double radius) {
    moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        const orr_corner *corner = &corners[i];
        const orr_corner *next = &corners[(i + 1) % count];
        const orr_pos u = pos_sub(corner->at, corners->at);
        const orr_pos v = pos_sub(next->at, corners->at);
        const double area = pos_cross(u, v) / 2;
        add_piece(&sum, area, pos_step(corners->at, pos_add(u, v), 1.0 / 3),
                  area * (pos_dot(u, u) + pos_dot(v, v) - pos_dot(u, v)) / 18);
        if (radius == 0.0) continue;

        const double strip = corner->length * radius;
        const orr_pos middle =
            pos_step(pos_step(corner->at, corner->along, corner->length / 2), orr_outward(corner), radius / 2);
        add_piece(&sum, strip, middle, strip * (corner->length * corner->length + radius * radius) / 12);

        const double sector = angle_between(corner->along, next->along) * radius * radius / 2;
        const orr_pos lean = pos_scale(pos_sub(corner->along, next->along), radius * radius * radius / 3);
        add_piece(&sum, sector, next->at, sector * radius * radius / 2 + 2 * pos_dot(lean, next->at));
        sum.first = pos_add(sum.first, lean);
    }
    return sum;
}

void orr_measure_frame(const orr_outline *outline, float radius, bool dynamic) {
    orr_frame *frame = outline->frame;
    *frame = (orr_frame){.outer_radius = outline->extent + radius, .core_radius = radius};
    if (!dynamic) return;

    moments whole = {0};
    for (const orr_part *part = outline->parts; part < outline->parts + outline->part_count; part++) {
        if (part->count == 0) continue;
        // The roundings of several parts would overlap, so a concave outline's is left out of its inertia.
        const moments piece =
            moments_of(outline->corners + part->first, part->count, outline->part_count == 1 ? (double)radius : 0.0);
        whole = (moments){whole.area + piece.area, whole.second + piece.second, pos_add(whole.first, piece.first)};
        const orr_pos centre = pos_scale(piece.first, 1.0 / piece.area);
        const float room = radius - (float)mind(orr_nearest(outline, part, centre).distance, 0.0);
        if (room < frame->core_radius) continue;
        frame->core = centre;
        frame->core_radius = room;
    }
    frame->centre = pos_scale(whole.first, 1.0 / whole.area);
    if (pos_length(frame->centre) < 1e-9 * (double)outline->extent) frame->centre = (orr_pos){0};
    double farthest = 0.0;
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        farthest = maxd(farthest, pos_length(pos_sub(outline->corners[i].at, frame->centre)));
    }
    frame->outer_radius = (float)farthest * 1.000001f + radius;
    frame->gyration =
        (float)maxd(whole.second / whole.area - pos_dot(frame->centre, frame->centre), 1e-3 * farthest * farthest);
}
