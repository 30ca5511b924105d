// Computes what follows from a body's properties and the settings: its flags, and what the solver reads of it.
#include <assert.h>

#include "geometry/shape_def.h"
#include "world/body.h"

static float given_or(float value, float otherwise) {
    return value == ORR_UNSET ? otherwise : value;
}

/// Returns the flags that tell what any of a body's shapes has.
static uint32_t flags_of_shapes(const orr_body_props *def, orr_shape_summary shapes) {
    uint32_t flags = 0;
    if (def->shape == ORR_COMPOUND ? shapes.any_sensor : def->sensor) flags |= BODY_HAS_SENSOR;
    if (def->shape == ORR_COMPOUND ? !shapes.any_solid : def->sensor) flags |= BODY_SENSOR;
    if (def->category != 1 || def->mask != UINT32_MAX || def->group != 0) flags |= BODY_FILTERED;
    if (shapes.own & ORR_OWN_FILTER) flags |= BODY_FILTERED | BODY_OWN_FILTERS;
    if (shapes.own & ORR_OWN_MATERIAL) flags |= BODY_OWN_MATERIALS;
    if (!vec_is_zero(def->one_way) || def->surface_speed != 0.0f || shapes.one_way_or_conveyor)
        flags |= BODY_ONE_WAY_OR_CONVEYOR;
    if (def->restitution > 0.0f || shapes.restitution) flags |= BODY_RESTITUTION;
    if (def->restitution >= ORR_LIVELY_RESTITUTION || shapes.restitution) flags |= BODY_LIVELY;
    const bool unset_circle = shapes.unset_circle || ((def->shape == ORR_CIRCLE || shapes.inheriting_circle) &&
                                                      def->rolling_resistance == ORR_UNSET);
    if (def->rolling_resistance > 0.0f || shapes.rolling_resistance || (def->type == ORR_DYNAMIC && unset_circle))
        flags |= BODY_ROLLING_RESISTANCE;
    return flags;
}

static uint32_t flags_of_hulls(const orr_geometry *geometry) {
    for (uint32_t piece = 0; piece < geometry->piece_count; piece++) {
        if (piece == ORR_FEW_PIECES || orr_hull_corners(geometry, piece) == 0) return 0;
    }
    return BODY_FEW_HULLS | (geometry->piece_count == 1 ? orr_hull_corners(geometry, 0) * BODY_HULL_CORNER : 0);
}

static uint32_t flags_of(const orr_body_props *def, const orr_geometry *geometry, float air_drag) {
    uint32_t flags = flags_of_shapes(def, geometry->summary);
    if (def->type != ORR_DYNAMIC) flags |= def->type == ORR_STATIC ? ORR_BODY_STATIC : ORR_BODY_KINEMATIC;
    if (def->shape == ORR_PARTICLE) flags |= BODY_PARTICLE;
    if (geometry != &orr_point_geometry) flags |= BODY_NON_CIRCULAR;
    if (def->type == ORR_DYNAMIC && def->max_speed != ORR_UNSET) flags |= BODY_SPEED_LIMITED;
    if (geometry->piece_count > 1) flags |= BODY_PIECES;
    if (def->attraction != 0.0f) flags |= BODY_ATTRACTS;
    if (def->type == ORR_DYNAMIC && def->shape != ORR_PARTICLE) flags |= flags_of_hulls(geometry);
    const float slowing = given_or(def->drag, air_drag) + given_or(def->spin_drag, air_drag) + def->ground_friction;
    if (def->type == ORR_DYNAMIC && slowing > 0.0f) flags |= BODY_DAMPED;
    return flags;
}

static void update_dynamics(orr_world *world, uint32_t slot, const orr_body_props *def) {
    const bool circular = !(world->state.flags[slot] & BODY_NON_CIRCULAR);
    const float radius = circular ? def->radius : 0.0f;
    world->derived.material[slot] = orr_resolve_material(
        (orr_material){def->restitution, def->friction, def->rolling_resistance, def->surface_speed},
        def->type == ORR_DYNAMIC);
    if (def->type != ORR_DYNAMIC) {
        world->derived.solver_mass[slot] = (orr_solver_mass){0.0f, 0.0f, radius, INFINITY};
        world->derived.acceleration[slot] = (orr_acceleration){.max_speed = ORR_SPEED_MAX};
        return;
    }
    const bool turns =
        def->shape != ORR_PARTICLE && !def->fixed_rotation && !(world->state.flags[slot] & BODY_CHARACTER);
    const float unit_inertia = circular ? radius * radius / 2 : orr_mass_data_of(world, slot)->unit_inertia;
    const float inertia = def->inertia > 0.0f ? def->inertia : def->mass * unit_inertia;
    const orr_solver_mass solver_mass = {1.0f / def->mass, turns ? 1.0f / inertia : 0.0f, radius, def->mass};
    const orr_vec2 accel = vec_add(vec_scale(world->state.settings.gravity, def->gravity_scale),
                                   vec_scale(def->force, solver_mass.inv_mass));
    const float most = 1e12f; // This reaches any speed in any substep, and leaves squares far from overflow.
    world->derived.solver_mass[slot] = solver_mass;
    world->derived.acceleration[slot] =
        (orr_acceleration){.accel = vec_limit(accel, most),
                           .spin_accel = clampf(def->torque * solver_mass.inv_inertia, -most, most),
                           .max_speed = given_or(def->max_speed, ORR_SPEED_MAX)};
}

void orr_update_derived(orr_world *world, uint32_t slot) {
    assert(slot < world->state.slot_count);
    orr_update_removed_bit(world, slot);
    if (orr_is_gone(world, slot)) {
        world->derived.aabb[slot] = ORR_AABB_EMPTY;
        orr_bvh_put(&world->bvh, slot, ORR_AABB_EMPTY);
        return;
    }
    const orr_body_props *def = &world->state.props[slot];
    const uint32_t kept = world->state.flags[slot] & (ORR_BODY_ASLEEP | BODY_LINKED | BODY_IN_LARGE_ASSEMBLY |
                                                      BODY_EDITED | BODY_DEPENETRATING | BODY_CHARACTER);
    world->state.flags[slot] = kept | flags_of(def, world->state.geometry[slot], world->state.settings.air_drag);
    // The kernel knows nothing of steps and slopes, so it is not offered a character.
    if (kept & BODY_CHARACTER) world->state.flags[slot] &= ~(uint32_t)(BODY_FEW_HULLS | BODY_HULL_CORNERS);
    world->derived.fat_aabb[slot] = ORR_AABB_EMPTY;
    world->derived.outer_radius[slot] = def->radius;
    world->derived.pose[slot] = (orr_pose){.rot = {1.0f, 0.0f}};
    orr_extent extent = {.size = def->radius};
    world->derived.rot[slot] = (orr_rot){1.0, 0.0};
    if (world->state.flags[slot] & BODY_NON_CIRCULAR) {
        const orr_mass_data *mass_data = world->state.geometry[slot]->mass_data;
        if (mass_data->centre.x != 0.0 || mass_data->centre.y != 0.0) world->state.flags[slot] |= BODY_OFF_CENTRE;
        world->derived.outer_radius[slot] = mass_data->outer_radius;
        extent = (orr_extent){.turning_radius = mass_data->outer_radius, .size = mass_data->thinnest};
        orr_update_rotation(world, slot);
    }
    if (def->type != ORR_DYNAMIC || extent.turning_radius > 2.5f * extent.size)
        extent.sweeping_radius = extent.turning_radius;
    if (def->type != ORR_DYNAMIC) extent.size = ORR_NEVER;
    const bool is_aloof = def->group < 0 && !(world->state.geometry[slot]->summary.own & ORR_OWN_GROUP);
    world->derived.filter[slot] = (orr_filter){def->category, def->mask, def->group, def->sensor != 0, is_aloof};
    world->derived.has_aloof_groups |= is_aloof;
    world->derived.extent[slot] = extent;
    update_dynamics(world, slot, def);

    const bool circle =
        def->shape == ORR_CIRCLE && !(world->state.flags[slot] & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR));
    const float margin = circle ? clampf(0.1f * def->radius, 5e-4f, 0.02f) : 0.01f;
    const bool solid = def->type == ORR_DYNAMIC && def->shape != ORR_PARTICLE;
    const float drift = solid ? orr_drift_of(world, slot) : 0.0f;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    // A shape that cannot turn is better held by its AABB than by a circle.
    const bool is_round =
        !(world->state.flags[slot] & BODY_NON_CIRCULAR) || world->derived.solver_mass[slot].inv_inertia > 0.0f;
    const bool has_range = def->type == ORR_DYNAMIC && is_round;
    if (!has_range) world->state.flags[slot] |= BODY_NO_RANGE;
    world->derived.prediction[slot] = (orr_prediction){
        .range = has_range ? orr_outer_radius(world, slot) + margin : ORR_NO_RANGE, .tolerance = margin + drift};
    world->derived.aabb[slot] = aabb_inflated(orr_proxy_aabb(&proxy), margin);
    if (slot > 0) orr_bvh_put(&world->bvh, slot, world->derived.aabb[slot]);
}
