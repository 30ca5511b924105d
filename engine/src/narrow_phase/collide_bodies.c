// Lists the pairs of pieces of two bodies that are near each other, and hands each to the routine for its kind.
#include "core/sort.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/near_pieces.h"

static void collide_circle_and_walls(orr_step *step, uint32_t slot) {
    const orr_world *world = step->world;
    const orr_bounds *bounds = &world->state.settings.bounds;
    const orr_prediction *prediction = &world->derived.prediction[slot];
    const float radius = world->derived.solver_mass[slot].radius;
#pragma GCC unroll 4
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        const orr_vec2 normal = vec_of(orr_wall_normal(wall));
        const double height = orr_height_over_wall(bounds, wall, world->state.pos[slot]);
        if (height >= (double)(prediction->range + maxf(-vec_dot(prediction->move, normal), 0.0f)) ||
            !orr_has_wall(bounds, wall))
            continue;
        orr_piece_pair *added = orr_add_circle_contact(step, slot, wall, ORR_CIRCLE_SHAPE, radius);
        if (!added) continue;
        added->normal = normal;
        added->arm_b = radius;
        added->separation[0] = (float)(height - (double)radius);
    }
}

static void collide_shapes_and_walls(orr_step *step, uint32_t slot) {
    const orr_world *world = step->world;
    const orr_bounds *bounds = &world->state.settings.bounds;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    const float turn = minf(fabsf(step->velocity[slot].spin) * step->dt, 2.0f);
    for (uint32_t index = 0; index < proxy.geometry->piece_count; index++) {
        const orr_piece *piece = &proxy.geometry->pieces[index];
        const orr_pos centre = orr_to_world(&proxy, piece->centre);
        const float range = piece->outer_radius + ORR_SPECULATIVE_MARGIN +
                            turn * (float)pos_length(pos_sub(piece->centre, proxy.geometry->mass_data->centre));
        for (uint32_t wall = 0; piece->has_mass && wall < ORR_WALL_COUNT; wall++) {
            const float closing = -vec_dot(world->derived.prediction[slot].move, vec_of(orr_wall_normal(wall)));
            if (!orr_has_wall(bounds, wall) ||
                orr_height_over_wall(bounds, wall, centre) > (double)(range + maxf(closing, 0.0f)))
                continue;
            const uint32_t feature = orr_feature_of(world, 0, slot, (orr_piece_indices){wall, index});
            orr_piece_pair *added = orr_add_piece_pair(step, slot, feature, ORR_SHAPE_SHAPE);
            if (added) orr_collide_pieces(step, added, step->dt, NULL);
        }
    }
}

void orr_collide_with_walls(orr_step *step, uint32_t slot) {
    if (step->world->state.flags[slot] & BODY_NON_CIRCULAR) {
        collide_shapes_and_walls(step, slot);
    } else {
        collide_circle_and_walls(step, slot);
    }
}

/// solver/circle_update.c measures the contact in each substep.
static void collide_circle(orr_step *step, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = step->world;
    const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
    const orr_shape_proxy other = orr_proxy_of(world, pair.other);
    const orr_piece *piece = &other.geometry->pieces[feature];
    const orr_pos centre = orr_to_local(&other, world->state.pos[pair.circle]);
    const orr_prediction *prediction = &world->derived.prediction[pair.circle];
    float range = prediction->range + other.radius + piece->radius + vec_length(prediction->move) +
                  vec_length(world->derived.prediction[pair.other].move);
    const float lever = minf((float)pos_length(centre) + range, other.geometry->mass_data->outer_radius);
    range += minf(fabsf(step->velocity[pair.other].spin) * step->dt, 2.0f) * lever;
    if (orr_point_distance(other.geometry, piece, centre).distance > (double)range) return;
    orr_add_circle_contact(step, orr_pair_key(a, b), feature, ORR_CIRCLE_SHAPE, pair.size);
}

static orr_hull hull_of(const orr_world *world, uint32_t slot, uint32_t piece) {
    const orr_geometry *geometry = world->state.geometry[slot];
    return (orr_hull){orr_hull_of(geometry, piece),
                      orr_is_dynamic(world, slot) ? orr_hull_corners(geometry, piece) : 0};
}

static void collide_feature(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = step->world;
    if (orr_has_only_circles(world, a, b)) {
        collide_circle(step, a, b, feature);
        return;
    }
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    if (batches && !(either & (BODY_NON_DYNAMIC | BODY_ONE_WAY_OR_CONVEYOR | BODY_CHARACTER))) {
        const orr_piece_indices pieces = orr_pieces_in(world, a, b, feature);
        const orr_hull hulls[] = {hull_of(world, a, pieces.a), hull_of(world, b, pieces.b)};
        if (hulls[0].corners > 0 && hulls[1].corners > 0) {
            orr_queue_pieces(step, batches, orr_pair_key(a, b), feature, hulls[0], hulls[1]);
            return;
        }
    }
    orr_piece_pair *added = orr_add_piece_pair(step, orr_pair_key(a, b), feature, ORR_SHAPE_SHAPE);
    if (added) orr_collide_pieces(step, added, step->dt, batches ? &batches->memo : NULL);
}

static orr_moving_body predicted(const orr_step *step, uint32_t slot) {
    const orr_world *world = step->world;
    const bool turns = world->state.flags[slot] & BODY_NON_CIRCULAR;
    return (orr_moving_body){slot, orr_proxy_of(world, slot), world->derived.prediction[slot].move,
                             turns ? step->velocity[slot].spin * step->dt : 0.0f};
}

/// Contacts must be made in order, so the features are sorted first.
static void collide_near_pieces(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b, uint32_t first_node) {
    const orr_moving_body bodies[] = {predicted(step, a), predicted(step, b)};
    orr_near_pieces near = orr_near_pieces_of(step->world, &bodies[0], &bodies[1], ORR_SPECULATIVE_MARGIN);
    near.first_node = first_node;
    orr_keys *features = &step->scratch->keys;
    uint32_t count = 0;
    for (uint32_t feature; orr_next_near_pieces(&near, &feature); count++) {
        if (count < features->capacity) features->at[count] = feature;
    }
    if (!ORR_FITS_SO_FAR(step->memory, *features, 2 * (uint64_t)count)) return;
    if (batches && count > 0) orr_note_tangle_candidate(step, a, b);
    orr_sort(features->at, features->at + count, count, 0, 32);
    for (uint32_t i = 0; i < count; i++) collide_feature(step, batches, a, b, (uint32_t)features->at[i]);
}

/// A body as the kernel has it: in floats, and relative to some centre of mass.
typedef struct rough_body {
    const orr_geometry *geometry;
    orr_vec2 rot, centre, move;
    float radius, turn;
} rough_body;

static inline rough_body rough_body_of(const orr_step *step, uint32_t slot, uint32_t origin) {
    const orr_derived *derived = &step->world->derived;
    const orr_pos *pos = step->world->state.pos;
    const orr_vec2 centres = vec_sub(derived->pose[slot].centre, derived->pose[origin].centre);
    const float radius = derived->solver_mass[slot].radius;
    return (rough_body){step->world->state.geometry[slot],
                        derived->pose[slot].rot,
                        vec_add(vec_of(pos_sub(pos[slot], pos[origin])), centres),
                        derived->prediction[slot].move,
                        radius,
                        radius > 0.0f ? 0.0f : minf(fabsf(step->velocity[slot].spin) * step->dt, 2.0f)};
}

/// Returns the centre of a piece, and then the radius about it that the piece stays within as its body turns.
static inline orr_quad circle_around(const rough_body *body, uint32_t piece) {
    const orr_quad head = *orr_hull_of(body->geometry, piece);
    const orr_vec2 centre = vec_add(body->centre, vec_rotate((orr_vec2){head[0], head[1]}, body->rot));
    return (orr_quad){centre.x, centre.y, head[3] + body->radius + body->turn * (fabsf(head[0]) + fabsf(head[1])),
                      0.0f};
}

/// Two small bodies of a few pieces each are quickest tested piece by piece, as the kernel tests whole bodies.
static void collide_few_pieces(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b) {
    const rough_body one = rough_body_of(step, a, a);
    const rough_body other = rough_body_of(step, b, a);
    const uint32_t count = other.geometry->piece_count;
    orr_quad circles[ORR_FEW_PIECES];
    for (uint32_t j = 0; j < count; j++) circles[j] = circle_around(&other, j);
    unsigned near = 0;
    for (uint32_t i = 0; i < one.geometry->piece_count; i++) {
        const orr_quad own = circle_around(&one, i);
        for (uint32_t j = 0; j < count; j++) {
            const orr_vec2 apart = {circles[j][0] - own[0], circles[j][1] - own[1]};
            const float distance = vec_length(apart);
            const float closing = maxf(vec_dot(apart, one.move), 0.0f) + maxf(-vec_dot(apart, other.move), 0.0f);
            near |= (unsigned)((distance - (own[2] + circles[j][2] + ORR_SPECULATIVE_MARGIN)) * distance <= closing)
                    << (ORR_FEW_PIECES * i + j);
        }
    }
    for (; near != 0; near &= near - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(near) / ORR_FEW_PIECES;
        const uint32_t j = (uint32_t)__builtin_ctz(near) % ORR_FEW_PIECES;
        if (!orr_shapes_collide(step->world, a, one.geometry->pieces[i].shape, b, other.geometry->pieces[j].shape))
            continue;
        orr_queue_pieces(step, batches, orr_pair_key(a, b), i * count + j,
                         (orr_hull){orr_hull_of(one.geometry, i), one.geometry->pieces[i].count},
                         (orr_hull){orr_hull_of(other.geometry, j), other.geometry->pieces[j].count});
    }
}

/// Returns a box, in the host's frame, that the guest stays within.
static orr_aabb region_in_host(const orr_step *step, uint32_t host, uint32_t guest) {
    const rough_body large = rough_body_of(step, host, host);
    const rough_body small = rough_body_of(step, guest, host);
    const orr_vec2 local = vec_add(vec_rotate(small.centre, (orr_vec2){large.rot.x, -large.rot.y}),
                                   vec_of(large.geometry->mass_data->centre));
    const orr_quad sizes = quad_abs((orr_quad){small.move.x, small.move.y, large.move.x, large.move.y});
    const float radius = orr_outer_radius(step->world, guest) + large.radius + ORR_SPECULATIVE_MARGIN +
                         (sizes[0] + sizes[1]) + (sizes[2] + sizes[3]);
    const float range = radius + (large.turn + 1e-6f) * (fabsf(small.centre.x) + fabsf(small.centre.y) + radius);
    return (orr_aabb){local.x, local.y, -local.x, -local.y} - range;
}

/// Most bodies that are within the AABB of a drum or a level are near none of its pieces. The search also finds how
/// much empty room there is round the guest, which the next guests are often in.
/// @return The node of the first piece that the guest may be near, or UINT32_MAX.
static uint32_t first_near_node(const orr_step *step, orr_clearing *clearing, uint32_t host, uint32_t guest) {
    const orr_aabb region = region_in_host(step, host, guest);
    if (clearing && clearing->host == host && aabb_contains(clearing->aabb, region)) return UINT32_MAX;
    const orr_geometry *geometry = step->world->state.geometry[host];
    float room = ORR_NEVER;
    for (uint32_t cursor = 0; cursor < geometry->node_count;) {
        const orr_piece_node *node = &geometry->nodes[cursor];
        if (!aabb_overlaps(node->aabb, region)) {
            room = minf(room, aabb_gap(node->aabb, region));
            cursor = node->after;
        } else if (node->piece != ORR_NO_PIECE) {
            return cursor;
        } else {
            cursor++;
        }
    }
    if (clearing) *clearing = (orr_clearing){region - 0.75f * room, host};
    return UINT32_MAX;
}

void orr_collide_bodies(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b) {
    const orr_world *world = step->world;
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    if (!(either & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR | BODY_ONE_WAY_OR_CONVEYOR))) {
        orr_add_circle_contact(step, orr_pair_key(a, b), 0, ORR_CIRCLE_CIRCLE, 0.0f);
    } else if (world->state.geometry[a]->piece_count + world->state.geometry[b]->piece_count > 2) {
        const bool are_few = world->state.flags[a] & world->state.flags[b] & BODY_FEW_HULLS;
        const bool a_is_host = orr_outer_radius(world, a) >= orr_outer_radius(world, b);
        if (batches && are_few && !(either & BODY_ONE_WAY_OR_CONVEYOR)) {
            collide_few_pieces(step, batches, a, b);
        } else {
            const uint32_t first_node =
                first_near_node(step, batches ? &batches->clearing : NULL, a_is_host ? a : b, a_is_host ? b : a);
            if (first_node != UINT32_MAX) collide_near_pieces(step, batches, a, b, first_node);
        }
    } else if (orr_shapes_collide(world, a, 0, b, 0)) {
        collide_feature(step, batches, a, b, 0);
    }
}

void orr_flush_batches(orr_step *step, orr_batches *batches) {
    for (; batches->in_use != 0; batches->in_use &= batches->in_use - 1) {
        orr_piece_batch *batch = &batches->at[__builtin_ctzll(batches->in_use)];
        if (batch->count == 0) continue;
        for (uint32_t lane = batch->count; lane < 8; lane++) {
            batch->swapped[lane] = batch->swapped[0];
            batch->piece_pair[lane] = batch->piece_pair[0];
            for (int side = 0; side < 2; side++) {
                batch->body[side][lane] = batch->body[side][0];
                batch->hull[side][lane] = batch->hull[side][0];
            }
        }
        step->world->kernel->collide_pieces(&step->solver, batch);
    }
}
