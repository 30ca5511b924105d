// Measures the circle-shape contacts again before each substep.
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/placed_pair.h"
#include "solver/solver.h"

#define TOUCHING_SEPARATION 2.5e-4 ///< m. A circle this near is solved where it is, however fast it slides.

typedef struct measure {
    double separation;
    orr_pos normal; ///< The direction out of the other body.
} measure;

/// A circle that is not yet touching is measured where it will be when the substep ends, so that it does not stop at
/// the tangent of a corner that it would have missed.
static measure measure_piece(const orr_step *step, const orr_circle_pair *pair, uint32_t feature) {
    const float h = step->solver.h;
    const orr_shape_proxy other = orr_proxy_at(step, pair->other, 0.0f);
    const orr_piece *piece = &other.geometry->pieces[feature];
    const orr_pos centre = orr_to_local(&other, orr_pos_at(step, pair->circle, 0.0f));
    const orr_vec2 vel = vec_sub(step->velocity[pair->circle].vel, step->velocity[pair->other].vel);
    const orr_pos arm = pos_sub(centre, other.geometry->mass_data->centre);
    const orr_pos spin_vel = pos_scale((orr_pos){arm.y, -arm.x}, (double)step->velocity[pair->other].spin);
    const orr_pos move = pos_scale(pos_add(pos_inv_rotate(pos_of(vel), other.rot), spin_vel), (double)h);
    const double touch_distance = (double)(pair->touch_distance + piece->radius);

    orr_cast_output output = orr_point_distance(other.geometry, piece, centre);
    const bool apart = output.distance - touch_distance > TOUCHING_SEPARATION;
    if (apart && pos_length(move) > (double)orr_fast_move(pair->size) && !step->pressed[pair->circle])
        return (measure){(double)ORR_NEVER, output.normal};
    if (apart) output = orr_point_distance(other.geometry, piece, pos_add(centre, move));
    const bool matters = output.distance - touch_distance < (double)ORR_SPECULATIVE_MARGIN ||
                         orr_may_be_one_way(step->world, pair->circle, pair->other);
    const bool closes = orr_closes_on(move, output.normal, (double)h);
    if (matters && !orr_admit_circle(step, pair, feature, 0.0f, closes, &output))
        return (measure){(double)ORR_NEVER, output.normal};
    const double separation = output.distance - touch_distance;
    return (measure){apart ? maxd(separation - pos_dot(move, output.normal), 1e-7) : separation,
                     pos_rotate(output.normal, other.rot)};
}

// The kernel adds to `base_separation` what the bodies have moved since the tick began, so that is taken off here.
static void write_point(orr_step *step, const orr_contact *contact, orr_vec2 normal, float separation, orr_arms arms) {
    orr_pack *pack = orr_pack_of(step, contact);
    orr_pack_constants *constants = orr_constants_of(step, contact);
    const uint32_t lane = contact->lane % 8;

    pack->normal_x[lane] = normal.x;
    pack->normal_y[lane] = normal.y;
    pack->lever_a[lane] = vec_cross(arms.a, normal);
    pack->lever_b[lane] = vec_cross(arms.b, normal);
    constants->arm_a[lane] = vec_dot(arms.a, normal);
    constants->arm_b[lane] = -vec_dot(arms.b, normal);
    const float delta_pos =
        vec_dot(vec_sub(step->delta[contact->b].delta_pos, step->delta[contact->a].delta_pos), normal);
    const float delta_angle = step->velocity[contact->b].delta_angle * pack->lever_b[lane] -
                              step->velocity[contact->a].delta_angle * pack->lever_a[lane];
    constants->base_separation[lane] = separation - (delta_pos + delta_angle);
}

// A wall is flat, so its contacts, which come first, stay as they were found.
void orr_update_circle_contacts(orr_step *step, const orr_constraint_graph *graph) {
    step->solver.remeasured = false;
    for (uint32_t i = graph->circle_shape_contacts.count; i-- > 0;) {
        const orr_contact *contact = &step->contacts.at[graph->circle_shape_contacts.at[i]];
        if (contact->a == 0) return;
        step->solver.remeasured = true;
        const orr_circle_pair pair = orr_make_circle_pair(step->world, contact->a, contact->b);
        const measure found = measure_piece(step, &pair, contact->feature);
        const orr_vec2 normal = vec_scale(vec_of(found.normal), pair.sign);
        write_point(step, contact, normal, (float)found.separation, orr_arms_at(step, &pair, normal, 0.0f));
    }
}
