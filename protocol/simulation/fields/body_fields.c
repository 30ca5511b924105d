#include "simulation/fields/shapes.h"

#define DEF(member) .name = #member, .offset = offsetof(sim_body_spec, def.member)
#define GROUND(text, member) .name = (text), .offset = offsetof(sim_body_spec, ground.member)
#define METADATA(member) .name = #member, .offset = offsetof(sim_body_spec, metadata.member)

const char *const sim_shape_names[] = {"circle",  "particle", "box",      "polygon", "capsule",
                                       "segment", "chain",    "compound", NULL};

// clang-format off
static const sim_field fields_before_length[] = {
    {DEF(type), FIELD_CHOICE, WORDS("dynamic", "static", "kinematic"),
     .default_text = "dynamic; static for a segment or chain",
     .doc = "A kinematic body follows its vel through everything. A segment or chain cannot be dynamic."},
    {DEF(pos), FIELD_POS, .unit = "m", .default_text = "[0,0]", .doc = "Where it is."},
    {DEF(vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "[0,0]",
     .doc = "The velocity of its centre of mass."},
    {DEF(angle), FIELD_FLOAT, .min = -ORR_ANGLE_MAX, .max = ORR_ANGLE_MAX, .unit = "rad", .default_text = "0",
     .doc = "Counter-clockwise. It comes back in (-pi, pi]."},
    {DEF(spin), FIELD_FLOAT, .min = -ORR_SPIN_MAX, .max = ORR_SPIN_MAX, .unit = "rad/s", .default_text = "0",
     .doc = "Counter-clockwise."},

    {DEF(radius), FIELD_FLOAT, .max = ORR_RADIUS_MAX, .unit = "m",
     .default_text = "0.5 for a circle or capsule, else 0",
     .doc = "Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0."},
    {DEF(size), FIELD_VEC2, .only = 1 << ORR_BOX, .max = ORR_SIZE_MAX, .unit = "m", .default_text = "[1,1]",
     .doc = "A box's width and height, at least 1 mm."},
    {0},
};

static const sim_field character_fields[] = {
    {MEMBER(orr_character_def, max_slope), FIELD_FLOAT, .max = ORR_SLOPE_MAX, .unit = "rad", .default_text = "0.8",
     .doc = "It stands still on a slope up to this, and slides off a steeper one."},
    {MEMBER(orr_character_def, step), FIELD_FLOAT, .max = ORR_STEP_MAX, .unit = "m", .default_text = "0.3",
     .doc = "It walks up steps up to this, and keeps to the ground going down them."},
    {MEMBER(orr_character_def, accel), FIELD_FLOAT, .max = ORR_ACCEL_MAX, .unit = "m/s2", .default_text = "60",
     .doc = "How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this."},
    {MEMBER(orr_character_def, air_accel), FIELD_FLOAT, .max = ORR_ACCEL_MAX, .unit = "m/s2", .default_text = "20",
     .doc = "The same in the air."},
    {0},
};

static const sim_field fields_after_length[] = {
    {DEF(points), FIELD_POINTS, .only = SHAPES_WITH_POINTS, .max = ORR_COORD_MAX, .unit = "m",
     .doc = "Of a polygon, segment or chain, relative to pos."},
    {DEF(holes), FIELD_HOLES, FIELD_OPTIONAL, .only = 1 << ORR_POLYGON, .max = ORR_COORD_MAX, .unit = "m",
     .default_text = "none", .doc = "The outlines that are cut out of a polygon."},
    {DEF(loop), FIELD_BOOL, .only = 1 << ORR_CHAIN, .default_text = "false",
     .doc = "Whether a chain's last point joins its first."},
    {DEF(shapes), FIELD_SHAPES, .only = 1 << ORR_COMPOUND, .min = 1, .max = ORR_SHAPES_MAX, .fields = sim_shape_fields,
     .doc = "In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024."},

    {DEF(mass), FIELD_FLOAT, FIELD_OR_ZERO, .min = ORR_MASS_MIN, .max = ORR_MASS_MAX, .unit = "kg",
     .default_text = "from density; 1 for a particle", .doc = "0 means static. A new size keeps the mass."},
    {DEF(density), FIELD_FLOAT, FIELD_SPARSE, .usual = 1, .min = ORR_POSITIVE_MIN, .max = ORR_DENSITY_MAX,
     .unit = "kg/m2", .default_text = "1",
     .doc = "In place of mass, which is what get gives. A compound may have both: this is for its shapes with none."},
    {DEF(inertia), FIELD_FLOAT, FIELD_OPTIONAL | FIELD_SPARSE, .min = ORR_INERTIA_MIN, .max = ORR_INERTIA_MAX,
     .unit = "kg m2", .default_text = "from the shape and mass", .doc = "About the centre of mass."},
    {"center_of_mass", offsetof(sim_body_spec, def.has_center_of_mass), FIELD_MAYBE_VEC2, FIELD_OPTIONAL,
     .max = ORR_COORD_MAX, .unit = "m", .default_text = "from the shape", .doc = "In the body's frame."},
    {DEF(restitution), FIELD_FLOAT, FIELD_OPTIONAL, .max = 1, .default_text = "0",
     .doc = "Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone."},
    {DEF(friction), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, .default_text = "0.4",
     .doc = "Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone."},
    {DEF(rolling_resistance), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, .default_text = "0.05",
     .doc = "The largest braking torque over (radius * normal force). It combines as restitution does."},

    {DEF(force), FIELD_VEC2, FIELD_OPTIONAL, .max = ORR_FORCE_MAX, .unit = "N", .default_text = "[0,0]",
     .doc = "Held at its centre, as by the command force."},
    {DEF(torque), FIELD_FLOAT, .min = -ORR_FORCE_MAX, .max = ORR_FORCE_MAX, .unit = "N m", .default_text = "0",
     .doc = "Held, as by the command force."},
    {DEF(gravity_scale), FIELD_FLOAT, .min = -ORR_GRAVITY_SCALE_MAX, .max = ORR_GRAVITY_SCALE_MAX, .default_text = "1",
     .doc = "How much gravity it feels."},
    {DEF(fixed_rotation), FIELD_BOOL, .default_text = "false", .doc = "Keeps it from turning."},
    {DEF(max_speed), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "none",
     .doc = "Each tick holds its speed to this."},
    {DEF(drag), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_DRAG_MAX, .unit = "1/s", .default_text = "the world's air_drag",
     .doc = "Its speed falls as exp(-drag * t)."},
    {DEF(spin_drag), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_DRAG_MAX, .unit = "1/s",
     .default_text = "the world's air_drag", .doc = "The same for its spin."},
    {DEF(ground_friction), FIELD_FLOAT, .max = ORR_ACCEL_MAX, .unit = "m/s2", .default_text = "0",
     .doc = "A steady slowing that stops it and never reverses it, for a table seen from above."},

    {DEF(sensor), FIELD_BOOL, .default_text = "false", .doc = "It reports what overlaps it, and meets no body."},
    {DEF(category), FIELD_BITS, .default_text = "1",
     .doc = "Two bodies meet if each one's category is in the other's mask."},
    {DEF(mask), FIELD_BITS, .default_text = "all", .doc = "The categories that it meets."},
    {DEF(group), FIELD_INT, FIELD_OPTIONAL, .min = INT32_MIN, .max = INT32_MAX, .default_text = "0: none",
     .doc = "Shapes of one negative group never meet, and of one positive group always do, whatever their masks."},
    {DEF(one_way), FIELD_VEC2, FIELD_OPTIONAL, .max = ORR_DIRECTION_MAX, .default_text = "none",
     .doc = "It is solid only on the side that this points to."},
    {DEF(surface_speed), FIELD_FLOAT, .min = -ORR_SPEED_MAX, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "0",
     .doc = "A conveyor's speed, clockwise: its top carries a load to the right."},
    {DEF(attraction), FIELD_FLOAT, .min = -ORR_ATTRACTION_MAX, .max = ORR_ATTRACTION_MAX, .unit = "m3/s2",
     .default_text = "0", .doc = "G times M: it pulls every dynamic body by the inverse square of distance."},
    {DEF(character), FIELD_OBJECT, FIELD_OPTIONAL | FIELD_OR_TRUE, .fields = character_fields, .default_text = "none",
     .doc = "Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle."},

    {METADATA(name), FIELD_TEXT, FIELD_OPTIONAL, .max = NAME_BYTES_MAX, .default_text = "none",
     .doc = "Unique among the world's bodies. It serves in place of the id."},
    {METADATA(data), FIELD_JSON, FIELD_OPTIONAL, .max = DATA_BYTES_MAX, .default_text = "none",
     .doc = "Up to 1 KiB that is given back as it came: a colour, a team."},
    {MEMBER(sim_body_spec, temporary), FIELD_BOOL, FIELD_NOT_FOR_RULES, .default_text = "false",
     .doc = "It goes when this connection closes."},
    {METADATA(locked), FIELD_BOOL, .default_text = "false", .doc = "It cannot be grabbed."},
    {0},
};

// `set` reads a link's length by this table too, and leaves a capsule's to the engine.
const sim_field sim_body_edit_fields[] = {
    {GROUP(fields_before_length, 0)},
    {DEF(length), FIELD_FLOAT, .only = 1 << ORR_CAPSULE, .max = ORR_REACH_MAX, .unit = "m", .default_text = "1",
     .doc = "Of a rod, rope or spring; or between a capsule's end centres, in the range that add gives."},
    {GROUP(fields_after_length, 0)},
    {0},
};

const sim_field sim_body_fields[] = {
    {DEF(shape), FIELD_CHOICE, .words = sim_shape_names, .default_text = "circle; compound if shapes is given",
     .doc = "A particle is a point mass that meets no dynamic body."},
    {GROUP(fields_before_length, 0)},
    {DEF(length), FIELD_FLOAT, .only = 1 << ORR_CAPSULE, .min = ORR_SIZE_MIN, .max = ORR_SIZE_MAX, .unit = "m",
     .default_text = "1", .doc = "Between a capsule's end centres, along x."},
    {GROUP(fields_after_length, 0)},
    {0},
};

const sim_field sim_body_entry_fields[] = {
    {MEMBER(sim_body_spec, id), FIELD_COUNT, .doc = "As get gives it. A new body has a new id."},
    {GROUP(sim_body_fields, 0)},
    {MEMBER(sim_body_spec, asleep), FIELD_BOOL, .doc = "As get gives it. A new body is awake."},
    {GROUND("grounded", grounded), FIELD_BOOL, FIELD_UNWRITTEN, .doc = "As get gives it: whether a character stands."},
    {GROUND("ground", body), FIELD_COUNT, FIELD_UNWRITTEN,
     .doc = "As get gives it while a character stands: on which body, or 0 for a wall."},
    {GROUND("ground_normal", normal), FIELD_VEC2, FIELD_UNWRITTEN, .max = 2,
     .doc = "As get gives it while a character stands: the direction out of the ground."},
    {0},
};
// clang-format on
