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
            if (added) orr_collide_pieces(step, added, step->dt);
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
    orr_piece_pair *added = orr_add_piece_pair(step, orr_pair_key(a, b), feature, ORR_SHAPE_SHAPE);
    if (!added) return;
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    if (batches && !(either & (BODY_NON_DYNAMIC | BODY_ONE_WAY_OR_CONVEYOR))) {
        const orr_piece_indices pieces = orr_pieces_in(world, a, b, feature);
        const orr_hull hulls[] = {hull_of(world, a, pieces.a), hull_of(world, b, pieces.b)};
        if (hulls[0].corners > 0 && hulls[1].corners > 0) {
            orr_queue_pieces(step, batches, added, hulls[0], hulls[1]);
            return;
        }
    }
    orr_collide_pieces(step, added, step->dt);
}

static orr_moving_body predicted(const orr_step *step, uint32_t slot) {
    const orr_world *world = step->world;
    const bool turns = world->state.flags[slot] & BODY_NON_CIRCULAR;
    return (orr_moving_body){slot, orr_proxy_of(world, slot), world->derived.prediction[slot].move,
                             turns ? step->velocity[slot].spin * step->dt : 0.0f};
}

/// Contacts must be made in order, so the features are sorted first.
static void collide_near_pieces(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b) {
    const orr_moving_body bodies[] = {predicted(step, a), predicted(step, b)};
    orr_near_pieces near = orr_near_pieces_of(step->world, &bodies[0], &bodies[1], ORR_SPECULATIVE_MARGIN);
    orr_keys *features = &step->scratch->keys;
    uint32_t count = 0;
    for (uint32_t feature; orr_next_near_pieces(&near, &feature); count++) {
        if (count < features->capacity) features->at[count] = feature;
    }
    if (!ORR_FITS_SO_FAR(step->memory, *features, 2 * (uint64_t)count)) return;
    orr_sort(features->at, features->at + count, count, 0, 32);
    for (uint32_t i = 0; i < count; i++) collide_feature(step, batches, a, b, (uint32_t)features->at[i]);
}

void orr_collide_bodies(orr_step *step, orr_batches *batches, uint32_t a, uint32_t b) {
    const orr_world *world = step->world;
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    if (!(either & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR | BODY_ONE_WAY_OR_CONVEYOR))) {
        orr_add_circle_contact(step, orr_pair_key(a, b), 0, ORR_CIRCLE_CIRCLE, 0.0f);
    } else if (world->state.geometry[a]->piece_count + world->state.geometry[b]->piece_count > 2) {
        collide_near_pieces(step, batches, a, b);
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
