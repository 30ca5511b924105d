#include "simulation/fields/entities.h"

#define DEF(member) .name = #member, .offset = offsetof(sim_link_spec, def.member)
#define BOUND(member) .name = #member, .offset = offsetof(orr_link_def, member) - offsetof(orr_link_def, limited)

const char *const sim_link_kind_names[] = {"rod",   "rope", "spring", "hinge", "weld", "slider",
                                           "wheel", "gear", "pulley", "motor", NULL};

// clang-format off
static const sim_field limit_fields[] = {
    {BOUND(lower), FIELD_FLOAT, FIELD_REQUIRED, .min = -ORR_REACH_MAX, .max = ORR_REACH_MAX, .doc = "The least."},
    {BOUND(upper), FIELD_FLOAT, FIELD_REQUIRED, .min = -ORR_REACH_MAX, .max = ORR_REACH_MAX, .doc = "The most."},
    {0},
};

const sim_field sim_link_only_fields[] = {
    {DEF(anchor), FIELD_POS, FIELD_UNWRITTEN, .only = LINKS_WITH_ANCHOR, .unit = "m",
     .doc = "A fixed world point, in place of the body b."},
    {DEF(at_a), FIELD_VEC2, FIELD_UNWRITTEN, .only = LINKS_WITH_POINTS, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "[0,0]; for a joint, from at",
     .doc = "Where the link holds the body a, in that body's own frame."},
    {DEF(at_b), FIELD_VEC2, FIELD_UNWRITTEN, .only = LINKS_WITH_POINTS, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "[0,0]; for a joint, from at", .doc = "The same for the body b."},
    {DEF(compliance), FIELD_FLOAT, .only = 1 << ORR_ROD | 1 << ORR_ROPE, .max = ORR_COMPLIANCE_MAX, .unit = "m/N",
     .default_text = "0", .doc = "How far a rod or rope gives under load."},
    {DEF(frequency), FIELD_FLOAT, FIELD_OPTIONAL, .only = LINKS_WITH_SPRING, .min = ORR_POSITIVE_MIN,
     .max = ORR_FREQUENCY_MAX, .unit = "Hz", .default_text = "2; a hinge, slider or weld has no spring",
     .doc = "At which its spring rings, whatever the masses. It makes a weld soft."},
    {DEF(stiffness), FIELD_FLOAT, FIELD_OPTIONAL | FIELD_SPARSE, .only = LINKS_WITH_SPRING, .min = ORR_POSITIVE_MIN,
     .max = ORR_STIFFNESS_MAX, .default_text = "none",
     .doc = "Of its spring, in place of frequency: N/m, or N m/rad for a turn."},
    {DEF(damping), FIELD_FLOAT, FIELD_SPARSE, .usual = ORR_UNSET, .only = LINKS_WITH_SPRING, .max = ORR_DAMPING_MAX,
     .default_text = "0.5", .doc = "Its spring's damping ratio; 1 is critical."},
    {DEF(target), FIELD_FLOAT, FIELD_SPARSE, .only = LINKS_WITH_ANGLE, .min = -ORR_REACH_MAX, .max = ORR_REACH_MAX,
     .default_text = "0", .doc = "The turn or travel at which a joint's spring rests."},
    {DEF(area), FIELD_FLOAT, FIELD_UNWRITTEN, .only = LINKS_WITH_AREA, .max = ORR_AREA_MAX, .unit = "m2",
     .default_text = "0",
     .doc = "Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it."},
    {DEF(axis), FIELD_VEC2, FIELD_OPTIONAL, .only = 1 << ORR_SLIDER | 1 << ORR_WHEEL | 1 << ORR_MOTOR,
     .max = ORR_DIRECTION_MAX, .default_text = "[1,0] for a slider, [0,1] for a wheel, none for a motor",
     .doc = "The direction of travel, in the frame of a; with an anchor, of the world. "
            "For a motor, the one direction of its force, always in the frame of a."},
    {"limits", offsetof(sim_link_spec, def.limited), FIELD_OBJECT, FIELD_OPTIONAL, .only = LINKS_WITH_TRAVEL,
     .fields = limit_fields, .default_text = "none",
     .doc = "Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m."},
    {DEF(motor_speed), FIELD_FLOAT, .only = LINKS_WITH_TRAVEL, .min = -ORR_SPEED_MAX, .max = ORR_SPEED_MAX,
     .default_text = "0",
     .doc = "Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider."},
    {DEF(max_motor_force), FIELD_FLOAT, .only = LINKS_WITH_TRAVEL, .max = ORR_FORCE_MAX, .default_text = "0: no motor",
     .doc = "The motor's strength: N m, or N for a slider. With no motor_speed it is a brake."},
    {DEF(ratio), FIELD_FLOAT, .only = 1 << ORR_GEAR | 1 << ORR_PULLEY, .min = -ORR_RATIO_MAX, .max = ORR_RATIO_MAX,
     .default_text = "1",
     .doc = "What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. "
            "Its size is at least 1e-6."},
    {DEF(over_a), FIELD_POS, .only = 1 << ORR_PULLEY, .unit = "m",
     .doc = "The world point from which a pulley's body a hangs."},
    {DEF(over_b), FIELD_POS, .only = 1 << ORR_PULLEY, .unit = "m", .doc = "The same for the body b."},
    {DEF(max_force), FIELD_FLOAT, .only = 1 << ORR_MOTOR, .max = ORR_FORCE_MAX, .unit = "N", .default_text = "0",
     .doc = "With which a link of the kind motor drives towards its vel."},
    {DEF(max_torque), FIELD_FLOAT, .only = 1 << ORR_MOTOR, .max = ORR_FORCE_MAX, .unit = "N m", .default_text = "0",
     .doc = "With which it drives towards its spin."},
    {DEF(break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = ORR_POSITIVE_MIN, .max = ORR_BREAK_FORCE_MAX, .unit = "N",
     .default_text = "none", .doc = "The link breaks in a tick in which it bears more."},
    {DEF(collide), FIELD_BOOL, .default_text = "false", .doc = "Whether the two linked bodies still meet."},
    {0},
};

const sim_field sim_link_edit_fields[] = {
    {DEF(length), FIELD_FLOAT, .only = LINKS_WITH_LENGTH, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "the present distance",
     .doc = "Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be."},
    {DEF(angle), FIELD_FLOAT, .only = LINKS_WITH_ANGLE, .min = -ORR_ANGLE_MAX, .max = ORR_ANGLE_MAX, .unit = "rad",
     .default_text = "as the bodies stand",
     .doc = "The angle of b against a that a weld or slider holds, and that a hinge's limits count from."},
    {DEF(vel), FIELD_VEC2, FIELD_LENGTH, .only = 1 << ORR_MOTOR, .max = ORR_SPEED_MAX, .unit = "m/s",
     .default_text = "[0,0]", .doc = "The velocity that a motor drives towards: of b against a, or of a alone."},
    {DEF(spin), FIELD_FLOAT, .only = 1 << ORR_MOTOR, .min = -ORR_SPIN_MAX, .max = ORR_SPIN_MAX, .unit = "rad/s",
     .default_text = "0", .doc = "The same for its spin."},
    {GROUP(sim_link_only_fields, 0)},
    {"name", offsetof(sim_link_spec, metadata.name), FIELD_TEXT, FIELD_OPTIONAL, .max = NAME_BYTES_MAX,
     .default_text = "none", .doc = "Unique among the world's links. It serves in place of the id."},
    {0},
};

const sim_field sim_link_fields[] = {
    {DEF(kind), FIELD_CHOICE, .words = sim_link_kind_names,
     .default_text = "spring if frequency, stiffness or damping is given, else rod",
     .doc = "A rope is a rod that only pulls. From hinge on, they are the joints."},
    {MEMBER(sim_link_spec, a), FIELD_BODY, .doc = "The body at one end. A gear takes its bodies from its links."},
    {MEMBER(sim_link_spec, b), FIELD_BODY, FIELD_UNWRITTEN, .doc = "The body at the other end."},
    {MEMBER(sim_link_spec, at), FIELD_POS, FIELD_UNWRITTEN, .only = LINKS_PINNED, .unit = "m",
     .default_text = "the pos of b",
     .doc = "The world point at which a joint joins two bodies, in place of at_a and at_b."},
    {MEMBER(sim_link_spec, link_a), FIELD_LINK, .only = 1 << ORR_GEAR,
     .doc = "A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does."},
    {MEMBER(sim_link_spec, link_b), FIELD_LINK, .only = 1 << ORR_GEAR, .doc = "The other hinge or slider."},
    {GROUP(sim_link_edit_fields, 0)},
    {DEF(travel), FIELD_DOUBLE, FIELD_UNWRITTEN, .only = LINKS_WITH_TRAVEL, .min = -ORR_TRAVEL_MAX,
     .max = ORR_TRAVEL_MAX, .default_text = "0",
     .doc = "As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. "
            "A new hinge takes its whole turns from it."},
    {MEMBER(sim_link_spec, travel_speed), FIELD_FLOAT, FIELD_UNWRITTEN, .only = LINKS_WITH_TRAVEL, .min = -3e38,
     .max = 3e38, .doc = "As get gives it: the rate of travel."},
    {0},
};

// A force that has overflowed in the solver can have either sign.
const sim_field sim_link_entry_fields[] = {
    {MEMBER(sim_link_spec, id), FIELD_COUNT, .doc = "As get gives it. A new link has a new id."},
    {GROUP(sim_link_fields, 0)},
    {MEMBER(sim_link_spec, force), FIELD_FLOAT, .min = -3e38, .max = 3e38, .unit = "N",
     .doc = "As get gives it: what it last bore, up to 1e15."},
    {MEMBER(sim_link_spec, asleep), FIELD_BOOL, .doc = "As get gives it. A new link is awake."},
    {0},
};
// clang-format on
