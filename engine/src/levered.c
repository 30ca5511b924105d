// Measures, before each substep, the contacts that are not between two plain circles.
#include "pairing.h"

#define TOUCHING_GAP 2.5e-4 ///< m. A ball this near is solved where it is, however fast it slides.

typedef struct measure {
    double gap;
    orr_pos normal; ///< Out of the other body.
} measure;

static measure measure_wall(const orr_world *world, const orr_pairing *pair, uint32_t wall) {
    const double height =
        orr_height_over_wall(&world->tally.settings.bounds, wall, orr_pos_at(world, pair->ball, 0.0f));
    return (measure){height - (double)pair->reach, orr_wall_normal(wall)};
}

/// A ball that is not yet touching is measured where it will be when the substep ends, so that it does not stop at
/// the tangent of a corner that it would have missed.
static measure measure_part(const orr_world *world, const orr_pairing *pair, uint32_t feature) {
    const float h = world->solver.h;
    const orr_figure other = orr_figure_at(world, pair->other, 0.0f);
    const orr_part *part = &other.outline->parts[feature];
    const orr_pos centre = orr_to_local(&other, orr_pos_at(world, pair->ball, 0.0f));
    const orr_vec2 vel = vec_sub(world->velocity[pair->ball].vel, world->velocity[pair->other].vel);
    const orr_pos swirl = pos_scale((orr_pos){centre.y, -centre.x}, (double)world->velocity[pair->other].spin);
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

static bool is_let_through(const orr_world *world, const orr_contact *contact, const orr_pairing *pair, float gap,
                           orr_vec2 normal, float parting) {
    if (!orr_has_one_way(world, contact->a, contact->b)) return false;
    const bool emerging =
        contact->sag == ORR_APART && (gap < -orr_one_way_depth(pair) || (gap < 0.0f && parting > 0.01f));
    return emerging || orr_passes_one_way(world, contact->a, contact->b, normal);
}

void orr_measure_levered(orr_world *world) {
    for (uint32_t i = 0; i < world->levered.count; i++) {
        const orr_contact *contact = &world->contacts.at[world->levered.at[i]];
        const uint32_t a = contact->a;
        const uint32_t b = contact->b;
        const orr_pairing pair = orr_pair_up(world, a, b);
        const measure found =
            a == 0 ? measure_wall(world, &pair, contact->feature) : measure_part(world, &pair, contact->feature);
        orr_pack *pack = orr_pack_of(world, contact);
        const uint32_t lane = contact->lane % 8;
        pack->gap[lane] = (float)found.gap;
        if (a == 0 && world->substep > 0) continue; // Nothing else about a wall can have changed.

        const orr_vec2 normal = vec_scale(vec_of(found.normal), pair.sign);
        const orr_arms arms = orr_arms_at(world, a, b, normal, 0.0f);
        const float parting = vec_dot(orr_relative_vel(world, a, b, arms), normal);
        if (is_let_through(world, contact, &pair, pack->gap[lane], normal, parting)) pack->gap[lane] = ORR_NEVER;
        pack->normal_x[lane] = normal.x;
        pack->normal_y[lane] = normal.y;
        pack->arm_a[lane] = vec_dot(arms.a, normal);
        pack->arm_b[lane] = -vec_dot(arms.b, normal);
        pack->lever_a[lane] = vec_cross(arms.a, normal);
        pack->lever_b[lane] = vec_cross(arms.b, normal);
        pack->normal_mass[lane] = orr_mass_along(world, a, b, arms, normal);
        pack->tangent_mass[lane] = orr_mass_along(world, a, b, arms, vec_perp(normal));
    }
}
