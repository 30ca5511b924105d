// The contacts of a dynamic box, polygon or capsule with the walls and with other such shapes. Each is a pair of points
// that are fixed to the bodies for the tick.
#include "geometry/manifold.h"
#include "geometry/walls.h"
#include "narrow_phase/collide.h"

/// `on_a` and `on_b` are from each body's centre of mass.
static void add_shape_contact(orr_step *step, uint32_t a, uint32_t b, uint32_t feature, orr_pos normal, orr_pos on_a,
                              orr_pos on_b, double separation) {
    const orr_world *world = step->world;
    if (separation < -5e-3 && orr_is_dynamic(world, a) && orr_is_dynamic(world, b) &&
        separation < -0.5 * (double)minf(orr_inner_radius(world, a), orr_inner_radius(world, b)))
        step->may_have_deep_overlaps = true;
    const orr_contact_point point = {vec_of(normal), (float)separation, {0.0f}, {vec_of(on_a), vec_of(on_b)}};
    orr_add_contact(step, a, b, feature, ORR_SHAPE_SHAPE, &point);
}

/// The point that is solved first is favoured. Were it always on the same side, a tall stack would lean that way.
static uint32_t first_point_of(const orr_world *world, uint32_t body_a, uint32_t body_b) {
    return (uint32_t)((world->state.id[body_a] + world->state.id[body_b] * 40503u) * 0x9E3779B97F4A7C15u >> 63);
}

/// Returns how far a body's rotation may take any point of it in this tick.
static double rotation_margin(const orr_step *step, uint32_t slot) {
    return (double)(minf(fabsf(step->velocity[slot].spin) * step->dt, 2.0f) * orr_outer_radius(step->world, slot));
}

void orr_collide_shape_and_walls(orr_step *step, uint32_t slot) {
    const orr_world *world = step->world;
    const orr_bounds *bounds = &world->state.settings.bounds;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    const double margin = (double)ORR_SPECULATIVE_MARGIN / 2 + rotation_margin(step, slot);
    const orr_piece *piece = proxy.geometry->pieces;
    for (uint32_t vertex = 0; vertex < proxy.geometry->vertex_count; vertex++) {
        if (vertex == piece->first + piece->count) piece++;
        if (!piece->has_mass) continue;
        const orr_pos arm = pos_rotate(proxy.geometry->vertices[vertex].at, proxy.rot);
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            const orr_pos normal = orr_wall_normal(wall);
            const double separation =
                orr_height_over_wall(bounds, wall, pos_add(proxy.pos, arm)) - (double)piece->radius;
            if (!orr_has_wall(bounds, wall) ||
                separation > margin + maxd(-pos_dot(pos_of(world->derived.prediction[slot].move), normal), 0.0))
                continue;
            const orr_pos on_body =
                pos_step(pos_sub(arm, orr_centre_offset(world, slot)), normal, -(double)piece->radius);
            add_shape_contact(step, 0, slot, vertex * ORR_WALL_COUNT + wall, normal, (orr_pos){0}, on_body, separation);
        }
    }
}

/// Two shapes in the frame of `body_a`. `body_b` is dynamic, and so has at most 512 pieces. Either may have the lower
/// slot.
typedef struct shape_pair {
    uint32_t body_a, body_b;
    orr_shape_proxy proxy_a;
    orr_shape_proxy proxy_b; ///< This proxy is in the frame of `body_a`.
    orr_approach approach;
    orr_pos expected_a, expected_b;
} shape_pair;

static void collide_pieces(orr_step *step, const shape_pair *pair, const orr_piece *piece_a, const orr_piece *piece_b) {
    const orr_shape_proxy *body_a = &pair->proxy_a;
    const orr_shape_proxy *body_b = &pair->proxy_b;
    if (!orr_shapes_collide(step->world, pair->body_a, piece_a->shape, pair->body_b, piece_b->shape)) return;
    orr_vertex placed[ORR_PIECE_VERTICES_MAX];
    for (uint32_t i = 0; i < piece_b->count; i++) {
        const orr_vertex *vertex = &body_b->geometry->vertices[piece_b->first + i];
        placed[i] =
            (orr_vertex){orr_to_world(body_b, vertex->at), pos_rotate(vertex->along, body_b->rot), vertex->length};
    }
    const orr_convex a = {body_a->geometry->vertices + piece_a->first, piece_a->count, (double)piece_a->radius,
                          pair->expected_a};
    const orr_convex b = {placed, piece_b->count, (double)piece_b->radius, pair->expected_b};
    orr_manifold manifold;
    orr_find_manifold(&a, &b, &pair->approach, &manifold);

    const uint32_t pieces =
        (uint32_t)(piece_a - body_a->geometry->pieces) << 15 | (uint32_t)(piece_b - body_b->geometry->pieces) << 6;
    const uint32_t flip = first_point_of(step->world, pair->body_a, pair->body_b);
    for (uint32_t nth = 0; nth < manifold.count; nth++) {
        const uint32_t i = manifold.count == 2 ? nth ^ flip : nth;
        const double separation = pos_dot(pos_sub(manifold.points[i].on_b, manifold.points[i].on_a), manifold.normal);
        const orr_pos normal = pos_rotate(manifold.normal, body_a->rot);
        const orr_pos on_a =
            pos_rotate(pos_sub(manifold.points[i].on_a, body_a->geometry->mass_data->centre), body_a->rot);
        const orr_pos on_b = pos_rotate(
            pos_sub(manifold.points[i].on_b, orr_to_world(body_b, body_b->geometry->mass_data->centre)), body_a->rot);
        const uint32_t feature = pieces | (manifold.points[i].id ^ flip);
        if (pair->body_a < pair->body_b) {
            add_shape_contact(step, pair->body_a, pair->body_b, feature, normal, on_a, on_b, separation);
        } else {
            add_shape_contact(step, pair->body_b, pair->body_a, feature, pos_scale(normal, -1.0), on_b, on_a,
                              separation);
        }
    }
}

static shape_pair make_shape_pair(const orr_step *step, uint32_t body_a, uint32_t body_b) {
    const orr_world *world = step->world;
    shape_pair pair = {.body_a = body_a,
                       .body_b = body_b,
                       .proxy_a = orr_proxy_of(world, body_a),
                       .proxy_b = orr_proxy_of(world, body_b)};
    const orr_rot rot = pair.proxy_a.rot;
    const orr_pos facing = pos_inv_rotate((orr_pos){pair.proxy_b.rot.cos, pair.proxy_b.rot.sin}, rot);
    pair.proxy_b.pos = orr_to_local(&pair.proxy_a, pair.proxy_b.pos);
    pair.proxy_b.rot = (orr_rot){facing.x, facing.y};
    pair.expected_a = pos_inv_rotate(pos_of(world->derived.prediction[body_a].move), rot);
    pair.expected_b = pos_inv_rotate(pos_of(world->derived.prediction[body_b].move), rot);
    const orr_vec2 vel = vec_sub(step->velocity[body_b].vel, step->velocity[body_a].vel);
    pair.approach = (orr_approach){
        .move = pos_inv_rotate(pos_of(vec_scale(vel, step->dt)), rot),
        .load = pos_inv_rotate(
            pos_of(vec_sub(world->derived.acceleration[body_b].accel, world->derived.acceleration[body_a].accel)), rot),
        .margin = (double)ORR_SPECULATIVE_MARGIN + rotation_margin(step, body_a) + rotation_margin(step, body_b),
        .clipping =
            (double)minf(ORR_CLIPPING_MAX, ORR_CLIPPING_FRACTION * orr_mass_data_of(world, body_b)->core_radius),
        .creeping = 0.01 * (double)step->dt};
    return pair;
}

void orr_collide_shapes(orr_step *step, uint32_t a, uint32_t b) {
    const shape_pair pair = orr_is_dynamic(step->world, b) ? make_shape_pair(step, a, b) : make_shape_pair(step, b, a);
    const orr_geometry *body_a = pair.proxy_a.geometry;
    const orr_geometry *body_b = pair.proxy_b.geometry;
    if (body_a->piece_count == 1 && body_b->piece_count == 1) {
        collide_pieces(step, &pair, body_a->pieces, body_b->pieces);
        return;
    }
    const double range = pair.approach.margin + pos_length(pair.expected_a) + pos_length(pair.expected_b);
    const orr_aabb aabb = aabb_inflated(orr_proxy_aabb(&pair.proxy_b), (float)range + pair.proxy_a.radius);
    for (const orr_piece *piece = NULL; (piece = orr_piece_after(body_a, aabb, piece)) != NULL;) {
        for (uint32_t i = 0; i < body_b->piece_count; i++) {
            collide_pieces(step, &pair, piece, &body_b->pieces[i]);
        }
    }
}

void orr_add_box_contacts(orr_step *step, uint32_t a, uint32_t b, const orr_box_manifolds *found, int lane) {
    if (found->needs_fallback >> lane & 1) {
        orr_collide_shapes(step, a, b);
        return;
    }
    const uint32_t flip = first_point_of(step->world, a, b);
    const uint32_t feature = 2 * (uint32_t)found->edges[lane];
#pragma GCC unroll 2
    for (uint32_t nth = 0; nth < 2; nth++) {
        if (found->found[nth ^ flip] >> lane & 1)
            orr_add_contact(step, a, b, feature + nth, ORR_SHAPE_SHAPE, &found->points[nth ^ flip][lane]);
    }
}
