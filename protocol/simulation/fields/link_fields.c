#include "simulation/fields/entities.h"

#define DEF(member) .name = #member, .offset = offsetof(sim_link_spec, def.member)
#define BOUND(member) .name = #member, .offset = offsetof(orr_link_def, member) - offsetof(orr_link_def, limited)

const char *const sim_link_kind_names[] = {"rod", "rope", "spring", "hinge", "weld", "slider", "wheel", NULL};

// clang-format off
static const sim_field limit_fields[] = {
    {BOUND(lower), FIELD_FLOAT, FIELD_REQUIRED, .min = -ORR_REACH_MAX, .max = ORR_REACH_MAX, .doc = "The least."},
    {BOUND(upper), FIELD_FLOAT, FIELD_REQUIRED, .min = -ORR_REACH_MAX, .max = ORR_REACH_MAX, .doc = "The most."},
    {0},
};

const sim_field sim_link_only_fields[] = {
    {DEF(anchor), FIELD_POS, FIELD_UNWRITTEN, .unit = "m", .doc = "A fixed world point, in place of the body b."},
    {DEF(at_a), FIELD_VEC2, FIELD_UNWRITTEN, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "[0,0]; for a joint, from at",
     .doc = "Where the link holds the body a, in that body's own frame."},
    {DEF(at_b), FIELD_VEC2, FIELD_UNWRITTEN, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "[0,0]; for a joint, from at", .doc = "The same for the body b."},
    {DEF(compliance), FIELD_FLOAT, .only = 1 << ORR_ROD | 1 << ORR_ROPE, .max = ORR_COMPLIANCE_MAX, .unit = "m/N",
     .default_text = "0", .doc = "How far a rod or rope gives under load."},
    {DEF(frequency), FIELD_FLOAT, .only = 1 << ORR_SPRING | 1 << ORR_WHEEL, .min = ORR_POSITIVE_MIN,
     .max = ORR_FREQUENCY_MAX, .unit = "Hz", .default_text = "2",
     .doc = "At which a spring, or a wheel's suspension, rings, whatever the masses."},
    {DEF(damping), FIELD_FLOAT, .only = 1 << ORR_SPRING | 1 << ORR_WHEEL, .max = ORR_DAMPING_MAX, .default_text = "0.5",
     .doc = "Its damping ratio; 1 is critical."},
    {DEF(area), FIELD_FLOAT, FIELD_UNWRITTEN, .only = LINKS_WITH_LENGTH, .max = ORR_AREA_MAX, .unit = "m2",
     .default_text = "0",
     .doc = "Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it."},
    {DEF(axis), FIELD_VEC2, .only = 1 << ORR_SLIDER | 1 << ORR_WHEEL, .max = ORR_DIRECTION_MAX,
     .default_text = "[1,0] for a slider, [0,1] for a wheel",
     .doc = "The direction of travel, in the frame of a; with an anchor, of the world."},
    {"limits", offsetof(sim_link_spec, def.limited), FIELD_OBJECT, FIELD_OPTIONAL, .only = LINKS_WITH_MOTOR,
     .fields = limit_fields, .default_text = "none",
     .doc = "Of a hinge's turn in rad, or a slider's or wheel's travel in m."},
    {DEF(motor_speed), FIELD_FLOAT, .only = LINKS_WITH_MOTOR, .min = -ORR_SPEED_MAX, .max = ORR_SPEED_MAX,
     .default_text = "0",
     .doc = "Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider."},
    {DEF(max_motor_force), FIELD_FLOAT, .only = LINKS_WITH_MOTOR, .max = ORR_FORCE_MAX, .default_text = "0: no motor",
     .doc = "The motor's strength: N m, or N for a slider. With no motor_speed it is a brake."},
    {DEF(break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = ORR_POSITIVE_MIN, .max = ORR_BREAK_FORCE_MAX, .unit = "N",
     .default_text = "none", .doc = "The link breaks in a tick in which it bears more."},
    {DEF(collide), FIELD_BOOL, .default_text = "false", .doc = "Whether the two linked bodies still meet."},
    {0},
};

const sim_field sim_link_edit_fields[] = {
    {DEF(length), FIELD_FLOAT, .only = LINKS_WITH_LENGTH, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "the present distance", .doc = "Of a rod, rope or spring, at rest."},
    {DEF(angle), FIELD_FLOAT, .only = JOINTS, .min = -ORR_ANGLE_MAX, .max = ORR_ANGLE_MAX, .unit = "rad",
     .default_text = "as the bodies stand",
     .doc = "The angle of b against a that a weld or slider holds, and that a hinge's limits count from."},
    {GROUP(sim_link_only_fields, 0)},
    {"name", offsetof(sim_link_spec, metadata.name), FIELD_TEXT, FIELD_OPTIONAL, .max = NAME_BYTES_MAX,
     .default_text = "none", .doc = "Unique among the world's links. It serves in place of the id."},
    {0},
};

const sim_field sim_link_fields[] = {
    {DEF(kind), FIELD_CHOICE, .words = sim_link_kind_names,
     .default_text = "spring if frequency or damping is given, else rod",
     .doc = "A rope is a rod that only pulls. The last four are the joints."},
    {MEMBER(sim_link_spec, a), FIELD_BODY, .doc = "The body at one end."},
    {MEMBER(sim_link_spec, b), FIELD_BODY, FIELD_UNWRITTEN, .doc = "The body at the other end."},
    {MEMBER(sim_link_spec, at), FIELD_POS, FIELD_UNWRITTEN, .only = JOINTS, .unit = "m",
     .default_text = "the pos of b",
     .doc = "The world point at which a joint joins two bodies, in place of at_a and at_b."},
    {GROUP(sim_link_edit_fields, 0)},
    {0},
};

// A force that has overflowed in the solver can have either sign.
const sim_field sim_link_entry_fields[] = {
    {MEMBER(sim_link_spec, id), FIELD_COUNT, .doc = "As get gives it. A new link has a new id."},
    {GROUP(sim_link_fields, 0)},
    {MEMBER(sim_link_spec, force), FIELD_FLOAT, .min = -3e38, .max = 3e38, .unit = "N",
     .doc = "As get gives it: what it last bore."},
    {MEMBER(sim_link_spec, asleep), FIELD_BOOL, .doc = "As get gives it. A new link is awake."},
    {0},
};
// clang-format on
