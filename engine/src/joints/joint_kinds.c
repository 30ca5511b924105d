// What each kind of link is to the joint kernel: its geometry, what acts on each of its rows, and its settings.
#include "joints/endpoints.h"
#include "joints/joint_set.h"
#include "joints/travel.h"

static unsigned bit_if(bool holds, unsigned bit) {
    return holds ? bit : 0;
}

static orr_member member_on(const orr_link *link, uint8_t geometry, unsigned first, unsigned second, unsigned third) {
    return (orr_member){.slot = {link->b != 0 ? link->a : 0, link->b != 0 ? link->b : link->a},
                        .geometry = geometry,
                        .roles = {(uint8_t)first, (uint8_t)second, (uint8_t)third}};
}

/// A tyre's axis turns with `a`, even if that grips the world.
static bool is_tyre_on_world(const orr_link_def *def) {
    return def->kind == ORR_MOTOR && def->along_axis && def->b == 0;
}

/// A motor acts at the point on `a` if that is a tyre's or `b` is its ground, and otherwise at the point on `b`.
static orr_member motor_member_of(const orr_world *world, const orr_link *link) {
    const orr_link_def *def = &link->def;
    const unsigned pushed = bit_if(def->max_force > 0.0f, def->along_axis ? ROW_DRIVEN : ROW_DRIVEN | ROW_PAIRED);
    const bool is_on_a =
        orr_is_dynamic(world, link->a) && (def->along_axis || (link->b != 0 && !orr_is_dynamic(world, link->b)));
    orr_member member = member_on(link, is_on_a ? ORR_TYRE : ORR_AXIS, pushed, bit_if(!def->along_axis, pushed),
                                  bit_if(def->max_torque > 0.0f, ROW_DRIVEN));
    if (is_tyre_on_world(def)) {
        member.slot[0] = link->a;
        member.slot[1] = 0;
    }
    return member;
}

static orr_member plain_member_of(const orr_world *world, const orr_link *link) {
    const orr_link_def *def = &link->def;
    const unsigned limits = bit_if(def->limited, ROW_LIMITED);
    const unsigned motor = bit_if(def->max_motor_force > 0.0f, ROW_DRIVEN);
    const unsigned spring = bit_if(def->sprung, ROW_SPRUNG);
    const unsigned compliant = bit_if(def->compliance > 0.0f, ROW_COMPLIANT);
    const unsigned held = def->sprung ? ROW_SPRUNG : ROW_FIXED;
    switch (def->kind) {
    case ORR_ROD: return member_on(link, ORR_DISTANCE, ROW_FIXED | compliant, ROW_STEADIED, ROW_STEADIED);
    case ORR_ROPE: return member_on(link, ORR_DISTANCE, ROW_LIMITED | compliant, ROW_STEADIED, ROW_STEADIED);
    case ORR_SPRING: return member_on(link, ORR_DISTANCE, ROW_SPRUNG, 0, 0);
    case ORR_HINGE:
        return member_on(link, ORR_PIN, ROW_FIXED, ROW_FIXED,
                         ROW_STEADIED | limits | motor | spring | bit_if(orr_counts_turns(def), ROW_COUNTED));
    case ORR_WELD: return member_on(link, ORR_PIN, held, held, held);
    case ORR_SLIDER: return member_on(link, ORR_AXIS, limits | motor | spring, ROW_FIXED, ROW_FIXED);
    case ORR_WHEEL: return member_on(link, ORR_AXIS, limits | ROW_SPRUNG, ROW_FIXED, motor);
    default: return motor_member_of(world, link);
    }
}

uint32_t orr_members_of(const orr_world *world, const orr_link *link, orr_member *members) {
    if (link->def.kind != ORR_GEAR && link->def.kind != ORR_PULLEY) {
        members[0] = plain_member_of(world, link);
        return 1;
    }
    for (int side = 0; side < 2; side++) {
        if (link->def.kind == ORR_GEAR) {
            const orr_link *geared = orr_geared_link(world, link, side);
            members[side] = member_on(geared, geared->def.kind == ORR_HINGE ? ORR_TURN : ORR_AXIS, 0, 0, 0);
        } else {
            members[side] = (orr_member){.slot = {0, side == 0 ? link->a : link->b}, .geometry = ORR_DISTANCE};
        }
    }
    members[0].roles[0] = link->def.kind == ORR_GEAR ? ROW_FIXED : ROW_LIMITED;
    members[0].has_other_side = members[1].is_other_side = true;
    return 2;
}

/// A lane that is being written.
typedef struct joint_lane {
    const orr_world *world;
    const orr_member *member;
    orr_joint_lanes *joint;
    uint32_t lane;
} joint_lane;

#define AT(field) to.joint->field[to.lane]

static void write_vec(orr_vec_lanes *lanes, uint32_t lane, orr_pos value) {
    lanes->x[lane] = (float)value.x;
    lanes->y[lane] = (float)value.y;
}

static void write_points(joint_lane to, orr_pos anchor, orr_vec2 first, orr_vec2 second) {
    write_vec(&to.joint->at[0], to.lane, orr_local_arm(to.world, to.member->slot[0], first));
    write_vec(&to.joint->at[1], to.lane, orr_local_arm(to.world, to.member->slot[1], second));
    if (to.member->slot[0] != 0) return;
    write_vec(&to.joint->anchor, to.lane, anchor);
    write_vec(&to.joint->anchor_rest, to.lane, pos_sub(anchor, (orr_pos){(double)AT(anchor.x), (double)AT(anchor.y)}));
}

static orr_pos unit_axis_of(const orr_link_def *def) {
    return pos_scale(pos_of(def->axis), 1.0 / pos_length(pos_of(def->axis)));
}

static void write_geometry(joint_lane to, const orr_link_def *def) {
    const bool is_a_first = to.member->slot[0] != 0;
    write_points(to, def->anchor, is_a_first ? def->at_a : def->at_b, is_a_first ? def->at_b : def->at_a);
    AT(angle) = orr_wrap_angle((double)def->angle);
    if (to.member->geometry == ORR_PIN) return;
    AT(scale) = 1.0f;
    AT(base) = to.member->geometry == ORR_DISTANCE ? -def->length : 0.0f;
    AT(compliance) = def->compliance;
    if (def->kind > ORR_WELD) write_vec(&to.joint->axis, to.lane, unit_axis_of(def));
}

/// A hinge's rows measure its turn less its whole turns.
static void write_rows(joint_lane to, const orr_link *link) {
    const orr_link_def *def = &link->def;
    const uint8_t *roles = to.member->roles;
    const int travel = to.member->geometry == ORR_PIN ? ORR_TURN_ROW : 0;
    const double whole = def->kind == ORR_HINGE ? 2 * ORR_PI * link->turns : 0.0;
    if (roles[travel] & ROW_LIMITED) {
        AT(rows[travel].lower) = def->limited ? (float)((double)def->lower - whole) : -ORR_NO_LIMIT; // Or it is a rope.
        AT(rows[travel].upper) = (float)((double)def->upper - whole);
    }
    for (int row = 0; row < ORR_JOINT_ROWS; row++) {
        if (roles[row] & ROW_SPRUNG) AT(rows[row].rest) = row == travel ? (float)((double)def->target - whole) : 0.0f;
        if (!(roles[row] & ROW_DRIVEN)) continue;
        AT(rows[row].motor_speed) = def->motor_speed;
        AT(rows[row].max_force) = def->max_motor_force;
    }
    if (def->kind != ORR_MOTOR) return;
    const float sign = is_tyre_on_world(def) ? -1.0f : 1.0f;
    AT(rows[0].motor_speed) = sign * (float)pos_dot(unit_axis_of(def), pos_of(def->vel));
    AT(rows[1].motor_speed) = (float)pos_cross(unit_axis_of(def), pos_of(def->vel));
    AT(rows[0].max_force) = AT(rows[1].max_force) = def->max_force;
    AT(rows[ORR_TURN_ROW].motor_speed) = sign * def->spin;
    AT(rows[ORR_TURN_ROW].max_force) = def->max_torque;
}

static void write_spring(joint_lane to, const orr_link_def *def, float h) {
    const orr_spring_law law =
        def->stiffness > 0.0f ? (orr_spring_law){0} : orr_ringing_law(def->frequency, def->damping, h);
    AT(spring_stiffness) = def->stiffness;
    AT(spring_ratio) = def->damping;
    AT(stiffness_by_mass) = law.stiffness;
    AT(damping_by_mass) = law.damping;
}

/// The kernel measures a slider's whole travel, but only how far a hinge has turned in the tick.
static void write_gear(joint_lane to, const orr_link *gear) {
    const bool is_second = to.member->is_other_side;
    write_geometry(to, &orr_geared_link(to.world, gear, is_second)->def);
    AT(scale) = is_second ? gear->def.ratio : 1.0f;
    double base = -gear->kept_travel;
    for (int side = 0; side < 2 && !is_second; side++) {
        const orr_link *geared = orr_geared_link(to.world, gear, side);
        if (geared->def.kind == ORR_HINGE)
            base += (side == 0 ? 1.0 : (double)gear->def.ratio) * orr_travel_of(to.world, geared);
    }
    AT(base) = is_second ? 0.0f : (float)base;
}

static void write_pulley(joint_lane to, const orr_link_def *def) {
    const bool is_second = to.member->is_other_side;
    write_points(to, is_second ? def->over_b : def->over_a, (orr_vec2){0}, is_second ? def->at_b : def->at_a);
    AT(scale) = is_second ? def->ratio : 1.0f;
    AT(base) = is_second ? 0.0f : -def->length;
    AT(rows[0].lower) = -ORR_NO_LIMIT;
    AT(rows[0].upper) = 0.0f;
}

void orr_load_settings(const orr_world *world, const orr_member *member, orr_joint_lanes *joint, uint32_t lane,
                       float h) {
    const orr_link *link = &world->state.links.at[member->source];
    const joint_lane to = {world, member, joint, lane};
    if (link->def.kind == ORR_GEAR) {
        write_gear(to, link);
    } else if (link->def.kind == ORR_PULLEY) {
        write_pulley(to, &link->def);
    } else {
        write_geometry(to, &link->def);
        write_rows(to, link);
        if ((member->roles[0] | member->roles[ORR_TURN_ROW]) & ROW_SPRUNG) write_spring(to, &link->def, h);
    }
}
