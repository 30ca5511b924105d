#include "simulation/fields/shapes.h"

#include <assert.h>
#include <string.h>

#define DEF(member) .name = #member, .offset = offsetof(sim_shape_spec, def.member)
#define AS_THE_BODY .default_text = "the body's"

static const orr_shape shape_of_word[] = {ORR_CIRCLE, ORR_BOX, ORR_POLYGON, ORR_CAPSULE, ORR_SEGMENT, ORR_CHAIN};

// clang-format off
static const sim_field geometry_fields[] = {
    {"shape", offsetof(sim_shape_spec, word), FIELD_CHOICE,
     WORDS("circle", "box", "polygon", "capsule", "segment", "chain"), .default_text = "circle",
     .doc = "A body with a segment or chain cannot be dynamic."},
    {DEF(pos), FIELD_VEC2, .max = ORR_COORD_MAX, .unit = "m", .default_text = "[0,0]", .doc = "In the body's frame."},
    {DEF(angle), FIELD_FLOAT, .min = -ORR_ANGLE_MAX, .max = ORR_ANGLE_MAX, .unit = "rad", .default_text = "0",
     .doc = "In the body's frame."},
    {DEF(radius), FIELD_FLOAT, .max = ORR_RADIUS_MAX, .unit = "m",
     .default_text = "0.5 for a circle or capsule, else 0",
     .doc = "Of a circle or capsule, at least 1 mm. For other shapes, a rounding."},
    {DEF(size), FIELD_VEC2, .only = 1 << ORR_BOX, .max = ORR_SIZE_MAX, .unit = "m", .default_text = "[1,1]",
     .doc = "A box's width and height, at least 1 mm."},
    {DEF(length), FIELD_FLOAT, .only = 1 << ORR_CAPSULE, .min = ORR_SIZE_MIN, .max = ORR_SIZE_MAX, .unit = "m",
     .default_text = "1", .doc = "Between a capsule's end centres, along x."},
    {DEF(points), FIELD_POINTS, .only = SHAPES_WITH_POINTS, .max = ORR_COORD_MAX, .unit = "m",
     .doc = "Of a polygon, segment or chain, relative to this shape's pos and angle."},
    {DEF(holes), FIELD_HOLES, FIELD_OPTIONAL, .only = 1 << ORR_POLYGON, .max = ORR_COORD_MAX, .unit = "m",
     .default_text = "none", .doc = "The outlines that are cut out of a polygon."},
    {DEF(loop), FIELD_BOOL, .only = 1 << ORR_CHAIN, .default_text = "false",
     .doc = "Whether a chain's last point joins its first."},
    {0},
};

// Row n has the bit 1 << n in `own`.
static const sim_field own_fields[] = {
    {DEF(density), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_DENSITY_MAX, .unit = "kg/m2", AS_THE_BODY,
     .doc = "The body's mass, if given, scales the masses of all its shapes."},
    {DEF(restitution), FIELD_FLOAT, FIELD_OPTIONAL, .max = 1, AS_THE_BODY, .doc = "Bounce."},
    {DEF(friction), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, AS_THE_BODY, .doc = "Against sliding."},
    {DEF(rolling_resistance), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, AS_THE_BODY,
     .doc = "Against rolling."},
    {DEF(sensor), FIELD_BOOL, AS_THE_BODY, .doc = "A sensor adds no mass, unless all the shapes are sensors."},
    {DEF(category), FIELD_BITS, AS_THE_BODY, .doc = "Two shapes meet if each one's category is in the other's mask."},
    {DEF(mask), FIELD_BITS, AS_THE_BODY, .doc = "The categories that it meets."},
    {DEF(group), FIELD_INT, FIELD_OPTIONAL, .min = INT32_MIN, .max = INT32_MAX, AS_THE_BODY,
     .doc = "0 or false takes it out of the body's group."},
    {DEF(one_way), FIELD_VEC2, FIELD_OPTIONAL, .max = ORR_DIRECTION_MAX, AS_THE_BODY,
     .doc = "In the body's frame. [0,0] or false makes it solid on all sides."},
    {DEF(surface_speed), FIELD_FLOAT, .min = -ORR_SPEED_MAX, .max = ORR_SPEED_MAX, .unit = "m/s", AS_THE_BODY,
     .doc = "A conveyor's speed, clockwise."},
    {0},
};

static const sim_field data_fields[] = {
    {MEMBER(sim_shape_spec, data), FIELD_JSON, FIELD_OPTIONAL, .max = DATA_BYTES_MAX, .default_text = "none",
     .doc = "Up to 1 KiB that is given back as it came."},
    {0},
};

const sim_field sim_shape_fields[] = {
    {GROUP(geometry_fields, 0)},
    {GROUP(own_fields, 0)},
    {GROUP(data_fields, 0)},
    {"mass", 0, FIELD_REFUSED, .doc = "give the shape a density, or the body a mass"},
    {"name", 0, FIELD_REFUSED, .doc = "it is known by its index; a label can go in its data"},
    {0},
};
// clang-format on

enum { OWN_COUNT = COUNT_OF(own_fields) - 1 };
static_assert(ORR_OWN_SURFACE_SPEED == 1 << (OWN_COUNT - 1), "Each bit of `own` has a row.");

static const void *own_member(const sim_shape_spec *spec, unsigned row) {
    return (const char *)spec + own_fields[row].offset;
}

// ---- Checking

bool sim_shape_has_points(orr_shape shape, const orr_vec2 *points, sim_error *error) {
    return points || !(SHAPES_WITH_POINTS & 1U << shape) ||
           FAIL(error, MISSING_FIELD, "points", "a %s needs the field \"points\"", sim_shape_names[shape]);
}

// A material that was cleared is the body's, as one that was left out is.
bool sim_shape_derive(sim_values values, sim_error *error) {
    sim_shape_spec *spec = values.data;
    spec->def.shape = shape_of_word[spec->word];
    for (unsigned row = 0; row < OWN_COUNT; row++) {
        const sim_field *field = &own_fields[row];
        const bool is_unset =
            field->type == FIELD_FLOAT && (field->flags & FIELD_OPTIONAL) && *(const float *)own_member(spec, row) < 0;
        if (values.marks[field->offset] && !is_unset) spec->def.own |= 1U << row;
    }
    return sim_fields_suit(geometry_fields, values, spec->def.shape, sim_shape_names, error) &&
           sim_shape_has_points(spec->def.shape, spec->def.points, error);
}

// ---- Showing and comparing

static sim_shape_spec spec_of(const sim_body_spec *body, uint32_t index) {
    sim_shape_spec spec = {.def = body->def.shapes[index]};
    while (spec.word + 1 < COUNT_OF(shape_of_word) && shape_of_word[spec.word] != spec.def.shape) spec.word++;
    return spec;
}

static const char *next_data(sim_shape_walk *walk, char buffer[DATA_BYTES_MAX + 1]) {
    if (!walk->body->metadata.shape_data) return NULL;
    const char *line = walk->body->metadata.shape_data + walk->data_offset;
    const size_t size = strcspn(line, "\n");
    assert(size <= DATA_BYTES_MAX && line[size] == '\n');
    walk->data_offset += size + 1;
    buffer[size] = '\0';
    return size > 0 ? memcpy(buffer, line, size) : NULL;
}

bool sim_shape_visit_next(sim_shape_walk *walk, sim_field_visitor *visit, void *context) {
    char data[DATA_BYTES_MAX + 1];
    sim_shape_spec spec = spec_of(walk->body, walk->index++);
    spec.data = next_data(walk, data);
    bool goes_on = sim_fields_visit_shown(geometry_fields, &spec, NULL, spec.def.shape, visit, context);
    for (unsigned row = 0; goes_on && row < OWN_COUNT; row++) {
        if (spec.def.own & 1U << row)
            goes_on = visit(context, &own_fields[row], (sim_values){.data = (void *)own_member(&spec, row)});
    }
    return goes_on && sim_fields_visit_shown(data_fields, &spec, NULL, 0, visit, context);
}

static bool same_shape(const sim_shape_spec *left, const sim_shape_spec *right) {
    if (left->def.own != right->def.own) return false;
    for (unsigned row = 0; row < OWN_COUNT; row++) {
        if ((left->def.own & 1U << row) && !sim_fields_same((const sim_field[]){own_fields[row], {0}}, left, right, 0))
            return false;
    }
    return sim_fields_same(geometry_fields, left, right, left->def.shape);
}

bool sim_shapes_same(const sim_body_spec *left, const sim_body_spec *right) {
    if (left->def.shape_count != right->def.shape_count) return false;
    for (uint32_t i = 0; i < left->def.shape_count; i++) {
        const sim_shape_spec a = spec_of(left, i);
        const sim_shape_spec b = spec_of(right, i);
        if (!same_shape(&a, &b)) return false;
    }
    return true;
}
