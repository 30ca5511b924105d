#include "geometry/mass.h"

#include "geometry/ring.h"
#include "geometry/shape_def.h"

/// An area or a mass, and its first and second moments about some point. That point is taken on the shape, so that a
/// small shape far from its body's origin loses no digits.
typedef struct moments {
    double amount, second;
    orr_pos first;
} moments;

static void add_region(moments *sum, double amount, orr_pos centre, double second_about_centre) {
    sum->amount += amount;
    sum->first = pos_step(sum->first, centre, amount);
    sum->second += second_about_centre + amount * pos_dot(centre, centre);
}

static orr_pos centre_of(moments sum) {
    return pos_scale(sum.first, 1.0 / sum.amount);
}

static double second_about_centre(moments sum) {
    return sum.second - pos_dot(sum.first, centre_of(sum));
}

/// Returns the angle from one direction to another, -pi to pi. Each step triples the digits that are right.
static double angle_between(orr_pos from, orr_pos to) {
    double angle = pos_cross(from, to) < 0.0 ? -ORR_PI / 2 : ORR_PI / 2;
    for (int step = 0; step < 5; step++) angle += pos_cross(pos_rotate(from, orr_make_rot(angle)), to);
    return angle;
}

/// A closed outline that is walked with the shape on its left.
typedef struct ring {
    const orr_vec2 *points;
    uint32_t count;
    bool backward;
    orr_pos about; ///< The point that moments are taken about.
} ring;

static orr_pos point_of(const ring *self, uint32_t index) {
    index %= self->count;
    return pos_sub(pos_of(self->points[self->backward ? self->count - 1 - index : index]), self->about);
}

/// Returns the next point that is far enough from the one at `index` to give a direction, or `count` for the first.
static uint32_t next_corner(const ring *self, uint32_t index) {
    const double least = 0.999e-3;
    const orr_pos from = point_of(self, index);
    while (++index < self->count) {
        const orr_pos to = point_of(self, index);
        if (pos_length(pos_sub(to, from)) >= least && pos_length(pos_sub(to, point_of(self, 0))) >= least) break;
    }
    return index;
}

static orr_pos direction_of(orr_pos edge) {
    return pos_scale(edge, 1.0 / pos_length(edge));
}

/// Rounding adds a strip to each edge and a sector to each corner. At a concave corner the sector is negative, and
/// stands for the overlap of two strips.
static void add_rounding(moments *sum, const ring *self, double radius) {
    if (next_corner(self, 0) == self->count) {
        const double disc = ORR_PI * radius * radius;
        add_region(sum, disc, point_of(self, 0), disc * radius * radius / 2);
        return;
    }
    for (uint32_t from = 0, to = 0; from < self->count; from = to) {
        to = next_corner(self, from);
        const orr_pos corner = point_of(self, to);
        const orr_pos edge = pos_sub(corner, point_of(self, from));
        const orr_pos along = direction_of(edge);
        const double strip = pos_length(edge) * radius;
        const orr_pos middle = pos_step(pos_step(corner, edge, -0.5), (orr_pos){along.y, -along.x}, radius / 2);
        add_region(sum, strip, middle, strip * (pos_dot(edge, edge) + radius * radius) / 12);

        const orr_pos onward = direction_of(pos_sub(point_of(self, next_corner(self, to % self->count)), corner));
        const double sector = angle_between(along, onward) * radius * radius / 2;
        const orr_pos lean = pos_scale(pos_sub(along, onward), radius * radius * radius / 3);
        add_region(sum, sector, corner, sector * radius * radius / 2 + 2 * pos_dot(lean, corner));
        sum->first = pos_add(sum->first, lean);
    }
}

/// Returns the moments of what a ring encloses, as a fan of signed triangles. They are negative for a hole.
static moments moments_of_ring(const ring *self, double radius) {
    moments sum = {0};
    double perimeter = 0.0;
    for (uint32_t i = 0; i < self->count; i++) {
        const orr_pos u = point_of(self, i);
        const orr_pos v = point_of(self, i + 1);
        const double area = pos_cross(u, v) / 2;
        add_region(&sum, area, pos_scale(pos_add(u, v), 1.0 / 3),
                   area * (pos_dot(u, u) + pos_dot(v, v) - pos_dot(u, v)) / 18);
        perimeter += pos_length(pos_sub(v, u));
    }
    if (radius == 0.0) return sum;
    if (sum.amount < 0.0 && sum.amount + radius * perimeter / 2 >= 0.0) return (moments){0}; // The rounding fills it.
    add_rounding(&sum, self, radius);
    return sum;
}

static moments moments_of_polygon(const orr_shape_def *shape, orr_pos about) {
    moments sum = {0};
    for (uint32_t i = 0; i <= shape->hole_count; i++) {
        const orr_hole outline = i == 0 ? (orr_hole){shape->points, shape->point_count} : shape->holes[i - 1];
        const bool clockwise = orr_ring_area(outline.points, outline.point_count) < 0.0;
        const moments own = moments_of_ring(&(ring){outline.points, outline.point_count, clockwise == (i == 0), about},
                                            (double)shape->radius);
        if (i > 0 && own.amount >= 0.0) continue;
        sum = (moments){sum.amount + own.amount, sum.second + own.second, pos_add(sum.first, own.first)};
    }
    return sum;
}

/// A circle and a capsule are rounded rectangles too, with no width or no height.
static moments moments_of_rectangle(double width, double height, double radius) {
    const double disc = ORR_PI * radius * radius;
    const double wide = width + 2 * radius;
    const double tall = height + 2 * radius;
    const double diagonal = width * width + height * height;
    const double cross = wide * height * (wide * wide + height * height) +
                         width * tall * (width * width + tall * tall) - width * height * diagonal;
    const double corners =
        disc * (radius * radius / 2 + diagonal / 4) + 4 * radius * radius * radius * (width + height) / 3;
    return (moments){.amount = disc + (width * height + 2 * radius * (width + height)), .second = cross / 12 + corners};
}

/// Returns the moments of a shape's area about `about`, which it gives in the shape's own frame.
static moments moments_of_shape(const orr_shape_def *shape, orr_pos *about) {
    const double radius = (double)shape->radius;
    *about = shape->shape == ORR_POLYGON ? pos_of(shape->points[0]) : (orr_pos){0};
    switch (shape->shape) {
    case ORR_CIRCLE: return moments_of_rectangle(0.0, 0.0, radius);
    case ORR_CAPSULE: return moments_of_rectangle((double)shape->length, 0.0, radius);
    case ORR_BOX: return moments_of_rectangle((double)shape->size.x, (double)shape->size.y, radius);
    case ORR_POLYGON: return moments_of_polygon(shape, *about);
    default: return (moments){0};
    }
}

/// Returns the moments of a body's mass about `about`, which it gives in the body's frame. Shapes with no density of
/// their own have `density`.
static moments moments_of_body(const orr_body_def *def, float density, orr_pos *about) {
    const orr_shape_summary summary = orr_summarise_shapes(def);
    moments sum = {0};
    *about = (orr_pos){0};
    for (uint32_t i = 0; i < orr_count_shapes(def); i++) {
        const orr_shape_def shape = orr_shape_at(def, i);
        orr_pos centre;
        const moments area = moments_of_shape(&shape, &centre);
        if (!(area.amount > 0.0) || !orr_shape_has_mass(&shape, def->sensor, summary)) continue;
        centre = pos_add(centre, centre_of(area));
        if (shape.angle != 0.0f) centre = pos_rotate(centre, orr_make_rot((double)shape.angle));
        centre = pos_add(centre, pos_of(shape.pos));
        if (sum.amount == 0.0) *about = centre;
        const double weight = (double)(shape.own & ORR_OWN_DENSITY ? shape.density : density);
        add_region(&sum, weight * area.amount, pos_sub(centre, *about), weight * second_about_centre(area));
    }
    return sum;
}

double orr_mass_from_density(const orr_body_def *def) {
    if (def->shape == ORR_CIRCLE) return (double)def->density * (ORR_PI * (double)def->radius * (double)def->radius);
    orr_pos about;
    const double mass = moments_of_body(def, def->density, &about).amount;
    return mass > 0.0 ? mass : 1.0;
}

static void find_inner_circles(const orr_geometry *geometry, orr_mass_data *mass_data) {
    const orr_piece *end = geometry->pieces + geometry->piece_count;
    float fattest = 0.0f;
    mass_data->least_radius = mass_data->thinnest = INFINITY;
    for (const orr_piece *piece = geometry->pieces; piece < end; piece++) {
        if (!piece->has_mass) continue;
        if (piece->inner_radius >= mass_data->core_radius) {
            mass_data->core = piece->centre;
            mass_data->core_radius = piece->inner_radius;
        }
        fattest = maxf(fattest, piece->inner_radius);
        mass_data->thinnest = minf(mass_data->thinnest, piece->inner_radius);
        if (piece + 1 < end && piece[1].shape == piece->shape) continue;
        mass_data->least_radius = minf(mass_data->least_radius, fattest);
        fattest = 0.0f;
    }
    mass_data->thinnest = maxf(mass_data->thinnest, 0.1f * mass_data->least_radius);
}

static float radius_about(const orr_geometry *geometry, orr_pos centre) {
    float radius = 0.0f;
    for (const orr_piece *piece = geometry->pieces; piece < geometry->pieces + geometry->piece_count; piece++) {
        for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
            const float distance = (float)pos_length(pos_sub(geometry->vertices[i].at, centre));
            radius = maxf(radius, distance * 1.000001f + piece->radius);
        }
    }
    return radius;
}

orr_mass_data orr_compute_mass_data(const orr_geometry *geometry, const orr_body_def *def) {
    orr_mass_data mass_data = {.outer_radius = geometry->extent};
    find_inner_circles(geometry, &mass_data);
    if (!geometry->dynamic) return mass_data;

    orr_pos about;
    moments whole = moments_of_body(def, geometry->density, &about);
    if (whole.amount == 0.0) { // The points as they were given enclose no area, though the pieces have a trace.
        whole.amount = 1.0;
        about = mass_data.core;
    }
    orr_pos natural = pos_add(about, centre_of(whole));
    if (pos_length(natural) < 1e-9 * (double)geometry->extent) natural = (orr_pos){0};
    mass_data.centre = geometry->has_center_of_mass ? pos_of(geometry->center_of_mass) : natural;
    mass_data.outer_radius = radius_about(geometry, mass_data.centre);
    const orr_pos shift = pos_sub(mass_data.centre, natural);
    const double least = 1e-8; // m2. No shape of the least size has less, but rounding errors might leave less.
    mass_data.unit_inertia = (float)(maxd(second_about_centre(whole) / whole.amount, least) + pos_dot(shift, shift));
    return mass_data;
}
