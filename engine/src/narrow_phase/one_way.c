// Decides when a one-way piece lets another through. It holds a body that it held in the last tick, and one that comes
// onto it from clear above its surface. It does not touch any other.
#include "narrow_phase/placed_pair.h"

#define STEEPEST 0.1 ///< A surface holds if its normal has at least this cosine with the solid side.
#define RISING 0.01  ///< m/s. A body that leaves a surface faster than this is still on its way through.

static bool was_held(const orr_placed_pair *pair) {
    const orr_contacts *contacts = &pair->instant.world->state.contacts;
    const orr_contact wanted = {.pair = orr_pair_key(pair->slot[0], pair->slot[1]), pair->feature};
    const orr_contact *found = orr_search_contacts(contacts, &wanted);
    return found < contacts->at + contacts->count && !orr_contact_before(&wanted, found);
}

static bool is_on_an_edge(const orr_convex *convex, orr_pos outward) {
    for (uint32_t i = 0; i < convex->count; i++) {
        if (pos_dot(convex->corners[i].normal, outward) > 1.0 - 1e-9) return true;
    }
    return convex->count == 1;
}

/// A body that meets a corner of the piece hangs below it. It has been clear above if it falls too fast to have begun
/// its fall any lower.
static bool fell_from_above(const orr_placed_pair *pair, int side, orr_pos point, orr_pos up) {
    const orr_acceleration *acceleration = pair->instant.world->derived.acceleration;
    const double depth = pos_dot(point, up) - orr_lowest_along(&pair->convex[!side], up) - ORR_ONE_WAY_REACH;
    const double fall = pos_dot(orr_relative_vel_at(pair, pair->convex[!side].centre), up) * (side == 0 ? -1.0 : 1.0);
    const double gain =
        pos_dot(pos_of(vec_sub(acceleration[pair->slot[side]].accel, acceleration[pair->slot[!side]].accel)), up);
    return depth <= 0.0 ||
           (fall > 0.0 && fall * fall + 4.0 * gain * fall * (double)pair->instant.step->dt >= 2.0 * gain * depth);
}

static bool side_lets_through(const orr_placed_pair *pair, int side, orr_pos point, orr_pos normal, double separation) {
    const orr_world *world = pair->instant.world;
    const orr_pos given = pos_of(orr_one_way_of(world, pair->slot[side], pair->shape[side]));
    if (given.x == 0.0 && given.y == 0.0) return false;
    const bool keeps_rot = world->state.flags[pair->slot[side]] & BODY_NON_CIRCULAR;
    const orr_rot rot = keeps_rot
                            ? pair->rot[side]
                            : orr_make_rot(orr_angle_at(pair->instant.step, pair->slot[side], pair->instant.time));
    const orr_pos up = pos_rotate(pos_scale(given, 1.0 / pos_length(given)), rot);
    const orr_pos outward = pos_scale(normal, side == 0 ? 1.0 : -1.0);
    if (pos_dot(up, outward) < STEEPEST) return true;
    if (was_held(pair)) return false;
    if (separation < -ORR_ONE_WAY_REACH) return true;
    if (separation < 0.0 && pos_dot(orr_relative_vel_at(pair, point), normal) > RISING) return true;
    return !is_on_an_edge(&pair->convex[side], outward) && !fell_from_above(pair, side, point, up);
}

bool orr_lets_through(const orr_placed_pair *pair, orr_pos point, orr_pos normal, double separation) {
    if (!orr_may_be_one_way(pair->instant.world, pair->slot[0], pair->slot[1])) return false;
    return side_lets_through(pair, 0, point, normal, separation) ||
           side_lets_through(pair, 1, point, normal, separation);
}
