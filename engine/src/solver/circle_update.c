// Measures, before each substep, the contacts that are not between two plain circles.
#include "narrow_phase/circle_pair.h"

#define TOUCHING_GAP 2.5e-4 ///< m. A ball this near is solved where it is, however fast it slides.

typedef struct measure {
    double gap;
    orr_pos normal; ///< Out of the other body.
} measure;

/// A ball that is not yet touching is measured where it will be when the substep ends, so that it does not stop at
/// the tangent of a corner that it would have missed.
static measure measure_part(const orr_world *world, const orr_pairing *pair, uint32_t feature) {
    const float h = world->solver.h;
    const orr_figure other = orr_figure_at(world, pair->other, 0.0f);
    const orr_part *part = &other.outline->parts[feature];
    const orr_pos centre = orr_to_local(&other, orr_pos_at(world, pair->ball, 0.0f));
    const orr_vec2 vel = vec_sub(world->velocity[pair->ball].vel, world->velocity[pair->other].vel);
    const orr_pos arm = pos_sub(centre, other.outline->frame->centre);
    const orr_pos swirl = pos_scale((orr_pos){arm.y, -arm.x}, (double)world->velocity[pair->other].spin);
    const orr_pos move = pos_scale(pos_add(pos_unturn(pos_of(vel), other.turn), swirl), (double)h);
    const double reach = (double)pair->reach;

    orr_meeting meeting = orr_nearest(other.outline, part, centre);
    const bool apart = meeting.distance - reach > TOUCHING_GAP;
    if (apart && pos_length(move) > (double)orr_fast_move(pair->size))
        return (measure){(double)ORR_NEVER, meeting.normal};
    if (apart) meeting = orr_nearest(other.outline, part, pos_add(centre, move));
    orr_smooth_seam(other.outline, part, move, reach, &meeting);
    const double gap = meeting.distance - reach;
    return (measure){apart ? maxd(gap - pos_dot(move, meeting.normal), 1e-7) : gap,
                     pos_turn(meeting.normal, other.turn)};
}

bool orr_is_let_through(const orr_world *world, const orr_contact *contact, const orr_touch_point *point) {
    if (!orr_has_one_way(world, contact->a, contact->b)) return false;
    const orr_pairing pair = orr_pair_up(world, contact->a, contact->b);
    const float parting = vec_dot(orr_relative_vel(world, contact->a, contact->b, point->arms), point->normal);
    const bool emerging =
        contact->sag == ORR_APART && (point->gap < -orr_one_way_depth(&pair) || (point->gap < 0.0f && parting > 0.01f));
    return emerging || orr_passes_one_way(world, contact->a, contact->b, point->normal);
}

// The kernel adds to `first_gap` what the bodies have moved since the tick began, so that is taken off.
static void place(orr_world *world, const orr_contact *contact, const orr_touch_point *point) {
    orr_pack *pack = orr_pack_of(world, contact);
    orr_makeup *makeup = orr_makeup_of(world, contact);
    const uint32_t lane = contact->lane % 8;
    const orr_vec2 normal = point->normal;
    pack->normal_x[lane] = normal.x;
    pack->normal_y[lane] = normal.y;
    pack->lever_a[lane] = vec_cross(point->arms.a, normal);
    pack->lever_b[lane] = vec_cross(point->arms.b, normal);
    makeup->arm_a[lane] = vec_dot(point->arms.a, normal);
    makeup->arm_b[lane] = -vec_dot(point->arms.b, normal);
    const float moved = vec_dot(vec_sub(world->shift[contact->b].moved, world->shift[contact->a].moved), normal);
    const float turned = world->velocity[contact->b].turned * pack->lever_b[lane] -
                         world->velocity[contact->a].turned * pack->lever_a[lane];
    makeup->first_gap[lane] = orr_is_let_through(world, contact, point) ? ORR_NEVER : point->gap - (moved + turned);
}

// A wall is flat, so its contacts, which come first, stay as they were found.
void orr_measure_levered(orr_world *world) {
    world->solver.remeasured = false;
    for (uint32_t i = world->levered.count; i-- > 0;) {
        const orr_contact *contact = &world->contacts.at[world->levered.at[i]];
        if (contact->a == 0) return;
        world->solver.remeasured = true;
        const orr_pairing pair = orr_pair_up(world, contact->a, contact->b);
        const measure found = measure_part(world, &pair, contact->feature);
        const orr_vec2 normal = vec_scale(vec_of(found.normal), pair.sign);
        place(world, contact,
              &(orr_touch_point){normal, (float)found.gap, {0.0f}, orr_arms_at(world, &pair, normal, 0.0f)});
    }
}
