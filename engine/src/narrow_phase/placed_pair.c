#include "narrow_phase/placed_pair.h"

#include <assert.h>

/// A wall stands in as a segment that reaches far past the other piece on both sides.
static void place_wall(orr_placed_pair *pair, uint32_t wall) {
    const orr_pos normal = orr_wall_normal(wall);
    const orr_pos foot =
        pos_scale(normal, -orr_height_over_wall(&pair->instant.world->state.settings.bounds, wall, pair->origin));
    const orr_pos along =
        pos_scale(pos_perp(normal), 2.0 * (double)pair->piece[1]->outer_radius + 2.0 * pair->convex[1].radius + 1.0);
    orr_convex *convex = &pair->convex[0];
    convex->count = 2;
    convex->radius = 0.0;
    convex->centre = foot;
    convex->corners[0] = (orr_corner){pos_sub(foot, along), normal};
    convex->corners[1] = (orr_corner){pos_add(foot, along), pos_scale(normal, -1.0)};
}

void orr_place_pair(orr_instant instant, uint32_t a, uint32_t b, uint32_t feature, orr_placed_pair *pair) {
    const orr_piece_indices pieces = orr_pieces_in(instant.world, a, b, feature);
    const orr_shape_proxy proxies[] = {orr_proxy_when(instant, a), orr_proxy_when(instant, b)};
    assert(a < b && (a == 0 || pieces.a < proxies[0].geometry->piece_count));
    assert(pieces.b < proxies[1].geometry->piece_count);
    pair->instant = instant;
    pair->slot[0] = a;
    pair->slot[1] = b;
    pair->feature = feature;
    pair->memo = NULL;
    pair->piece[0] = &proxies[0].geometry->pieces[a == 0 ? 0 : pieces.a];
    pair->piece[1] = &proxies[1].geometry->pieces[pieces.b];
    const int dynamic = orr_is_dynamic(instant.world, b) || a == 0;
    pair->origin = orr_to_world(&proxies[dynamic], pair->piece[dynamic]->centre);
    for (int side = 0; side < 2; side++) {
        const orr_shape_proxy *proxy = &proxies[side];
        pair->shape[side] = pair->piece[side]->shape;
        pair->proxy[side] = *proxy;
        pair->centre_of_mass[side] = pos_sub(orr_to_world(proxy, proxy->geometry->mass_data->centre), pair->origin);
        orr_place_piece(proxy, pair->piece[side], pair->origin, &pair->convex[side]);
    }
    if (a == 0) place_wall(pair, pieces.a);
}

orr_pos orr_relative_vel_at(const orr_placed_pair *pair, orr_pos point) {
    orr_pos vel[2];
    for (int side = 0; side < 2; side++) {
        const orr_velocity *velocity = &pair->instant.step->velocity[pair->slot[side]];
        const bool turns = pair->instant.world->state.flags[pair->slot[side]] & BODY_NON_CIRCULAR;
        vel[side] = pos_step(pos_of(velocity->vel), pos_perp(pos_sub(point, pair->centre_of_mass[side])),
                             turns ? (double)velocity->spin : 0.0);
    }
    return pos_sub(vel[1], vel[0]);
}

orr_manifold orr_manifold_of(const orr_placed_pair *pair, orr_pos move) {
    const orr_convex *convex = pair->convex;
    if (pair->slot[0] == 0) return orr_manifold_along(convex, convex + 1, (orr_pos){0}, convex->corners->normal, false);
    return orr_find_manifold(convex, convex + 1, move, !orr_is_dynamic(pair->instant.world, pair->slot[1]));
}
