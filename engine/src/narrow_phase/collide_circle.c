// The contacts of a body with the walls, and of two bodies that the kernel cannot judge by itself.
#include "narrow_phase/circle_pair.h"

static void collide_circle_and_walls(orr_world *world, uint32_t slot) {
    const orr_bounds *bounds = &world->scalars.settings.bounds;
    const orr_prediction *prediction = &world->prediction[slot];
    const float radius = world->solver_mass[slot].radius;
#pragma GCC unroll 4
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        const orr_vec2 normal = vec_of(orr_wall_normal(wall));
        const double height = orr_height_over_wall(bounds, wall, world->pos[slot]);
        if (height >= (double)(prediction->range + maxf(-vec_dot(prediction->move, normal), 0.0f)) ||
            !orr_has_wall(bounds, wall))
            continue;
        const orr_contact_point point = {
            normal, (float)(height - (double)radius), {radius}, {.b = vec_scale(normal, -radius)}};
        orr_add_contact(world, 0, slot, wall, ORR_CIRCLE_SHAPE, &point);
    }
}

void orr_collide_walls(orr_world *world) {
    if (!world->scalars.settings.bounds.enabled) return;
    const orr_aabb interior = orr_interior_aabb(&world->scalars.settings.bounds);
    const orr_aabb *aabb = world->aabb;
    FOR_AWAKE(slot) {
        if (aabb_contains(interior, aabb[slot]) || !orr_is_dynamic(world, slot)) continue;
        if (world->flags[slot] & BODY_NON_CIRCULAR) {
            orr_collide_shape_and_walls(world, slot);
        } else {
            collide_circle_and_walls(world, slot);
        }
    }
}

/// The rest of its point is measured in each substep.
static void add_circle_shape_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature,
                                     const orr_circle_pair *pair) {
    const float radius = pair->circle == pair->non_dynamic               ? 0.0f
                         : world->flags[pair->other] & BODY_NON_CIRCULAR ? pair->radius
                                                                         : pair->size;
    orr_add_contact(world, a, b, feature, ORR_CIRCLE_SHAPE, &(orr_contact_point){.rolling_radius = radius});
}

void orr_collide_with_shape(orr_world *world, uint32_t a, uint32_t b) {
    if (world->flags[a] & world->flags[b] & BODY_NON_CIRCULAR) {
        orr_collide_shapes(world, a, b);
        return;
    }
    const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
    const orr_shape_proxy other = orr_proxy_of(world, pair.other);
    const orr_pos centre = orr_to_local(&other, world->pos[pair.circle]);
    const orr_prediction *prediction = &world->prediction[pair.circle];
    const orr_mass_data *mass_data = other.geometry->mass_data;
    float range = minf(prediction->range, pair.radius + prediction->tolerance) + other.radius +
                  vec_length(prediction->move) + vec_length(world->prediction[pair.other].move);
    const float lever = minf((float)pos_length(pos_sub(centre, mass_data->centre)) + range, mass_data->outer_radius);
    range += minf(fabsf(world->velocity[pair.other].spin) * world->dt, 2.0f) * lever +
             (orr_is_dynamic(world, pair.other) ? 0.01f : 0.0f);
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(other.geometry, aabb_around(centre, range), &cursor)) != NULL;) {
        if (orr_point_distance(other.geometry, piece, centre).distance > (double)range) continue;
        add_circle_shape_contact(world, a, b, (uint32_t)(piece - other.geometry->pieces), &pair);
    }
}

void orr_collide_bodies(orr_world *world, uint32_t a, uint32_t b, bool deep) {
    const uint32_t either = world->flags[a] | world->flags[b];
    if (either & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR)) {
        const bool has_circle = !(world->flags[a] & world->flags[b] & BODY_NON_CIRCULAR);
        if (!(either & BODY_NON_DYNAMIC) && has_circle && orr_core_overlap(world, a, b) > 1.0f)
            world->awake_set.may_have_deep_overlaps = true;
        orr_collide_with_shape(world, a, b);
        return;
    }
    world->awake_set.may_have_deep_overlaps |= deep;
    if (either & BODY_ONE_WAY_OR_CONVEYOR) {
        const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
        add_circle_shape_contact(world, a, b, 0, &pair);
    } else {
        orr_add_contact(world, a, b, 0, ORR_CIRCLE_CIRCLE, NULL);
    }
}
