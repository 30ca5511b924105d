#include "geometry/shapes.h"

#include "simulation/base/text.h"
#include "simulation/fields/entities.h"

enum { QUARTER_STEPS = 8 }; ///< A polygon that stands for a curve has so many edges in a quarter turn.

level_shape level_shape_blank(orr_shape kind) {
    level_shape shape = {.def = orr_shape_def_default()};
    shape.def.shape = kind;
    return shape;
}

// ---- Polygons and lines

static bool same_point(orr_vec2 a, orr_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static orr_shape kind_of_line(uint32_t count, bool is_closed) {
    return count < 2 ? ORR_PARTICLE : count == 2 ? ORR_SEGMENT : is_closed ? ORR_POLYGON : ORR_CHAIN;
}

static level_shape from_points(level_job *job, const orr_pos *points, size_t count, bool is_closed, transform by) {
    orr_vec2 *kept = level_spend(job, count) ? level_allocate(job, count, sizeof *kept) : NULL;
    uint32_t end = 0;
    for (size_t i = 0; kept && i < count; i++) {
        kept[end] = tidy_vec(transform_vector(by, points[i]));
        end += end == 0 || !same_point(kept[end - 1], kept[end]);
    }
    const bool returns = end > 3 && same_point(kept[0], kept[end - 1]);
    level_shape shape = level_shape_blank(kind_of_line(end, is_closed));
    shape.pos = by.origin;
    shape.def.points = end > 1 ? kept : NULL;
    shape.def.point_count = end > 1 ? end - returns : 0;
    shape.def.loop = returns && !is_closed;
    return shape;
}

// Gives a rectangle about the origin, whose corners are quarters of an ellipse with these radii.
static level_shape rounded_polygon(level_job *job, orr_pos size, orr_pos radii, transform by) {
    orr_pos points[4 * (QUARTER_STEPS + 1)];
    const orr_pos inner = {size.x / 2 - radii.x, size.y / 2 - radii.y};
    size_t count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        const orr_pos centre = {quarter == 0 || quarter == 3 ? inner.x : -inner.x, quarter < 2 ? inner.y : -inner.y};
        for (int step = 0; step <= QUARTER_STEPS; step++) {
            const double angle = HALF_TURN / 2 * (quarter + (double)step / QUARTER_STEPS);
            points[count++] = (orr_pos){centre.x + radii.x * cos(angle), centre.y + radii.y * sin(angle)};
        }
    }
    return from_points(job, points, count, true, by);
}

// ---- Boxes, circles and capsules

// Gives the box, or the largest circle or capsule, in a rectangle.
static level_shape inscribed(orr_shape kind, orr_pos centre, orr_pos size, double angle) {
    const double length = fabs(size.x - size.y);
    level_shape shape = level_shape_blank(kind == ORR_CAPSULE && length < 2 * ORR_SIZE_MIN ? ORR_CIRCLE : kind);
    shape.pos = centre;
    if (shape.def.shape != ORR_CIRCLE) shape.angle = angle;
    if (kind == ORR_BOX) {
        shape.def.size = tidy_vec(size);
        return shape;
    }
    shape.def.radius = (float)tidy(fmin(size.x, size.y) / 2);
    if (shape.def.shape == ORR_CAPSULE) {
        shape.def.length = (float)tidy(length);
        if (size.y > size.x) shape.angle += HALF_TURN / 2;
    }
    return shape;
}

static bool is_near(double a, double b, double scale) {
    return fabs(a - b) <= 1e-9 * scale;
}

// Here the rectangle is about the origin. A transform that stretches or shears a shape leaves only a polygon.
static level_shape from_rectangle(level_job *job, level_object_kind kind, orr_pos size, transform by) {
    const orr_pos scale = {hypot(by.x.x, by.x.y), hypot(by.y.x, by.y.y)};
    orr_pos sides = {size.x * scale.x, size.y * scale.y};
    const bool is_square = is_near(by.x.x * by.y.x, -by.x.y * by.y.y, scale.x * scale.y);
    const bool is_circle = kind == OBJECT_ELLIPSE && is_near(sides.x, sides.y, sides.x);
    const bool is_capsule = kind == OBJECT_CAPSULE && is_near(scale.x, scale.y, scale.x);
    const bool is_round = kind == OBJECT_ELLIPSE || kind == OBJECT_CAPSULE;
    if (!is_square || (is_round && !is_circle && !is_capsule)) {
        const double radius = is_round ? fmin(size.x, size.y) / 2 : 0;
        const orr_pos radii = kind == OBJECT_ELLIPSE ? (orr_pos){size.x / 2, size.y / 2} : (orr_pos){radius, radius};
        return rounded_polygon(job, size, radii, by);
    }
    double angle = atan2(by.x.y, by.x.x);
    const double quarters = round(angle / (HALF_TURN / 2));
    if (is_near(angle, quarters * HALF_TURN / 2, 1)) {
        angle = 0;
        if (fabs(quarters) == 1) sides = (orr_pos){sides.y, sides.x};
    }
    return inscribed(is_circle ? ORR_CIRCLE : is_capsule ? ORR_CAPSULE : ORR_BOX, by.origin, sides, angle);
}

level_shape level_shape_of(level_job *job, const level_object *object, transform to_metres) {
    const orr_pos size = object->kind == OBJECT_POINT ? (orr_pos){0, 0} : object->size;
    if (object->kind == OBJECT_POLYGON || object->kind == OBJECT_POLYLINE)
        return from_points(job, object->points, object->point_count, object->kind == OBJECT_POLYGON, to_metres);
    if (size.x == 0 || size.y == 0) return from_points(job, (orr_pos[]){{0, 0}, size}, 2, false, to_metres);
    return from_rectangle(job, object->kind, (orr_pos){fabs(size.x), fabs(size.y)},
                          then(translation(size.x / 2, size.y / 2), to_metres));
}

// ---- Changing a shape's kind

// Gives the size of the smallest box round a shape, in the shape's own frame, and moves the shape to its centre.
static orr_pos take_bounds(level_shape *shape) {
    const orr_shape_def *def = &shape->def;
    const double diameter = 2 * (double)def->radius;
    if (def->shape == ORR_CIRCLE) return (orr_pos){diameter, diameter};
    if (def->shape == ORR_CAPSULE) return (orr_pos){diameter + (double)def->length, diameter};
    if (def->point_count == 0) return (orr_pos){def->size.x, def->size.y};
    orr_pos low = {def->points[0].x, def->points[0].y};
    orr_pos high = low;
    for (uint32_t i = 1; i < def->point_count; i++) {
        low = (orr_pos){fmin(low.x, def->points[i].x), fmin(low.y, def->points[i].y)};
        high = (orr_pos){fmax(high.x, def->points[i].x), fmax(high.y, def->points[i].y)};
    }
    shape->pos = (orr_pos){shape->pos.x + (low.x + high.x) / 2, shape->pos.y + (low.y + high.y) / 2};
    return (orr_pos){high.x - low.x, high.y - low.y};
}

static bool names(const char *word, orr_shape kind) {
    return word && sim_text_same_name(word, sim_shape_names[kind]);
}

void level_shape_recast(level_shape *shape, level_properties properties) {
    static const orr_shape simple[] = {ORR_CIRCLE, ORR_BOX, ORR_CAPSULE};
    const orr_shape drawn = shape->def.shape;
    const char *word = cJSON_GetStringValue(level_property_value(properties, "shape"));
    if (!word && drawn == ORR_PARTICLE && level_property_value(properties, "radius")) word = "circle";
    if ((drawn == ORR_POLYGON && names(word, ORR_CHAIN)) || (drawn == ORR_CHAIN && names(word, ORR_POLYGON))) {
        shape->def.shape = drawn == ORR_POLYGON ? ORR_CHAIN : ORR_POLYGON;
        shape->def.loop = drawn == ORR_POLYGON;
    }
    for (size_t i = 0; i < COUNT_OF(simple); i++) {
        if (drawn == simple[i] || !names(word, simple[i])) continue;
        const level_properties own = shape->properties;
        const orr_pos size = take_bounds(shape);
        *shape = inscribed(simple[i], shape->pos, size, shape->angle);
        shape->properties = own;
    }
}

// ---- What the engine takes

static bool is_plainly_a_side(float length) {
    return length > 2 * ORR_SIZE_MIN && length < ORR_SIZE_MAX / 2;
}

orr_refusal level_shape_refusal(level_job *job, const level_shape *shape) {
    const orr_shape_def *def = &shape->def;
    const bool is_plain_box = def->shape == ORR_BOX && is_plainly_a_side(def->size.x) && is_plainly_a_side(def->size.y);
    if (is_plain_box || def->shape == ORR_PARTICLE) return (orr_refusal){0};
    orr_body_def body = orr_body_def_default();
    body.type = ORR_STATIC;
    body.shape = ORR_COMPOUND;
    body.shapes = def;
    body.shape_count = 1;

    const orr_world_def world_def = orr_world_def_default();
    orr_world *world = NULL;
    orr_body_id id = 0;
    orr_status status = orr_world_create(&world_def, &world);
    if (status == ORR_OK) ORR_WITH_ROOM(status, world, orr_body_add(world, &body, &id));
    const orr_refusal refusal = status == ORR_BAD_VALUE ? orr_world_refusal(world) : (orr_refusal){0};
    if (status != ORR_OK && status != ORR_BAD_VALUE) (void)LEVEL_FAIL_FOR_MEMORY(job);
    if (world) orr_world_destroy(world);
    return refusal;
}

bool level_shape_mend(level_job *job, level_shape *shape) {
    const orr_refusal refusal = level_shape_refusal(job, shape);
    if (!refusal.reason) return true;
    const bool is_polygon = shape->def.shape == ORR_POLYGON;
    if (is_polygon) {
        shape->def.shape = ORR_CHAIN;
        shape->def.loop = true;
    }
    const bool mended = is_polygon && !level_shape_refusal(job, shape).reason;
    level_warn(job, "its %s %s, so %s", refusal.field, refusal.reason,
               mended ? "it is taken as a hollow chain" : "it is left out");
    return mended;
}

// ---- Tiles

orr_pos level_tile_size(level_cell cell, orr_pos fallback) {
    const orr_pos sizes[] = {cell.tile->size, cell.tileset->tile_size};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i].x > 0 && sizes[i].y > 0) return sizes[i];
    }
    return fallback;
}

// Gives the transform from a tile's own pixels to those of the rectangle that Tiled draws it in. The diagonal flip
// comes first. It swaps the axes, and keeps the lower left corner where it is.
static transform tile_transform(level_cell cell, orr_pos size) {
    const orr_pos own = level_tile_size(cell, size);
    orr_pos scale = {size.x / own.x, size.y / own.y};
    if (cell.tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    const bool swaps = cell.flags & FLIPPED_DIAGONALLY;
    const double shift = swaps ? (size.y - size.x) / 2 : 0;
    const orr_pos offset = cell.tileset->offset;

    transform placed = then(translation(-own.x / 2, -own.y / 2), scaling(scale.x, scale.y));
    if (swaps) placed = then(placed, (transform){{0, 1}, {1, 0}, {0, 0}});
    placed = then(placed, scaling(cell.flags & FLIPPED_X ? -1 : 1, cell.flags & FLIPPED_Y ? -1 : 1));
    return then(placed, translation(size.x / 2 + offset.x * scale.x + shift, size.y / 2 + offset.y * scale.y + shift));
}

void level_tile_shapes(level_job *job, level_cell cell, orr_pos size, bool whole, transform to_metres,
                       level_shapes *shapes) {
    const transform from_tile = then(tile_transform(cell, size), to_metres);
    const level_object picture = {.size = level_tile_size(cell, size)};
    const level_object *objects = whole ? &picture : cell.tile->shapes;
    const size_t count = whole ? 1 : cell.tile->shape_count;
    for (size_t i = 0; i < count && level_spend(job, 1); i++) {
        const level_object *object = &objects[i];
        const transform in_tile = then(rotation(object->rotation), translation(object->pos.x, object->pos.y));
        level_shape shape = level_shape_of(job, object, then(in_tile, from_tile));
        shape.properties = object->properties;
        const bool is_a_mark = object->kind == OBJECT_TEXT || shape.def.shape == ORR_PARTICLE;
        if (!is_a_mark && !LEVEL_APPEND(job, shapes, shape)) return;
    }
}
