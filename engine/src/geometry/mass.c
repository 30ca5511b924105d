// The mass properties of a geometry, and the circles that fit inside and around it.
#include "geometry/distance.h"

/// Area, and its first and second moments about the body's origin.
typedef struct moments {
    double area, second;
    orr_pos first;
} moments;

static void add_region(moments *sum, double area, orr_pos centre, double second_about_centre) {
    sum->area += area;
    sum->first = pos_step(sum->first, centre, area);
    sum->second += second_about_centre + area * pos_dot(centre, centre);
}

/// Returns the angle from one direction to another, 0 to pi. Each step triples the digits that are right.
static double angle_between(orr_pos from, orr_pos to) {
    double angle = ORR_PI / 2;
    for (int step = 0; step < 5; step++) angle += pos_cross(pos_rotate(from, orr_make_rot(angle)), to);
    return angle;
}

/// A convex piece is a fan of triangles. Its rounding adds a strip to each edge and a sector to each corner.
static moments moments_of(const orr_vertex *vertices, uint32_t count, double radius) {
    moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        const orr_vertex *vertex = &vertices[i];
        const orr_vertex *next = &vertices[(i + 1) % count];
        const orr_pos u = pos_sub(vertex->at, vertices->at);
        const orr_pos v = pos_sub(next->at, vertices->at);
        const double area = pos_cross(u, v) / 2;
        add_region(&sum, area, pos_step(vertices->at, pos_add(u, v), 1.0 / 3),
                   area * (pos_dot(u, u) + pos_dot(v, v) - pos_dot(u, v)) / 18);
        if (radius == 0.0) continue;

        const double strip = vertex->length * radius;
        const orr_pos middle =
            pos_step(pos_step(vertex->at, vertex->along, vertex->length / 2), orr_edge_normal(vertex), radius / 2);
        add_region(&sum, strip, middle, strip * (vertex->length * vertex->length + radius * radius) / 12);

        const double sector = angle_between(vertex->along, next->along) * radius * radius / 2;
        const orr_pos lean = pos_scale(pos_sub(vertex->along, next->along), radius * radius * radius / 3);
        add_region(&sum, sector, next->at, sector * radius * radius / 2 + 2 * pos_dot(lean, next->at));
        sum.first = pos_add(sum.first, lean);
    }
    return sum;
}

void orr_compute_mass_data(const orr_geometry *geometry, float radius, bool dynamic) {
    orr_mass_data *mass_data = geometry->mass_data;
    *mass_data = (orr_mass_data){.outer_radius = geometry->extent + radius, .core_radius = radius};
    if (!dynamic) return;

    moments whole = {0};
    for (const orr_piece *piece = geometry->pieces; piece < geometry->pieces + geometry->piece_count; piece++) {
        if (piece->count == 0) continue;
        // The roundings of several pieces would overlap, so a concave polygon's rounding is left out of its inertia.
        const moments own = moments_of(geometry->vertices + piece->first, piece->count,
                                       geometry->piece_count == 1 ? (double)radius : 0.0);
        whole = (moments){whole.area + own.area, whole.second + own.second, pos_add(whole.first, own.first)};
        const orr_pos centre = pos_scale(own.first, 1.0 / own.area);
        const float inscribed = radius - (float)mind(orr_point_distance(geometry, piece, centre).distance, 0.0);
        if (inscribed < mass_data->core_radius) continue;
        mass_data->core = centre;
        mass_data->core_radius = inscribed;
    }
    mass_data->centre = pos_scale(whole.first, 1.0 / whole.area);
    if (pos_length(mass_data->centre) < 1e-9 * (double)geometry->extent) mass_data->centre = (orr_pos){0};
    double farthest = 0.0;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        farthest = maxd(farthest, pos_length(pos_sub(geometry->vertices[i].at, mass_data->centre)));
    }
    mass_data->outer_radius = (float)farthest * 1.000001f + radius;
    mass_data->unit_inertia = (float)maxd(whole.second / whole.area - pos_dot(mass_data->centre, mass_data->centre),
                                          1e-3 * farthest * farthest);
}
