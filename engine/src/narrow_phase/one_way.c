// Decides when a one-way piece lets another through. It holds a piece that it bore in the last tick, and a body that
// comes onto it from clear above its surface. It does not touch any other.
#include "narrow_phase/placed_pair.h"

#define STEEPEST 0.1 ///< A surface holds if its normal has at least this cosine with the solid side.
#define RISING 0.01  ///< m/s. A body that leaves a surface faster than this is still on its way through.

typedef enum bearing { BORE_NOTHING, BORE_THE_BODY, BORE_THE_PIECE } bearing;

/// Returns what the one-way piece bore of the other body in the last tick. An edit that moves a body voids that.
static bearing bearing_of(const orr_placed_pair *pair, int side) {
    const orr_world *world = pair->instant.world;
    const orr_contacts *contacts = &world->state.contacts;
    const orr_contact first = {.pair = orr_pair_key(pair->slot[0], pair->slot[1])};
    const orr_piece_indices own = orr_pieces_in(world, first.a, first.b, pair->feature);
    bearing found = BORE_NOTHING;
    for (const orr_contact *contact = orr_search_contacts(contacts, &first);
         contact < contacts->at + contacts->count && contact->pair == first.pair; contact++) {
        if (contact->normal_impulse == 0.0f) continue;
        if (contact->feature == pair->feature) return BORE_THE_PIECE;
        const orr_piece_indices pieces = orr_pieces_in(world, first.a, first.b, contact->feature);
        if (side == 0 ? pieces.a == own.a : pieces.b == own.b) found = BORE_THE_BODY;
    }
    return found;
}

/// Returns how far along `up` the lowest solid point of a body is.
static double lowest_of_body(const orr_placed_pair *pair, uint32_t slot, orr_pos up) {
    const orr_shape_proxy proxy = orr_proxy_when(pair->instant, slot);
    const orr_geometry *geometry = proxy.geometry;
    const orr_pos local_up = pos_inv_rotate(up, proxy.rot);
    double lowest = INFINITY;
    for (const orr_piece *piece = geometry->pieces; piece < geometry->pieces + geometry->piece_count; piece++) {
        for (uint32_t i = piece->first; piece->has_mass && i < piece->first + piece->count; i++)
            lowest = mind(lowest, pos_dot(geometry->vertices[i].at, local_up) - (double)piece->radius);
    }
    return lowest - (double)proxy.radius + pos_dot(pos_sub(proxy.pos, pair->origin), up);
}

/// Returns the normal of the piece's surface at a touch: that of the edge which is touched, or at a corner that of the
/// edge which faces the solid side best.
static orr_pos surface_at(const orr_convex *convex, orr_pos outward, orr_pos solid_side) {
    if (convex->count == 1) return outward;
    orr_pos best = convex->corners[0].normal;
    for (const orr_corner *corner = convex->corners; corner < convex->corners + convex->count; corner++) {
        if (pos_dot(corner->normal, outward) > 1.0 - 1e-9) return outward;
        if (pos_dot(corner->normal, solid_side) > pos_dot(best, solid_side)) best = corner->normal;
    }
    return best;
}

/// The cuts between the pieces of a body are no surfaces.
static bool is_buried(const orr_placed_pair *pair, int side, orr_pos point, orr_pos outward) {
    const orr_shape_proxy proxy = orr_proxy_when(pair->instant, pair->slot[side]);
    const orr_pos probe = orr_to_local(&proxy, pos_step(pos_add(pair->origin, point), outward, 2.0 * (double)ORR_SLOP));
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(proxy.geometry, aabb_around(probe, 0.0f), &cursor)) != NULL;) {
        if (piece != pair->piece[side] && piece->shape == pair->shape[side] && piece->count > 2 &&
            orr_point_distance(proxy.geometry, piece, probe).distance < 0.0)
            return true;
    }
    return false;
}

/// A body that meets a corner hangs below the surface. It has been clear above that if it falls too fast to have begun
/// its fall any lower.
static bool fell_from_above(const orr_placed_pair *pair, int side, orr_pos up, double depth) {
    const orr_acceleration *acceleration = pair->instant.world->derived.acceleration;
    const double fall = pos_dot(orr_relative_vel_at(pair, pair->centre_of_mass[!side]), up) * (side == 0 ? -1.0 : 1.0);
    const double gain =
        pos_dot(pos_of(vec_sub(acceleration[pair->slot[side]].accel, acceleration[pair->slot[!side]].accel)), up);
    return fall > RISING && fall * fall >= 2.0 * gain * depth;
}

static bool side_lets_through(const orr_placed_pair *pair, int side, orr_pos point, orr_pos normal) {
    const orr_world *world = pair->instant.world;
    const orr_pos given = pos_of(orr_one_way_of(world, pair->slot[side], pair->shape[side]));
    if (given.x == 0.0 && given.y == 0.0) return false;
    const bool keeps_rot = world->state.flags[pair->slot[side]] & BODY_NON_CIRCULAR;
    const orr_rot rot = keeps_rot
                            ? pair->rot[side]
                            : orr_make_rot(orr_angle_at(pair->instant.step, pair->slot[side], pair->instant.time));
    const orr_pos solid_side = pos_rotate(pos_scale(given, 1.0 / pos_length(given)), rot);
    const orr_pos outward = pos_scale(normal, side == 0 ? 1.0 : -1.0);
    if (pos_dot(solid_side, outward) < STEEPEST) return true;
    const bearing bore = bearing_of(pair, side);
    if (bore == BORE_THE_PIECE) return false;

    const orr_convex *visitor = &pair->convex[!side];
    const double separation = orr_lowest_along(visitor, outward) - pos_dot(point, outward);
    if (separation < -ORR_ONE_WAY_REACH || is_buried(pair, side, point, outward)) return true;
    if (separation < 0.0 && pos_dot(orr_relative_vel_at(pair, point), normal) > RISING) return true;
    if (bore == BORE_THE_BODY) return false;

    const orr_pos up = surface_at(&pair->convex[side], outward, solid_side);
    const double surface = -orr_lowest_along(&pair->convex[side], pos_scale(up, -1.0));
    const double depth = surface - lowest_of_body(pair, pair->slot[!side], up) - ORR_ONE_WAY_REACH;
    return depth > 0.0 && !fell_from_above(pair, side, up, depth);
}

bool orr_lets_through(const orr_placed_pair *pair, const orr_manifold *manifold) {
    if (!orr_may_be_one_way(pair->instant.world, pair->slot[0], pair->slot[1])) return false;
    return side_lets_through(pair, 0, manifold->on_a, manifold->normal) ||
           side_lets_through(pair, 1, manifold->on_b, manifold->normal);
}
