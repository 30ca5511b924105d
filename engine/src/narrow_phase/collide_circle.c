// Makes the contacts of circles with the walls and with other shapes, and picks the function for each kind of pair.
#include "geometry/walls.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"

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
        const orr_contact_point point = {
            normal, (float)(height - (double)radius), {radius}, {.b = vec_scale(normal, -radius)}};
        orr_add_contact(step, 0, slot, wall, ORR_CIRCLE_SHAPE, &point);
    }
}

void orr_collide_walls(orr_step *step) {
    const orr_world *world = step->world;
    if (!world->state.settings.bounds.enabled) return;
    const orr_aabb interior = orr_interior_aabb(&world->state.settings.bounds);
    const orr_aabb *aabb = world->derived.aabb;
    FOR_AWAKE(slot) {
        if (aabb_contains(interior, aabb[slot]) || !orr_is_dynamic(world, slot)) continue;
        if (world->state.flags[slot] & BODY_NON_CIRCULAR) {
            orr_collide_shape_and_walls(step, slot);
        } else {
            collide_circle_and_walls(step, slot);
        }
    }
}

/// solver/circle_update.c measures the rest of the contact's point in each substep.
static void add_circle_shape_contact(orr_step *step, uint32_t a, uint32_t b, uint32_t feature,
                                     const orr_circle_pair *pair) {
    const float radius = pair->circle == pair->non_dynamic                           ? 0.0f
                         : step->world->state.flags[pair->other] & BODY_NON_CIRCULAR ? pair->radius
                                                                                     : pair->size;
    orr_add_contact(step, a, b, feature, ORR_CIRCLE_SHAPE, &(orr_contact_point){.rolling_radius = radius});
}

void orr_collide_with_shape(orr_step *step, uint32_t a, uint32_t b) {
    const orr_world *world = step->world;
    if (world->state.flags[a] & world->state.flags[b] & BODY_NON_CIRCULAR) {
        orr_collide_shapes(step, a, b);
        return;
    }
    const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
    const orr_shape_proxy other = orr_proxy_of(world, pair.other);
    const orr_pos centre = orr_to_local(&other, world->state.pos[pair.circle]);
    const orr_prediction *prediction = &world->derived.prediction[pair.circle];
    const orr_mass_data *mass_data = other.geometry->mass_data;
    float range = minf(prediction->range, pair.radius + prediction->tolerance) + other.radius +
                  vec_length(prediction->move) + vec_length(world->derived.prediction[pair.other].move);
    const float lever = minf((float)pos_length(pos_sub(centre, mass_data->centre)) + range, mass_data->outer_radius);
    range += minf(fabsf(step->velocity[pair.other].spin) * step->dt, 2.0f) * lever +
             (orr_is_dynamic(world, pair.other) ? 0.01f : 0.0f);
    for (const orr_piece *piece = NULL;
         (piece = orr_piece_after(other.geometry, aabb_around(centre, range), piece)) != NULL;) {
        if (orr_point_distance(other.geometry, piece, centre).distance > (double)(range + piece->radius) ||
            !orr_shapes_collide(world, pair.circle, 0, pair.other, piece->shape))
            continue;
        add_circle_shape_contact(step, a, b, (uint32_t)(piece - other.geometry->pieces), &pair);
    }
}

void orr_collide_bodies(orr_step *step, uint32_t a, uint32_t b, bool deep) {
    const orr_world *world = step->world;
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    if (either & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR)) {
        const bool has_circle = !(world->state.flags[a] & world->state.flags[b] & BODY_NON_CIRCULAR);
        if (!(either & BODY_NON_DYNAMIC) && has_circle && orr_core_overlap(world, a, b) > 1.0f)
            step->may_have_deep_overlaps = true;
        orr_collide_with_shape(step, a, b);
        return;
    }
    step->may_have_deep_overlaps |= deep;
    if (either & BODY_ONE_WAY_OR_CONVEYOR) {
        const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
        add_circle_shape_contact(step, a, b, 0, &pair);
    } else {
        orr_add_contact(step, a, b, 0, ORR_CIRCLE_CIRCLE, NULL);
    }
}
