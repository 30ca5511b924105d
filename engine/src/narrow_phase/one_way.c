// Decides when a one-way piece lets another through. It holds a piece that it bore in the last tick, and a body that
// comes onto it from clear above its surface. It does not touch any other.
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/near_pieces.h"
#include "narrow_phase/placed_pair.h"

#define STEEPEST 0.1   ///< A surface holds if its normal has at least this cosine with the solid side.
#define WALL_LIKE 0.64 ///< An edge with less than this cosine, which is that of 50 degrees, may be the end of a ledge.
#define PROBE (2.0 * (double)ORR_SLOP) ///< m. How far from an edge its neighbours are looked for.
#define RISING 0.01 ///< m/s. A body that leaves a surface faster than this is still on its way through.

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

/// Finds the nearest to a point of the other pieces of one side's shape, and with `own` of the pair's piece too.
static orr_cast_output probe_shape(const orr_placed_pair *pair, int side, orr_pos point, bool own) {
    const orr_shape_proxy proxy = orr_proxy_when(pair->instant, pair->slot[side]);
    const orr_pos probe = orr_to_local(&proxy, pos_add(pair->origin, point));
    const orr_aabb near = aabb_around(probe, 2.0f * (float)PROBE);
    orr_cast_output nearest = {.distance = INFINITY};
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(proxy.geometry, near, &cursor)) != NULL;) {
        if ((!own && piece == pair->piece[side]) || piece->shape != pair->shape[side] || piece->count < 3) continue;
        const orr_cast_output found = orr_point_distance(proxy.geometry, piece, probe);
        if (found.distance < nearest.distance) nearest = found;
    }
    nearest.normal = pos_rotate(nearest.normal, proxy.rot);
    return nearest;
}

/// The cuts between the pieces of a body are no surfaces.
static bool is_buried(const orr_placed_pair *pair, int side, orr_pos point, orr_pos outward) {
    return probe_shape(pair, side, pos_step(point, outward, PROBE), false).distance < 0.0;
}

/// An edge is its own surface, unless it is the end of a sloping ledge: steep, and square to the top that it leads to.
static orr_pos surface_of_edge(const orr_placed_pair *pair, int side, uint32_t edge, orr_pos solid_side) {
    const orr_convex *convex = &pair->convex[side];
    const orr_pos normal = convex->corners[edge].normal;
    if (pos_dot(normal, solid_side) >= WALL_LIKE) return normal;
    const bool climbs = pos_cross(normal, solid_side) > 0.0;
    const orr_pos brink = convex->corners[edge + climbs < convex->count ? edge + climbs : 0].at;
    const orr_pos beyond = pos_step(pos_step(brink, normal, -PROBE), pos_perp(normal), climbs ? PROBE : -PROBE);
    const orr_pos top = probe_shape(pair, side, beyond, true).normal;
    return pos_dot(top, solid_side) >= WALL_LIKE && pos_dot(top, normal) < STEEPEST ? top : normal;
}

/// Returns the normal of the piece's surface at a touch: that of the edge which is touched, or at a corner that of the
/// edge which faces the solid side best.
static orr_pos surface_at(const orr_placed_pair *pair, int side, orr_pos outward, orr_pos solid_side) {
    const orr_convex *convex = &pair->convex[side];
    if (convex->count == 1) return outward;
    uint32_t best = 0;
    for (uint32_t edge = 0; edge < convex->count; edge++) {
        const orr_pos normal = convex->corners[edge].normal;
        if (pos_dot(normal, outward) > 1.0 - 1e-9) return surface_of_edge(pair, side, edge, solid_side);
        if (pos_dot(normal, solid_side) > pos_dot(convex->corners[best].normal, solid_side)) best = edge;
    }
    return surface_of_edge(pair, side, best, solid_side);
}

/// A body that meets a corner hangs below the surface. It has been clear above that if it falls too fast to have begun
/// its fall any lower.
static bool fell_from_above(const orr_placed_pair *pair, int side, orr_pos up, double depth) {
    const orr_acceleration *acceleration = pair->instant.world->derived.acceleration;
    const double fall = pos_dot(orr_relative_vel_at(pair, pair->centre_of_mass[!side]), up) * (side == 0 ? -1.0 : 1.0);
    const double gain =
        pos_dot(pos_of(vec_sub(acceleration[pair->slot[side]].accel, acceleration[pair->slot[!side]].accel)), up);
    // A substep's path has the velocity of the fall halfway through it.
    const double lag = (double)(pair->instant.time + 0.5f * pair->instant.step->solver.h);
    return fall > RISING && fall * fall >= 2.0 * gain * (depth - fall * lag);
}

/// A search for a one-way piece that the visitor is in, other than those that are wholly above a surface.
typedef struct ledge_search {
    const orr_placed_pair *pair;
    uint32_t visitor;
    orr_pos up;
    double surface;
    bool found;
} ledge_search;

static void search_body(ledge_search *self, uint32_t slot) {
    const orr_placed_pair *pair = self->pair;
    const orr_world *world = pair->instant.world;
    const orr_moving_body bodies[] = {{.slot = slot, .proxy = orr_proxy_when(pair->instant, slot)},
                                      {.slot = self->visitor, .proxy = orr_proxy_when(pair->instant, self->visitor)}};
    const int side = slot > self->visitor;
    orr_near_pieces near = orr_near_pieces_of(world, &bodies[side], &bodies[!side], ORR_SLOP);
    for (uint32_t feature; !self->found && orr_next_near_pieces(&near, &feature);) {
        orr_placed_pair other;
        orr_place_pair(pair->instant, bodies[side].slot, bodies[!side].slot, feature, &other);
        const double underside =
            orr_lowest_along(&other.convex[side], self->up) + pos_dot(pos_sub(other.origin, pair->origin), self->up);
        if (vec_is_zero(orr_one_way_of(world, slot, other.shape[side])) ||
            underside > self->surface + ORR_ONE_WAY_REACH)
            continue;
        const orr_manifold manifold = orr_manifold_of(&other, (orr_pos){0});
        const bool is_beneath = pos_dot(manifold.normal, self->up) * (side == 0 ? 1.0 : -1.0) < -STEEPEST;
        self->found = manifold.clearance < (is_beneath && manifold.overlaps ? (double)ORR_SLOP : -ORR_ONE_WAY_REACH);
    }
}

static void search_non_dynamic(void *context, uint32_t slot) {
    ledge_search *self = context;
    const orr_world *world = self->pair->instant.world;
    if (!orr_is_dynamic(world, slot) && (world->state.flags[slot] & BODY_ONE_WAY_OR_CONVEYOR) &&
        orr_should_collide(world, slot, self->visitor))
        search_body(self, slot);
}

/// Returns whether the visitor is part of the way through the ledge, at this piece or at any other.
static bool is_partly_through(const orr_placed_pair *pair, int side, orr_pos up, double surface) {
    const orr_world *world = pair->instant.world;
    ledge_search self = {pair, pair->slot[!side], up, surface, false};
    if (orr_is_dynamic(world, pair->slot[side])) {
        search_body(&self, pair->slot[side]);
    } else {
        const orr_pos centre = pos_add(pair->origin, pair->centre_of_mass[!side]);
        orr_bvh_query(&world->bvh, aabb_around(centre, orr_outer_radius(world, self.visitor)), search_non_dynamic,
                      &self);
    }
    return self.found;
}

static bool side_lets_through(const orr_placed_pair *pair, int side, orr_pos point, orr_pos normal) {
    const orr_world *world = pair->instant.world;
    const orr_pos given = pos_of(orr_one_way_of(world, pair->slot[side], pair->shape[side]));
    if (given.x == 0.0 && given.y == 0.0) return false;
    const orr_character *character = orr_character_of(world, pair->slot[!side]);
    if (character && character->drop_time > 0.0f) return true;
    const bool keeps_rot = world->state.flags[pair->slot[side]] & BODY_NON_CIRCULAR;
    const orr_rot rot = keeps_rot
                            ? pair->proxy[side].rot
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

    const orr_pos up = surface_at(pair, side, outward, solid_side);
    const double surface = -orr_lowest_along(&pair->convex[side], pos_scale(up, -1.0));
    const double depth = surface - lowest_of_body(pair, pair->slot[!side], up) - ORR_ONE_WAY_REACH;
    return depth > 0.0 && (!fell_from_above(pair, side, up, depth) || is_partly_through(pair, side, up, surface));
}

bool orr_lets_through(const orr_placed_pair *pair, const orr_manifold *manifold) {
    if (!orr_may_be_one_way(pair->instant.world, pair->slot[0], pair->slot[1])) return false;
    const bool is_flat = fabs(manifold->separation[0] - manifold->separation[1]) <= (double)ORR_TOUCHING;
    const orr_pos deepest =
        is_flat ? (orr_pos){0} : orr_toward_end(manifold, manifold->separation[1] < manifold->separation[0]);
    return side_lets_through(pair, 0, pos_add(manifold->on_a, deepest), manifold->normal) ||
           side_lets_through(pair, 1, pos_add(manifold->on_b, deepest), manifold->normal);
}
