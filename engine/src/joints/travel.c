#include "joints/travel.h"

#include <assert.h>

#include "joints/endpoints.h"

#define TURN (2 * ORR_PI)

static double nearest_whole(double x) {
    return (double)(int64_t)(x + (x < 0.0 ? -0.5 : 0.5));
}

const orr_link *orr_geared_link(const orr_world *world, const orr_link *gear, int side) {
    const orr_link *geared = orr_find_link(world, side == 0 ? gear->def.link_a : gear->def.link_b);
    assert(geared);
    return geared;
}

/// Returns the turn that a hinge's bodies allow, within half a turn of `near`.
static double turn_near(const orr_world *world, const orr_link *link, double near) {
    const double between = (double)world->state.motion[link->b].angle - (double)world->state.motion[link->a].angle;
    const double turn = (link->b != 0 ? between : -between) - (double)link->def.angle;
    return turn - TURN * nearest_whole((turn - near) / TURN);
}

/// A slider or wheel as it stands. With an anchor, the axis is reversed.
typedef struct slide {
    orr_pos arm_a, arm_b, span, axis;
} slide;

static slide slide_of(const orr_world *world, const orr_link *link) {
    const orr_rot rot_a = orr_make_rot((double)world->state.motion[link->a].angle);
    const orr_rot rot_b = orr_make_rot((double)world->state.motion[link->b].angle);
    const orr_pos axis = pos_scale(pos_of(link->def.axis), 1.0 / pos_length(pos_of(link->def.axis)));
    slide made = {pos_rotate(orr_local_arm(world, link->a, link->def.at_a), rot_a),
                  pos_rotate(orr_local_arm(world, link->b, link->def.at_b), rot_b),
                  .axis = link->b != 0 ? pos_rotate(axis, rot_a) : pos_scale(axis, -1.0)};
    const orr_pos centres =
        pos_sub(pos_add(orr_centre_of(world, link->b), link->def.anchor), orr_centre_of(world, link->a));
    made.span = pos_add(centres, pos_sub(made.arm_b, made.arm_a));
    return made;
}

static bool slides(const orr_link *link) {
    return link->def.kind == ORR_SLIDER || link->def.kind == ORR_WHEEL;
}

double orr_travel_of(const orr_world *world, const orr_link *link) {
    if (link->def.kind == ORR_HINGE)
        return turn_near(world, link, (double)orr_memory_of(world, link).turn) + TURN * link->turns;
    if (!slides(link)) return 0.0;
    const slide now = slide_of(world, link);
    return pos_dot(now.span, now.axis);
}

float orr_travel_speed_of(const orr_world *world, const orr_link *link) {
    const orr_motion *a = &world->state.motion[link->a];
    const orr_motion *b = &world->state.motion[link->b];
    if (link->def.kind == ORR_HINGE) return link->b != 0 ? b->spin - a->spin : a->spin;
    if (!slides(link)) return 0.0f;
    const slide now = slide_of(world, link);
    const orr_pos reach = link->b != 0 ? pos_add(now.arm_a, now.span) : now.arm_a;
    return (float)(pos_dot(pos_sub(pos_of(b->vel), pos_of(a->vel)), now.axis) +
                   (double)b->spin * pos_cross(now.arm_b, now.axis) - (double)a->spin * pos_cross(reach, now.axis));
}

double orr_gear_travel(const orr_world *world, const orr_link *gear) {
    return orr_travel_of(world, orr_geared_link(world, gear, 0)) +
           (double)gear->def.ratio * orr_travel_of(world, orr_geared_link(world, gear, 1)) + 0.0;
}

void orr_set_turns(orr_link *link, double travel) {
    assert(link->def.kind == ORR_HINGE && link->joint_place == 0);
    if (!orr_counts_turns(&link->def)) travel = ((double)link->def.lower + (double)link->def.upper) / 2;
    const double turns = nearest_whole(travel / TURN);
    link->memory.turn = (float)(travel - TURN * turns) + 0.0f;
    link->turns = clampd(turns, -ORR_TURNS_MAX, ORR_TURNS_MAX) + 0.0;
}

void orr_choose_turns(const orr_world *world, orr_link *link, double wanted) {
    const double lower = link->def.limited ? (double)link->def.lower : -INFINITY;
    const double upper = link->def.limited ? (double)link->def.upper : INFINITY;
    const double travel = turn_near(world, link, clampd(wanted, lower, upper));
    const double beyond = travel - clampd(travel, lower, upper);
    const double other = travel - (beyond > 0.0 ? TURN : -TURN);
    const bool is_nearer = fabs(beyond) > 0.1 && fabs(other - clampd(other, lower, upper)) < fabs(beyond);
    orr_set_turns(link, is_nearer ? other : travel);
}

orr_status orr_link_travel(const orr_world *world, orr_link_id id, double *travel, float *speed) {
    if (!world) return ORR_BAD_VALUE;
    const orr_link *link = orr_find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    if (travel) *travel = orr_travel_of(world, link) + 0.0;
    if (speed) *speed = orr_travel_speed_of(world, link) + 0.0f;
    return ORR_OK;
}
