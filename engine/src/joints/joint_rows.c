// The constraint rows of each kind of joint. Angles, travel and motors are those of b relative to a; or, with an
// anchor, of a relative to the world.
#include <assert.h>

#include "joints/endpoints.h"
#include "joints/joint_rows.h"

typedef struct joint_view {
    const orr_step *step;
    const orr_link *link;
    const orr_link_def *def;
    orr_joint *joint;
    orr_endpoints ends;
    double sign; ///< It is -1 with an anchor, and otherwise 1.
    double h;
} joint_view;

/// Appends a row. A row's index decides which of the link's stored loads it is warm started from.
static orr_joint_row *add_row(const joint_view *view, orr_row_kind kind, double error) {
    assert(view->joint->row_count < ORR_JOINT_ROWS);
    orr_joint_row *row = &view->joint->rows[view->joint->row_count++];
    *row = (orr_joint_row){
        .kind = kind, .error = error, .lowest = kind == ROW_LIMIT ? 0.0 : -INFINITY, .highest = INFINITY};
    return row;
}

/// A point on a turning body curves inward as it goes, and aiming for that keeps a swinging joint's energy. But a fast
/// spin may not last the substep, and aiming for it would then add energy, so it fades out from 0.04 radians a substep.
static double inward_rate(const joint_view *view, double spin) {
    return spin * spin * view->h * clampd(2.0 - fabs(spin) * view->h / 0.04, 0.0, 1.0);
}

/// Appends a row for the distance between the two points along `axis`.
static orr_joint_row *add_along(const joint_view *view, orr_row_kind kind, orr_pos axis, double error) {
    const double spin_a = (double)view->step->velocity[view->link->a].spin;
    const double spin_b = (double)view->step->velocity[view->link->b].spin;
    const orr_endpoints *ends = &view->ends;
    orr_joint_row *row = add_row(view, kind, error);
    row->linear = axis;
    row->lever_a = -pos_cross(ends->arm_a, axis);
    row->lever_b = pos_cross(ends->arm_b, axis);
    row->velocity_bias = (inward_rate(view, spin_a) * pos_dot(ends->arm_a, axis) -
                          inward_rate(view, spin_b) * pos_dot(ends->arm_b, axis)) /
                         2;
    return row;
}

/// Appends such a row for an axis that rotates with a, so that a's lever reaches all the way to b's point.
static orr_joint_row *add_travel(const joint_view *view, orr_row_kind kind, orr_pos axis, double error) {
    orr_joint_row *row = add_along(view, kind, axis, error);
    if (view->link->b != 0) row->lever_a -= pos_cross(view->ends.span, axis);
    return row;
}

static orr_joint_row *add_rotation(const joint_view *view, orr_row_kind kind, double direction, double error) {
    orr_joint_row *row = add_row(view, kind, error);
    row->lever_a = -direction * view->sign;
    row->lever_b = direction * view->sign;
    return row;
}

/// Returns the joint's angle, within half a turn of `about`.
static double angle_of(const joint_view *view, double about) {
    const double between =
        orr_angle_at(view->step, view->link->b, 0.0f) - orr_angle_at(view->step, view->link->a, 0.0f);
    return about + (double)orr_wrap_angle(view->sign * between - (double)view->def->angle - about);
}

static void make_motor(const joint_view *view, orr_joint_row *row) {
    row->velocity_bias = -(double)view->def->motor_speed;
    row->highest = (double)view->def->max_motor_force * view->h;
    row->lowest = -row->highest;
}

static void build_distance(const joint_view *view) {
    const double distance = pos_length(view->ends.span);
    const double error = distance - (double)view->def->length;
    const double side = view->def->kind == ORR_ROPE ? -1.0 : 1.0;
    const orr_pos axis = distance > 1e-9 ? pos_scale(view->ends.span, side / distance) : (orr_pos){side, 0.0};
    orr_joint_row *row = add_along(view, view->def->kind == ORR_ROPE ? ROW_LIMIT : ROW_EXACT, axis, side * error);
    const orr_velocity *a = &view->step->velocity[view->link->a];
    const orr_velocity *b = &view->step->velocity[view->link->b];
    const double spin_vel =
        (double)b->spin * pos_dot(view->ends.arm_b, axis) - (double)a->spin * pos_dot(view->ends.arm_a, axis);
    const double across = pos_cross(axis, pos_of(vec_sub(b->vel, a->vel))) + spin_vel;
    row->velocity_bias += side * across * across * view->h / (2 * maxd(distance, fabs(across) * view->h + 1e-9));
    row->softness = (double)view->def->compliance / (view->h * view->h);
}

static void build_point(const joint_view *view) {
    add_along(view, ROW_EXACT, (orr_pos){1.0, 0.0}, view->ends.span.x);
    add_along(view, ROW_EXACT, (orr_pos){0.0, 1.0}, view->ends.span.y);
}

static void build_hinge(const joint_view *view) {
    const orr_link_def *def = view->def;
    build_point(view);
    make_motor(view, add_rotation(view, ROW_MOTOR, 1.0, 0.0));
    if (!def->limited) return;
    const double angle = angle_of(view, (double)(def->lower + def->upper) / 2);
    add_rotation(view, ROW_LIMIT, 1.0, angle - (double)def->lower);
    add_rotation(view, ROW_LIMIT, -1.0, (double)def->upper - angle);
}

/// A slider keeps its angle and its motor drives its travel. A wheel's travel is sprung and its motor turns it.
static void build_slider_or_wheel(const joint_view *view) {
    const orr_link_def *def = view->def;
    const orr_rot rot = orr_make_rot(view->link->b != 0 ? orr_angle_at(view->step, view->link->a, 0.0f) : 0.0);
    const orr_pos axis = pos_scale(pos_rotate(pos_of(def->axis), rot), view->sign / pos_length(pos_of(def->axis)));
    const orr_pos across = {-axis.y, axis.x};
    const double travel = pos_dot(view->ends.span, axis);
    add_travel(view, ROW_EXACT, across, pos_dot(view->ends.span, across));
    if (def->kind == ORR_SLIDER) {
        add_rotation(view, ROW_EXACT, 1.0, angle_of(view, 0.0));
        make_motor(view, add_travel(view, ROW_MOTOR, axis, 0.0));
    } else {
        add_travel(view, ROW_SPRING, axis, travel);
        make_motor(view, add_rotation(view, ROW_MOTOR, 1.0, 0.0));
    }
    if (!def->limited) return;
    add_travel(view, ROW_LIMIT, axis, travel - (double)def->lower);
    add_travel(view, ROW_LIMIT, pos_scale(axis, -1.0), (double)def->upper - travel);
}

void orr_build_joint_rows(const orr_step *step, orr_joint *joint) {
    const orr_link *link = &step->world->state.links.at[joint->link];
    const joint_view view = {
        step, link, &link->def, joint, orr_endpoints_of(step, link), link->b != 0 ? 1.0 : -1.0, (double)step->solver.h};
    joint->row_count = 0;
    switch (link->def.kind) {
    case ORR_HINGE: build_hinge(&view); break;
    case ORR_SLIDER:
    case ORR_WHEEL: build_slider_or_wheel(&view); break;
    case ORR_WELD:
        build_point(&view);
        add_rotation(&view, ROW_EXACT, 1.0, angle_of(&view, 0.0));
        break;
    default: build_distance(&view);
    }
}
